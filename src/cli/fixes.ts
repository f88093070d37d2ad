import { type FixOutcome, fixProject } from "../engine/fix/fix-project.js";
import type { LintResult } from "../engine/result.js";
import { count } from "../report/text.js";
import { RULES } from "../rules/index.js";
import type { Arguments } from "./arguments.js";
import { tellRemarks } from "./output.js";
import { printPatch } from "./patch.js";
import { withProgress } from "./progress.js";
import { EXIT, type Terminal } from "./terminal.js";

function fixInMemory(args: Arguments, terminal: Terminal): Promise<FixOutcome> {
  return withProgress(terminal, (onProgress) =>
    fixProject({ ...args.lintOptions, cwd: terminal.cwd, onProgress }, RULES, args.has("fix-unsafe")),
  );
}

function tally({ fixed, changes }: FixOutcome): string {
  return `${count(fixed, "finding")} in ${count(changes.files.length, "file")}`;
}

/** Gives the findings that are left. */
export async function applyFixes(args: Arguments, terminal: Terminal): Promise<LintResult> {
  const outcome = await fixInMemory(args, terminal);
  outcome.changes.write();
  terminal.err(`Fixed ${tally(outcome)}.\n`);
  return outcome.result;
}

export async function showFixes(args: Arguments, terminal: Terminal): Promise<number> {
  const outcome = await fixInMemory(args, terminal);
  tellRemarks(outcome.result, args, terminal);
  printPatch(outcome.changes, terminal);
  terminal.err(`Would fix ${tally(outcome)}.\n`);
  return outcome.result.errors.length > 0 ? EXIT.incomplete : outcome.fixed > 0 ? EXIT.findings : EXIT.clean;
}
