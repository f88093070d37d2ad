import { amountOf } from "../../api/quantity.js";
import { fail } from "../evaluation.js";
import type { CelTypes } from "../values.js";
import { type Overload, overload } from "./overload.js";

type Quantity = CelTypes["quantity"];

const ONE = 10n ** 9n;
const POWERS_OF_TEN: Readonly<Record<string, number>> = { n: -9, u: -6, m: -3, k: 3, M: 6, G: 9, T: 12, P: 15, E: 18 };

function fitsInt64(amount: bigint): boolean {
  return BigInt.asIntN(64, amount / ONE) === amount / ONE;
}

/** Kubernetes keeps a quantity as an integer only if its digits fit in one, with no places after the point. */
function isWrittenAsInteger(text: string): boolean {
  const [, whole = "", fraction = "", suffix = ""] = /^[+-]?0*(\d*)\.?(\d*)(.*)$/.exec(text) ?? [];
  const digits = Math.max(1, whole.length) + fraction.length;
  if (suffix.endsWith("i")) return fraction === "" && digits + 3 * ("KMGTPE".indexOf(suffix.charAt(0)) + 1) <= 14;
  return digits <= 18 && (POWERS_OF_TEN[suffix] ?? Number(suffix.slice(1))) >= fraction.length;
}

function parseQuantity(text: string): Quantity | undefined {
  // The server reads a sign or a suffix without digits as zero.
  const value = /^$|\s/.test(text) ? undefined : amountOf(text.replace(/^[+-]?(?![\d.+-])/, "$&0"));
  if (value === undefined) return undefined;
  return { type: "quantity", value, isInteger: isWrittenAsInteger(text) && fitsInt64(value) };
}

function sum(a: Quantity, b: Quantity, sign: 1n | -1n): Quantity {
  const value = a.value + sign * b.value;
  const isInteger = b.value === 0n ? a.isInteger : b.isInteger && (a.value === 0n || a.isInteger);
  return { type: "quantity", value, isInteger: isInteger && fitsInt64(value) };
}

function fromInteger(amount: bigint): Quantity {
  return { type: "quantity", value: amount * ONE, isInteger: true };
}

function signOf(amount: bigint): bigint {
  return BigInt(Math.sign(Number(amount)));
}

export const QUANTITIES: readonly Overload[] = [
  overload("quantity", ["string"], (text) => parseQuantity(text) ?? fail("a text is no quantity")),
  overload("isQuantity", ["string"], (text) => parseQuantity(text) !== undefined),
  overload("sign", ["quantity"], ({ value }) => signOf(value)),
  overload(".compareTo", ["quantity", "quantity"], (a, b) => signOf(a.value - b.value)),
  overload(".isLessThan", ["quantity", "quantity"], (a, b) => a.value < b.value),
  overload(".isGreaterThan", ["quantity", "quantity"], (a, b) => a.value > b.value),
  overload(".isInteger", ["quantity"], ({ isInteger }) => isInteger),
  overload(".asInteger", ["quantity"], ({ value, isInteger }) =>
    isInteger ? value / ONE : fail("a quantity cannot be converted to an integer"),
  ),
  overload(".asApproximateFloat", ["quantity"], ({ value }) => Number(`${value}e-9`)),
  overload(".add", ["quantity", "quantity"], (a, b) => sum(a, b, 1n)),
  overload(".add", ["quantity", "int"], (a, b) => sum(a, fromInteger(b), 1n)),
  overload(".sub", ["quantity", "quantity"], (a, b) => sum(a, b, -1n)),
  overload(".sub", ["quantity", "int"], (a, b) => sum(a, fromInteger(b), -1n)),
];
