import { type Event, EVENT_ID, SCALAR_STYLE, parseEvents, YAMLException } from "js-yaml";
import { LIMITS } from "../../support/limits.js";
import { YamlFault } from "./errors.js";

// The parser has no codes for its errors, gives one reason for several mistakes, and may quote the text in it.

const TAB = "a tab is used to indent";
const MISALIGNED = "a line is not indented like the ones beside it";
const NO_KEY = 'a line is indented wrongly, or lacks the ": " after its key';
const NESTED = 'a line is indented too far, or a value that holds ": " has no quotes';
export const NEEDS_QUOTES = "a value that starts with this character needs quotes";
export const UNKNOWN_ESCAPE = "a backslash in double quotes starts no known escape";
const MISPLACED = "this cannot stand here";

/** The parser's reasons for which libyaml stops too. */
const REFUSED =
  /^(bad indentation|tab characters|can not read a block|end of the stream or|a line break|a whitespace|expected (':'|hex|the node))/;
/** Each takes another parse of the text. */
const MOST_LINES_OF_KEY = 20;

/** Their offsets are one too high: with a line before it, an indented `---` starts no document. */
function eventsBefore(text: string, offset: number): Event[] | undefined {
  try {
    return parseEvents(`\n${text.slice(0, offset)}`, { maxDepth: LIMITS.nesting });
  } catch (error) {
    if (error instanceof YAMLException) return undefined;
    throw error;
  }
}

/** Whether the first document is complete above the line of an offset. Who reads only that one meets no fault there. */
export function isPastFirstDocument(text: string, offset: number): boolean {
  const lineStart = text.lastIndexOf("\n", offset - 1) + 1;
  const first = /^(?!---|%)( *)([^\s#])/m.exec(text);
  if (!first || first.index >= lineStart) return false;
  const marker = text.slice(first.index, lineStart).search(/^(---|\.\.\.)\s/m);
  if (marker >= 0) return eventsBefore(text, first.index + marker) !== undefined;
  const [, indent = "", opener = ""] = first;
  const ends = "[{".includes(opener) || !text.startsWith(indent, lineStart);
  return ends && eventsBefore(text, lineStart) !== undefined;
}

/** Where the last scalar before an offset starts. */
function scalarBefore(text: string, offset: number): number {
  const last = eventsBefore(text, offset)?.findLast((event) => event.type === EVENT_ID.SCALAR);
  if (!last || last.valueStart < 0) return offset;
  return last.valueStart - (last.style === SCALAR_STYLE.PLAIN ? 1 : 2);
}

/** A line without its colon is read as the start of a key that goes on. It is the first that keeps the text from parsing. */
function startOfLongKey(text: string, lineStart: number): number {
  let start = lineStart;
  for (let lines = 0; lines < MOST_LINES_OF_KEY && !eventsBefore(text, start); lines += 1)
    start = text.lastIndexOf("\n", start - 2) + 1;
  return start + text.slice(start).search(/\S|$/);
}

/** The innermost bracket that is open at an offset, if the text has too few of its counterpart. */
function unclosedBracket(text: string, offset: number): number | undefined {
  const open: number[] = [];
  for (const { 0: bracket, index } of text.slice(0, offset).matchAll(/[[\]{}]/g)) {
    if ("[{".includes(bracket)) open.push(index);
    else open.pop();
  }
  const last = open.at(-1);
  if (last === undefined) return undefined;
  const [opener, closer] = text[last] === "[" ? ["[", "]"] : ["{", "}"];
  return text.split(opener).length > text.split(closer).length ? last : undefined;
}

/** Says in our own words why the parser stopped. `outdented` are the lines inside quotes or brackets that start too far left. */
export function diagnose(text: string, reason: string, offset: number, outdented: readonly number[]): YamlFault {
  const lineStart = text.lastIndexOf("\n", offset - 1) + 1;
  const before = text.slice(lineStart, offset);
  // To libyaml, these separators end a line too, and the colon in `*name: 1` is no part of the name.
  const isReadAlike = !/[\u2028\u2029]/.test(text) && !/(^[ -]*|[{,] *)\*[\w-]+:\s/m.test(text.slice(0, offset + 1));
  const fault = (problem: string, start = offset, isCertain = !before.includes("\t")): YamlFault =>
    new YamlFault(problem, offset, isCertain && isReadAlike, start);
  const shouldHaveEnded = (opener: number): number => outdented.find((line) => line > opener) ?? offset;

  const unclosedQuote = (end: number): YamlFault =>
    fault("a quote is not closed", text.slice(0, end).trimEnd().length - 1);

  const quote = /^unexpected end of .* (single|double) quoted/.exec(reason)?.[1];
  if (quote) return unclosedQuote(shouldHaveEnded(text.lastIndexOf(quote === "single" ? "'" : '"', offset - 1)));
  // The quote that was meant to open a later value has closed this one.
  const end = /["']$/.test(before) ? shouldHaveEnded(text.lastIndexOf(before.slice(-1), offset - 2)) : offset;
  if (end < offset) return unclosedQuote(end);
  if (/[@`%]/.test(text.charAt(offset)) && /^(bad ind|missed|end of)/.test(reason)) return fault(NEEDS_QUOTES);
  if (reason.startsWith("name of an")) return fault(NEEDS_QUOTES, offset - 1);
  if (/^(unexpected end of .* flow|missed comma)/.test(reason)) {
    const opener = unclosedBracket(text, offset);
    const end = opener === undefined ? offset : shouldHaveEnded(opener);
    const isUnclosed =
      end < offset || reason.startsWith("unexpected") || (opener !== undefined && text[offset] !== ":");
    return isUnclosed ? fault("a bracket is not closed", end) : fault("a comma is missing");
  }
  if (reason.startsWith("unknown escape")) return fault(UNKNOWN_ESCAPE, offset - 1);
  if (!REFUSED.test(reason)) return fault(MISPLACED, offset, false);

  const indent = /^ *(?=\t\s*[\w"'-])/.exec(text.slice(lineStart))?.[0];
  if (indent !== undefined) return fault(TAB, lineStart + indent.length, !/^\s*[[{]/.test(text));
  if (reason.startsWith("tab")) return fault(TAB, offset, false);
  if (reason.startsWith("expected ':'")) return fault(NO_KEY, lineStart + before.search(/\S|$/));
  if (reason.startsWith("can not")) return fault(NO_KEY, startOfLongKey(text, lineStart));
  if (before.trim() === "") return fault(MISALIGNED, lineStart);
  if (text[offset] !== ":") return fault(MISPLACED);
  const start = scalarBefore(text, offset);
  return fault(/:\s+$/.test(text.slice(text.lastIndexOf("\n", start) + 1, start)) ? NESTED : NO_KEY, start);
}
