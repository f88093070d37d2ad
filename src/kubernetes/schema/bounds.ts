import { isIP } from "node:net";
import { matchesPattern } from "../../values/patterns.js";
import { membersOf, type Value } from "../../values/value.js";
import type { Checks } from "./schema.js";

const TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[-+]\d\d:\d\d)$/i;

/** Each test passes all that the server passes, and some that it does not. */
const FORMATS: Readonly<Record<string, readonly [words: string, mayFit: (text: string) => boolean]>> = {
  byte: ["base64 text", (text) => /^[\w+/=\r\n-]*$/.test(text)],
  cidr: ['a range of addresses such as "10.0.0.0/8"', (text) => /^[\da-f.:]+\/\d+$/i.test(text)],
  date: ['a date such as "2030-01-31"', (text) => /^\d{4}-\d\d-\d\d$/.test(text)],
  "date-time": ['a time such as "2030-01-31T12:00:00Z"', (text) => TIME.test(text.replace(/(z|\d\d:\d\d)t.*/i, "$1"))],
  duration: ['a duration such as "1h30m"', (text) => /\d\s*[a-z\u00b5]|^[-+]?0$/i.test(text)],
  email: ["an email address", (text) => text.includes("@")],
  hostname: ["a host name", (text) => /^[^\s/:]+$/.test(text)],
  ipv4: ["an IPv4 address", (text) => text.includes(".") && isIP(text.replace(/\b0+(?=\d)/g, "")) !== 0],
  ipv6: ["an IPv6 address", (text) => isIP(text) === 6],
  uri: ["a URI", (text) => /^([a-z][\w+.-]*:|\/|\*$)/i.test(text)],
  uuid: ["a UUID", (text) => /^(-?[\da-f]){32}$/i.test(text)],
};

function sizeFault(size: number, unit: string, least = 0, most = Infinity): string | undefined {
  const amount = (bound: number): string => `${bound} ${unit}${bound === 1 ? "" : "s"}`;
  return size < least ? `have at least ${amount(least)}` : size > most ? `have at most ${amount(most)}` : undefined;
}

function numberFault(number: number, checks: Checks): string | undefined {
  const { minimum = -Infinity, maximum = Infinity, exclusiveMinimum, exclusiveMaximum, multipleOf, format } = checks;
  if (exclusiveMinimum ? number <= minimum : number < minimum)
    return `be ${exclusiveMinimum ? "more than" : "at least"} ${minimum}`;
  if (exclusiveMaximum ? number >= maximum : number > maximum)
    return `be ${exclusiveMaximum ? "less than" : "at most"} ${maximum}`;
  if (format === "int32" && Math.abs(number) > 2 ** 31) return "fit in 32 bits";
  return multipleOf && Number.isInteger(multipleOf) && number % multipleOf !== 0
    ? `be a multiple of ${multipleOf}`
    : undefined;
}

function textFault(text: string, { minLength, maxLength, pattern, format = "" }: Checks): string | undefined {
  const [words, mayFit] = Object.hasOwn(FORMATS, format) ? (FORMATS[format] ?? []) : [];
  if (mayFit && !mayFit(text)) return `be ${words}`;
  const length = sizeFault([...text].length, "character", minLength, maxLength);
  return length ?? (pattern !== undefined && matchesPattern(pattern, text) === false ? `match ${pattern}` : undefined);
}

/** What a value must do by a definition's bounds, pattern and format, as words to follow "must", if it certainly does not. */
export function brokenBound(value: Value, checks: Checks): string | undefined {
  if (value.kind === "number") return numberFault(value.value, checks);
  if (value.kind === "string") return textFault(value.value, checks);
  if (value.kind !== "list" && value.kind !== "object") return undefined;
  const members = [...membersOf(value)];
  const certain = members.filter(({ when, kind }) => !when && (value.kind === "list" || kind !== "unknown")).length;
  const [least, most, unit] =
    value.kind === "list"
      ? [checks.minItems, checks.maxItems, "item"]
      : [checks.minProperties, checks.maxProperties, "field"];
  return (
    sizeFault(certain, unit, 0, most) ?? (value.extent === "open" ? undefined : sizeFault(members.length, unit, least))
  );
}
