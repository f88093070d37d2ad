import { isUtf8 } from "node:buffer";
import { fail } from "../evaluation.js";
import { type CelValue, int, type TypeName, typeOf, uint } from "../values.js";
import { type Overload, overload } from "./overload.js";

/** The types that an expression can name, by the names that it uses. */
export const TYPE_NAMES: ReadonlyMap<string, TypeName> = new Map([
  ...(["null_type", "bool", "int", "uint", "double", "string", "bytes", "list", "map", "type"] as const).map(
    (name) => [name, name] as const,
  ),
  ["optional_type", "optional"],
  ["google.protobuf.Duration", "duration"],
  ["google.protobuf.Timestamp", "timestamp"],
  ["net.IP", "ip"],
  ["net.CIDR", "cidr"],
]);

function notConvertible(type: string): never {
  return fail(`a value cannot be converted to ${type}`);
}

function wholePart(value: number): bigint {
  return Number.isFinite(value) ? BigInt(Math.trunc(value)) : notConvertible("an integer");
}

function doubleFrom(text: string): number {
  if (/^nan$/i.test(text)) return NaN;
  if (/^[+-]?inf(inity)?$/i.test(text)) return text.startsWith("-") ? -Infinity : Infinity;
  const isNumber = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i.test(text) && Number.isFinite(Number(text));
  return isNumber ? Number(text) : notConvertible("double");
}

/** As Go's `%g` writes it. */
export function doubleText(value: number): string {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? "NaN" : value > 0 ? "+Inf" : "-Inf";
  const size = Math.abs(value);
  const isPlain = size === 0 || (size >= 1e-4 && size < 1e6);
  return isPlain ? String(value) : value.toExponential().replace(/(?<=e[+-])\d$/, "0$&");
}

export function bytesText(bytes: Uint8Array): string {
  return isUtf8(bytes) ? Buffer.from(bytes).toString() : notConvertible("string");
}

export const CONVERSIONS: readonly Overload[] = [
  ...(["bool", "int", "uint", "double", "string", "bytes", "duration", "timestamp"] as const).map((type) =>
    overload(type, [type], (value: CelValue) => value),
  ),
  overload("dyn", ["any"], (value) => value),
  overload("type", ["dyn"], (value) => ({ type: "type", value: typeOf(value) })),
  overload("bool", ["string"], (text) =>
    /^(1|t|T|true|True|TRUE)$/.test(text)
      ? true
      : /^(0|f|F|false|False|FALSE)$/.test(text)
        ? false
        : notConvertible("bool"),
  ),
  overload("int", ["uint"], ({ value }) => int(value)),
  overload("int", ["double"], (value) => int(wholePart(value))),
  overload("int", ["string"], (text) => (/^[+-]?\d+$/.test(text) ? int(BigInt(text)) : notConvertible("int"))),
  overload("uint", ["int"], uint),
  overload("uint", ["double"], (value) => (value < 0 ? notConvertible("uint") : uint(wholePart(value)))),
  overload("uint", ["string"], (text) => (/^\d+$/.test(text) ? uint(BigInt(text)) : notConvertible("uint"))),
  overload("double", ["int"], Number),
  overload("double", ["uint"], ({ value }) => Number(value)),
  overload("double", ["string"], doubleFrom),
  overload("string", ["bool"], String),
  overload("string", ["int"], String),
  overload("string", ["uint"], ({ value }) => String(value)),
  overload("string", ["double"], doubleText),
  overload("string", ["bytes"], bytesText),
  overload("bytes", ["string"], (text) => Buffer.from(text)),
];
