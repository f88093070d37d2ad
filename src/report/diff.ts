import type { DiffResult } from "../engine/changes/diff-result.js";
import type { Location } from "../engine/result.js";
import { coloursFor } from "./colours.js";
import { type Line, outlineOf } from "./diff-outline.js";
import { logLine, markdownText } from "./escape.js";
import { printableJson } from "./json.js";
import { repositoryPath } from "./paths.js";
import { bySeverity, count, messageOf } from "./text.js";

/** GitHub takes 65,536 characters in a comment. */
const MOST_IN_A_COMMENT = 60_000;

function summaryOf({ ref, notCompared, errors }: DiffResult, { tally, place }: ReturnType<typeof outlineOf>): string {
  const gaps = notCompared.length + errors.length;
  const where = place === undefined || place === "." ? "" : `, in ${place}`;
  const found =
    tally === ""
      ? `No change to the objects${gaps > 0 ? " that could be compared" : ""} since ${ref}.`
      : `Since ${ref}${where}: ${tally}.`;
  return `${found}${notCompared.length > 0 ? ` ${count(notCompared.length, "thing")} could not be compared.` : ""}${errors.length > 0 ? " The run is not complete." : ""}`;
}

function pretty(result: DiffResult, colour: boolean): string {
  const { bold, dim, red, yellow, blue } = coloursFor(colour);
  const outline = outlineOf(result.changes);
  const at = (location: Location | undefined): string =>
    location ? `  ${dim(logLine(`${location.file}:${location.line}`))}` : "";
  const linesOf = ({ text, location, details = [] }: Line, lead: string): string[] => [
    `${lead}${logLine(text)}${at(location)}`,
    ...details.flatMap((detail) => linesOf(detail, " ".repeat(lead.length + 2))),
  ];
  const findings = bySeverity(result.findings).flatMap((finding) => [
    `${bold({ error: red, warning: yellow, note: blue }[finding.level](`${finding.level}[${finding.rule}]`))}: ${logLine(messageOf(finding))}${at(finding.location)}`,
    `  help: ${logLine(finding.help)}`,
  ]);
  const uncompared = result.notCompared.flatMap(({ message, location }) => linesOf({ text: message, location }, "? "));
  const blocks = [
    findings,
    ...outline.sections.map(({ title, sign, lines }) => [
      bold(title),
      ...lines.flatMap((line) => linesOf(line, `${sign} `)),
    ]),
    uncompared.length > 0 ? [bold("Not compared"), ...uncompared] : [],
    [logLine(summaryOf(result, outline))],
  ];
  return blocks.flatMap((lines) => (lines.length > 0 ? `${lines.join("\n")}\n` : [])).join("\n");
}

function markdown(result: DiffResult): string {
  const outline = outlineOf(result.changes);
  const at = (location: Location | undefined): string =>
    location ? ` <sub>${markdownText(repositoryPath(location.file, result))}:${location.line}</sub>` : "";
  // At the start of an item, a sign or a number would begin a list of its own.
  const linesOf = ({ text, location, details = [] }: Line, indent = ""): string[] => [
    `${indent}- ${markdownText(text).replace(/^(\s*\d*)([-+.)])/, "$1\\$2")}${at(location)}`,
    ...details.flatMap((detail) => linesOf(detail, `${indent}  `)),
  ];
  const section = (title: string, lines: readonly string[]): string[] =>
    lines.length > 0 ? ["", `### ${title}`, "", ...lines] : [];
  const remarks = [...result.errors, ...result.notCompared].flatMap(({ message, location }) =>
    linesOf({ text: message, location }),
  );
  const findings = bySeverity(result.findings).flatMap((finding) => [
    `- **${finding.level}** \`${finding.rule}\`: ${markdownText(messageOf(finding))}${at(finding.location)}`,
    `  - Help: ${markdownText(finding.help)}`,
  ]);
  const lines = [
    "## What this change does to the cluster",
    "",
    markdownText(summaryOf(result, outline)),
    ...section("Findings", findings),
    ...outline.sections.flatMap(({ title, lines: own }) =>
      section(
        title,
        own.flatMap((line) => linesOf(line)),
      ),
    ),
    ...section("Not compared", remarks),
  ];
  let size = 0;
  const shown = lines.filter(({ length }) => (size += length + 1) <= MOST_IN_A_COMMENT);
  const left = lines.length - shown.length;
  return `${[...shown, ...(left > 0 ? ["", `Left out for size: ${count(left, "line")}, the least grave.`] : [])].join("\n")}\n`;
}

function json({ ref, changes, findings, notCompared, errors }: DiffResult): string {
  return printableJson({ version: 1, ref, changes, findings, notCompared, errors });
}

export function diffReport(format: string, result: DiffResult, colour: boolean): string {
  return format === "json" ? json(result) : format === "markdown" ? markdown(result) : pretty(result, colour);
}
