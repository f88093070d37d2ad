import type { Range } from "../../files/source.js";
import { membersOf, type Value } from "../../values/value.js";
import { FILE_FUNCTIONS } from "./in-code.js";

/** The written text that a value was made from, through references, templates and functions. Values in `seen` are passed over. */
export function addSources(start: Value, seen: Set<Value>, ranges: Range[]): void {
  const pending = [start];
  for (let value = pending.pop(); value; value = pending.pop()) {
    if (seen.has(value)) continue;
    seen.add(value);
    for (const member of membersOf(value)) pending.push(member);
    if (value.from) pending.push(value.from);
    if (value.call && !FILE_FUNCTIONS.test(value.call.name))
      for (const argument of value.call.args) pending.push(argument);
    if (value.kind === "unknown") {
      pending.push(...(value.parts ?? []), ...(value.choice ? [value.choice.whenTrue, value.choice.whenFalse] : []));
    }
    const spans = value.kind === "string" ? (value.spans ?? []) : [];
    for (const span of spans)
      if (span.value) pending.push(span.value);
      else ranges.push(span.at);
    const isLeaf =
      (value.kind === "string" || value.kind === "number") && !value.from && !value.call && spans.length === 0;
    // A scalar from YAML has a place, but no expression.
    if (value.at && (isLeaf || (!("kind" in value.at) && value.kind !== "object" && value.kind !== "list")))
      ranges.push(value.at);
  }
}
