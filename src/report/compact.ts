import type { LintResult } from "../engine/result.js";
import { logLine } from "./escape.js";
import { messageOf, placeOf } from "./text.js";

export function compact({ findings }: LintResult): string {
  return findings
    .map(
      (finding) =>
        `${logLine(`${placeOf(finding.location)}: ${finding.level}: ${messageOf(finding)} [${finding.rule}]`)}\n`,
    )
    .join("");
}
