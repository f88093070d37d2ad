import { LEVELS, type LintResult } from "../engine/result.js";
import { logLine } from "./escape.js";
import { notCheckedLines } from "./not-checked.js";
import { count } from "./text.js";

/** What was found, in how much code. */
export function tallyLine({ findings, summary, baseline, since }: LintResult): string {
  const tally = LEVELS.map((level) => ({ level, number: findings.filter((finding) => finding.level === level).length }))
    .filter(({ number }) => number > 0)
    .map(({ level, number }) => count(number, level));
  const scope = [count(summary.files, "file"), count(summary.modules, "module"), count(summary.objects, "object")];
  const hidden = [
    summary.suppressed > 0 && `${summary.suppressed} suppressed`,
    baseline && `${baseline.matched} in the baseline`,
    since && since.matched > 0 && `${count(since.matched, "older finding")} not shown`,
  ].filter(Boolean);
  const found = since
    ? `${tally.length > 0 ? `New since ${logLine(since.ref)}: ${tally.join(", ")}` : `No new findings since ${logLine(since.ref)}`},`
    : tally.join(", ") || "No findings";
  return `${found} in ${scope.join(", ")}${hidden.length > 0 ? ` (${hidden.join(", ")})` : ""}.`;
}

/** The tally, and what can be done about it. */
export function summaryLines(result: LintResult): string[] {
  const { findings, errors } = result;
  const safe = findings.filter(({ fix }) => fix?.safe).length;
  const unsafe = findings.filter(({ fix }) => fix && !fix.safe).length;
  const fixes = [
    safe > 0 && `${safe} can be fixed with --fix`,
    unsafe > 0 && `${unsafe} ${safe > 0 ? "more" : "can be fixed"} with --fix-unsafe`,
  ].filter(Boolean);
  return [
    tallyLine(result),
    fixes.length > 0 && `${fixes.join(", ")}.`,
    ...notCheckedLines(result),
    errors.length > 0 &&
      `The run is not complete: see the ${errors.length === 1 ? "error" : `${errors.length} errors`} on standard error.`,
  ].filter((line) => typeof line === "string");
}
