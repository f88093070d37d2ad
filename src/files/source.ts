import type { Seal } from "./sealed.js";

export interface SourceFile {
  /** Absolute, symlinks not resolved. */
  readonly path: string;
  /** Without a byte order mark. */
  readonly text: string;
  /** Its real content is not at hand, and its text is empty. */
  readonly seal?: Seal;
}

/** Offsets in UTF-16 units; `end` is exclusive. */
export interface Range {
  readonly file: SourceFile;
  readonly start: number;
  readonly end: number;
}

/** Both count from 1; the column is in UTF-16 units. */
export interface Position {
  readonly line: number;
  readonly column: number;
}

const lineStartsByFile = new WeakMap<SourceFile, number[]>();

function lineStarts(file: SourceFile): number[] {
  let starts = lineStartsByFile.get(file);
  if (!starts) {
    starts = [0];
    for (let at = file.text.indexOf("\n"); at >= 0; at = file.text.indexOf("\n", at + 1)) starts.push(at + 1);
    lineStartsByFile.set(file, starts);
  }
  return starts;
}

export function positionOf(file: SourceFile, offset: number): Position {
  const starts = lineStarts(file);
  let low = 0;
  let high = starts.length - 1;
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if ((starts[middle] ?? 0) <= offset) low = middle;
    else high = middle - 1;
  }
  return { line: low + 1, column: offset - (starts[low] ?? 0) + 1 };
}

export function offsetOf(file: SourceFile, { line, column }: Position): number {
  return (lineStarts(file)[line - 1] ?? file.text.length) + column - 1;
}

/** The line that holds `offset`, without its line end. */
export function lineAround(file: SourceFile, offset: number): Range {
  const start = offset === 0 ? 0 : file.text.lastIndexOf("\n", offset - 1) + 1;
  const newline = file.text.indexOf("\n", offset);
  const end = newline < 0 ? file.text.length : newline;
  return { file, start, end: end > start && file.text[end - 1] === "\r" ? end - 1 : end };
}

export function textOf(range: Range): string {
  return range.file.text.slice(range.start, range.end);
}

export function contains(outer: Range, inner: Range): boolean {
  return outer.file.path === inner.file.path && outer.start <= inner.start && inner.end <= outer.end;
}

/** A key for what starts at a place, which holds even if its file is parsed again. */
export function startKey({ file, start }: Range): string {
  return `${file.path}:${start}`;
}
