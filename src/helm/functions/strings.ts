import { posix } from "node:path";
import { type Data, type Dict, dict, HOLE, MAP_OF_STRINGS, Text, Unknown } from "../data/data.js";
import { isNil, plain } from "../data/inspect.js";
import { printed, quoted, sprintf } from "../data/print.js";
import { checkCharacters, checkItems, joinTexts, mapText, sliceText, stringOf } from "../data/text.js";
import { traced, traceOf, unknownFrom } from "../data/trace.js";
import { type Builtin, computing, type Family, passing } from "./define.js";
import { verdict } from "./logic.js";

function indent(width: number, text: string | Text, before = ""): string | Text {
  const whole = stringOf(text);
  checkCharacters(width);
  if (width * whole.length > 1e6) checkCharacters(whole.length + width * whole.split("\n").length);
  const padding = " ".repeat(Math.max(width, 0));
  const newline = `\n${padding}`;
  return joinTexts([before + padding, mapText(text, (part) => part.replaceAll("\n", newline))]);
}

/** Go counts bytes. A cut through a character is unknown. */
function cut(text: string, start: number, end?: number): Data {
  const bytes = Buffer.from(text);
  const part = bytes.subarray(start, end).toString();
  return part.includes("\ufffd") ? new Unknown() : part;
}

/** Takes characters off both ends. What lies beyond a hole or a condition stays. */
function trimmed(text: string | Text, isCut: (character: string) => boolean): Data {
  const whole = stringOf(text);
  let [start, end] = [0, whole.length];
  while (start < end && isCut(whole.charAt(start))) start += 1;
  while (end > start && isCut(whole.charAt(end - 1))) end -= 1;
  return start === 0 && end === whole.length ? text : keepingTrace(text, sliceText(text, start, end));
}

/** An empty rest has no piece left to say what it rests on. */
function keepingTrace(whole: string | Text, rest: string | Text): Data {
  return stringOf(rest) === "" ? traced("", traceOf([whole])) : rest;
}

/** Whether a text that may have holes starts or ends with another; nothing if that is not known. */
function hasAffix(text: string | Text, affix: string, isSuffix: boolean): boolean | undefined {
  const whole = stringOf(text);
  if (text instanceof Text && text.pieces.some(({ guard }) => guard?.when.length)) return undefined;
  const edge = isSuffix ? whole.slice(Math.max(whole.length - affix.length, 0)) : whole.slice(0, affix.length);
  return edge.includes(HOLE) ? undefined : edge === affix;
}

function trimAffix(isSuffix: boolean): Builtin {
  return passing("st", (affix, text) => {
    const has = hasAffix(text, affix, isSuffix);
    if (!has) return has === false ? text : unknownFrom([text], "string");
    const rest = isSuffix ? sliceText(text, 0, stringOf(text).length - affix.length) : sliceText(text, affix.length);
    return keepingTrace(text, rest);
  });
}

function split(text: string, separator: string, count = -1): string[] {
  const parts = separator === "" ? [...text] : text.split(separator);
  checkItems(parts.length);
  if (count < 0 || parts.length <= count) return parts;
  return count === 0 ? [] : [...parts.slice(0, count - 1), parts.slice(count - 1).join(separator)];
}

function replaceText(old: string, replacement: string, text: string): string {
  const parts = old === "" ? ["", ...text, ""] : text.split(old);
  checkCharacters(text.length + parts.length * replacement.length);
  return parts.join(replacement);
}

function numbered(parts: readonly string[]): Dict {
  return dict(Object.fromEntries(parts.map((part, index) => [`_${index}`, part])), MAP_OF_STRINGS);
}

function present(items: readonly Data[]): (string | Text)[] {
  return items.filter((item) => !isNil(item)).map((item) => printed(item));
}

/** As Sprig reads a list of strings: anything else is a list of one. */
function asStrings(data: Data): (string | Text)[] | Unknown {
  if (data instanceof Unknown) return unknownFrom([data]);
  return present(Array.isArray(data) ? data : [data]);
}

function print(args: readonly Data[]): Data {
  const areStrings = args.map((data) =>
    data instanceof Unknown
      ? data.source.type === "string" || undefined
      : data instanceof Text || typeof data === "string",
  );
  const texts: (string | Text)[] = [];
  for (const [index, data] of args.entries()) {
    // Go puts a space between two operands of which neither is a string.
    if (index > 0 && !areStrings[index] && !areStrings[index - 1]) {
      if (areStrings[index] === undefined || areStrings[index - 1] === undefined) return unknownFrom(args, "string");
      texts.push(" ");
    }
    texts.push(printed(data));
  }
  return joinTexts(texts);
}

/** Sprig's rules for words are many. These are the names on which all of its releases agree. */
function recased(pattern: RegExp, change: (text: string) => string): Builtin {
  return computing("s", (text) => (pattern.test(text) ? change(text) : new Unknown()));
}

function separated(separator: string): Builtin {
  return recased(/^[A-Za-z]*([-_ ][A-Za-z]+)*$/, (text) =>
    text.replace(/(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|[-_ ]/g, separator).toLowerCase(),
  );
}

function cleanPath(path: string): string {
  return posix.normalize(path).replace(/(?<=.)\/$/, "");
}

const format = passing("s*d", sprintf);

export const STRINGS: Family = {
  print,
  println: (args) =>
    joinTexts([
      joinTexts(
        args.map((data) => printed(data)),
        " ",
      ),
      "\n",
    ]),
  printf: (args, call) => {
    const result = format(args, call);
    const trace = traceOf(args.slice(0, 1));
    return typeof result === "string" || trace?.marks ? traced(result, trace) : result;
  },
  toString: passing("d", (data) => printed(data)),
  toStrings: passing("d", asStrings),
  cat: (args) => joinTexts(present(args), " "),
  quote: (args) => joinTexts(present(args).map(quoted), " "),
  squote: (args) =>
    joinTexts(
      present(args).map((text) => joinTexts(["'", text, "'"])),
      " ",
    ),
  join: passing("td", (separator, data) => {
    const items = asStrings(data);
    return items instanceof Unknown ? items : joinTexts(items, separator);
  }),
  indent: passing("it", (width, text) => indent(width, text)),
  nindent: passing("it", (width, text) => indent(width, text, "\n")),
  trim: passing("t", (text) => trimmed(text, (character) => character.trim() === "")),
  trimAll: passing("st", (characters, text) => trimmed(text, (character) => characters.includes(character))),
  trimPrefix: trimAffix(false),
  trimSuffix: trimAffix(true),
  hasPrefix: passing("st", (affix, text) => verdict(hasAffix(text, affix, false), [text])),
  hasSuffix: passing("st", (affix, text) => verdict(hasAffix(text, affix, true), [text])),
  contains: passing("tt", (part, text) => {
    const [needle, haystack] = [plain(part), plain(text)];
    const isKnown = typeof needle === "string" && typeof haystack === "string";
    return verdict(isKnown ? haystack.includes(needle) : undefined, [part, text]);
  }),
  trunc: passing("it", (count, text) => {
    const whole = plain(text);
    if (typeof whole !== "string") return whole;
    if (Buffer.byteLength(whole) <= Math.abs(count)) return text;
    return traced(count < 0 ? cut(whole, count) : cut(whole, 0, count), traceOf([text]));
  }),
  substr: computing("iis", (start, end, text) => cut(text, Math.max(start, 0), end < 0 ? undefined : end)),
  abbrev: computing("is", (width, text) => {
    const start = cut(text, 0, width - 3);
    return width < 4 || Buffer.byteLength(text) <= width ? text : typeof start === "string" ? `${start}...` : start;
  }),
  upper: computing("s", (text) => text.toUpperCase()),
  lower: computing("s", (text) => text.toLowerCase()),
  title: computing("s", (text) => text.replace(/(?<![\p{L}\p{Nd}_])\p{L}/gu, (letter) => letter.toUpperCase())),
  untitle: computing("s", (text) => text.replace(/(?<!\S)\p{L}/gu, (letter) => letter.toLowerCase())),
  snakecase: separated("_"),
  kebabcase: separated("-"),
  camelcase: recased(/^[a-z]+([-_ ][a-z]+)*$/, (text) =>
    text.replace(/(?:^|[-_ ])(.)/g, (_, letter: string) => letter.toUpperCase()),
  ),
  nospace: computing("s", (text) => text.replace(/\s/g, "")),
  plural: computing("ssi", (one, many, count) => (count === 1 ? one : many)),
  repeat: computing("is", (count, text) => {
    checkCharacters(count * text.length);
    return text.repeat(Math.max(count, 0));
  }),
  replace: computing("sss", replaceText),
  splitList: computing("ss", (separator, text) => split(text, separator)),
  split: computing("ss", (separator, text) => numbered(split(text, separator))),
  splitn: computing("sis", (separator, count, text) => numbered(split(text, separator, count))),
  base: computing("s", (path) => posix.basename(path) || (path ? "/" : ".")),
  dir: computing("s", (path) => cleanPath(path.slice(0, path.lastIndexOf("/") + 1))),
  ext: computing("s", (path) => /\.[^./]*$/.exec(path)?.[0] ?? ""),
  clean: computing("s", cleanPath),
  isAbs: computing("s", (path) => path.startsWith("/")),
};
