import { fail } from "../evaluation.js";
import { amountIn, type CelList, type CelValue, is, itemsOf, listOf, optional } from "../values.js";
import { noOverload, type Overload, overload } from "./overload.js";

function isZero(value: CelValue): boolean {
  if (is(value, "list")) return value.size === 0;
  if (is(value, "map")) return value.keys().length === 0;
  if (is(value, "bytes")) return value.length === 0;
  return is(value, "duration") ? value.value === 0n : !(amountIn(value) ?? value);
}

/** What an optional holds, as no item or one. */
export function contentsOf(value: CelValue): CelValue[] {
  if (!is(value, "optional")) return noOverload("?", [value]);
  return value.value === undefined ? [] : [value.value];
}

function unwrapped(list: CelList): CelList {
  return listOf(itemsOf(list).flatMap(contentsOf));
}

export const OPTIONALS: readonly Overload[] = [
  overload("optional.of", ["any"], optional),
  overload("optional.ofNonZeroValue", ["dyn"], (value) => optional(isZero(value) ? undefined : value)),
  overload("optional.none", [], () => optional(undefined)),
  overload("optional.unwrap", ["list"], unwrapped),
  overload(".unwrapOpt", ["list"], unwrapped),
  overload(".hasValue", ["optional"], ({ value }) => value !== undefined),
  overload(".value", ["optional"], ({ value }) => (value === undefined ? fail("an optional has no value") : value)),
  overload(".first", ["list"], (list) => optional(list.size > 0 ? list.at(0) : undefined)),
  overload(".last", ["list"], (list) => optional(list.size > 0 ? list.at(list.size - 1) : undefined)),
];
