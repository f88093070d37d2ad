import { coexist, defineRule, groupBy, identityOf, KubeObject, type Release } from "../api.js";
import { otherMakerOf } from "./preexisting.js";

const ADOPTING_TYPES: Readonly<Record<string, string>> = {
  ConfigMap: "use kubernetes_config_map_v1_data",
  Namespace: "remove the resource",
  ServiceAccount: "use kubernetes_default_service_account_v1",
};

function identity(object: KubeObject): string | undefined {
  const { name, namespace, world, kind, group, isCreated, isNamespaced } = object;
  if (!isCreated || name.isEmpty || group === undefined || !object.get("metadata", "generateName").isAbsent)
    return undefined;
  // Server-side apply is how several owners share one object on purpose.
  if (object.origin.whenItExists === "shares") return undefined;
  // Helm adopts an object that names its release.
  const releaseName = object.get("metadata", "annotations", "meta.helm.sh/release-name");
  if (!object.origin.template && releaseName.isSet) return undefined;
  return identityOf(name, ...(isNamespaced === false ? [] : [namespace]))?.concat(` ${world} ${kind}.${group}`);
}

function releaseIdentity({ name, namespace, world, options }: Release): string | undefined {
  // With upgrade_install, a release takes over one that is there.
  return options.adoptsRelease.text === "false" ? identityOf(name, namespace)?.concat(world) : undefined;
}

export default defineRule({
  id: "duplicate-object",
  summary: "Two resources must not create the same object",
  level: "error",
  check({ cluster, report }) {
    for (const object of cluster.objects("ConfigMap", "Namespace", "ServiceAccount")) {
      const maker = otherMakerOf(object);
      if (!maker) continue;
      report({
        at: object.name,
        // It may have been imported by hand.
        level: maker.block ? "warning" : "note",
        message: `${maker.name} creates ${object} by itself, so in a new cluster ${object.owner.name} fails: it already exists`,
        related: maker.block && [{ at: { range: maker.block.header }, label: "EKS writes it for these nodes" }],
        help: `${ADOPTING_TYPES[object.kind]}, or adopt it with an import block`,
      });
    }
    const groups: (KubeObject | Release)[][] = [
      ...groupBy(cluster.objects(), identity).values(),
      ...groupBy(cluster.releases, releaseIdentity).values(),
    ];
    for (const [first, ...others] of groups) {
      for (const other of others) {
        if (!first || first.owner === other.owner || !coexist(first.root, other.root)) continue;
        const pair = [first, other];
        const overwriter = pair.findLast(
          (member) => member instanceof KubeObject && member.origin.whenItExists === "overwrites",
        );
        const isConditional = pair.some(({ root }) => root.when.length > 0);
        const place = other.namespace.isAbsent ? "" : ` in ${other.namespace}`;
        report({
          at: other.name,
          mistake: { name: `${first.owner.name} ${other.owner.name}` },
          level: overwriter || isConditional ? "warning" : "error",
          because: pair.flatMap(({ namespace, name, owner }) => [
            namespace,
            name.with({ kind: "null", marks: owner.marks }),
          ]),
          message: `${other}${place} is created twice: by ${first.owner.address} and by ${other.owner.address}`,
          label: overwriter
            ? "each apply overwrites the other's object"
            : "the second to be applied fails: it already exists",
          related: [{ at: first.name, label: "the same object" }],
          help: "remove one of them, or give each a name of its own",
        });
      }
    }
  },
});
