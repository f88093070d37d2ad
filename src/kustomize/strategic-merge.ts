import { copyWith } from "../values/copy.js";
import { isPrimitive, type ListValue, type ObjectValue, type Value } from "../values/value.js";
import { BuildFailure } from "./errors.js";
import { type MergeKeys, mergeKeysOf } from "./merge-keys.js";
import { child, textAt, unknownAt, rebuiltMap, rebuiltList } from "./nodes.js";
import { asText, isQuoted } from "./scalars.js";

const DIRECTIVE = "$patch";

function directiveOf(patch: Value | undefined): string {
  const written = patch?.kind === "object" ? patch.entries.get(DIRECTIVE) : undefined;
  const directive = textAt(written) ?? "merge";
  if (["merge", "replace", "delete"].includes(directive)) return directive;
  throw new BuildFailure(`kustomize knows no "$patch: ${directive}"`, written?.at, "write merge, replace or delete");
}

function mergedMap(
  base: ObjectValue | undefined,
  patch: ObjectValue | undefined,
  given?: MergeKeys,
): Value | undefined {
  const directive = directiveOf(patch);
  if (directive === "delete") return undefined;
  const kept = directive === "replace" ? undefined : base;
  const holder = (kept ?? patch) as ObjectValue;
  const layout = given ?? mergeKeysOf(textAt(holder, "apiVersion"), textAt(holder, "kind"));
  const entries = new Map<string, Value>();
  for (const name of new Set([...(kept?.entries.keys() ?? []), ...(patch?.entries.keys() ?? [])])) {
    const inner = layout?.fields && Object.hasOwn(layout.fields, name) ? layout.fields[name] : undefined;
    const [old, change] = [kept?.entries.get(name), patch?.entries.get(name)];
    const member =
      change && !old && kept?.extent === "open" && !isPrimitive(change)
        ? unknownAt(change)
        : merged(old, change, inner);
    if (member && name !== DIRECTIVE) entries.set(name, member);
  }
  return patch?.extent === "open" ? unknownAt(holder) : rebuiltMap(holder, entries);
}

/** The texts of an item's keys, with "" for one that it lacks. */
type Identity = readonly string[];

function identityOf(item: Value, keys: readonly string[]): Identity {
  return keys.length === 0 ? [textAt(item) ?? ""] : keys.map((key) => textAt(item, key) ?? "");
}

/** An empty part of `wanted` stands for any. */
function fits(identity: Identity, wanted: Identity): boolean {
  return wanted.every((text, index) => text === "" || text === identity[index]);
}

/** The patch's items come first, and then the others. A port without a protocol is taken for one with that number. */
function mergedItems(olds: readonly Value[], changes: readonly Value[], layout: MergeKeys): Value[] {
  const { keys = [] } = layout;
  const identity = (item: Value): Identity => identityOf(item, keys);
  const written = [...changes, ...olds].map(identity);
  const completed = written.map(
    (one) => (one.includes("") && written.find((it) => !it.includes("") && fits(it, one))) || one,
  );
  const remaining: (Value | undefined)[] = [...olds];
  let result: Value[] = [];
  for (const wanted of new Map(completed.map((one) => [one.join("\n"), one])).values()) {
    const index = olds.findIndex((item) => fits(identity(item), wanted));
    const change = changes.find((item) => fits(identity(item), wanted));
    const item = merged(olds[index], change, { fields: layout.fields });
    if (item) result.push(item);
    else for (const [at, old] of olds.entries()) if (fits(identity(old), wanted)) remaining[at] = undefined;
    // Kustomize puts the old item back over one that was to replace it.
    if (item && index >= 0 && directiveOf(change) !== "replace") remaining[index] = item;
  }
  const hasSecondKey = written.some(([, second]) => second);
  for (const item of remaining.filter((one) => one !== undefined)) {
    const isSame = (other: Value): boolean => fits(identity(other), identity(item));
    result = hasSecondKey
      ? [...result.filter((other) => !isSame(other)), item]
      : result.map((other) => (isSame(other) ? item : other));
  }
  return result;
}

function mergedList(base: ListValue | undefined, patch: ListValue | undefined, layout?: MergeKeys): Value | undefined {
  if (!layout?.keys) return patch ?? base;
  const { keys } = layout;
  const marker =
    base &&
    patch?.items.find((item) => item.kind === "object" && item.entries.size === 1 && item.entries.has(DIRECTIVE));
  const directive = directiveOf(marker);
  if (directive === "delete") return undefined;
  const kept = directive === "replace" ? undefined : base;
  const holder = (kept ?? patch) as ListValue;
  const [olds, changes] = [kept?.items ?? [], patch?.items.filter((item) => item !== marker) ?? []];
  const isUnclear = (item: Value): boolean =>
    identityOf(item, keys)[0] === "" || keys.some((key) => child(item, key)?.kind === "unknown");
  // With an item that lacks its key, kustomize loses others in ways that we do not follow.
  if ([...olds, ...changes].some(isUnclear) || [kept, patch].some((one) => one && one.extent !== "exact"))
    return patch || holder.items.some((item) => !child(item, ...keys.slice(0, 1))) ? unknownAt(holder) : base;
  // The same holds for a patch that has a key twice, and for ports that differ only in whether they name a protocol.
  const overlaps = (items: readonly Value[]): boolean => {
    const identities = items.map((item) => identityOf(item, keys));
    return identities.some((one, index) => identities.some((other, at) => at !== index && fits(other, one)));
  };
  if (overlaps(changes) || (keys.length > 1 && overlaps(olds))) return unknownAt(holder);
  return rebuiltList(holder, mergedItems(olds, changes, layout));
}

function formOf({ kind }: Value): string {
  return kind === "object" ? "a map" : kind === "list" ? "a list" : "a single value";
}

/** A strategic merge. Nothing if the patch deletes the value. */
export function merged(old: Value | undefined, patch: Value | undefined, layout?: MergeKeys): Value | undefined {
  if (patch?.kind === "null") return undefined;
  const base = old?.kind === "null" ? undefined : old;
  // Kustomize also goes through what a patch leaves alone, and there drops items that repeat a key.
  if (!patch && (!base || !layout || base.kind === "unknown")) return base;
  if (patch?.kind === "unknown") return base && !isPrimitive(base) ? unknownAt(patch) : patch;
  if (patch?.when) return unknownAt(patch);
  if (base?.kind === "unknown" || (base?.when && patch))
    return patch && isPrimitive(patch) ? patch : unknownAt(copyWith(base, { when: undefined }));
  if (base && patch && formOf(base) !== formOf(patch))
    throw new BuildFailure(
      `the patch has ${formOf(patch)} where the object has ${formOf(base)}`,
      patch.at,
      `write ${formOf(base)}`,
      {
        related: { at: base.at, label: "what it patches" },
      },
    );
  const kind = (base ?? patch)?.kind;
  if (kind === "object") return mergedMap(base as ObjectValue | undefined, patch as ObjectValue | undefined, layout);
  if (kind === "list") return mergedList(base as ListValue | undefined, patch as ListValue | undefined, layout);
  // The new value gets the old one's quotes.
  return patch && base && isPrimitive(patch) && isQuoted(base) ? asText(patch) : (patch ?? base);
}
