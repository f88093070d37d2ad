import type { Field } from "../api.js";

/** The name of a field, for a finding that holds whatever its value is and whichever default that rests on. */
export function keyAlone(field: Field): Field {
  return field.with({ kind: "unknown", at: field.key.range, when: field.value.when, marks: field.parent?.marks });
}
