import { inPlaceOf } from "../../values/convert.js";
import { copyOf, copyWith } from "../../values/copy.js";
import { list, type ListValue, object, type ObjectValue, unknown, type Value } from "../../values/value.js";
import { convertedScalar, withSides } from "./scalars.js";
import type { Conversion, Fields } from "./schema.js";

/** The same list, from the same place, with other members. */
export function withItems(source: ListValue, items: readonly Value[], open = source.extent === "open"): ListValue {
  const { extent, size } = list(items, "list", open);
  const copy = copyOf(source);
  copy.items = items;
  copy.extent = extent;
  copy.size = size;
  return copy;
}

/** The same object, from the same place, with other members. */
export function withEntries(
  source: ObjectValue,
  entries: ReadonlyMap<string, Value>,
  open = source.extent === "open",
): ObjectValue {
  const { extent, size } = object(entries, "object", open);
  const copy = copyOf(source);
  copy.entries = entries;
  copy.extent = extent;
  copy.size = size;
  return copy;
}

/** In JSON syntax, a block that stands alone need not be in a list. */
export function asBlockList(value: Value): Value {
  if (value.kind !== "object") return value;
  return copyWith(list([copyWith(value, { when: undefined })], "list"), {
    at: value.at,
    key: value.key,
    when: value.when,
  });
}

/** A list or map of scalars with each member converted. The provider never sees null members. */
export function convertedMembers(value: Value, conversion: Conversion): Value {
  if (value.kind === "list") {
    const items = value.items.filter((item) => item.kind !== "null").map((item) => convertedScalar(item, conversion));
    return withItems(value, items);
  }
  if (value.kind !== "object") return withSides(value, (side) => convertedMembers(side, conversion));
  const entries = new Map<string, Value>();
  for (const [key, member] of value.entries) {
    if (member.kind !== "null") entries.set(key, convertedScalar(member, conversion));
  }
  return withEntries(value, entries);
}

const defaulted = new WeakMap<Fields, readonly string[]>();

/** What is written in a block, and then what it leaves to a default. A schema has many more fields than a block. */
export function namesToRead(fields: Fields, block: ObjectValue): string[] {
  const names = [...block.entries.keys()];
  // Where the block may have more than is listed, an omitted field may not be omitted.
  if (block.extent === "open") return names;
  let withDefaults = defaulted.get(fields);
  if (!withDefaults) {
    withDefaults = [...fields.keys()].filter((name) => fields.get(name)?.default !== undefined);
    defaulted.set(fields, withDefaults);
  }
  for (const name of withDefaults) if (!block.entries.has(name)) names.push(name);
  return names;
}

/** Changes one member of an object, on every side of a choice. `change` gives nothing to leave it. */
export function withMember(
  value: Value,
  name: string,
  change: (member: Value | undefined) => Value | undefined,
): Value {
  if (value.kind !== "object") return withSides(value, (side) => withMember(side, name, change));
  const member = value.entries.get(name);
  const changed = change(member);
  return changed && changed !== member
    ? copyWith(value, { entries: new Map(value.entries).set(name, changed) })
    : value;
}

/** The same value, of which nothing is known at a path of names: not even whether something is there. */
export function unknownAt(value: Value | undefined, [name, ...rest]: readonly string[]): Value {
  if (value?.kind === "object" && name !== undefined)
    return withMember(value, name, (member) => unknownAt(member, rest));
  return value ? inPlaceOf(value, unknown()) : unknown();
}
