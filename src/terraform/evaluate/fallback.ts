import { called, eitherOrBoth } from "../../values/symbols.js";
import type { Value } from "../../values/value.js";

/** `{}` or `[{}]`: it keeps the code around it from failing, and says nothing of what is meant. */
function isPlaceholder(value: Value): boolean {
  if (value.kind === "list") return value.items.length > 0 && value.items.every(isPlaceholder);
  return value.kind === "object" && value.extent === "exact" && value.entries.size === 0;
}

/** The value of `try(result, fallback)` or `can(…) ? result : fallback`, where it is not known whether the first `works`. */
export function orFallback(works: Value, result: Value, fallback: Value): Value {
  const isUnseen = result.kind === "unknown" && !result.choice && !result.parts && !result.read;
  return isUnseen && isPlaceholder(fallback)
    ? called("try", [result, fallback])
    : eitherOrBoth(works, result, fallback);
}
