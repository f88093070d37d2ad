import type { LintResult } from "../engine/result.js";
import { printableLines } from "./escape.js";
import { notCheckedCounts } from "./not-checked.js";

/** JSON that is safe to print: `JSON.stringify` leaves some control characters as they are. */
export function printableJson(data: unknown): string {
  return `${printableLines(JSON.stringify(data, undefined, 2)).replaceAll("##[", "#\\u0023[")}\n`;
}

export function json(result: LintResult): string {
  const { findings, errors, skipped, inferred, summary, baseline, since, configsPassedOver } = result;
  return printableJson({
    version: 1,
    findings,
    errors,
    skipped,
    inferred,
    summary,
    notChecked: notCheckedCounts(result),
    baseline,
    since,
    configsPassedOver,
  });
}
