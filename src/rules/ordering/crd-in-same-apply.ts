import { definitionsOf } from "../../kubernetes/custom/definitions.js";
import { shipsDefinition } from "../../kubernetes/releases/known-charts.js";
import { coexist, defineTerraformRule } from "../api.js";
import { isGatedOnInput } from "./dependence.js";

export default defineTerraformRule({
  id: "crd-in-same-apply",
  summary: "kubernetes_manifest cannot plan a custom kind whose definition comes in the same apply",
  level: "error",
  check({ cluster, report }) {
    for (const manifest of cluster.objects()) {
      const { group, kind, instance } = manifest;
      if (!manifest.origin.needsClusterToPlan || manifest.isBuiltIn || group === undefined) continue;
      const sources = [
        ...definitionsOf(cluster, manifest).map((source) => ({
          source,
          at: source.get("spec", "names", "kind"),
        })),
        ...cluster.releases
          .filter((release) => shipsDefinition(release, group, kind))
          .map((source) => ({ source, at: source.root.get("chart") })),
      ];
      const found = sources.find(({ source, at }) => source.world === manifest.world && coexist(at, manifest.root));
      const definer = found?.source.owner.instance;
      if (!found || !definer || isGatedOnInput(instance, definer)) continue;
      report({
        at: manifest.get("kind"),
        message: `${manifest} cannot be planned on a fresh cluster: its definition comes in the same apply, from ${found.source.owner.name}`,
        mistake: { name: found.source.owner.name, of: "many places" },
        label: "the plan looks this kind up in the cluster",
        related: [{ at: found.at, label: "the definition is installed here" }],
        help: "depends_on cannot help: install the definition in an earlier apply, or write this object as a kubectl_manifest or in a chart",
      });
    }
  },
});
