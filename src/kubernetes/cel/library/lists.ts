import { contains, equals, order } from "../compare.js";
import { decide, fail, spend } from "../evaluation.js";
import { amountIn, type CelList, type CelValue, int, is, itemsOf, known, listOf, typeOf, uint } from "../values.js";
import { noOverload, type Overload, overload } from "./overload.js";

function added(a: CelValue, b: CelValue): CelValue {
  if (is(a, "int") && is(b, "int")) return int(a + b);
  if (is(a, "double") && is(b, "double")) return a + b;
  if (is(a, "uint") && is(b, "uint")) return uint(a.value + b.value);
  if (is(a, "duration") && is(b, "duration")) return { type: "duration", value: int(a.value + b.value) };
  return noOverload("sum", [a, b]);
}

function sum(list: CelList): CelValue {
  const [first = 0n, ...others] = itemsOf(list);
  if (amountIn(first) === undefined && typeOf(first) !== "duration") noOverload("sum", [first]);
  return others.reduce(added, first);
}

function extreme(list: CelList, sign: 1 | -1): CelValue {
  if (list.size === 0) fail(`${sign > 0 ? "max" : "min"}() is called on an empty list`);
  return itemsOf(list).reduce((best, item) => (order(item, best) === sign ? item : best));
}

function flattened(list: CelList, depth = 1n): CelValue[] {
  if (depth < 0) fail("flatten() is given a negative depth");
  return itemsOf(list).flatMap((item) =>
    depth > 0 && is(known(item), "list") ? flattened(item as CelList, depth - 1n) : [item],
  );
}

function distinct(list: CelList): CelList {
  const kept: CelValue[] = [];
  for (const item of itemsOf(list)) if (!kept.some((other) => equals(other, item))) kept.push(item);
  return listOf(kept);
}

function slice(list: CelList, start: bigint, end: bigint): CelList {
  if (start < 0 || start > end || end > list.size) fail("a slice is outside its list");
  return listOf(itemsOf(list).slice(Number(start), Number(end)));
}

function range(size: bigint): CelList {
  spend(Math.max(0, Number(size)));
  return listOf(Array.from({ length: Number(size) }, (_, index) => BigInt(index)));
}

function containsAll(list: CelList, wanted: CelList): boolean {
  return decide(false, itemsOf(wanted), (item) => contains(list, item));
}

export const LISTS: readonly Overload[] = [
  overload(".isSorted", ["list"], (list) =>
    itemsOf(list).every((item, index) => index === 0 || order(list.at(index - 1), item) <= 0),
  ),
  overload(".sum", ["list"], sum),
  overload(".min", ["list"], (list) => extreme(list, -1)),
  overload(".max", ["list"], (list) => extreme(list, 1)),
  overload(".indexOf", ["list", "dyn"], (list, wanted) =>
    BigInt(itemsOf(list).findIndex((item) => equals(item, wanted))),
  ),
  overload(".lastIndexOf", ["list", "dyn"], (list, wanted) =>
    BigInt(itemsOf(list).findLastIndex((item) => equals(item, wanted))),
  ),
  overload(".includes", ["dyn", "any"], (target, wanted) =>
    is(target, "list") ? contains(target, wanted) : equals(target, wanted),
  ),
  overload(".slice", ["list", "int", "int"], slice),
  overload(".flatten", ["list"], (list) => listOf(flattened(list))),
  overload(".flatten", ["list", "int"], (list, depth) => listOf(flattened(list, depth))),
  overload(".distinct", ["list"], distinct),
  overload(".reverse", ["list"], (list) => listOf(itemsOf(list).reverse())),
  overload(".sort", ["list"], (list) => listOf(itemsOf(list).sort(order))),
  overload("lists.range", ["int"], range),
  overload("sets.contains", ["list", "list"], containsAll),
  overload("sets.equivalent", ["list", "list"], (a, b) =>
    decide(false, [() => containsAll(a, b), () => containsAll(b, a)], (test) => test()),
  ),
  overload("sets.intersects", ["list", "list"], (a, b) => decide(true, itemsOf(a), (item) => contains(b, item))),
];
