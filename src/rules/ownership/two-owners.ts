import { type PartialWrite, partialWritesIn, undoes, type WrittenPart } from "../../kubernetes/links/partial-writes.js";
import { spelledPath } from "../../kubernetes/typed/schema.js";
import {
  attributeOf,
  defineTerraformRule,
  type Field,
  fieldIn,
  groupBy,
  identityOf,
  NULL,
  type ProviderVersions,
  type Report,
  type TerraformObject,
} from "../api.js";

/** From 2.25.0 on, the provider hides nothing in the metadata of a pod template. */
function isReadWhole({ kind }: TerraformObject, path: readonly string[], { provider }: ProviderVersions): boolean {
  return (
    path.includes("template") && kind !== "ReplicationController" && provider.share({ first: "2.25.0" }) !== "none"
  );
}

/** What a typed resource does not read back, and so does not plan to remove. */
function isHiddenFromOwner({ instance }: TerraformObject, path: readonly string[], key: string): boolean {
  const map = path.at(-1);
  if (map !== "annotations" && map !== "labels") return false;
  const { block } = instance.provider;
  const isInternal = /^(?!app\.|service\.beta\.)[^/]*kubernetes\.io(\/|$)/.test(key);
  return isInternal || (block !== undefined && attributeOf(block, `ignore_${map}`) !== undefined);
}

/** The owner's own value for an entry. */
function ownedValue(target: TerraformObject, body: Field, path: readonly string[], key: string): Field | undefined {
  if (path.at(-1) !== "env") return target.get(...path, key);
  const name = body.get(path.includes("containers") ? "container" : "init_container");
  const container = target
    .get(...path.slice(0, -1))
    .items()
    .find((one) => one.get("name").compare(name) === "same");
  const variables = container?.get("env");
  const variable = variables?.items().find((one) => one.get("name").compare(key) !== "different");
  return variable?.get("value") ?? (variables?.isComplete ? variables.with(NULL) : undefined);
}

function ownerFault(
  { instance, name, target }: PartialWrite,
  { path, entries }: WrittenPart,
  versions: ProviderVersions,
): Report | undefined {
  if (!target?.isCreated || target.origin.template) return undefined;
  // A typed Secret without data takes whatever it finds.
  if (path[0] === "stringData" && target.get("stringData").isEmpty) return undefined;
  const spelled = target.schema ? spelledPath(target.schema, path) : path;
  if (target.leavesToOthers(...spelled)) return undefined;
  const { address } = target.instance.resource;
  for (const [key, field] of entries) {
    const owned = ownedValue(target, fieldIn(instance), path, key);
    if (!owned || (owned.isAbsent ? !target.origin.rebuildsObject : owned.compare(field) !== "different")) continue;
    const isHidden = owned.isAbsent && !isReadWhole(target, path, versions) && isHiddenFromOwner(target, path, key);
    // The provider replaces an Ingress whole, and patches most other kinds.
    if (isHidden && target.kind !== "Ingress") continue;
    return {
      at: field.key,
      because: [name, owned],
      message: `${instance.resource.address} sets ${spelled.at(-1)} of ${path.includes("template") && path.at(-1) !== "env" ? "the pod template of " : ""}${target}, and ${isHidden ? "the next update" : "every apply"} of ${address} undoes that`,
      related: [{ at: target.name, label: "also managed here" }],
      help: `move the entries to ${address}${isHidden || !target.origin.rebuildsObject ? "" : `, or add its ${spelled.at(-1)} to ignore_changes`}`,
    };
  }
  return undefined;
}

/** The server removes what a field manager set before and leaves out now. */
function managerOf({ instance, identity }: PartialWrite): string | undefined {
  const manager = identityOf(fieldIn(instance).get("field_manager").or("Terraform"));
  return identity && manager && `${identity} ${manager}`;
}

export default defineTerraformRule({
  id: "two-owners",
  summary: "A resource that sets labels, annotations, variables or data must not fight another over them",
  level: "warning",
  check({ cluster, versions, report }) {
    const writes = partialWritesIn(cluster);
    for (const write of writes) write.parts.flatMap((part) => ownerFault(write, part, versions) ?? []).forEach(report);
    for (const [first, ...others] of groupBy(writes, managerOf).values()) {
      for (const other of others) {
        const { instance, name } = other;
        if (!first || first.instance.address === instance.address) continue;
        if (!undoes(first, other) && !undoes(other, first)) continue;
        report({
          at: name,
          message: `${first.instance.address} and ${instance.address} write to ${name} with one field_manager, so each removes what the other set`,
          related: [{ at: first.name, label: "the same object" }],
          help: "give each its own field_manager",
        });
      }
    }
  },
});
