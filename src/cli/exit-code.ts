import { type Level, LEVELS, type LintResult } from "../engine/result.js";
import { EXIT } from "./terminal.js";

export function exitCodeOf({ errors, findings }: Pick<LintResult, "errors" | "findings">, failOn: string): number {
  if (errors.length > 0) return EXIT.incomplete;
  const failing = LEVELS.slice(0, LEVELS.indexOf(failOn as Level) + 1);
  return findings.some(({ level }) => failing.includes(level)) ? EXIT.findings : EXIT.clean;
}
