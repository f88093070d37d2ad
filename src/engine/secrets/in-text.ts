import { type Range, type SourceFile, textOf } from "../../files/source.js";
import { isBlank, namesCredential, roleOfKey } from "../../values/credential-names.js";
import { withoutInterpolations } from "./in-yaml.js";

const KEY = /(?<![\w./-])([\w./-]{2,120})\\?["']?([ \t]*[:=][ \t]*)/g;
const QUOTED = /"(?:\\.|[^"\\\n])*"|'(?:''|[^'\n])*'|\\".*?\\"/y;
/** How far a value without quotes goes: on a line of its own, in braces, and in a URL or a command. */
const TO_LINE_END = /.*?(?=[ \t]+#|[ \t]*$)/my;
const IN_FLOW = /\{[^}\n]*\}?|\[[^\]\n]*\]?|(?:\$\{[^}\n]*\}|[^,}\]\r\n])*/y;
const IN_WORDS = /(?:\$\{[^}\n]*\}|[^\s&;"'\\])*/y;
const NAME_AND_VALUE = /\bname["']?[ \t]*:[ \t]*["']?([\w.-]{1,120})["']?,?\s*["']?value["']?[ \t]*:[ \t]*/g;
/** Credentials that show by their form: the login in a URL, and a private key. */
const BY_FORM = [
  /:\/\/[^\s/:@"']*:([^\s/"']{1,500})@/dg,
  /:\/\/([\w-]{16,500})@/dg,
  /-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----((?:(?!-----)[^])*)/dg,
];

function matchAt(pattern: RegExp, text: string, start: number): string | undefined {
  pattern.lastIndex = start;
  return pattern.exec(text)?.[0];
}

/** The values on the lines under a key. In a block of text, those are the whole lines. */
function valuesUnder(file: SourceFile, text: string, from: number, column: number, isText: boolean): Range[] {
  const found: Range[] = [];
  const lines = /\n([ \t]*)((?:- +)*)(["']?([\w./-]+)["']?:(?=\s|$))?(.*)\r?/y;
  let spared = Infinity;
  lines.lastIndex = text.indexOf("\n", from);
  for (let match = lines.lastIndex > 0 && lines.exec(text); match; match = lines.exec(text)) {
    const [, { length: indent } = "", dashes = "", label = "", key, rest = ""] = match;
    if ((label + rest).trim() === "" || (!isText && rest.startsWith("#"))) continue;
    if (indent < column || (indent === column && !dashes)) break;
    const own = indent + dashes.length;
    if (own > spared) continue;
    spared = !isText && key !== undefined && roleOfKey(key) === "descriptive" ? own : Infinity;
    const value = isText ? dashes + label + rest : rest;
    const start = match.index + 1 + own + label.length + rest.length - value.length;
    if (spared === Infinity && !isBlank(value)) found.push({ file, start, end: start + value.length });
  }
  return found;
}

/** The value that starts at an offset of a text, after its key. */
function valueAt(file: SourceFile, keyStart: number, start: number, separator: string): Range[] {
  const { text } = file;
  const lineStart = Math.max(0, text.lastIndexOf("\n", keyStart) + 1, keyStart - 200);
  const startsLine = /^[ \t]*(- +|#+ *|export +)*["']?$/.test(text.slice(lineStart, keyStart));
  const value =
    matchAt(QUOTED, text, start) ??
    matchAt(startsLine ? TO_LINE_END : separator.length === 1 ? IN_WORDS : IN_FLOW, text, start) ??
    "";
  const isText = /^[|>][-+\d]*$/.test(value);
  const own = isBlank(value) || isText ? [] : [{ file, start, end: start + value.length }];
  // In YAML, a scalar may go on in the lines under its key, too.
  const column = keyStart - lineStart - (/["']/.test(text.charAt(keyStart - 1)) ? 1 : 0);
  return startsLine && !separator.includes("=")
    ? [...own, ...valuesUnder(file, text, start, column, isText || own.length > 0)]
    : own;
}

/**
 * The credentials in YAML, JSON, INI, a URL or a command line. It goes by the layout alone, so that it also works on a
 * template, and on a text that does not parse.
 */
export function credentialsInText(range: Range): Range[] {
  const text = textOf(range);
  const part = { path: range.file.path, text };
  const byKey = [...text.matchAll(KEY)].flatMap(({ 0: whole, 1: key = "", 2: separator = "", index }) =>
    roleOfKey(key) === "credential" ? valueAt(part, index, index + whole.length, separator) : [],
  );
  const byName = [...text.matchAll(NAME_AND_VALUE)].flatMap(({ 0: whole, 1: name = "", index }) =>
    namesCredential(name) ? valueAt(part, index + whole.lastIndexOf("value"), index + whole.length, ": ") : [],
  );
  const byForm = BY_FORM.flatMap((pattern) => [...text.matchAll(pattern)]).map(({ indices }) => {
    const [start = 0, end = 0] = indices?.[1] ?? [];
    return { start, end };
  });
  return [...byKey, ...byName, ...byForm].flatMap(({ start, end }) =>
    withoutInterpolations(range.file, range.start + start, text.slice(start, end)),
  );
}

const byFile = new WeakMap<SourceFile, readonly Range[]>();

export function credentialsInFile(file: SourceFile): readonly Range[] {
  const found = byFile.get(file) ?? credentialsInText({ file, start: 0, end: file.text.length });
  byFile.set(file, found);
  return found;
}
