import type { RE2JS } from "re2js";
import { compilePattern, matchesOf } from "../../../values/patterns.js";
import { fail, notKnown, spend, unavailable } from "../evaluation.js";
import { type CelList, is, itemsOf, listOf } from "../values.js";
import { noOverload, type Overload, overload } from "./overload.js";

// CEL counts in code points, and JavaScript in UTF-16 units.

const ESCAPES: Readonly<Record<string, string>> = {
  "\x07": "a",
  "\b": "b",
  "\f": "f",
  "\n": "n",
  "\r": "r",
  "\t": "t",
  "\v": "v",
  "\\": "\\",
  '"': '"',
};

export function quoted(text: string): string {
  return `"${[...text].map((letter) => (letter in ESCAPES ? `\\${ESCAPES[letter]}` : letter)).join("")}"`;
}

function substring(text: string, start: bigint, end?: bigint): string {
  const letters = [...text];
  const last = end ?? letters.length;
  if (start < 0 || start > last || last > letters.length) fail("an index is outside the text");
  return letters.slice(Number(start), Number(last)).join("");
}

function position(text: string, wanted: string, from: bigint | undefined, search: "indexOf" | "lastIndexOf"): bigint {
  const letters = [...text];
  if (from !== undefined && from < 0) fail("an index is outside the text");
  if (from !== undefined && from >= letters.length) return wanted === "" ? BigInt(letters.length) : -1n;
  const unit = text[search](wanted, from === undefined ? undefined : substring(text, 0n, from).length);
  return BigInt(unit < 0 ? unit : [...text.slice(0, unit)].length);
}

/** A negative `most` means no bound. The last piece holds the rest. */
function bounded(pieces: string[], separator: string, most: bigint): string[] {
  if (most < 0 || most >= pieces.length) return pieces;
  return most === 0n ? [] : [...pieces.slice(0, Number(most) - 1), pieces.slice(Number(most) - 1).join(separator)];
}

function split(text: string, separator: string, most = -1n): CelList {
  return listOf(bounded(separator === "" ? [...text] : text.split(separator), separator, most));
}

function replace(text: string, old: string, replacement: string, most = -1n): string {
  const pieces = old === "" ? ["", ...text, ""] : text.split(old);
  spend((pieces.length * replacement.length) / 10);
  return bounded(pieces, old, most < 0 ? most : most + 1n).join(replacement);
}

function join(list: CelList, separator = ""): string {
  const texts = itemsOf(list).map((item) => (is(item, "string") ? item : noOverload("join", [item])));
  spend(texts.reduce((sum, text) => sum + text.length + separator.length, 0) / 10);
  return texts.join(separator);
}

function compiled(pattern: string): RE2JS {
  const expression = compilePattern(pattern);
  if (expression === "invalid") fail("a regular expression is not valid");
  return expression === "unsupported" ? unavailable("tfkubelint cannot compile its regular expression") : expression;
}

function findAll(text: string, pattern: string, most = -1n): string[] {
  const found: string[] = [];
  const expression = compiled(pattern);
  // The server charges by the length of the pattern, which is far less than that of its program.
  for (const matcher of matchesOf(expression, text, { spend: (steps) => spend(steps / 10) })) {
    if (BigInt(found.length) === most) break;
    found.push(matcher.group() ?? "");
  }
  return found;
}

/** A text with unknown parts may still decide a test of its start, its end or its middle. */
const PARTLY_KNOWN: readonly Overload[] = [
  overload(".startsWith", ["unknown", "string"], ({ value: pieces }, text) => {
    const start = pieces?.[0] ?? notKnown();
    return start.startsWith(text) || (text.startsWith(start) ? notKnown() : false);
  }),
  overload(".endsWith", ["unknown", "string"], ({ value: pieces }, text) => {
    const end = pieces?.at(-1) ?? notKnown();
    return end.endsWith(text) || (text.endsWith(end) ? notKnown() : false);
  }),
  overload(
    ".contains",
    ["unknown", "string"],
    ({ value: pieces }, text) => pieces?.some((piece) => piece.includes(text)) || notKnown(),
  ),
];

export const STRINGS: readonly Overload[] = [
  ...PARTLY_KNOWN,
  overload(".startsWith", ["string", "string"], (text, start) => text.startsWith(start)),
  overload(".endsWith", ["string", "string"], (text, end) => text.endsWith(end)),
  overload(".contains", ["string", "string"], (text, part) => text.includes(part)),
  overload(".charAt", ["string", "int"], (text, index) => [...substring(text, index)][0] ?? ""),
  ...(["indexOf", "lastIndexOf"] as const).flatMap((search) => [
    overload(`.${search}`, ["string", "string"], (text, wanted) => position(text, wanted, undefined, search)),
    overload(`.${search}`, ["string", "string", "int"], (text, wanted, from) => position(text, wanted, from, search)),
  ]),
  overload(".lowerAscii", ["string"], (text) => text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase())),
  overload(".upperAscii", ["string"], (text) => text.replace(/[a-z]+/g, (letters) => letters.toUpperCase())),
  overload(".replace", ["string", "string", "string"], replace),
  overload(".replace", ["string", "string", "string", "int"], replace),
  overload(".split", ["string", "string"], split),
  overload(".split", ["string", "string", "int"], split),
  overload(".substring", ["string", "int"], substring),
  overload(".substring", ["string", "int", "int"], substring),
  overload(".trim", ["string"], (text) =>
    text.replace(/^\p{White_Space}+|(?<!\p{White_Space})\p{White_Space}+$/gu, ""),
  ),
  overload(".join", ["list"], join),
  overload(".join", ["list", "string"], join),
  overload("strings.quote", ["string"], quoted),
  ...["matches", ".matches"].map((name) =>
    overload(name, ["string", "string"], (text, pattern) => compiled(pattern).matcher(text).find()),
  ),
  overload(".find", ["string", "string"], (text, pattern) => findAll(text, pattern, 1n)[0] ?? ""),
  overload(".findAll", ["string", "string"], (text, pattern) => listOf(findAll(text, pattern))),
  overload(".findAll", ["string", "string", "int"], (text, pattern, most) => listOf(findAll(text, pattern, most))),
];
