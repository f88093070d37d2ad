import { inPlaceOf } from "../convert.js";
import { deepMarks, marked } from "../marks.js";
import { mapChoice } from "../symbols.js";
import { list, object, type Value } from "../value.js";
import { withPlaceholderReplaced } from "./replaced.js";

const ENCODERS = ["yamlencode", "jsonencode", "provider::kubernetes::manifest_encode"];

/** Text keeps no difference between tuples, lists and sets, or between objects and maps. */
function asDecoded(value: Value): Value {
  if (value.kind === "unknown") return value.choice ? inPlaceOf(value, mapChoice(value, asDecoded)) : value;
  if (value.kind === "list")
    return { ...value, ...list(value.items.map(asDecoded), "tuple", value.extent === "open"), element: undefined };
  if (value.kind !== "object") return value;
  const entries = new Map([...value.entries].map(([key, member]) => [key, asDecoded(member)]));
  return { ...value, ...object(entries, "object", value.extent === "open"), element: undefined };
}

/** The value that was encoded to make `text`, with its provenance and its unknowns. */
export function encodedValue(text: Value, encoders: readonly string[] = ENCODERS): Value | undefined {
  const [argument, search, replacement] = text.call?.args ?? [];
  if (!text.call || !argument) return undefined;
  if (text.call.name === "replace" && text.kind === "unknown" && encoders.includes("jsonencode")) {
    const original = encodedValue(argument, ["jsonencode"]);
    return original && withPlaceholderReplaced(original, search, replacement);
  }
  const value = encoders.includes(text.call.name)
    ? asDecoded(argument)
    : /^(non)?sensitive$/.test(text.call.name)
      ? encodedValue(argument, encoders)
      : undefined;
  if (!value || !text.marks) return value;
  // The text has the marks of everything in the value. Only those that it gained later taint the whole.
  const inner = deepMarks(value);
  const assumed = text.marks.assumed.filter((assumption) => !inner?.assumed.includes(assumption));
  const sensitive = text.marks.sensitive && (!inner?.sensitive || text.wholeTextMarks?.sensitive === true);
  return sensitive || assumed.length > 0 ? marked(value, { sensitive, assumed }) : value;
}
