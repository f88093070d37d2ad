import type { Range } from "../../files/source.js";
import { LIMITS } from "../../support/limits.js";
import { copyWith } from "../../values/copy.js";
import { SENSITIVE } from "../../values/marks.js";
import { member } from "../../values/members.js";
import { bool, compareStrings, list, NULL, number, object, string, unknown, type Value } from "../../values/value.js";
import { at, isObject, itemsOf, type Json, type PlannedValue } from "./plan-file.js";

export function partOf({ value, unknown, sensitive }: PlannedValue, key: string | number): PlannedValue {
  const part = (json: Json | undefined): Json | undefined =>
    typeof key === "string" ? at(json, key) : itemsOf(json)[key];
  return {
    value: part(value),
    unknown: unknown === true || part(unknown),
    sensitive: sensitive === true || part(sensitive),
  };
}

/** A plan leaves the keys of unknown members out of the value. */
export function keysOf({ value, unknown }: PlannedValue): string[] {
  const keys = new Set(isObject(value) ? Object.keys(value) : []);
  if (isObject(unknown)) for (const [key, mask] of Object.entries(unknown)) if (mask === true) keys.add(key);
  return [...keys];
}

/** JSON does not tell a set from a list, and writes a set in order. */
function mayBeSet(items: readonly Json[]): boolean {
  const follows = (item: Json, before: Json | undefined): boolean =>
    typeof item === "string" && (typeof before !== "string" || compareStrings(before, item) < 0);
  return items.length > 0 && items.every((item, index) => follows(item, items[index - 1]));
}

export interface Conversion {
  /** The place of every part. */
  readonly place?: Range;
  /** What gives a list its type, as a variable's `type` or a provider's schema does. */
  readonly isTypedLater?: boolean;
}

/** Where the plan does not know a part either, that is the part of `symbol`. Throws a `LimitError`. */
export function toValue(planned: PlannedValue, how: Conversion, symbol: () => Value = unknown, depth = 0): Value {
  const { value: json, sensitive } = planned;
  const inner = (key: string | number): Value =>
    toValue(
      partOf(planned, key),
      how,
      () => member(symbol(), typeof key === "string" ? string(key) : number(key)),
      depth + 1,
    );
  let value: Value;
  if (planned.unknown === true || json === undefined || depth >= LIMITS.nesting) value = symbol();
  else if (json === null) value = NULL;
  else if (typeof json === "string") value = string(json);
  else if (typeof json === "boolean") value = bool(json);
  else if (typeof json === "number") value = Math.abs(json) <= Number.MAX_SAFE_INTEGER ? number(json) : symbol();
  else if (isObject(json)) value = object(new Map(keysOf(planned).map((key) => [key, inner(key)])));
  else {
    const items = list(
      json.map((_, index) => inner(index)),
      how.isTypedLater ? "tuple" : "list",
    );
    // A set has no positions, so none is claimed.
    value = !how.isTypedLater && mayBeSet(json) ? copyWith(items, { extent: "bounded" }) : items;
  }
  return copyWith(value, {
    at: how.place,
    key: depth > 0 ? how.place : undefined,
    marks: sensitive === true ? SENSITIVE : undefined,
  });
}
