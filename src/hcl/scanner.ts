import type { Range, SourceFile } from "../files/source.js";
import { LimitError, LIMITS } from "../support/limits.js";
import type { SyntaxProblem } from "./ast.js";

export const enum Char {
  Tab = 9,
  Newline = 10,
  Return = 13,
  Space = 32,
  Bang = 33,
  Quote = 34,
  Hash = 35,
  Dollar = 36,
  Percent = 37,
  OpenParen = 40,
  CloseParen = 41,
  Star = 42,
  Comma = 44,
  Minus = 45,
  Dot = 46,
  Slash = 47,
  Colon = 58,
  Less = 60,
  Equals = 61,
  Greater = 62,
  Question = 63,
  OpenBracket = 91,
  Backslash = 92,
  CloseBracket = 93,
  OpenBrace = 123,
  CloseBrace = 125,
  Tilde = 126,
  End = -1,
}

export class SyntaxFailure extends Error {
  constructor(readonly problem: SyntaxProblem) {
    super(problem.message);
  }
}

export function tooDeep(file: SourceFile, start: number, textEnd = file.text.length): SyntaxFailure {
  const { message } = new LimitError("nesting", LIMITS.nesting);
  return new SyntaxFailure({ file, start, end: Math.min(start + 1, textEnd), message, isLimit: true });
}

const BLANK = /[ \t\n]+/y;
const ASCII_NAME = /[A-Za-z_][\w-]*/y;
const UNICODE_NAME = /[\p{ID_Start}_][\p{ID_Continue}-]*/uy;

export function isDigit(char: number): boolean {
  return char >= 48 && char <= 57;
}

const MISTAKES: readonly (readonly [RegExp, string])[] = [
  [/^(<{7}|={7}|>{7})/, "a merge conflict marker is left here"],
  [/^[\u2018\u2019\u201c\u201d]/, 'curly quotes do not make a string: use straight double quotes (")'],
  [/^['`]/, 'single quotes and backticks do not make a string: use double quotes (")'],
  [/^\r/, "a carriage return alone ends no line: save the file with LF or CRLF line ends"],
  [/^;/, "a semicolon ends nothing here: use a new line"],
  [/^\0/, "this is a NUL byte: the file is binary, or its encoding is UTF-16; save it as UTF-8"],
];

/** A position in the text, and the tokens that every part of the grammar shares. */
export class Scanner {
  readonly text: string;
  readonly comments: Range[] = [];
  /** Inside brackets, a line end is white space. */
  joinsLines = false;
  /** Where the last token ended, before any white space. */
  tokenEnd = 0;
  depth = 0;
  private peekedAt = -1;
  private peeked: number = Char.End;

  constructor(
    readonly file: SourceFile,
    public position = 0,
    end = file.text.length,
  ) {
    this.text = end === file.text.length ? file.text : file.text.slice(0, end);
  }

  charAt(offset: number): number {
    return offset < this.text.length ? this.text.charCodeAt(offset) : Char.End;
  }

  /** Skips white space and comments, and gives the next character without taking it. */
  peek(): number {
    // The grammar asks several times at most tokens.
    if (this.position === this.peekedAt) return this.peeked;
    const { text } = this;
    let at = this.position;
    while (at < text.length) {
      const char = text.charCodeAt(at);
      if (char === Char.Space || char === Char.Tab) at += 1;
      else if (char > Char.Slash || (char === Char.Newline && !this.joinsLines)) return this.stopAt(at, char);
      else if (char === Char.Newline) at = this.endOf(BLANK, at);
      else if (char === Char.Return && this.charAt(at + 1) === Char.Newline) at += 1;
      else if (char === Char.Hash || (char === Char.Slash && this.charAt(at + 1) === Char.Slash)) {
        const newline = text.indexOf("\n", at);
        at = this.comment(at, newline < 0 ? text.length : newline);
      } else if (char === Char.Slash && this.charAt(at + 1) === Char.Star) {
        const close = text.indexOf("*/", at + 2);
        if (close < 0) this.fail("this comment is never closed with */", at, at + 2);
        at = this.comment(at, close + 2);
      } else return this.stopAt(at, char);
    }
    return this.stopAt(at, Char.End);
  }

  peekPastLines(): number {
    const joined = this.joinsLines;
    this.joinsLines = true;
    const char = this.peek();
    this.joinsLines = joined;
    return char;
  }

  advance(length: number): void {
    this.tokenEnd = this.position += length;
  }

  take(char: number): boolean {
    if (this.peek() !== char) return false;
    this.advance(1);
    return true;
  }

  takeText(token: string): boolean {
    this.peek();
    if (!this.text.startsWith(token, this.position)) return false;
    this.advance(token.length);
    return true;
  }

  /** Takes `=`, but not the start of `==` or `=>`. */
  takeEquals(): boolean {
    if (this.peek() !== Char.Equals) return false;
    const next = this.charAt(this.position + 1);
    return next !== Char.Equals && next !== Char.Greater && this.take(Char.Equals);
  }

  expect(char: number, wanted: string): void {
    if (!this.take(char)) this.unexpected(wanted);
  }

  /** Where the name that starts at `start` ends; `start` itself if none does. */
  nameEnd(start: number): number {
    const end = this.endOf(ASCII_NAME, start);
    return this.charAt(end) < 128 ? end : this.endOf(UNICODE_NAME, start);
  }

  /**
   * Where a sticky pattern ends; `start` if it does not match. Most runs are over before V8 has optimised a loop over
   * characters, and a pattern is native code from the start.
   */
  endOf(pattern: RegExp, start: number): number {
    pattern.lastIndex = start;
    return pattern.test(this.text) ? pattern.lastIndex : start;
  }

  name(wanted: string): string {
    this.peek();
    const start = this.position;
    const end = this.nameEnd(start);
    if (end === start) this.unexpected(wanted);
    this.advance(end - start);
    return this.text.slice(start, end);
  }

  takeKeyword(keyword: string): boolean {
    this.peek();
    const { position } = this;
    if (!this.text.startsWith(keyword, position) || this.nameEnd(position) !== position + keyword.length) return false;
    this.advance(keyword.length);
    return true;
  }

  /** Goes one level deeper; the caller lowers `depth` again. */
  descend(): void {
    this.depth += 1;
    if (this.depth > LIMITS.nesting) throw tooDeep(this.file, this.position, this.text.length);
  }

  rangeFrom(start: number): Range {
    return { file: this.file, start, end: this.tokenEnd };
  }

  fail(message: string, start = this.position, end = Math.min(start + 1, this.text.length)): never {
    throw new SyntaxFailure({ file: this.file, start, end, message });
  }

  /** Never quotes the text: it may be a secret. */
  unexpected(wanted: string): never {
    const char = this.peek();
    const ahead = this.text.slice(this.position, this.position + 7);
    const mistake = MISTAKES.find(([pattern]) => pattern.test(ahead));
    const found = char === Char.End ? ", but the file ends" : char === Char.Newline ? ", but the line ends" : " here";
    return this.fail(mistake?.[1] ?? `expected ${wanted}${found}`);
  }

  private stopAt(at: number, char: number): number {
    this.position = at;
    // Whether a line end is a token depends on `joinsLines`.
    this.peekedAt = char === Char.Newline ? -1 : at;
    return (this.peeked = char);
  }

  private comment(start: number, end: number): number {
    // Looking ahead and recovering both pass some text twice.
    if (start > (this.comments.at(-1)?.start ?? -1)) this.comments.push({ file: this.file, start, end });
    return end;
  }
}
