import { renewedBaseline } from "../../engine/baseline/baseline-file.js";
import type { LintOptions } from "../../engine/options.js";
import { type LintResult, UsageError } from "../../engine/result.js";
import { lintProject } from "../../engine/run/lint.js";
import { openGivenPaths } from "../../engine/run/project.js";
import { logLine } from "../../report/escape.js";
import { count } from "../../report/text.js";
import { RULES } from "../../rules/index.js";
import type { Arguments } from "../arguments.js";
import { exitCodeOf } from "../exit-code.js";
import { applyFixes, showFixes } from "../fixes.js";
import { OutputFiles } from "../output-files.js";
import { destinationsOf, emit, tellRemarks, tellStaleEntries, writeReports } from "../output.js";
import { withProgress } from "../progress.js";
import { EXIT, type Terminal } from "../terminal.js";
import { threadsFor } from "../threads.js";

function writeBaseline(result: LintResult, file: string, options: LintOptions, terminal: Terminal): number {
  // The baseline would lose the entries of the files that were not linted.
  if (result.errors.length > 0) throw new UsageError(`${file} is not written, because the run is not complete`);
  const { text, kept } = renewedBaseline(openGivenPaths(options, RULES), result, file);
  emit(text, file, terminal);
  const others = kept > 0 ? `, and still ${kept} outside the given paths` : "";
  terminal.err(`tfkubelint: ${logLine(file)} now accepts ${count(result.findings.length, "finding")}${others}\n`);
  return EXIT.clean;
}

export async function lintCommand(args: Arguments, terminal: Terminal): Promise<number> {
  args.refuseTogether("write-baseline", ["baseline", "format", "output", "since", "rule", "quiet"]);
  args.refuseTogether("diff", ["write-baseline", "format", "output"]);
  if (args.has("diff")) return showFixes(args, terminal);
  const destinations = destinationsOf(args);
  const baseline = args.get("write-baseline");
  const options = { ...args.lintOptions, cwd: terminal.cwd };
  const outputs = new OutputFiles([baseline, ...destinations.map(({ file }) => file)], options);
  const result =
    args.has("fix") || args.has("fix-unsafe")
      ? await applyFixes(args, terminal, outputs)
      : await withProgress(terminal, (onProgress) =>
          lintProject(
            { ...options, onProgress, onRead: outputs.onRead },
            RULES,
            threadsFor(args.get("jobs"), terminal.program),
          ),
        );
  outputs.refuseInputs();
  tellRemarks(result, args, terminal);
  if (baseline !== undefined) return writeBaseline(result, baseline, options, terminal);
  tellStaleEntries(result, terminal);
  writeReports(result, destinations, terminal);
  return exitCodeOf(result, args.get("fail-on") ?? "warning");
}
