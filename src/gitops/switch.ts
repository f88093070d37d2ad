import type { Field } from "../kubernetes/model/field.js";

/** A setting that is off unless it is set. Nothing if it is not known. */
export function switchOf(field: Field): boolean | undefined {
  const { text } = field.or("false");
  return text === undefined ? undefined : text === "true";
}
