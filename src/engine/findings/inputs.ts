import type { Range } from "../../files/source.js";
import type { Value } from "../../values/value.js";

const MOST_VALUES_SEARCHED = 500;

/** Whether a place is on the side that gives a module its inputs. */
export type IsOwn = (range: Range) => boolean;

/** The last such place that a value passed, on its way to the module. */
export function inputOf(value: Value, isOwn: IsOwn): Range | undefined {
  for (let hop: Value | undefined = value; hop; hop = hop.from) if (hop.at && isOwn(hop.at)) return hop.at;
  return undefined;
}

/** The inputs that a value is, or is made from by templates and functions. */
export function inputsIn(start: Value, isOwn: IsOwn): Range[] {
  const found: Range[] = [];
  const values = new Set([start]);
  for (const value of values) {
    const input = inputOf(value, isOwn);
    if (input) found.push(input);
    if (input || values.size > MOST_VALUES_SEARCHED) continue;
    const pieces = value.kind === "string" ? (value.spans ?? []).flatMap((span) => span.value ?? []) : [];
    const parts = value.kind === "unknown" ? (value.parts ?? []) : [];
    for (const piece of [...pieces, ...parts, ...(value.call?.args ?? [])]) values.add(piece);
  }
  return found;
}
