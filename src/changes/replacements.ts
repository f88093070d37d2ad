import replacementData from "#data/provider/replacements.json" with { type: "json" };
import type { KubeObject } from "../kubernetes/model/object.js";
import { type Field as Argument, type Fields, spelledPath, type TypedSchema } from "../kubernetes/typed/schema.js";
import type { ProviderVersion } from "../terraform/provider-version.js";
import { type Difference, leavesOf, namesIn, shrinks } from "./differences.js";
import { isZero } from "./takes-effect.js";

/** The arguments that force a replacement in some releases of the provider. `name.#` is the number of such blocks. */
export interface ReplacingPaths {
  readonly first?: string;
  /** The first release in which they no longer do. */
  readonly next?: string;
  readonly paths: readonly string[];
}

/** The contents of `data/provider/replacements.json`. */
export interface ReplacementData {
  readonly types: Readonly<Record<string, readonly number[]>>;
  readonly groups: readonly ReplacingPaths[];
}

/** In the newest release that the root may run with, which is the one that `terraform init` takes. */
function replacingPaths({ type }: TypedSchema, provider: ProviderVersion): Set<string> {
  const { types, groups } = replacementData as ReplacementData;
  const isReached = (release: string): boolean =>
    provider.share({ first: release }) !== "none" || provider.share({ next: release }) === "none";
  return new Set(
    (types[type] ?? []).flatMap((index) => {
      const { first, next, paths = [] } = groups[index] ?? {};
      return (!first || isReached(first)) && (!next || !isReached(next)) ? paths : [];
    }),
  );
}

/** Kept, since they are needed for every changed object of a type. */
const knownPaths = new WeakMap<ProviderVersion, Map<string, Set<string>>>();

function pathsFor(schema: TypedSchema, provider: ProviderVersion): Set<string> {
  const byType = knownPaths.get(provider) ?? new Map<string, Set<string>>();
  const paths = byType.get(schema.type) ?? replacingPaths(schema, provider);
  knownPaths.set(provider, byType.set(schema.type, paths));
  return paths;
}

/** The arguments and blocks on the way to a place. The keys of a map have none. */
function argumentsTo(schema: TypedSchema, names: readonly string[]): Argument[] {
  let fields: Fields | undefined = schema.fields;
  return names.flatMap((name) => {
    const argument = fields?.get(name);
    fields = argument?.fields;
    return argument ?? [];
  });
}

/** Terraform plans nothing for an argument that is taken out, if the provider then keeps what the cluster has. */
export function isLeftAsItIs(schema: TypedSchema, { path, after }: Difference): boolean {
  const names = spelledPath(schema, namesIn(path));
  const way = argumentsTo(schema, names);
  const isWhole = way.length === names.length && typeof path.at(-1) === "string";
  const { computed, onlyWith } = way.at(-1) ?? {};
  // It is still written, and only our model drops it with the argument that it depends on.
  const gate = onlyWith && way.at(-2)?.fields?.get(onlyWith[0]);
  const losesGate = gate?.computed === true && after.parent?.get(gate.api ?? "").isAbsent === true;
  return after.isAbsent && isWhole && (computed === true || losesGate);
}

/** The provider decides on these in code of its own, and not in its schema. */
function isForcedByValue(old: KubeObject, difference: Difference): boolean {
  const { path, after } = difference;
  const names = namesIn(path).join(".");
  // The provider does not replace a Secret for a key that is only emptied.
  if (old.kind === "Secret" || old.kind === "ConfigMap")
    return (
      !(old.kind === "Secret" && path[0] === "stringData" && after.text === "") &&
      old.get("immutable").text === "true" &&
      /^(data|stringData|binaryData|immutable)\b/.test(names)
    );
  if (old.kind === "PersistentVolume")
    return spelledPath(old.schema as TypedSchema, namesIn(path))[1] === "persistent_volume_source";
  return old.kind === "PersistentVolumeClaim" && names === "spec.resources.requests.storage" && shrinks(difference);
}

/** Tells which differences make the provider delete a typed resource's object and make it again. */
export function forcesReplacement(
  old: KubeObject,
  schema: TypedSchema,
  provider: ProviderVersion,
): (difference: Difference) => boolean {
  const paths = pathsFor(schema, provider);
  const spelt = ({ path }: Difference): string[] => spelledPath(schema, namesIn(path));
  const isUnderForcing = (names: readonly string[]): boolean =>
    names.some((_, index) => paths.has(names.slice(0, index + 1).join(".")));
  const changesCount = (difference: Difference): boolean =>
    (difference.before.isAbsent || difference.after.isAbsent) && paths.has(`${spelt(difference).join(".")}.#`);
  return (difference) => {
    const { before, after, isOfOrder } = difference;
    const way = argumentsTo(schema, spelt(difference));
    if (isOfOrder) return way.at(-1)?.collection !== "set" && isUnderForcing(spelt(difference));
    // What the cluster had filled in may be the very value that is written now.
    if (before.isAbsent && way.at(-1)?.computed && typeof difference.path.at(-1) === "string") return false;
    if (changesCount(difference)) return true;
    return leavesOf(difference).some((leaf) => {
      const isNoValue = (before.isAbsent && isZero(leaf.after)) || (after.isAbsent && isZero(leaf.before));
      return leaf.isCertain && !isNoValue && (isUnderForcing(spelt(leaf)) || isForcedByValue(old, leaf));
    });
  };
}
