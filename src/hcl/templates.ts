import type { Expression, Literal } from "./ast.js";
import { expression, loopHead } from "./expressions.js";
import { Char, type Scanner } from "./scanner.js";
import { nest, removeIndentation, type Token, trimEnd, trimStart } from "./template-tokens.js";

const ESCAPE = /\\(?:([nrt"\\])|u([0-9a-fA-F]{4})|U([0-9a-fA-F]{8}))/y;
const ESCAPED: Readonly<Record<string, string>> = { n: "\n", r: "\r", t: "\t" };
const ORDINARY = /[^$%\\"\r\n]+/y;
const LINE_END = /\r?\n/y;

function isSigil(char: number): boolean {
  return char === Char.Dollar || char === Char.Percent;
}

function opensSequence(s: Scanner, at: number): boolean {
  return isSigil(s.charAt(at)) && s.charAt(at + 1) === Char.OpenBrace;
}

function escape(s: Scanner): string {
  ESCAPE.lastIndex = s.position;
  const [whole, simple, short, long] =
    ESCAPE.exec(s.text) ?? s.fail('this is not a valid escape: write a backslash as "\\\\"');
  const code = Number.parseInt(short ?? long ?? "0", 16);
  if (code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff)) s.fail("this escape is no Unicode character");
  s.advance(whole.length);
  return simple ? (ESCAPED[simple] ?? simple) : String.fromCodePoint(code);
}

/** Literal text up to a sequence, and to the closing quote or past the end of the line. */
function literalText(s: Scanner, quoted: boolean): string {
  let value = "";
  let from = s.position;
  let at = from;
  for (let char = s.charAt(at); char !== Char.End; char = s.charAt(at)) {
    if (char > Char.Percent ? char !== Char.Backslash : char === Char.Space) at = s.endOf(ORDINARY, at);
    else if (opensSequence(s, at)) break;
    else if (isSigil(char) && s.charAt(at + 1) === char && s.charAt(at + 2) === Char.OpenBrace) {
      value += s.text.slice(from, at);
      from = at + 1;
      at += 3;
    } else if (!quoted) {
      if (char === Char.Return && s.charAt(at + 1) !== Char.Newline)
        s.fail("a carriage return stands here without a line feed", at);
      at += 1;
      if (char === Char.Newline) break;
    } else if (char === Char.Backslash) {
      s.position = at;
      value += s.text.slice(from, at) + escape(s);
      from = at = s.position;
    } else if (char === Char.Quote || char === Char.Newline || char === Char.Return) break;
    else at += 1;
  }
  s.advance(at - s.position);
  return value + s.text.slice(from, at);
}

function directive(s: Scanner, start: number): Token {
  const at = { file: s.file, start, end: start };
  const keyword = s.name('"if", "else", "endif", "for" or "endfor"');
  if (keyword === "if") return { kind: "if", ...at, condition: expression(s) };
  if (keyword === "for") return { kind: "for", ...at, ...loopHead(s) };
  if (keyword === "else" || keyword === "endif" || keyword === "endfor") return { kind: keyword, ...at };
  return s.fail('a template directive is "if", "else", "endif", "for" or "endfor"', start, s.tokenEnd);
}

/** Reads `${…}` or `%{…}`. Says whether it ends in a strip marker. */
function sequence(s: Scanner, tokens: Token[]): boolean {
  const { file, position: start, joinsLines } = s;
  const stripsBefore = s.charAt(start + 2) === Char.Tilde;
  const previous = tokens.at(-1);
  if (stripsBefore && previous?.kind === "text") trimEnd(previous);
  s.advance(stripsBefore ? 3 : 2);
  s.joinsLines = true;
  const token: Token =
    s.charAt(start) === Char.Dollar
      ? { kind: "interpolation", file, start, end: start, inner: expression(s) }
      : directive(s, start);
  const stripsAfter = s.takeText("~}");
  if (!stripsAfter) s.expect(Char.CloseBrace, 'the closing "}" of this part of the string');
  s.joinsLines = joinsLines;
  token.end = s.position;
  tokens.push(token);
  return stripsAfter;
}

function tokensUntil(s: Scanner, quoted: boolean, atEnd: () => boolean): Token[] {
  const tokens: Token[] = [];
  let stripsNext = false;
  while (!atEnd()) {
    if (opensSequence(s, s.position)) {
      stripsNext = sequence(s, tokens);
      continue;
    }
    const start = s.position;
    const value = literalText(s, quoted);
    const token: Token = { kind: "text", file: s.file, start, end: s.position, value };
    if (stripsNext) trimStart(token);
    stripsNext = false;
    tokens.push(token);
  }
  return tokens;
}

function assemble(s: Scanner, start: number, tokens: readonly Token[]): Expression {
  const { file, position: end } = s;
  const [first] = tokens;
  if (tokens.length === 1 && first?.kind === "interpolation") {
    return { kind: "wrapped", file, start, end, inner: first.inner };
  }
  return { kind: "template", file, start, end, parts: nest(s, tokens) };
}

/** A quoted string without sequences; nothing, and no progress, if it has one. */
export function plainString(s: Scanner): (Literal & { readonly value: string }) | undefined {
  const start = s.position;
  s.advance(1);
  const value = literalText(s, true);
  if (opensSequence(s, s.position)) {
    s.position = start;
    return undefined;
  }
  atClosingQuote(s, start);
  s.advance(1);
  return { kind: "literal", file: s.file, start, end: s.position, value };
}

function atClosingQuote(s: Scanner, start: number): boolean {
  const char = s.charAt(s.position);
  if (char === Char.End || char === Char.Newline || char === Char.Return) {
    s.fail("this string is not closed on its line", start);
  }
  return char === Char.Quote;
}

export function quotedTemplate(s: Scanner): Expression {
  const plain = plainString(s);
  if (plain) return plain;
  const start = s.position;
  s.advance(1);
  const tokens = tokensUntil(s, true, () => atClosingQuote(s, start));
  s.advance(1);
  return assemble(s, start, tokens);
}

export function heredoc(s: Scanner): Expression {
  const start = s.position;
  const indented = s.text.startsWith("<<-", start);
  const markerStart = start + (indented ? 3 : 2);
  const markerEnd = s.nameEnd(markerStart);
  LINE_END.lastIndex = markerEnd;
  if (!s.text.startsWith("<<", start) || markerEnd === markerStart || !LINE_END.test(s.text)) {
    s.unexpected("an expression");
  }
  const marker = s.text.slice(markerStart, markerEnd);
  s.advance(LINE_END.lastIndex - start);
  const tokens = tokensUntil(s, false, () => {
    const atLineStart = s.charAt(s.position - 1) === Char.Newline;
    if (!atLineStart && s.position < s.text.length) return false;
    const lineEnd = s.text.indexOf("\n", s.position);
    if (lineEnd < 0)
      s.fail(`this heredoc needs a line with just "${marker}", and a line end after it`, start, markerEnd);
    const line = s.text.slice(s.position, lineEnd);
    // A lone carriage return is no white space: reading the line as text refuses it.
    if (line.trim() !== marker || /\r(?!$)/.test(line)) return false;
    s.advance(line.length - (line.endsWith("\r") ? 1 : 0));
    return true;
  });
  if (indented) removeIndentation(tokens);
  return assemble(s, start, tokens);
}

/** Text that is a template from end to end, with no quotes around it. */
export function bareTemplate(s: Scanner): Expression {
  const start = s.position;
  const tokens = tokensUntil(s, false, () => s.position >= s.text.length);
  return assemble(s, start, tokens);
}
