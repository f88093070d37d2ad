import { defineTerraformRule, groupBy, placeOf, type ReleaseSpan } from "../api.js";

const DEPRECATING: ReleaseSpan = { first: "3.0.0" };

export default defineTerraformRule({
  id: "unversioned-resource",
  summary: "Provider 3 deprecates the resource types without a version suffix",
  level: "note",
  check({ cluster, versions, report }) {
    const deprecated = cluster.all.filter(({ schema }) => schema?.successor);
    if (deprecated.length === 0 || versions.provider.share(DEPRECATING) !== "all") return;
    for (const objects of groupBy(deprecated, ({ instance }) => instance.module.declarations.directory).values()) {
      const [first] = objects;
      if (!first) continue;
      const others = new Set(objects.map(({ instance }) => instance.resource)).size - 1;
      const more =
        others === 0 ? "" : `, as it does the type of ${others} more block${others > 1 ? "s" : ""} in this module`;
      report({
        at: placeOf(first.owner),
        message: `provider 3 deprecates ${first.instance.resource.type}${more}`,
        mistake: { name: "provider 3", of: "many places" },
        label: `now ${first.schema?.successor}`,
        help: '"tfkubelint migrate" converts them and keeps the live objects; a moved block cannot change a type',
      });
    }
  },
});
