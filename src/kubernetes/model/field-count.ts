import type { Value } from "../../values/value.js";
import { isDefinition } from "./object.js";

function fieldsIn(value: Value): number {
  let count = 1;
  if (value.kind === "object") value.entries.forEach((member) => (count += fieldsIn(member)));
  else if (value.kind === "list") for (const item of value.items) count += fieldsIn(item);
  else if (value.kind === "unknown" && value.choice)
    count += fieldsIn(value.choice.whenTrue) + fieldsIn(value.choice.whenFalse);
  return count;
}

/** The fields and list items of some objects, at any depth. To count a definition's would decode all its schema. */
export function fieldCount(sent: readonly { readonly value: Value }[]): number {
  return sent.reduce((sum, { value }) => sum + (isDefinition(value) ? 1 : fieldsIn(value)), 0);
}
