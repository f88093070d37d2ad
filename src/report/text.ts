import { type Finding, LEVELS, type Location, type Remark, UsageError } from "../engine/result.js";
import { causeOf } from "../terraform/file-system.js";

// Control characters, and those that reorder or break a line unseen.
const UNPRINTABLE = /[\p{Cc}\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/gu;

/** Text from a user's file on one line, with nothing in it that a terminal would obey. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** As `printable`, for a line of its own in a log: a CI runner obeys `::command::` at its start, and `##[command]` anywhere. */
export function logLine(text: string): string {
  return printable(text)
    .replace(/^(\s*:):/, "$1 :")
    .replaceAll("##[", "## [");
}

export function placeOf({ file, line, column }: Location): string {
  return `${file}:${line}:${column}`;
}

export function remarkLine({ location, message }: Remark, level: string): string {
  return logLine(`${placeOf(location)}: ${level}: ${message}`);
}

export function count(number: number, noun: string): string {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}

/** The message, with the environments that it occurs in. */
export function messageOf({
  message,
  varFiles,
}: {
  readonly message: string;
  readonly varFiles: readonly string[];
}): string {
  return varFiles.length > 0 ? `${message} (with ${varFiles.join(", ")})` : message;
}

/** A finding in plain lines, for a format with no place of its own for the other side or the cure. */
export function detailLines(finding: Finding, pathOf: (file: string) => string): string[] {
  return [
    messageOf(finding),
    ...finding.related.map(
      (other) => `${placeOf({ ...other, file: pathOf(other.file) })}: ${other.label ?? "see here"}`,
    ),
    ...`help: ${finding.help}`.split("\n"),
  ].map(logLine);
}

/** The most severe first, and otherwise in their order. */
export function bySeverity(findings: readonly Finding[]): Finding[] {
  return findings.toSorted((a, b) => LEVELS.indexOf(a.level) - LEVELS.indexOf(b.level));
}

/** Text that Markdown shows as it is: no markup, HTML, link or mention. */
export function markdownText(text: string): string {
  return logLine(text).replace(/[\\`*_[\]<>|&~$!#@]|:(?=\S)|(?<=www)\./gi, "\\$&");
}

/** The `check_name` or rule under which a format lists what kept the run from being complete. */
export const INCOMPLETE = "incomplete-run";

/** Why a run failed, without a stack trace. It may span lines. */
export function failureText(error: unknown): string {
  return error instanceof UsageError ? error.message : `this is a bug in tfkubelint: ${causeOf(error)}`;
}
