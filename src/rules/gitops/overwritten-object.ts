import { mayBeSuspended, stopsFluxUpdates, tellsFlux } from "../../kubernetes/model/flux-switches.js";
import { coexist, defineRule, type Field, groupBy, identityOf, type KubeObject } from "../api.js";

function identity(object: KubeObject): string | undefined {
  const { name, namespace, world, qualifiedKind, isCreated, isNamespaced } = object;
  // Terraform often makes a namespace early, and a controller then adopts it.
  if (!isCreated || name.isEmpty || qualifiedKind === "Namespace") return undefined;
  return identityOf(name, ...(isNamespaced === false ? [] : [namespace]))?.concat(` ${world} ${qualifiedKind}`);
}

/** Whether its owner writes it again when it finds it changed. Helm, Talos and a person write it once. */
function isKeptUp(object: KubeObject): boolean {
  const { owner, origin, kind } = object;
  const { deployer } = owner;
  if (deployer?.controller === "Argo CD")
    return !deployer.mayIgnore(kind) && object.get("metadata", "annotations", "argocd.argoproj.io/hook").isAbsent;
  if (!deployer || origin.template) return !origin.template;
  const isShared = stopsFluxUpdates(object) || tellsFlux(object, "ssa", "merge");
  return deployer.controller === "Flux" && !isShared && !mayBeSuspended(deployer);
}

/** A field that both set, each to another value. Items are paired only by their names. */
function clashOf(own: Field, other: Field): [Field, Field] | undefined {
  const nameOf = (item: Field): string | undefined => item.get("name").text;
  const pairs: [Field, Field | undefined][] = [
    ...own.entries().map(([key, member]): [Field, Field] => [member, other.get(key)]),
    ...own
      .items()
      .map((item): [Field, Field | undefined] => [
        item,
        other.items().find((one) => nameOf(item) !== undefined && nameOf(one) === nameOf(item)),
      ]),
  ];
  for (const [first, second] of pairs) {
    const clash = second && !second.isAbsent ? clashOf(first, second) : undefined;
    if (clash) return clash;
  }
  const areTexts = [own, other].every(({ text, isWritten }) => text !== undefined && isWritten);
  // The server stores `0.5` as `500m`, and `1024Mi` as `1Gi`.
  const mayBeQuantities = own.path.some((step) => step === "resources" || step === "hard");
  return areTexts && own.text !== other.text && !mayBeQuantities && own.path[0] !== "apiVersion"
    ? [own, other]
    : undefined;
}

export default defineRule({
  id: "overwritten-object",
  summary: "Terraform, Argo CD and Flux must not keep setting one field to different values",
  level: "warning",
  check({ cluster, report }) {
    if (cluster.sources.length < 2) return;
    for (const same of groupBy(cluster.objects(), identity).values()) {
      const [first, ...others] = same.length > 1 ? same.filter(isKeptUp) : [];
      for (const other of others) {
        if (
          !first ||
          !other.owner.deployer ||
          first.owner.address === other.owner.address ||
          !coexist(first.root, other.root)
        )
          continue;
        const [theirs, own] = clashOf(first.root, other.root) ?? [];
        if (!theirs || !own || first.owner.lifecycle.ignored.length > 0) continue;
        report({
          at: own,
          because: [first.name, first.namespace, other.name, other.namespace],
          message: `${first.owner.name} and ${other.owner.name} both manage ${other}, and each sets its ${own.name} back to another value`,
          related: [{ at: theirs, label: `${first.owner.name} sets this` }],
          help: first.owner.deployer
            ? "deploy the object from one of them only"
            : "manage the object on one side only; to hand it over, use a removed block with destroy = false",
        });
      }
    }
  },
});
