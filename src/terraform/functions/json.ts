import { LimitError, LIMITS } from "../../support/limits.js";
import { copyWith } from "../../values/copy.js";
import { parseNumber } from "../../values/numbers.js";
import {
  bool,
  list,
  NULL,
  object,
  primitiveText,
  sortedEntries,
  string,
  type StringValue,
  type Value,
} from "../../values/value.js";
import { TextOrigins } from "../../values/yaml/origins.js";
import { fail, NOT_KNOWN } from "./builtin.js";
import type { CallContext } from "./context.js";

/** Go also escapes what is unsafe in HTML. */
function quote(text: string): string {
  return JSON.stringify(text).replace(
    /[<>&\u2028\u2029]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

export function encodeJson(value: Value): string {
  if (value.kind === "unknown" || ("extent" in value && value.extent !== "exact")) throw NOT_KNOWN;
  if (value.kind === "null") return "null";
  if (value.kind === "list") return `[${value.items.map(encodeJson).join(",")}]`;
  if (value.kind !== "object") return value.kind === "string" ? quote(value.value) : primitiveText(value);
  return `{${sortedEntries(value)
    .map(([key, member]) => `${quote(key)}:${encodeJson(member)}`)
    .join(",")}}`;
}

const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|[[\]{}]|[^\s,:[\]{}]+/g;
const WORDS = new Map<string, Value>([
  ["null", NULL],
  ["true", bool(true)],
  ["false", bool(false)],
]);

/** `JSON.parse` gives the verdict; a walk over the tokens keeps the ranges and the digits that it would lose. */
export function decodeJson(text: StringValue, context: CallContext): Value {
  try {
    JSON.parse(text.value);
  } catch {
    // Terraform lets some text after the value pass.
    if (/[\]}]\s*[\]}]\s*$/.test(text.value.slice(-80))) throw NOT_KNOWN;
    fail("the text is not valid JSON");
  }
  const origins = new TextOrigins(text, context.at);
  const tokens = text.value.matchAll(TOKEN);
  let end = 0;
  const read = (depth: number): Value | undefined => {
    if (depth > LIMITS.nesting) throw new LimitError("the nesting of JSON", LIMITS.nesting);
    const { 0: token = "", index: start = 0 } = tokens.next().value ?? {};
    end = start + token.length;
    if (token === "]" || token === "}") return undefined;
    let value = WORDS.get(token);
    if (token === "[" || token === "{") {
      const members: Value[] = [];
      for (let member = read(depth + 1); member; member = read(depth + 1)) members.push(member);
      value = token === "[" ? list(members) : objectOf(members);
    }
    value ??= token.startsWith('"') ? string((JSON.parse(token) as string).normalize()) : parseNumber(token);
    return copyWith(value, { at: origins.rangeOf(start, end) });
  };
  return read(0) ?? NULL;
}

function objectOf(keysAndMembers: readonly Value[]): Value {
  const entries = new Map<string, Value>();
  for (const [index, key] of keysAndMembers.entries()) {
    if (index % 2 === 1 || key.kind !== "string") continue;
    // Terraform takes a repeated key only if both values have one type.
    if (entries.has(key.value)) throw NOT_KNOWN;
    entries.set(key.value, copyWith(keysAndMembers[index + 1] ?? NULL, { key: key.at }));
  }
  return object(entries);
}
