import semver from "semver";
import { compareStrings } from "../../values/value.js";
import { decide, fail, notKnown, spend } from "./evaluation.js";
import { amountIn, type CelList, type CelValue, is, itemsOf, known, typeOf } from "./values.js";
import { noOverload } from "./library/overload.js";

function signOf<T extends bigint | number>(a: T, b: T): number {
  return Number(a > b) - Number(a < b);
}

/** -1, 0 or 1, for what `<` takes. */
export function order(a: CelValue, b: CelValue): number {
  const [first, second] = [amountIn(known(a)), amountIn(known(b))];
  if (Number.isNaN(first) || Number.isNaN(second)) fail("NaN cannot be ordered");
  if (first !== undefined && second !== undefined) return signOf(first, second);
  if (is(a, "string") && is(b, "string")) return Math.sign(compareStrings(a, b));
  if (is(a, "bool") && is(b, "bool")) return Number(a) - Number(b);
  if (is(a, "bytes") && is(b, "bytes")) return Buffer.compare(a, b);
  if (is(a, "duration") && is(b, "duration")) return signOf(a.value, b.value);
  if (is(a, "timestamp") && is(b, "timestamp")) return signOf(a.value, b.value);
  return noOverload("<", [a, b]);
}

/** A text with unknown parts differs from one that starts or ends otherwise. */
function equalsUnknown(pieces: readonly string[] | undefined, other: CelValue): false {
  const [start = "", end = ""] = [pieces?.[0], pieces?.at(-1)];
  return is(other, "string") && !(other.startsWith(start) && other.endsWith(end)) ? false : notKnown();
}

export function equals(a: CelValue, b: CelValue): boolean {
  spend(0.1);
  if (is(a, "unknown")) return equalsUnknown(a.value, b);
  if (is(b, "unknown")) return equalsUnknown(b.value, a);
  const [first, second] = [amountIn(a), amountIn(b)];
  if (first !== undefined && second !== undefined) return first >= second && first <= second;
  if (typeOf(a) !== typeOf(b)) return false;
  if (is(a, "list") && is(b, "list"))
    return a.size === b.size && decide(false, itemsOf(a).entries(), ([index, item]) => equals(item, b.at(index)));
  if (is(a, "map") && is(b, "map")) {
    const keys = a.keys();
    const isShared = (key: CelValue): boolean => b.has(key) && equals(a.get(key) ?? null, b.get(key) ?? null);
    return keys.length === b.keys().length && decide(false, keys, isShared);
  }
  if (is(a, "optional") && is(b, "optional"))
    return a.value === undefined || b.value === undefined ? a.value === b.value : equals(a.value, b.value);
  if (is(a, "bytes")) return order(a, b) === 0;
  if (is(a, "semver") && is(b, "semver")) return semver.eq(a.value, b.value);
  if (is(a, "url") && is(b, "url")) return JSON.stringify(a.value) === JSON.stringify(b.value);
  if (is(a, "cidr") && is(b, "cidr") && a.prefix !== b.prefix) return false;
  const content = (value: CelValue): unknown =>
    typeof value === "object" && value !== null && "value" in value ? String(value.value) : value;
  return content(a) === content(b);
}

export function contains(list: CelList, wanted: CelValue): boolean {
  return decide(true, new Array<undefined>(list.size).keys(), (index) => equals(list.at(index), wanted));
}
