import { type Range, type SourceFile, textOf } from "../../files/source.js";
import {
  CREDENTIAL_STEMS,
  isAmbiguousKey,
  isBlank,
  isCredentialByValue,
  isCredentialKey,
  isCredentialOption,
  isDescriptiveKey,
  namesCredential,
} from "../../values/credential-names.js";
import { withoutInterpolations } from "./in-yaml.js";

const KEY = /(?<![\w./-])([\w./-]{2,120})\\?["']?([ \t]*[:=][ \t]*)/y;
const STEMS = new RegExp(CREDENTIAL_STEMS, "gi");
const KEY_CHARACTER = /[\w./-]/;
const QUOTED = /"(?:\\.|[^"\\\n])*"|'(?:''|[^'\n])*'|\\".*?\\"/y;
/** How far a value without quotes goes: on a line of its own, in braces, and in a URL or a command. */
const TO_LINE_END = /(?:.*?[^ \t\r\n](?=[ \t]+#|[ \t]*$))?/my;
const IN_FLOW = /\{[^}\n]*\}?|\[[^\]\n]*\]?|(?:\$\{[^}\n]*\}|[^,}\]\r\n])*/y;
const IN_WORDS = /(?:\$\{[^}\n]*\}|[^\s&;"'\\])*/y;
const ONE_WORD = /["']?[^\s,;&}"'\\]{1,500}["']?/y;
const NAME_AND_VALUE = /\b(?:name|key)["']?[ \t]*:[ \t]*["']?([\w.-]{1,120})["']?,?\s*["']?value["']?[ \t]*:[ \t]*/g;
/** An option and what leads to its value: in a command, in a list in brackets, and in a list of YAML. */
const OPTION = /(?<![\w-])(--[\w.-]{2,120})(?:["'],\s*|["']?\r?\n[ \t]*- +| +)(?![-\s\\|<>])/g;
const ELEMENT = /<([\w.-]{2,120})>([^<]+)<\//dg;
/** "-----BEGIN " in base64, and the rest of that text. */
const ENCODED_PEM = /LS0tLS1CRUdJTi[\w+/]+=*/g;
/** Credentials that show by their form: a login in an address or in SQL, a service's token, and a private key. */
const BY_FORM: readonly (readonly [inEachMatch: string, pattern: RegExp])[] = [
  ["@", /:\/\/[^\s/:@"']*:([^\s/"']{1,500})@/dg],
  // A generated password may hold a slash. Digits before one are a port.
  ["@", /:\/\/[\w.-]+:(?!\d+\/)([\w+=]{0,100}\/[\w+/=]{0,100})@/dg],
  ["@", /:\/\/([\w-]{16,500})@/dg],
  // In the source of a module, a token of any length may stand for the user.
  ["::http", /::https?:\/\/([^\s/:@"']{1,500})@/dg],
  ["@", /:([^\s:"']{1,200})@(?:tcp|unix)\(/dg],
  // In a connection string, a value goes on to the semicolon.
  ["d=", /\b(?:Password|Pwd)=(?!\$)([^;"'\n]{1,200});/dg],
  [";", /;(?:password|pwd)=(?!\$)([^;"'\n]{1,200})/dgi],
  // Redis, OpenLDAP and keepalived put only a space between a setting and its value.
  ["", /(?:\b|\\n)(?:requirepass|masterauth|rootpw|bindpw|auth_pass)[ \t]+["']?(?![-$=:])([^\s"'\\]{1,500})/dg],
  [" '", /\b(?:PASSWORD|IDENTIFIED BY) '([^'\n]{1,500})'/dg],
  ["hooks", /\/\/(?:hooks\.slack\.com\/services|discord(?:app)?\.com\/api\/webhooks)\/([\w/-]+)/dg],
  ["", /\b((?:gh[pousr]_|github_pat_|glpat-|xox[abp]-|hvs\.)[\w-]{20,})/dg],
  ["-----BEGIN ", /-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----((?:(?!-----)[^])*)/dg],
];
/** Every pattern above needs a stem, or one of these. */
const ANY_CLUE = new RegExp(String.raw`${CREDENTIAL_STEMS}|@|IDENTIFIED BY|gh[pousr]_|xox|hvs\.|LS0tLS1C`, "i");
const CLUES = new RegExp(ANY_CLUE, "gi");
/** And one of these, which most prose lacks. */
const ANY_LAYOUT = /[:=<']|--|[\w-]{20}|(pass|auth|pw)[ \t]/;

/** The offsets at which a text has a clue. A stretch without one holds no credential, and names none. */
export function cluesIn(text: string): number[] {
  return matchesOf(CLUES, text).map(({ index }) => index);
}

/** Whether any of the patterns above could match. Most texts in code are plain words. */
function mayHoldCredentials(text: string): boolean {
  return ANY_CLUE.test(text) && ANY_LAYOUT.test(text);
}

/** `matchAll` copies its pattern at each call, which takes longer than to search a short text. */
function matchesOf(pattern: RegExp, text: string, inEachMatch = ""): RegExpExecArray[] {
  const matches: RegExpExecArray[] = [];
  if (!text.includes(inEachMatch)) return matches;
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) matches.push(match);
  return matches;
}

/** The keys that may name a credential. To try each word as a key would take most of the search. */
function keysIn(text: string): RegExpExecArray[] {
  const keys: RegExpExecArray[] = [];
  STEMS.lastIndex = 0;
  for (let stem = STEMS.exec(text); stem; stem = STEMS.exec(text)) {
    let [start, end] = [stem.index, stem.index];
    while (KEY_CHARACTER.test(text.charAt(start - 1))) start -= 1;
    while (KEY_CHARACTER.test(text.charAt(end))) end += 1;
    KEY.lastIndex = start;
    const key = KEY.exec(text);
    if (key) keys.push(key);
    STEMS.lastIndex = end;
  }
  return keys;
}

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
    spared = !isText && key !== undefined && isDescriptiveKey(key) ? own : Infinity;
    const value = isText ? dashes + label + rest : rest;
    const start = match.index + 1 + own + label.length + rest.length - value.length;
    if (spared === Infinity && !isBlank(value)) found.push({ file, start, end: start + value.length });
  }
  return found;
}

/** The value that starts at an offset of a text, after its key. */
function valueAt(file: SourceFile, keyStart: number, start: number, separator: string): Range[] {
  const { text } = file;
  // A line may be long and hold many keys, so only its last part is searched.
  const near = Math.max(0, keyStart - 200);
  const lineStart = near + text.slice(near, keyStart).lastIndexOf("\n") + 1;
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
  if (!mayHoldCredentials(text)) return [];
  const part = { path: range.file.path, text };
  const byKey = keysIn(text).flatMap(({ 0: whole, 1: key = "", 2: separator = "", index }) => {
    const start = index + whole.length;
    if (isCredentialKey(key)) return valueAt(part, index, start, separator);
    const word = (isAmbiguousKey(key) && matchAt(ONE_WORD, text, start)) || "";
    return isCredentialByValue(key, word.replace(/^["']|["']$/g, "")) ? { start, end: start + word.length } : [];
  });
  const byName = matchesOf(NAME_AND_VALUE, text, "value").flatMap(({ 0: whole, 1: name = "", index }) =>
    namesCredential(name) ? valueAt(part, index + whole.lastIndexOf("value"), index + whole.length, ": ") : [],
  );
  const byForm = BY_FORM.flatMap(([inEachMatch, pattern]) => matchesOf(pattern, text, inEachMatch)).map(
    ({ indices }) => {
      const [start = 0, end = 0] = indices?.[1] ?? [];
      return { start, end };
    },
  );
  const byOption = matchesOf(OPTION, text, "--").flatMap(({ 0: whole, 1: option = "", index }) => {
    const start = index + whole.length;
    const value = isCredentialOption(option) ? (matchAt(QUOTED, text, start) ?? matchAt(IN_WORDS, text, start)) : "";
    return !value || isBlank(value) || /^["']-/.test(value) ? [] : { start, end: start + value.length };
  });
  const byElement = matchesOf(ELEMENT, text, "</").flatMap(({ 1: name = "", 2: value = "", indices }) => {
    const [start = 0, end = 0] = indices?.[2] ?? [];
    return isCredentialKey(name) && !isBlank(value) ? { start, end } : [];
  });
  const encodedKeys = matchesOf(ENCODED_PEM, text, "LS0t")
    .filter(([pem]) => Buffer.from(pem.slice(0, 60), "base64").includes("PRIVATE KEY"))
    .map(({ 0: pem, index }) => ({ start: index, end: index + pem.length }));
  return [...byKey, ...byName, ...byOption, ...byElement, ...byForm, ...encodedKeys].flatMap(({ start, end }) =>
    withoutInterpolations(range.file, range.start + start, text.slice(start, end)),
  );
}

const byFile = new WeakMap<SourceFile, readonly Range[]>();

export function credentialsInFile(file: SourceFile): readonly Range[] {
  const found = byFile.get(file) ?? credentialsInText({ file, start: 0, end: file.text.length });
  byFile.set(file, found);
  return found;
}
