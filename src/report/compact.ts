import { locationText } from "../engine/findings/locations.js";
import type { LintResult } from "../engine/result.js";
import { logLine } from "./escape.js";
import { NOT_CHECKED, notCheckedSamples } from "./not-checked.js";
import { messageOf } from "./text.js";

export function compact(result: LintResult): string {
  return [
    ...result.findings.map(
      (finding) => `${locationText(finding.location)}: ${finding.level}: ${messageOf(finding)} [${finding.rule}]`,
    ),
    ...notCheckedSamples(result).map(
      ({ location, message }) => `${locationText(location)}: note: ${message} [${NOT_CHECKED}]`,
    ),
  ]
    .map((line) => `${logLine(line)}\n`)
    .join("");
}
