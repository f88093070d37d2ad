import { type LintResult, type Remark, UNCHECKED_KINDS, type UncheckedKind } from "../engine/result.js";
import { uncheckedGroups } from "../engine/unchecked.js";
import { groupBy } from "../support/group-by.js";

/** The rule or check name under which a format lists what was not checked. */
export const NOT_CHECKED = "not-checked";

/** How many things of each kind were not checked. */
export function notCheckedCounts({ skipped }: LintResult): Record<UncheckedKind, number> {
  const byKind = groupBy(skipped, ({ kind }) => kind);
  const counts = UNCHECKED_KINDS.map((kind) => [kind, byKind.get(kind)?.length ?? 0]);
  return Object.fromEntries(counts) as Record<UncheckedKind, number>;
}

/** A sentence for each reason, with its cure. None if everything was checked. */
export function notCheckedLines({ skipped }: LintResult): string[] {
  return uncheckedGroups(skipped).map(
    ({ text }, index, { length }) =>
      `Not checked: ${text}.${index === length - 1 ? " --verbose says where and why." : ""}`,
  );
}

export function notCheckedThings({ skipped }: LintResult): Remark[] {
  return skipped.filter(({ kind }) => kind);
}

/** For a log, where hundreds of lines would bury the findings: the first thing of each reason, and a count of the rest. */
export function notCheckedSamples({ skipped }: LintResult): Remark[] {
  return uncheckedGroups(skipped).map(({ first, count }) => ({
    ...first,
    message: first.message + (count > 1 ? ` (and ${count - 1} more like it, which --verbose lists)` : ""),
  }));
}
