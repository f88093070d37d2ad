import { compareStrings } from "../../../values/value.js";
import { fail, spend, unavailable } from "../evaluation.js";
import { amountIn, type CelList, type CelValue, is, itemsOf, known, typeOf } from "../values.js";
import { bytesText, doubleText } from "./conversions.js";
import { type Overload, overload } from "./overload.js";
import { quoted } from "./strings.js";
import { durationText, timestampText } from "./times.js";

const RADIXES: Readonly<Record<string, number>> = { b: 2, o: 8, d: 10, x: 16, X: 16 };
const MOST_DIGITS = 20;

function wrongClause(value: CelValue, verb: string): never {
  return fail(`%${verb} cannot format a value of type ${typeOf(value)}`);
}

/** Inside a list or a map, a value is written as a literal. */
function literalText(value: CelValue): string {
  if (is(value, "string")) return quoted(value);
  if (is(value, "bytes")) return `b${quoted(bytesText(value))}`;
  if (is(value, "double")) return Number.isFinite(value) ? value.toFixed(6) : quoted(doubleText(value));
  const text = plainText(value);
  return is(value, "duration") || is(value, "timestamp") ? `${value.type}(${quoted(text)})` : text;
}

function plainText(value: CelValue): string {
  spend(1);
  if (is(value, "list")) return `[${itemsOf(value).map(literalText).join(", ")}]`;
  if (is(value, "map")) {
    const pairs = value.keys().map((key) => [literalText(key), literalText(value.get(key) ?? null)] as const);
    const sorted = pairs.sort(([a], [b]) => compareStrings(a, b));
    return `{${sorted.map((pair) => pair.join(":")).join(", ")}}`;
  }
  if (is(value, "double")) return doubleText(value);
  if (is(value, "bytes")) return bytesText(value);
  if (is(value, "duration")) return durationText(value.value);
  if (is(value, "timestamp")) return timestampText(value.value);
  if (is(value, "uint") || is(value, "type")) return String(value.value);
  return value === null || typeof known(value) !== "object" ? String(value) : wrongClause(value, "s");
}

function integerText(value: CelValue, verb: string, radix: number): string {
  const amount = verb === "b" && is(value, "bool") ? BigInt(value) : amountIn(value);
  if (typeof amount === "bigint") return amount.toString(radix);
  const isHexable = radix === 16 && (is(value, "string") || is(value, "bytes"));
  return isHexable ? Buffer.from(value).toString("hex") : wrongClause(value, verb);
}

function clauseText(value: CelValue, verb: string, digits: number): string {
  if (verb === "s") return plainText(value);
  const radix = RADIXES[verb];
  if (radix) return verb === "X" ? integerText(value, verb, radix).toUpperCase() : integerText(value, verb, radix);
  if (verb !== "f" && verb !== "e") fail(`%${verb} is no clause of a format`);
  if (!is(value, "double") && !is(value, "string")) wrongClause(value, verb);
  if (verb === "e" || is(value, "string") || digits > MOST_DIGITS)
    unavailable(`tfkubelint lacks this use of %${verb} in format()`, "use %s, or %f with a number");
  const options = { minimumFractionDigits: digits, maximumFractionDigits: digits, roundingMode: "halfEven" } as const;
  return value.toLocaleString("en-US", options);
}

function format(template: string, values: CelList): string {
  let used = 0;
  return template.replace(/%%|%(?:\.(\d+))?(.?)/gs, (clause, digits: string | undefined, verb: string) => {
    if (clause === "%%") return "%";
    if (used >= values.size) fail("format() has too few values");
    const text = clauseText(known(values.at(used++)), verb, Number(digits ?? 6));
    spend(text.length / 10);
    return text;
  });
}

export const FORMAT_TEXT: readonly Overload[] = [overload(".format", ["string", "list"], format)];
