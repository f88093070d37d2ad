import type { Range } from "../../files/source.js";
import { membersOf, type StringValue, type Value } from "../../values/value.js";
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

/** Functions whose result shows its first argument to a reader, but not to a search for that text. */
const REWRITING = /^(upper|lower|title|strrev|urlencode|replace|substr|trim(prefix|suffix)?)$/;

/** The parts of a text that such a function made, each with what it was made from. */
export function rewrittenParts(start: Value): { part: StringValue; original: StringValue }[] {
  const values = new Set([start]);
  const found: { part: StringValue; original: StringValue }[] = [];
  for (const part of values) {
    const [original] = part.call && REWRITING.test(part.call.name) ? part.call.args : [];
    if (part.kind === "string" && original?.kind === "string") found.push({ part, original });
    const inner =
      part.kind === "string" ? part.spans?.map(({ value }) => value) : part.kind === "unknown" ? part.parts : [];
    for (const one of [part.from, ...(inner ?? [])])
      if (one?.kind === "string" || one?.kind === "unknown") values.add(one);
  }
  return found;
}
