import path from "node:path";
import { type LintResult, UsageError } from "../engine/result.js";
import { causeOf } from "../files/file-system.js";
import { makeFolders, writeFileAtomically } from "../files/write-file.js";
import { rules } from "../index.js";
import { logLine } from "../report/escape.js";
import type { Format } from "../report/format.js";
import { FORMATS } from "../report/index.js";
import { failureText, remarkLine } from "../report/text.js";
import { didYouMean } from "../support/nearest.js";
import type { Arguments } from "./arguments.js";
import type { Terminal } from "./terminal.js";

export interface Destination {
  readonly format: Format;
  /** Standard output if there is none. */
  readonly file: string | undefined;
}

export function destinationsOf(args: Arguments): Destination[] {
  const wanted = args.all("format");
  const destinations = (wanted.length > 0 ? wanted : ["pretty"]).map((text) => {
    const [name = "", file] = text.split(/=(.*)/s);
    const format = FORMATS.get(name);
    if (!format)
      throw new UsageError(
        `--format must be one of ${[...FORMATS.keys()].join(", ")}${didYouMean(name, FORMATS.keys())}`,
      );
    return { format, file: file || args.get("output") };
  });
  if (new Set(destinations.map(({ file }) => file)).size < destinations.length) {
    throw new UsageError("two formats would go to the same place: give each its own file with --format NAME=FILE");
  }
  return destinations;
}

export function emit(text: string, file: string | undefined, terminal: Terminal): void {
  if (file === undefined) return terminal.out(text);
  try {
    const full = path.resolve(terminal.cwd, file);
    makeFolders(path.dirname(full));
    writeFileAtomically(full, text);
  } catch (error) {
    throw new UsageError(`${file}: cannot be written: ${causeOf(error)}`);
  }
}

export function tellRemarks(
  {
    errors,
    skipped,
    inferred = [],
    configsPassedOver = [],
  }: Pick<LintResult, "errors" | "skipped" | "inferred" | "configsPassedOver">,
  args: Arguments,
  terminal: Terminal,
): void {
  const lines = [
    ...configsPassedOver.map((file) =>
      logLine(
        `tfkubelint: ${file} is not used, because a run has one config; to use it, lint ${path.posix.dirname(file)}`,
      ),
    ),
    ...(args.has("verbose") ? inferred : []).map((remark) => remarkLine(remark, "inferred")),
    ...(args.has("verbose") ? skipped : []).map((remark) => remarkLine(remark, "not seen")),
    ...errors.map((remark) => remarkLine(remark, "error")),
  ];
  if (lines.length > 0) terminal.err(`${lines.join("\n")}\n`);
}

export function tellFailure(error: unknown, terminal: Terminal): void {
  for (const line of failureText(error).split("\n")) terminal.err(`tfkubelint: ${logLine(line)}\n`);
}

export function tellStaleEntries({ baseline }: LintResult, terminal: Terminal): void {
  if (!baseline?.stale.length) return;
  const lines = baseline.stale.map(
    ({ file, rule, resource, count }) =>
      `${file}: stale baseline entry: ${rule}${resource ? ` on ${resource}` : ""}${count > 1 ? `, ${count} times` : ""}`,
  );
  terminal.err(
    `${lines.map(logLine).join("\n")}\ntfkubelint: no finding matches these entries any more; --write-baseline removes them\n`,
  );
}

export function writeReports(result: LintResult, destinations: readonly Destination[], terminal: Terminal): void {
  const warn = (message: string): void => terminal.err(`tfkubelint: ${logLine(message)}\n`);
  for (const { format, file } of destinations)
    emit(format(result, { rules, warn, colour: terminal.colour && file === undefined }), file, terminal);
}
