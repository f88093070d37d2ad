import { type Finding, LEVELS, type LintResult } from "../engine/result.js";
import { groupBy } from "../support/group-by.js";
import { codeFrame } from "./code-frame.js";
import { type Colours, coloursFor } from "./colours.js";
import { logLine } from "./escape.js";
import { type Entry, folded } from "./folding.js";
import type { ReportContext } from "./format.js";
import { summaryLines } from "./summary.js";
import { count, messageOf } from "./text.js";

/** With this many findings, the first have left the screen. */
const LONG_RUN = 10;

/** One line for each file: `main.tf:12, 40, 71`. */
function placeLines(findings: readonly Finding[]): string[] {
  return [...groupBy(findings, ({ location }) => location.file)].map(
    ([file, inFile]) => `${file}:${[...new Set(inFile.map(({ location }) => location.line))].join(", ")}`,
  );
}

function block([finding, ...alike]: Entry, colours: Colours): string {
  const paint = { error: colours.red, warning: colours.yellow, note: colours.blue }[finding.level];
  const { lines, margin } = codeFrame(finding.location, finding.related, colours, paint);
  const footnote = (name: string, texts: readonly string[]): string =>
    `${margin} ${colours.dim("=")} ${colours.bold(name)}: ${texts.map(logLine).join(`\n${margin}         `)}`;
  const title = colours.bold(`${paint(`${finding.level}[${finding.rule}]`)}: ${logLine(messageOf(finding))}`);
  const others = [`${count(alike.length, "more finding")} with the same cause and cure, at`, ...placeLines(alike)];
  return [
    title,
    ...lines,
    ...(alike.length > 0 ? [footnote("also", others)] : []),
    footnote("help", finding.help.split("\n")),
    "",
  ].join("\n");
}

function countsByRule(findings: readonly Finding[]): string[] {
  if (findings.length < LONG_RUN) return [];
  const width = String(findings.length).length;
  const groups = [...groupBy(findings, ({ level, rule }) => `${level.padEnd("warning".length)}  ${rule}`)];
  const rank = ([first]: readonly Finding[]): number => LEVELS.indexOf(first?.level ?? "note");
  groups.sort(([, a], [, b]) => rank(b) - rank(a) || b.length - a.length);
  return [...groups.map(([name, { length }]) => `${String(length).padStart(width)}  ${logLine(name)}`), ""];
}

/** Errors come last, nearest the prompt. */
export function pretty(result: LintResult, { colour }: ReportContext): string {
  const colours = coloursFor(colour);
  const ordered = result.findings.toSorted((a, b) => LEVELS.indexOf(b.level) - LEVELS.indexOf(a.level));
  const blocks = folded(ordered).map((entry) => block(entry, colours));
  return [...blocks, ...countsByRule(ordered), ...summaryLines(result), ""].join("\n");
}
