import { type FixOutcome, fixProject } from "../engine/fix/fix-project.js";
import { writeAll } from "../engine/fix/transaction.js";
import type { LintOptions } from "../engine/options.js";
import type { LintResult } from "../engine/result.js";
import { count, remarkLine } from "../report/text.js";
import { RULES } from "../rules/index.js";
import type { Arguments } from "./arguments.js";
import { printPatch, readyToChange } from "./changes.js";
import type { OutputFiles } from "./output-files.js";
import { tellRemarks } from "./output.js";
import { withProgress } from "./progress.js";
import { EXIT, type Terminal } from "./terminal.js";

async function fixInMemory(args: Arguments, terminal: Terminal, onRead?: LintOptions["onRead"]): Promise<FixOutcome> {
  const outcome = await withProgress(terminal, (onProgress) =>
    fixProject({ ...args.lintOptions, cwd: terminal.cwd, onProgress, onRead }, RULES, args.has("fix-unsafe")),
  );
  for (const remark of outcome.declined) terminal.err(`${remarkLine(remark, "note")}\n`);
  return outcome;
}

function tally({ fixed, changes }: FixOutcome): string {
  return `${count(fixed, "finding")} in ${count(changes.files.length, "file")}`;
}

/** Returns the findings that are left. */
export async function applyFixes(args: Arguments, terminal: Terminal, outputs: OutputFiles): Promise<LintResult> {
  const context = readyToChange(args, terminal, true);
  const outcome = await fixInMemory(args, terminal, outputs.onRead);
  outputs.refuseInputs();
  writeAll({ replacements: outcome.changes.replacements, blockers: [], message: `Fixed ${tally(outcome)}.` }, context);
  return outcome.result;
}

export async function showFixes(args: Arguments, terminal: Terminal): Promise<number> {
  readyToChange(args, terminal, false);
  const outcome = await fixInMemory(args, terminal);
  tellRemarks(outcome.result, args, terminal);
  printPatch(outcome.changes, args, terminal);
  terminal.err(`Would fix ${tally(outcome)}.\n`);
  return outcome.result.errors.length > 0 ? EXIT.incomplete : outcome.fixed > 0 ? EXIT.findings : EXIT.clean;
}
