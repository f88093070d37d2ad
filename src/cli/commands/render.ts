import { renderProject } from "../../engine/render.js";
import { printableJson } from "../../report/json.js";
import { renderedYaml } from "../../report/rendered-yaml.js";
import { count } from "../../report/text.js";
import { RULES } from "../../rules/index.js";
import type { Arguments } from "../arguments.js";
import { OutputFiles } from "../output-files.js";
import { emit, tellRemarks } from "../output.js";
import { withProgress } from "../progress.js";
import { EXIT, type Terminal } from "../terminal.js";
import { threadsFor } from "../threads.js";

export async function renderCommand(args: Arguments, terminal: Terminal): Promise<number> {
  const isJson = args.get("format") === "json";
  const outputs = new OutputFiles([args.get("output")], { ...args.lintOptions, cwd: terminal.cwd });
  const options = { ...args.lintOptions, cwd: terminal.cwd, onRead: outputs.onRead };
  const result = await withProgress(terminal, (onProgress) =>
    renderProject(
      { ...options, onProgress, unknowns: isJson ? "marked" : "text" },
      RULES,
      threadsFor(args.get("jobs"), terminal.program),
    ),
  );
  outputs.refuseInputs();
  tellRemarks(result, args, terminal);
  emit(isJson ? printableJson({ version: 1, ...result }) : renderedYaml(result), args.get("output"), terminal);
  if (result.skipped.length > 0 && !args.has("verbose"))
    terminal.err(`${count(result.skipped.length, "thing")} could not be seen; --verbose says why.\n`);
  return result.errors.length > 0 ? EXIT.incomplete : EXIT.clean;
}
