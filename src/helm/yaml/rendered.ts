import type { Range } from "../../files/source.js";
import { firstIndex } from "../../files/range-index.js";
import { concatenate } from "../../values/concatenate.js";
import { followFrom } from "../../values/conditions.js";
import { copyWith } from "../../values/copy.js";
import { isDeferred } from "../../values/deferred.js";
import { joinMarks } from "../../values/marks.js";
import { isPrimitive, type Marks, primitiveText, string, unknown, type Value } from "../../values/value.js";
import { resolvePlain } from "../../values/yaml/scalars.js";
import type { LineHole, Scalar, YamlSource } from "../../values/yaml/source.js";
import { type Guard, HOLE, type Piece, type Text } from "../data/data.js";

const REST_OF_LINE = /[ \t\ue000]*(\r?\n|$)/y;

/** The line of a template that wrote an offset of a piece, after `indent` has moved its text. */
function lineOf(at: Range, written: string, offset: number): Range {
  const { text } = at.file;
  let start = at.start;
  for (let newline = written.indexOf("\n"); newline >= 0 && newline < offset;) {
    start = text.indexOf("\n", start) + 1;
    if (start === 0 || start > at.end) return at;
    newline = written.indexOf("\n", newline + 1);
  }
  while (text[start] === " ") start += 1;
  const end = text.indexOf("\n", start);
  return { file: at.file, start, end: Math.max(start, end < 0 ? at.end : Math.min(end, at.end)) };
}

function withHoles(text: string, holes: readonly Value[], isPlain: boolean): Value {
  const [only] = holes;
  if (text === HOLE && only) {
    if (only.kind !== "unknown") return only;
    // Without quotes, YAML decides the type.
    return copyWith(only, { type: isPlain ? undefined : "string", choice: undefined, from: only });
  }
  const stretches = text.split(HOLE);
  const mayBeNumber = isPlain && stretches.every((stretch) => /^[-+.\d]*$/.test(stretch));
  if (mayBeNumber || stretches.length !== holes.length + 1 || holes.some(isDeferred)) return unknown();
  return concatenate(stretches.flatMap((stretch, index) => [string(stretch), ...holes.slice(index, index + 1)]));
}

/** What a chart's template wrote, as YAML: what its pieces make of each scalar. */
export class RenderedYaml implements YamlSource {
  readonly text: string;
  readonly lineHoles: LineHole[] = [];
  readonly structure: Marks | undefined;
  private readonly pieces: Piece[] = [];
  private readonly ends: number[] = [];
  /** The next offset is mostly in the same piece. */
  private lastIndex = 0;

  constructor(
    source: Text,
    private readonly fallback: Range | undefined,
  ) {
    let { text } = source;
    let offset = 0;
    let followsBare = false;
    for (const piece of source.pieces) {
      if (piece.text === "") this.structure = joinMarks(this.structure, piece.guard?.marks);
      else {
        if (piece.text === HOLE) this.noteLineHole(text, offset);
        offset += piece.text.length;
        // Most pieces lead back to nothing, and a run of those counts as one.
        const isBare = !(piece.at ?? piece.source ?? piece.guard) && piece.text !== HOLE;
        if (isBare && followsBare) this.ends[this.ends.length - 1] = offset;
        else {
          this.pieces.push(piece);
          this.ends.push(offset);
        }
        followsBare = isBare;
      }
    }
    if (this.lineHoles.length > 0) {
      const offsets = new Set(this.lineHoles.map((hole) => hole.offset));
      text = text.replaceAll(HOLE, (hole, at: number) => (offsets.has(at) ? " " : hole));
    }
    this.text = text;
  }

  private noteLineHole(text: string, offset: number): void {
    const lineStart = text.lastIndexOf("\n", offset) + 1;
    REST_OF_LINE.lastIndex = lineStart;
    if (REST_OF_LINE.test(text)) this.lineHoles.push({ offset, column: text.indexOf(HOLE, lineStart) - lineStart });
  }

  private indexAt(offset: number): number {
    const { ends, lastIndex } = this;
    if (offset < (ends[lastIndex] ?? 0) && offset >= this.startOf(lastIndex)) return lastIndex;
    return (this.lastIndex = firstIndex(ends, (end) => end > offset));
  }

  private startOf(index: number): number {
    return index > 0 ? (this.ends[index - 1] ?? 0) : 0;
  }

  /** Where in a local chart's template a stretch that starts in this piece is written. */
  private rangeIn(index: number, start: number, end: number): Range | undefined {
    const piece = this.pieces[index];
    const at = piece?.at;
    if (!at) return undefined;
    const offset = start - this.startOf(index);
    if (at.end - at.start !== piece.text.length) return lineOf(at, piece.text, offset);
    return { file: at.file, start: at.start + offset, end: Math.min(at.start + offset + end - start, at.end) };
  }

  presenceAt(offset: number): Guard | undefined {
    return this.pieces[this.indexAt(offset)]?.guard;
  }

  rangeOf(start: number, end: number): Range | undefined {
    const index = this.indexAt(start);
    return this.pieces[index]?.source?.at ?? this.rangeIn(index, start, end) ?? this.fallback;
  }

  scalar({ text, style, isPlain, innerStart: start, innerEnd: end, holes: lineHoles, holding }: Scalar): Value {
    let isUncertain = lineHoles.length > 0;
    if (style === "empty")
      return { kind: isUncertain ? "unknown" : "null", at: this.rangeOf(start - 1, start), marks: this.structure };
    const first = this.indexAt(start === end ? start - 1 : start);
    let marks: Marks | undefined;
    let shown: Value | undefined;
    const holes: Value[] = [];
    for (let index = first; index === first || this.startOf(index) < end; index += 1) {
      const piece = this.pieces[index];
      if (!piece) break;
      const { source, guard } = piece;
      if (guard) isUncertain ||= !followFrom(guard.when, holding);
      if (source || guard) marks = joinMarks(marks, joinMarks(source?.marks, guard?.marks));
      if (source && !shown?.at) shown = source;
      if (piece.text === HOLE) holes.push(source ?? unknown());
    }
    const at = shown?.at ?? this.rangeIn(first, start, end) ?? this.fallback;
    if (isUncertain) return { kind: "unknown", at, marks };
    if (holes.length > 0) return copyWith(withHoles(text, holes, isPlain), { at, marks, when: undefined });
    const value = isPlain ? resolvePlain(text, "helm") : string(text);
    if (!isPrimitive(value)) return { kind: value.kind === "null" ? "null" : "unknown", at, marks };
    const from = shown && isPrimitive(shown) && primitiveText(shown) === text ? shown : undefined;
    return { kind: value.kind, value: value.value, at, key: undefined, marks, from, read: from?.read } as Value;
  }
}
