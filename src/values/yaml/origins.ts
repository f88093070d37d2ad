import { firstIndex } from "../../files/range-index.js";
import type { Range } from "../../files/source.js";
import { deepMarks, joinMarks, markedThroughout } from "../marks.js";
import { partsOf, spansOf, type Text, wholeTextMarksOf } from "../spans.js";
import { type Marks, originOf, type Span, type StringValue, type UnknownValue, type Value } from "../value.js";
import { withLineFeeds } from "./line-ends.js";
import type { LineHole } from "./source.js";

interface Stretch {
  readonly start: number;
  readonly end: number;
}

interface Segment extends Stretch {
  readonly at: Range;
  readonly unitForUnit: boolean;
}

interface MarkedStretch extends Stretch {
  readonly marks: Marks;
}

/** A hole within a line is written as its number between two private-use characters, which YAML takes as letters. */
export const HOLE = /\ue000(\d+)\ue001/;

/** A partly known text as one string that a parser can read, and the way back from its offsets to their sources. */
export class TextOrigins {
  text = "";
  readonly holes: UnknownValue[] = [];
  readonly lineHoles: LineHole[] = [];
  /** What the presence of lines rests on. */
  structure: Marks | undefined;
  private readonly segments: Segment[] = [];
  private readonly markedStretches: MarkedStretch[] = [];
  private readonly furthestEnds: number[] = [];
  private readonly insertions: (Stretch & { readonly value: Value })[] = [];
  private readonly interpolations = new Map<string, Value>();
  private readonly indented = new Map<number, Value>();

  constructor(
    source: Text,
    private readonly fallback: Range,
  ) {
    const parts = partsOf(source);
    let line = "";
    for (const [index, part] of parts.entries()) {
      let added: string;
      if (part.kind === "string") {
        added = withLineFeeds(part.value);
        this.addKnown(part, this.text.length);
        if (part !== source) this.mark(this.text.length, added.length, wholeTextMarksOf(part));
      } else added = this.addHole(part, line, parts[index + 1]);
      this.text += added;
      line = added.includes("\n") ? added.slice(added.lastIndexOf("\n") + 1) : line + added;
    }
    this.markedStretches.sort((a, b) => a.start - b.start);
    for (const { end } of this.markedStretches) this.furthestEnds.push(Math.max(end, this.furthestEnds.at(-1) ?? 0));
  }

  private mark(start: number, length: number, marks: Marks | undefined): void {
    if (marks) this.markedStretches.push({ start, end: start + length, marks });
  }

  private addKnown(text: StringValue, base: number): void {
    for (const { offset, length, at, value } of spansOf(text)) {
      const start = base + offset;
      const end = start + length;
      const nested = value?.kind === "string" && value.spans?.length ? value : undefined;
      if (value) {
        const marks = nested ? wholeTextMarksOf(nested) : value.marks;
        this.mark(start, length, marks);
        // Lines, or nothing at all, in the place of a value: another value could add members.
        const isStructural = length === 0 || (value.kind === "string" && value.value.includes("\n"));
        if (isStructural && marks?.assumed.length)
          this.structure = joinMarks(this.structure, { ...marks, sensitive: false });
      }
      // A value within a line is shown where it is interpolated; lines are shown where they are written.
      const isLines = nested?.value.includes("\n") ?? false;
      const segments = this.segments.length;
      if (nested) this.addKnown(nested, start);
      if (!isLines || this.segments.length === segments) {
        this.segments.length = segments;
        if (length > 0) this.segments.push({ start, end, at, unitForUnit: !value && at.end - at.start === length });
      }
      if (value) this.interpolations.set(`${start}:${end}`, value);
      const lines = value?.call?.name === "indent" ? value.call.args[1] : undefined;
      if (lines) this.indented.set(start, markedThroughout(lines, value?.wholeTextMarks));
      if (value && !isLines) this.insertions.push({ start, end, value });
    }
  }

  private addHole(hole: UnknownValue, before: string, next: Text | undefined): string {
    const start = this.text.length;
    const endsLine =
      !next ||
      (next.kind === "string" && /^[ \t]*(\r?\n|$)/.test(next.value)) ||
      (next.kind === "unknown" && next.spansLines);
    if (hole.spansLines || (endsLine && before.trim() === "")) {
      const [width, lines] = hole.call?.name === "indent" ? hole.call.args : [];
      const column = width?.kind === "number" ? Math.min(width.value, before.length) : 0;
      const isAligned = !hole.spansLines && width?.kind === "number" && width.value === before.length;
      const aligned = lines && isAligned ? markedThroughout(lines, hole.wholeTextMarks) : undefined;
      this.lineHoles.push({ offset: start, column, marks: deepMarks(hole), aligned });
      return "";
    }
    const token = `\ue000${this.holes.push(hole) - 1}\ue001`;
    if (hole.at) this.segments.push({ start, end: start + token.length, at: hole.at, unitForUnit: false });
    return token;
  }

  rangeOf(start: number, end: number): Range {
    const { segments } = this;
    const first = segments[firstIndex(segments, (segment) => segment.end > start)] ?? segments.at(-1);
    if (!first) return this.fallback;
    const last = segments[firstIndex(segments, (segment) => segment.start >= end) - 1] ?? first;
    const place = (segment: Segment, offset: number, otherwise: number): number =>
      segment.unitForUnit
        ? segment.at.start + Math.min(Math.max(offset, segment.start), segment.end) - segment.start
        : otherwise;
    const from = place(first, start, first.at.start);
    const to = last.at.file === first.at.file ? place(last, end, last.at.end) : -1;
    return { file: first.at.file, start: from, end: to >= from ? to : first.at.end };
  }

  /** Where the lines of a block scalar are written. Nothing if it is all one stretch of one file, as its place then tells. */
  spansOfBlock(text: string, start: number, end: number): Span[] | undefined {
    const { segments } = this;
    const indexAt = (offset: number): number => firstIndex(segments, (segment) => segment.end > offset);
    if (indexAt(start) === indexAt(end - 1)) return undefined;
    const [written, spans]: [string, Span[]] = [this.text.slice(start, end), []];
    let [offset, searched] = [0, written.indexOf("\n")];
    for (const line of text.split("\n")) {
      const found = written.indexOf(line.trimEnd(), searched);
      // Folding has joined its lines.
      if (found < 0) return [{ offset: 0, length: text.length, at: this.rangeOf(start, end) }];
      const [from, to] = [start + found, start + found + line.trimEnd().length];
      for (let index = indexAt(from); ; index += 1) {
        const segment = segments[index];
        if (!segment || Math.max(segment.start, from) >= to) break;
        const [first, last] = [Math.max(segment.start, from), Math.min(segment.end, to)];
        spans.push({ offset: offset + first - from, length: last - first, at: this.rangeOf(first, last) });
      }
      [offset, searched] = [offset + line.length + 1, to - start];
    }
    return spans;
  }

  /** The known text that `indent` was given, if its result is interpolated at an offset. */
  indentedAt(start: number): Value | undefined {
    return this.indented.get(start);
  }

  /** The marks of the interpolated values that touch a stretch. */
  marksOf(start: number, end: number): Marks | undefined {
    let marks: Marks | undefined;
    for (let index = firstIndex(this.furthestEnds, (furthest) => furthest >= start); ; index += 1) {
      const stretch = this.markedStretches[index];
      if (!stretch || stretch.start > end) return marks;
      if (stretch.end >= start) marks = joinMarks(marks, stretch.marks);
    }
  }

  /** The value that was interpolated as exactly this stretch. */
  valueAt(start: number, end: number): Value | undefined {
    return this.interpolations.get(`${start}:${end}`);
  }

  /** Where the values are written that are interpolated into the line of an offset. Secrets are left out. */
  writtenIntoLine(offset: number): Range[] {
    const [start, end] = [this.text.lastIndexOf("\n", offset - 1) + 1, `${this.text}\n`.indexOf("\n", offset)];
    return this.insertions
      .filter((one) => one.start < one.end && one.start < end && one.end > start && !one.value.marks?.sensitive)
      .flatMap(({ value }) => originOf(value).at ?? []);
  }
}
