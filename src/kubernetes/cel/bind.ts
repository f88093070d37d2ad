import { isPrimitive } from "../../values/value.js";
import { HOLE, pattern } from "../api/names.js";
import type { Field } from "../model/field.js";
import type { Schema } from "../schema/schema.js";
import { noteRead, notKnown } from "./evaluation.js";
import { type CelList, type CelMap, type CelValue, known, lazyMap, UNKNOWN } from "./values.js";

/** The server turns a text of these formats into another type. */
const CONVERTED_FORMATS = /^(date|date-time|duration|byte)$/;
const ESCAPES: Readonly<Record<string, string>> = { underscores: "__", dot: ".", dash: "-", slash: "/" };

function boundMap(field: Field, schema: Schema | undefined): CelMap {
  const memberAt = (key: string): Field => {
    // A definition's rule spells `namespace` as `__namespace__`, and `a-b` as `a__dash__b`.
    const isEscaped = schema?.fields?.has(key) === false;
    const member = field.get(
      isEscaped ? key.replace(/__([a-z]+)__/g, (_, word: string) => ESCAPES[word] ?? word) : key,
    );
    noteRead(member);
    return member.value.when ? notKnown() : member;
  };
  const get = (key: string): CelValue | undefined => {
    const member = memberAt(key);
    const value = bindField(member, schema?.members ?? schema?.fields?.get(String(member.name)));
    // An unknown may turn out to be absent.
    return member.isSet || member.isAbsent ? value : notKnown();
  };
  const keys = (): string[] => {
    const members = field.entries();
    if (!field.isComplete || members.some(([, member]) => !member.isSet)) return notKnown();
    return members.map(([key]) => key);
  };
  const has = (key: CelValue): boolean => {
    if (typeof known(key) !== "string") return false;
    const member = memberAt(String(key));
    return member.isSet || (member.isAbsent ? false : notKnown());
  };
  return { ...lazyMap(get, keys), has };
}

function boundList(field: Field, schema: Schema | undefined): CelList {
  const items = field.items();
  const at = (index: number): CelValue => {
    const item = items[index];
    if (!item) return null;
    noteRead(item);
    return bindField(item, schema?.members) ?? null;
  };
  return { type: "list", size: items.length, at };
}

/** A field as a CEL value; nothing if it is absent. */
export function bindField(field: Field, schema?: Schema): CelValue | undefined {
  const { value } = field;
  if (value.kind === "null") return undefined;
  if (value.kind === "number")
    return schema?.type !== "number" && Number.isInteger(value.value) ? BigInt(value.value) : value.value;
  if (CONVERTED_FORMATS.test(schema?.checks?.format ?? "")) return UNKNOWN;
  if (value.kind === "unknown") return { type: "unknown", value: value.parts && pattern(value).split(HOLE) };
  if (isPrimitive(value)) return value.value;
  if (value.kind === "list") return value.extent === "exact" ? boundList(field, schema) : UNKNOWN;
  return boundMap(field, schema);
}
