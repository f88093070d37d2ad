import { contains, equals, order } from "../compare.js";
import { fail, spend } from "../evaluation.js";
import { type CelList, int, uint } from "../values.js";
import { type Overload, overload } from "./overload.js";

function divisor(amount: bigint): bigint {
  return amount === 0n ? fail("it divides by zero") : amount;
}

const INTEGER_OPERATORS: Readonly<Record<string, (a: bigint, b: bigint) => bigint>> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / divisor(b),
  "%": (a, b) => a % divisor(b),
};

function joined(a: CelList, b: CelList): CelList {
  spend((a.size + b.size) / 10);
  return { type: "list", size: a.size + b.size, at: (index) => (index < a.size ? a.at(index) : b.at(index - a.size)) };
}

export const OPERATORS: readonly Overload[] = [
  overload("==", ["any", "any"], equals),
  overload("!=", ["any", "any"], (a, b) => !equals(a, b)),
  overload("<", ["dyn", "dyn"], (a, b) => order(a, b) < 0),
  overload("<=", ["dyn", "dyn"], (a, b) => order(a, b) <= 0),
  overload(">", ["dyn", "dyn"], (a, b) => order(a, b) > 0),
  overload(">=", ["dyn", "dyn"], (a, b) => order(a, b) >= 0),
  overload("in", ["any", "list"], (item, list) => contains(list, item)),
  overload("in", ["dyn", "map"], (key, map) => map.has(key)),
  overload("!_", ["bool"], (value) => !value),
  overload("-_", ["int"], (value) => int(-value)),
  overload("-_", ["double"], (value) => -value),
  ...Object.entries(INTEGER_OPERATORS).flatMap(([name, compute]) => [
    overload(name, ["int", "int"], (a, b) => int(compute(a, b))),
    overload(name, ["uint", "uint"], (a, b) => uint(compute(a.value, b.value))),
  ]),
  overload("+", ["double", "double"], (a, b) => a + b),
  overload("-", ["double", "double"], (a, b) => a - b),
  overload("*", ["double", "double"], (a, b) => a * b),
  overload("/", ["double", "double"], (a, b) => a / b),
  overload("+", ["string", "string"], (a, b) => a + b),
  overload("+", ["bytes", "bytes"], (a, b) => Buffer.concat([a, b])),
  overload("+", ["list", "list"], joined),
  ...["size", ".size"].flatMap((name) => [
    overload(name, ["string"], (text) => BigInt([...text].length)),
    overload(name, ["bytes"], ({ length }) => BigInt(length)),
    overload(name, ["list"], ({ size }) => BigInt(size)),
    overload(name, ["map"], (map) => BigInt(map.keys().length)),
  ]),
];
