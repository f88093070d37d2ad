import { locationText } from "../engine/findings/locations.js";
import { type Finding, LEVELS, type Remark, UsageError } from "../engine/result.js";
import { causeOf } from "../files/file-system.js";
import { logLine } from "./escape.js";

export function remarkLine({ location, message }: Remark, level: string): string {
  return logLine(`${locationText(location)}: ${level}: ${message}`);
}

export function count(number: number, noun: string): string {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}

const MOST_NAMED = 3;

function inText(noun: string, names: readonly string[]): string {
  const more = names.length - MOST_NAMED;
  return ` (in ${noun}${names.length > 1 ? "s" : ""} ${names.slice(0, MOST_NAMED).join(", ")}${more > 0 ? ` and ${more} more` : ""})`;
}

function unitsText({ units = [], location }: Finding): string {
  const [first] = units;
  // The place names the unit already.
  if (first === undefined || (units.length === 1 && (first === "." || location.file.startsWith(`${first}/`))))
    return "";
  return inText("unit", units);
}

/** The message, with the units and environments that it occurs in. */
export function messageOf(finding: Finding): string {
  const { message, varFiles, workspaces } = finding;
  return (
    message +
    unitsText(finding) +
    (workspaces ? inText("workspace", workspaces) : "") +
    (varFiles.length > 0 ? ` (with ${varFiles.join(", ")})` : "")
  );
}

/** A finding in plain lines, for a format with no place of its own for the other side or the cure. */
export function detailLines(finding: Finding, pathOf: (file: string) => string): string[] {
  return [
    messageOf(finding),
    ...finding.related.map(
      (other) => `${locationText({ ...other, file: pathOf(other.file) })}: ${other.label ?? "see here"}`,
    ),
    ...`help: ${finding.help}`.split("\n"),
  ].map(logLine);
}

/** The most severe first, and otherwise in their order. */
export function bySeverity(findings: readonly Finding[]): Finding[] {
  return findings.toSorted((a, b) => LEVELS.indexOf(a.level) - LEVELS.indexOf(b.level));
}

/** The `check_name` or rule under which a format lists what kept the run from being complete. */
export const INCOMPLETE = "incomplete-run";

/** Why a run failed, without a stack trace. It may span lines. */
export function failureText(error: unknown): string {
  return error instanceof UsageError ? error.message : `this is a bug in tfkubelint: ${causeOf(error)}`;
}
