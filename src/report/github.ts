import type { Level, LintResult, Location } from "../engine/result.js";
import { logLine } from "./escape.js";
import { NOT_CHECKED, notCheckedSamples } from "./not-checked.js";
import { repositoryPath } from "./paths.js";
import { bySeverity, detailLines, INCOMPLETE } from "./text.js";

const COMMANDS: Readonly<Record<Level, string>> = { error: "error", warning: "warning", note: "notice" };

function annotation(
  level: Level,
  title: string,
  place: Location,
  lines: readonly string[],
  result: LintResult,
): string {
  const { line, endLine, column, endColumn } = place;
  const properties = {
    file: repositoryPath(place.file, result),
    line,
    endLine,
    // GitHub takes columns only within one line.
    ...(line === endLine && { col: column, endColumn }),
    title,
  };
  const listed = Object.entries(properties).map(
    ([name, value]) => `${name}=${logLine(String(value)).replace(/[%:,]/g, encodeURIComponent)}`,
  );
  return `::${COMMANDS[level]} ${listed.join(",")}::${lines.join("\n").replace(/[%\n]/g, encodeURIComponent)}\n`;
}

/** Workflow commands. GitHub shows only a step's first few annotations of each level, so what matters most comes first. */
export function github(result: LintResult): string {
  const pathOf = (file: string): string => repositoryPath(file, result);
  return [
    ...result.errors.map(({ location, message }) =>
      annotation("error", INCOMPLETE, location, [logLine(message)], result),
    ),
    ...notCheckedSamples(result).map(({ location, message }) =>
      annotation("note", NOT_CHECKED, location, [logLine(message)], result),
    ),
    ...bySeverity(result.findings).map((finding) =>
      annotation(finding.level, finding.rule, finding.location, detailLines(finding, pathOf), result),
    ),
  ].join("");
}
