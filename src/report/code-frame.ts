import stringWidth from "string-width";
import { locationText } from "../engine/findings/locations.js";
import type { Annotation } from "../engine/result.js";
import { groupBy } from "../support/group-by.js";
import type { Colours } from "./colours.js";
import { logLine, printable } from "./escape.js";

function shown(text: string): string {
  return logLine(text.replaceAll("\t", "  "));
}

/** Columns on a terminal: an emoji or a Chinese character takes two, an accent none. */
function widthOf(text: string): number {
  return /^[ -~]*$/.test(text) ? text.length : stringWidth(text);
}

function underline(
  { excerpt = "", line, column, endLine, endColumn, label }: Annotation,
  mark: string,
): [indent: string, marks: string] {
  const before = widthOf(shown(excerpt.slice(0, column - 1)));
  const upToEnd = widthOf(shown(endLine > line ? excerpt.trimEnd() : excerpt.slice(0, endColumn - 1)));
  return [" ".repeat(before), mark.repeat(Math.max(1, upToEnd - before)) + (label ? ` ${logLine(label)}` : "")];
}

/** The lines of a finding's places, file by file, the main one first. */
export function codeFrame(
  main: Annotation,
  related: readonly Annotation[],
  colours: Colours,
  paint: (text: string) => string,
): { lines: string[]; margin: string } {
  const all = [main, ...related];
  const margin = " ".repeat(Math.max(...all.map(({ line }) => String(line).length)));
  const bar = colours.dim(`${margin} │`);
  const lines: string[] = [];
  for (const [first = main, ...others] of groupBy(all, ({ file }) => file).values()) {
    if (first !== main) lines.push(bar);
    lines.push(`${colours.dim(`${margin} ┌─`)} ${printable(locationText(first))}`, bar);
    let previous: number | undefined;
    for (const place of [first, ...others].sort((a, b) => a.line - b.line || a.column - b.column)) {
      if (previous !== undefined && place.line > previous + 1) lines.push(colours.dim(`${margin} ·`));
      const gutter = colours.dim(`${String(place.line).padStart(margin.length)} │`);
      if (place.line !== previous)
        lines.push(
          `${gutter} ${place.excerpt === undefined ? colours.dim("(too long to show)") : shown(place.excerpt)}`,
        );
      const [indent, marks] = underline(place, place === main ? "^" : "─");
      lines.push(`${bar} ${indent}${place === main ? paint(marks) : colours.cyan(marks)}`);
      previous = place.line;
    }
  }
  return { lines, margin };
}
