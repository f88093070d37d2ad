import { resolvePlain } from "../../values/yaml/scalars.js";
import { type Data, Dict, Text, Traced, Unknown } from "../data/data.js";
import { visit } from "../data/inspect.js";
import { floatText, quoted } from "../data/print.js";
import { hole, TextBuilder } from "../data/text.js";
import { keySourceOf, sourceOf, traceOf } from "../data/trace.js";

// What `toYaml` gives ends up in ConfigMaps and checksums, so it must match Go's yaml.v2 to the byte.

const LINE_WIDTH = 80;
const LONGEST_SIMPLE_KEY = 128;
const WORD = /^[A-Za-z/][\w./-]{5,}$/;
const UNPRINTABLE = /[^\n -~\u00a0-\u2027\u202a-\ud7ff\ue000-\ufefe\uff00-\ufffd]/u;
const NOT_PLAIN = /^([#,[\]{}&*!|>'"%@` ]|[-?]( |$)|---|\.\.\.)|:( |$)| #| $/;
const DATE_OR_TIME =
  /^(\d{4}-\d\d?-\d\d?([Tt]\d\d?:\d\d?:\d\d?(\.\d+)?(Z|[-+]\d\d:\d\d)| \d\d?:\d\d?:\d\d?(\.\d+)?)?|[-+]?\d[\d_]*(:[0-5]?\d)+(\.[\d_]*)?)$/;
const ESCAPES = new Map(
  [...'\0\x07\b\t\n\v\f\r\x1b"\\\x85\u2028\u2029'].map((raw, at) => [raw, '0abtnvfre"\\NLP'[at]]),
);
const TO_ESCAPE = new RegExp(`["\\\\\\n]|${UNPRINTABLE.source}`, "gu");

function isLetter(character: string): boolean {
  return character < "\x80" ? character.toLowerCase() !== character.toUpperCase() : /\p{L}/u.test(character);
}

/** Numbers inside keys are ordered by size, and letters come after all else. */
function compareKeys(a: string, b: string): number {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at += 1;
  const [left, right] = [a[at], b[at]];
  if (left === undefined || right === undefined) return a.length - b.length;
  const byCode = left < right ? -1 : 1;
  if (isLetter(left) || isLetter(right)) return isLetter(left) === isLetter(right) ? byCode : isLetter(left) ? 1 : -1;
  const carry = (left === "0" || right === "0") && /[1-9]0*$/.test(a.slice(0, at)) ? "1" : "";
  const [first = "", second = ""] = [a, b].map((key) => /^\d*/.exec(key.slice(at))?.[0]);
  return Number(carry + first) - Number(carry + second) || first.length - second.length || byCode;
}

function escaped(character: string): string {
  const code = character.codePointAt(0) ?? 0;
  const [letter, width] = code <= 0xff ? ["x", 2] : code <= 0xffff ? ["u", 4] : ["U", 8];
  return `\\${ESCAPES.get(character) ?? letter + code.toString(16).toUpperCase().padStart(width, "0")}`;
}

/** Breaks a scalar, quotes included, at the first space after each 80th column. */
function folded(text: string, column: number, indent: number): string {
  const quote = `"'`.includes(text.charAt(0)) ? text.charAt(0) : "";
  let result = "";
  let start = 0;
  for (let at = text.indexOf(" ", LINE_WIDTH - column + 1); at >= 0; at = text.indexOf(" ", at + 1)) {
    const isDouble = text[at + 1] === " ";
    const isAtEdge = at <= quote.length || at >= text.length - 1 - quote.length;
    if (column + at - start <= LINE_WIDTH || isAtEdge || text[at - 1] === " " || (isDouble && quote !== '"')) continue;
    result += `${text.slice(start, at)}\n${" ".repeat(indent)}${isDouble ? "\\" : ""}`;
    [start, column] = [at + 1, indent + Number(isDouble)];
  }
  return result + text.slice(start);
}

function inline(text: string): string {
  if (WORD.test(text)) return text;
  const readsAsString = resolvePlain(text, "helm").kind === "string" && !DATE_OR_TIME.test(text);
  if (!readsAsString || text.includes("\n") || UNPRINTABLE.test(text)) return `"${text.replace(TO_ESCAPE, escaped)}"`;
  return NOT_PLAIN.test(text) ? `'${text.replaceAll("'", "''")}'` : text;
}

function stringText(text: string, column: number, indent: number): string {
  if (!text.includes("\n") || / \n| $/.test(text) || UNPRINTABLE.test(text))
    return folded(inline(text), column, indent);
  const chomping = text === "\n" || text.endsWith("\n\n") ? "+" : text.endsWith("\n") ? "" : "-";
  const lines = text.replace(/\n$/, "").replace(/^(?=.)/gm, " ".repeat(indent));
  return `|${/^[ \n]/.test(text) ? "2" : ""}${chomping}\n${lines}`;
}

class Writer extends TextBuilder {
  private newLine(indent: number): void {
    this.add(`\n${" ".repeat(indent)}`);
  }

  /** `indent` is that of the node's own lines, and `column` is where it starts. */
  write(data: Data, indent: number, column: number, depth: number): void {
    visit(depth);
    if (data instanceof Dict && data.type?.encoded) this.write(data.type.encoded(), indent, column, depth + 1);
    else if (data instanceof Dict) this.map(data, indent, depth);
    else if (Array.isArray(data)) {
      if (data.length === 0) this.add("[]", sourceOf(data));
      for (const [index, item] of data.entries()) {
        if (index > 0) this.newLine(indent);
        this.add("- ", index === 0 ? placeOf(data) : undefined).write(item, indent + 2, indent + 2, depth + 1);
      }
    } else if (data instanceof Unknown) this.add(hole(data));
    else if (data instanceof Text && !data.isKnown) this.add(quoted(data));
    else if (data instanceof Text) this.add(stringText(data.text, column, indent || 2), traceOf([data]));
    else if (typeof data === "string") this.add(stringText(data, column, indent || 2));
    else {
      const scalar = data instanceof Traced ? data.data : data;
      const isFloat = typeof scalar === "number" && !(Number.isInteger(scalar) && Math.abs(scalar) < 2 ** 64);
      this.add(isFloat ? floatText(scalar) : String(scalar ?? null), sourceOf(data));
    }
  }

  private map(map: Dict, indent: number, depth: number): void {
    const keys = [...map.keys()].filter((key) => map.certainlyHas(key)).sort(compareKeys);
    if (map.size === 0 && map.isExact) this.add("{}", sourceOf(map));
    for (const [index, key] of keys.entries()) {
      const member = map.get(key);
      const name = inline(key);
      if (index > 0) this.newLine(indent);
      const isComplex = key.length > LONGEST_SIMPLE_KEY || key.includes("\n");
      if (isComplex)
        this.add("? ")
          .add(stringText(key, indent + 2, indent + 2), keySourceOf(member))
          .newLine(indent);
      else this.add(name, keySourceOf(member));
      const hasLines = Array.isArray(member)
        ? member.length > 0
        : member instanceof Dict && !member.type?.text && (member.size > 0 || member.isOpen);
      const inner = Array.isArray(member) && !isComplex ? indent : indent + 2;
      if (hasLines && !isComplex) this.add(":").newLine(inner);
      else this.add(": ");
      this.write(member, inner, indent + (isComplex ? 0 : name.length) + 2, depth + 1);
    }
    if (map.isExact) return;
    if (keys.length > 0) this.newLine(indent);
    this.add(hole(new Unknown()));
  }
}

function placeOf(list: Data[]): ReturnType<typeof sourceOf> {
  const at = sourceOf(list)?.at;
  return at && { kind: "null", at };
}

/** As Helm's `toYaml`, which leaves out the last line end. */
export function writeYaml(data: Data): string | Text {
  const writer = new Writer();
  writer.write(data, 0, 0, 0);
  return writer.build();
}
