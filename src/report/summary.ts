import { LEVELS, type LintResult } from "../engine/result.js";
import { count } from "./text.js";

/** What was found, in how much code, and what can be done about it. */
export function summaryLines({ findings, summary, errors }: LintResult): string[] {
  const tally = LEVELS.map((level) => ({ level, number: findings.filter((finding) => finding.level === level).length }))
    .filter(({ number }) => number > 0)
    .map(({ level, number }) => count(number, level));
  const scope = [count(summary.files, "file"), count(summary.modules, "module"), count(summary.objects, "object")].join(
    ", ",
  );
  const safe = findings.filter(({ fix }) => fix?.safe).length;
  const unsafe = findings.filter(({ fix }) => fix && !fix.safe).length;
  const fixes = [
    safe > 0 && `${safe} can be fixed with --fix`,
    unsafe > 0 && `${unsafe} ${safe > 0 ? "more" : "can be fixed"} with --fix-unsafe`,
  ].filter(Boolean);
  return [
    `${tally.join(", ") || "No findings"} in ${scope}${summary.suppressed > 0 ? ` (${summary.suppressed} suppressed)` : ""}.`,
    fixes.length > 0 && `${fixes.join(", ")}.`,
    summary.unreadObjects > 0 && `${count(summary.unreadObjects, "object")} could not be read; --verbose says why.`,
    errors.length > 0 &&
      `The run is not complete: see the ${errors.length === 1 ? "error" : `${errors.length} errors`} on standard error.`,
  ].filter((line) => line !== false);
}
