import type { Range } from "../../files/source.js";
import { deferredObject, isDeferred } from "../../values/deferred.js";
import { isPrimitive, list, membersOf, object, unknown, type Value } from "../../values/value.js";

type Scalar = boolean | number | string;

/** A scalar that shows the release's name or namespace, and the index of that among the anchors' names. */
type Showing = { readonly shows: readonly [Scalar, number] };
/** A schema that was not decoded, by its index among the anchors' schemas. */
type PutOff = { readonly schema: number };

/** A document as plain data. */
export type StoredValue = null | Scalar | Showing | PutOff | StoredValue[] | Map<string, StoredValue>;

/** What the values of a stock document can lead back to. */
export interface Anchors {
  /** The place of everything. */
  readonly at: Range | undefined;
  readonly names: readonly Value[];
  readonly schemas?: () => readonly Value[];
}

/** The schemas in a document that are not yet decoded. */
export function schemasIn(value: Value): Value[] {
  return isDeferred(value) ? [value] : [...membersOf(value)].flatMap(schemasIn);
}

/** Nothing if `restored` would not give the same value back. */
export function stored(value: Value, anchors: Anchors): StoredValue | undefined {
  if (value.at !== anchors.at || value.marks || value.when || value.kind === "unknown") return undefined;
  if (value.kind === "null") return null;
  if (isPrimitive(value)) {
    if (!value.from) return value.value;
    const index = anchors.names.indexOf(value.from);
    return index < 0 ? undefined : { shows: [value.value, index] };
  }
  if (isDeferred(value)) return anchors.schemas && { schema: anchors.schemas().indexOf(value) };
  if (value.extent !== "exact" || value.shape) return undefined;
  let isWhole = true;
  const inner = (member: Value): StoredValue => {
    const one = stored(member, anchors);
    isWhole &&= one !== undefined;
    return one ?? null;
  };
  const members = value.kind === "list" ? value.items.map(inner) : new Map<string, StoredValue>();
  if (value.kind === "object")
    value.entries.forEach((member, key) => (members as Map<string, StoredValue>).set(key, inner(member)));
  return isWhole ? members : undefined;
}

function scalar(value: Scalar, at: Range | undefined, key: Range | undefined, from: Value | undefined): Value {
  const kind = typeof value === "boolean" ? "bool" : typeof value;
  return { kind, value, at, key, marks: undefined, from, read: from?.read } as Value;
}

export function restored(kept: StoredValue, anchors: Anchors, key?: Range): Value {
  const { at } = anchors;
  if (kept === null) return { kind: "null", at, key };
  if (typeof kept !== "object") return scalar(kept, at, key, undefined);
  if (Array.isArray(kept))
    return Object.assign(list(kept.map((item) => restored(item, anchors))), { at, shape: undefined, key });
  if ("shows" in kept) return scalar(kept.shows[0], at, key, anchors.names[kept.shows[1]]);
  if ("schema" in kept) {
    const decoded = (): Value => anchors.schemas?.()[kept.schema] ?? unknown();
    return Object.assign(deferredObject(decoded), { at, key });
  }
  const entries = new Map<string, Value>();
  kept.forEach((member, name) => entries.set(name, restored(member, anchors, at)));
  return Object.assign(object(entries), { at, shape: undefined, key });
}
