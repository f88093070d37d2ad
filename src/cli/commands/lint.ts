import { type Level, LEVELS, type LintResult } from "../../engine/result.js";
import { lint } from "../../index.js";
import type { Arguments } from "../arguments.js";
import { destinationsOf, tellRemarks, writeReports } from "../output.js";
import { EXIT, type Terminal } from "../terminal.js";

function exitCodeOf({ errors, findings }: LintResult, failOn: string): number {
  if (errors.length > 0) return EXIT.incomplete;
  const failing = LEVELS.slice(0, LEVELS.indexOf(failOn as Level) + 1);
  return findings.some(({ level }) => failing.includes(level)) ? EXIT.findings : EXIT.clean;
}

export async function lintCommand(args: Arguments, terminal: Terminal): Promise<number> {
  const destinations = destinationsOf(args);
  const result = await lint({ ...args.lintOptions, cwd: terminal.cwd });
  tellRemarks(result, args, terminal);
  writeReports(result, destinations, terminal);
  return exitCodeOf(result, args.get("fail-on") ?? "warning");
}
