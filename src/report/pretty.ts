import type { Finding, LintResult } from "../engine/result.js";
import { codeFrame } from "./code-frame.js";
import { type Colours, coloursFor } from "./colours.js";
import { logLine } from "./escape.js";
import type { ReportContext } from "./format.js";
import { summaryLines } from "./summary.js";
import { messageOf } from "./text.js";

function block(finding: Finding, colours: Colours): string {
  const paint = { error: colours.red, warning: colours.yellow, note: colours.blue }[finding.level];
  const { lines, margin } = codeFrame(finding.location, finding.related, colours, paint);
  const help = finding.help.split("\n").map(logLine).join(`\n${margin}         `);
  const title = colours.bold(`${paint(`${finding.level}[${finding.rule}]`)}: ${logLine(messageOf(finding))}`);
  return [title, ...lines, `${margin} ${colours.dim("=")} ${colours.bold("help")}: ${help}`, ""].join("\n");
}

export function pretty(result: LintResult, { colour }: ReportContext): string {
  const colours = coloursFor(colour);
  return [...result.findings.map((finding) => block(finding, colours)), ...summaryLines(result), ""].join("\n");
}
