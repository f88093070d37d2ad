import { deepMarks } from "./marks.js";
import { readableSymbol } from "./symbols.js";
import { isPrimitive, primitiveText, type Value } from "./value.js";

export const MASK = "(sensitive)";
const LONGEST_IN_A_MESSAGE = 100;

/** A scalar as text, with `${…}` for what is not known. It does not look at sensitivity. */
export function sketch(value: Value): string {
  if (isPrimitive(value)) return primitiveText(value);
  if (value.kind !== "unknown") return value.kind === "null" ? "null" : value.kind === "list" ? "[…]" : "{…}";
  return value.parts ? value.parts.map(sketch).join("") : `\${${value.symbol ?? "?"}}`;
}

/** A value for a message: short, quoted if it is a string, and never a secret. */
export function describe(value: Value): string {
  if (deepMarks(value)?.sensitive) return MASK;
  const isText = value.kind === "string" || (value.kind === "unknown" && value.parts !== undefined);
  const whole = value.kind === "unknown" && !isText ? (value.symbol ?? "an unknown value") : sketch(value);
  const text = value.kind === "unknown" ? readableSymbol(whole) : whole;
  const short = text.length > LONGEST_IN_A_MESSAGE ? `${text.slice(0, LONGEST_IN_A_MESSAGE)}…` : text;
  return isText ? `"${short}"` : short;
}
