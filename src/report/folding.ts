import { locationText } from "../engine/findings/locations.js";
import type { Finding } from "../engine/result.js";
import { groupBy } from "../support/group-by.js";

/** The first finding of an entry, and the others that have its cause and its cure. */
export type Entry = readonly [first: Finding, ...alike: Finding[]];

export function folded(findings: readonly Finding[]): Entry[] {
  let singles = 0;
  const keyOf = ({ rule, level, cause, help, related: [other] }: Finding): string =>
    cause === undefined ? String((singles += 1)) : [rule, level, cause, help, other && locationText(other)].join("\n");
  return [...groupBy(findings, keyOf).values()].flatMap(([first, ...alike]) =>
    first ? [[first, ...alike] as const] : [],
  );
}
