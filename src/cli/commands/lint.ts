import { type Level, LEVELS, type LintResult, UsageError } from "../../engine/result.js";
import { lintProject } from "../../engine/run/lint.js";
import { baselineOf } from "../../index.js";
import { logLine } from "../../report/escape.js";
import { count } from "../../report/text.js";
import { RULES } from "../../rules/index.js";
import type { Arguments } from "../arguments.js";
import { applyFixes, showFixes } from "../fixes.js";
import { OutputFiles } from "../output-files.js";
import { destinationsOf, emit, tellRemarks, tellStaleEntries, writeReports } from "../output.js";
import { withProgress } from "../progress.js";
import { EXIT, type Terminal } from "../terminal.js";
import { threadsFor } from "../threads.js";

function exitCodeOf({ errors, findings }: LintResult, failOn: string): number {
  if (errors.length > 0) return EXIT.incomplete;
  const failing = LEVELS.slice(0, LEVELS.indexOf(failOn as Level) + 1);
  return findings.some(({ level }) => failing.includes(level)) ? EXIT.findings : EXIT.clean;
}

function writeBaseline(result: LintResult, file: string, terminal: Terminal): number {
  // The baseline would lose the entries of the files that were not linted.
  if (result.errors.length > 0) throw new UsageError(`${file} is not written, because the run is not complete`);
  emit(baselineOf(result, file), file, terminal);
  terminal.err(`tfkubelint: ${logLine(file)} now accepts ${count(result.findings.length, "finding")}\n`);
  return EXIT.clean;
}

export async function lintCommand(args: Arguments, terminal: Terminal): Promise<number> {
  args.refuseTogether("write-baseline", ["baseline", "format", "output", "since", "rule", "quiet"]);
  args.refuseTogether("diff", ["write-baseline", "format", "output"]);
  if (args.has("diff")) return showFixes(args, terminal);
  const destinations = destinationsOf(args);
  const baseline = args.get("write-baseline");
  const outputs = new OutputFiles([baseline, ...destinations.map(({ file }) => file)], terminal.cwd);
  const result =
    args.has("fix") || args.has("fix-unsafe")
      ? await applyFixes(args, terminal, outputs)
      : await withProgress(terminal, (onProgress) =>
          lintProject(
            { ...args.lintOptions, cwd: terminal.cwd, onProgress, onRead: outputs.onRead },
            RULES,
            threadsFor(args.get("jobs"), terminal.program),
          ),
        );
  outputs.refuseInputs();
  tellRemarks(result, args, terminal);
  if (baseline !== undefined) return writeBaseline(result, baseline, terminal);
  tellStaleEntries(result, terminal);
  writeReports(result, destinations, terminal);
  return exitCodeOf(result, args.get("fail-on") ?? "warning");
}
