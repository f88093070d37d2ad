import { diffProject } from "../../engine/changes/diff.js";
import { diffReport } from "../../report/diff.js";
import { RULES } from "../../rules/index.js";
import type { Arguments } from "../arguments.js";
import { exitCodeOf } from "../exit-code.js";
import { OutputFiles } from "../output-files.js";
import { emit, tellRemarks } from "../output.js";
import { withProgress } from "../progress.js";
import type { Terminal } from "../terminal.js";
import { threadsFor } from "../threads.js";

export async function diffCommand(args: Arguments, terminal: Terminal): Promise<number> {
  const file = args.get("output");
  const options = { ...args.lintOptions, cwd: terminal.cwd };
  const outputs = new OutputFiles([file], options);
  const result = await withProgress(terminal, (onProgress) =>
    diffProject(
      { ...options, onProgress, onRead: outputs.onRead },
      RULES,
      threadsFor(args.get("jobs"), terminal.program),
    ),
  );
  outputs.refuseInputs();
  tellRemarks({ errors: result.errors, skipped: [] }, args, terminal);
  emit(diffReport(args.get("format") ?? "pretty", result, terminal.colour && file === undefined), file, terminal);
  return exitCodeOf(result, args.get("fail-on") ?? "warning");
}
