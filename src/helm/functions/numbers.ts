import { type Known, TemplateFailure, Unknown } from "../data/data.js";
import { parseInteger } from "../template/literals.js";
import { type Builtin, computing, type Family } from "./define.js";
import { steps } from "./lists.js";

/** As Sprig converts: what is no number is 0. */
function toInteger(data: Known): bigint {
  if (typeof data === "bigint") return data;
  if (typeof data === "string") return parseInteger(data.replace(/\.0+$/, "")) ?? 0n;
  return typeof data === "boolean" || Number.isFinite(data) ? BigInt(Math.trunc(Number(data))) : 0n;
}

function toFloat(data: Known): number {
  if (typeof data === "string") return /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(data) ? Number(data) : 0;
  return typeof data === "object" ? 0 : Number(data ?? 0);
}

function whole(combine: (a: bigint, b: bigint) => bigint): Builtin {
  return computing("k*k", (first, others) =>
    others.map(toInteger).reduce((a, b) => BigInt.asIntN(64, combine(a, b)), toInteger(first)),
  );
}

function divisor(value: bigint): bigint {
  if (value === 0n) throw new TemplateFailure("divides by zero");
  return value;
}

/** Sprig computes in decimal. A double gives the same where the result is short. */
function decimal(combine: (a: number, b: number) => number): Builtin {
  return computing("k*k", (first, others) => {
    const result = others.map(toFloat).reduce(combine, toFloat(first));
    const short = Number(result.toPrecision(14));
    return Number.isFinite(result) && short === Number(result.toPrecision(11)) ? short : new Unknown();
  });
}

export const NUMBERS: Family = {
  int: computing("k", toInteger),
  int64: computing("k", toInteger),
  float64: computing("k", toFloat),
  atoi: computing("s", (text) => (/^[-+]?\d{1,18}$/.test(text) ? BigInt(text) : 0n)),
  toDecimal: computing("k", (data) => parseInteger(`0o${String(data)}`) ?? 0n),
  add1: computing("k", (data) => toInteger(data) + 1n),
  add: computing("*k", (items) =>
    BigInt.asIntN(
      64,
      items.map(toInteger).reduce((a, b) => a + b, 0n),
    ),
  ),
  sub: whole((a, b) => a - b),
  mul: whole((a, b) => a * b),
  div: whole((a, b) => a / divisor(b)),
  mod: whole((a, b) => a % divisor(b)),
  max: whole((a, b) => (a > b ? a : b)),
  min: whole((a, b) => (a < b ? a : b)),
  addf: (args, call) => decimal((a, b) => a + b)([0, ...args], call),
  add1f: (args, call) => decimal((a, b) => a + b)([1, ...args], call),
  subf: decimal((a, b) => a - b),
  mulf: decimal((a, b) => a * b),
  divf: decimal((a, b) => a / b),
  maxf: computing("*k", (items) => Math.max(...items.map(toFloat))),
  minf: computing("*k", (items) => Math.min(...items.map(toFloat))),
  ceil: computing("k", (data) => Math.ceil(toFloat(data))),
  floor: computing("k", (data) => Math.floor(toFloat(data))),
  round: computing("ki*k", (data, places, [threshold = 0.5]) => {
    const scaled = toFloat(data) * 10 ** places;
    return (scaled % 1 >= toFloat(threshold) ? Math.ceil(scaled) : Math.floor(scaled)) / 10 ** places;
  }),
  seq: computing("*i", (bounds, call) => {
    const [start = 1, end = 0] = [bounds.length > 1 ? bounds[0] : 1, bounds.at(-1)];
    const direction = end < start ? -1 : 1;
    return steps(start, end + direction, (bounds.length === 3 ? bounds[1] : undefined) ?? direction, call).join(" ");
  }),
};
