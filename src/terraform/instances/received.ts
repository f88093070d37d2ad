import { deepMarks, isAssumed, marked, SENSITIVE, shapeMarks } from "../../values/marks.js";
import { symbolic } from "../../values/symbols.js";
import { isPrimitive, list, NULL, object, type Value } from "../../values/value.js";

/**
 * What is certain of another root's output, with symbols for the rest. Its places, symbols and resource addresses are
 * left behind, because they would mean other things in this one.
 */
export function received(value: Value | undefined, symbol: string): Value {
  if (!value) return symbolic(symbol);
  const marks = shapeMarks(value);
  if (!marks?.sensitive && !isAssumed(marks)) {
    if (value.kind === "null") return NULL;
    if (isPrimitive(value)) return { kind: value.kind, value: value.value } as Value;
    if (value.kind === "list" && value.extent === "exact")
      return list(
        value.items.map((item, index) => received(item, `${symbol}[${index}]`)),
        value.flavor,
      );
    if (value.kind === "object" && value.extent === "exact")
      return object(
        new Map([...value.entries].map(([key, member]) => [key, received(member, `${symbol}.${key}`)])),
        value.flavor,
      );
  }
  return marked(symbolic(symbol), deepMarks(value)?.sensitive ? SENSITIVE : undefined);
}
