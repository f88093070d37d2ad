import { MASK, sketch } from "../terraform/values/describe.js";
import { deepMarks } from "../terraform/values/marks.js";
import type { Value } from "../terraform/values/value.js";

export type Plain = string | number | boolean | null | Plain[] | { [key: string]: Plain };

/** A value as JSON data: `${…}` for what is not known, and secrets masked. Nulls are left out, as the API does. */
export function toPlain(value: Value, isSensitive = false): Plain {
  const hidden = isSensitive || value.marks?.sensitive === true;
  switch (value.kind) {
    case "null":
      return null;
    case "list":
      return value.items.map((item) => toPlain(item, hidden));
    case "object": {
      const members = [...value.entries].filter(([, member]) => member.kind !== "null");
      return Object.fromEntries(members.map(([name, member]) => [name, toPlain(member, hidden)]));
    }
    case "unknown":
      return hidden || deepMarks(value)?.sensitive ? MASK : sketch(value);
    default:
      return hidden ? MASK : value.value;
  }
}
