import type { LintResult, Location } from "../engine/result.js";
import { markdownText } from "./escape.js";
import { notCheckedLines } from "./not-checked.js";
import { repositoryPath } from "./paths.js";
import { tallyLine } from "./summary.js";
import { bySeverity, count, INCOMPLETE, messageOf } from "./text.js";

// GitHub refuses a job summary above 1 MiB, and a UTF-16 unit takes up to three bytes.
const MOST_CHARACTERS = 300_000;

/** A table for a job summary or a comment, the gravest first. */
export function markdown(result: LintResult): string {
  const row = (level: string, { file, line }: Location, rule: string, ...texts: string[]): string =>
    `| ${level} | ${markdownText(repositoryPath(file, result))}:${line} | \`${rule}\` | ${texts.map(markdownText).join("<br>")} |\n`;
  const rows = [
    ...result.errors.map(({ location, message }) => row("error", location, INCOMPLETE, message)),
    ...bySeverity(result.findings).map((finding) =>
      row(finding.level, finding.location, finding.rule, messageOf(finding), ...`Help: ${finding.help}`.split("\n")),
    ),
  ];
  let size = 0;
  const shown = rows.filter(({ length }) => (size += length) <= MOST_CHARACTERS);
  return [
    "## tfkubelint\n",
    `${tallyLine(result)}${result.errors.length > 0 ? " **The run is not complete.**" : ""}\n`,
    ...notCheckedLines(result).map((line) => `${line}\n`),
    shown.length > 0 && `| Level | Place | Rule | Finding |\n| --- | --- | --- | --- |\n${shown.join("")}`,
    shown.length < rows.length && `Left out for size: ${count(rows.length - shown.length, "row")}, the least severe.\n`,
  ]
    .filter(Boolean)
    .join("\n");
}
