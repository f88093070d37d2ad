import { LimitError, LIMITS } from "../../support/limits.js";
import type { Value } from "../../values/value.js";
import { HOLE, type Piece, Text, type Unknown } from "./data.js";

export function checkCharacters(count: number): void {
  if (count > LIMITS.templateCharacters)
    throw new LimitError("the length of a text that a template makes", LIMITS.templateCharacters);
}

export function checkItems(count: number): void {
  if (count > LIMITS.templateListItems)
    throw new LimitError("the length of a list that a template makes", LIMITS.templateListItems);
}

export function piece(text: string, source?: Value): Piece {
  return { text, at: undefined, source, guard: undefined };
}

export function withText({ at, source, guard }: Piece, text: string): Piece {
  return { text, at, source, guard };
}

export function hole(unknown: Unknown): Text {
  return new Text([piece(HOLE, unknown.source)]);
}

export function piecesOf(text: string | Text): readonly Piece[] {
  return typeof text === "string" ? [piece(text)] : text.pieces;
}

export function stringOf(text: string | Text): string {
  return typeof text === "string" ? text : text.text;
}

/** Gathers strings and texts. It stays a plain string for as long as it can. */
export class TextBuilder {
  private readonly pieces: Piece[] = [];
  private pending = "";
  private length = 0;

  add(text: string | Text, source?: Value): this {
    checkCharacters((this.length += typeof text === "string" ? text.length : text.text.length + text.pieces.length));
    if (typeof text === "string" && !source) this.pending += text;
    else {
      this.flush();
      if (typeof text === "string") this.pieces.push(piece(text, source));
      else for (const one of text.pieces) this.pieces.push(one);
      checkPieces(this.pieces.length);
    }
    return this;
  }

  private flush(): void {
    if (this.pending) this.pieces.push(piece(this.pending));
    this.pending = "";
  }

  build(): string | Text {
    if (this.pieces.length === 0) return this.pending;
    this.flush();
    return new Text(this.pieces);
  }
}

export function checkPieces(count: number): void {
  if (count > LIMITS.valueSize) throw new LimitError("the number of parts in a template's text", LIMITS.valueSize);
}

export function joinTexts(texts: readonly (string | Text)[], separator: string | Text = ""): string | Text {
  const builder = new TextBuilder();
  for (const [index, text] of texts.entries()) (index > 0 ? builder.add(separator) : builder).add(text);
  return builder.build();
}

/** Changes the known pieces, each on its own. */
export function mapText(text: string | Text, change: (text: string) => string): string | Text {
  if (typeof text === "string") return change(text);
  return new Text(text.pieces.map((one) => (one.text === HOLE ? one : withText(one, change(one.text)))));
}

function slicePiece({ text, at, source, guard }: Piece, start: number, end: number): Piece {
  const isVerbatim = at !== undefined && at.end - at.start === text.length;
  const range = isVerbatim ? { file: at.file, start: at.start + start, end: at.start + end } : at;
  return { text: text.slice(start, end), at: range, source, guard };
}

export function sliceText(text: string | Text, start: number, end = Infinity): string | Text {
  if (typeof text === "string") return text.slice(start, end);
  const pieces: Piece[] = [];
  let offset = 0;
  for (const one of text.pieces) {
    if (offset > end) break;
    const next = offset + one.text.length;
    if (offset >= start && next <= end) pieces.push(one);
    else if (next > start && offset < end)
      pieces.push(slicePiece(one, Math.max(start - offset, 0), Math.min(end, next) - offset));
    offset = next;
  }
  return new Text(pieces);
}
