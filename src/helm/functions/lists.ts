import { compareStrings } from "../../values/value.js";
import { type Data, Dict, Opaque, TemplateFailure, Text, Unknown } from "../data/data.js";
import { areEqual, isNil, plain, truthOf, wrongShape } from "../data/inspect.js";
import { printed } from "../data/print.js";
import { checkItems, stringOf } from "../data/text.js";
import { traced, traceOf, unknownFrom } from "../data/trace.js";
import { type Call, computing, type Family, passing } from "./define.js";
import { chosenBy, verdict } from "./logic.js";

function checked(items: Data[], call: Call): Data[] {
  checkItems(items.length);
  call.spend(items.length / 16);
  return items;
}

/** Keeps the items that pass a test. If the test cannot be told for one, the list is unknown. */
function filtered(items: readonly Data[], keeps: (item: Data, index: number) => boolean | undefined): Data {
  const verdicts = items.map(keeps);
  return verdicts.includes(undefined) ? unknownFrom(items) : items.filter((_, index) => verdicts[index]);
}

function lacks(items: readonly Data[], wanted: Data, call: Call): boolean | undefined {
  call.spend(items.length / 4);
  const verdicts = items.map((item) => areEqual(item, wanted));
  return verdicts.includes(true) ? false : verdicts.includes(undefined) ? undefined : true;
}

function indexed(collection: Data, key: Data): Data {
  const [whole, name] = [plain(collection), plain(key)];
  if (whole instanceof Unknown || name instanceof Unknown) return unknownFrom([collection, key]);
  if (whole instanceof Dict) {
    // The bytes of a file.
    if (whole.type?.text) return unknownFrom([collection]);
    if (typeof name !== "string") throw wrongShape("string", key, "a string as the key");
    return chosenBy([key], whole.member(name));
  }
  if (typeof whole === "string" && typeof name === "bigint") return unknownFrom([collection]);
  if (!Array.isArray(whole)) throw wrongShape(typeof name === "string" ? "map" : "list", collection);
  if (typeof name !== "bigint") throw wrongShape("map", collection);
  if (name < 0 || name >= whole.length)
    throw new TemplateFailure(`needs item ${name} of a list that has ${whole.length}`, collection, "shape");
  return whole[Number(name)];
}

export function steps(start: number, stop: number, step: number, call: Call): Data[] {
  const length = step === 0 ? 0 : Math.max(Math.ceil((stop - start) / step), 0);
  checkItems(length);
  return checked(
    Array.from({ length }, (_, index) => BigInt(start + index * step)),
    call,
  );
}

export const LISTS: Family = {
  list: (args) => args.map((item) => item ?? null),
  index: passing("d*d", (collection, keys) => keys.reduce(indexed, collection)),
  len: passing("d", (data) => {
    const known = plain(data);
    if (known instanceof Unknown || (known instanceof Dict && (!known.isExact || known.type?.text)))
      return new Unknown(undefined, truthOf(data));
    if (typeof known !== "string" && (typeof known !== "object" || !known))
      throw wrongShape("list", data, "a list, map or string");
    const size = known instanceof Dict ? known.size : Array.isArray(known) ? known.length : Buffer.byteLength(known);
    return traced(BigInt(size), traceOf([data]));
  }),
  first: passing("l", (items) => items[0]),
  last: passing("l", (items) => items.at(-1)),
  rest: passing("l", (items, call) => checked(items.slice(1), call)),
  initial: passing("l", (items, call) => checked(items.slice(0, -1), call)),
  reverse: passing("l", (items, call) => checked(items.toReversed(), call)),
  append: passing("ld", (items, item, call) => checked([...items, item], call)),
  prepend: passing("ld", (items, item, call) => checked([item, ...items], call)),
  concat: passing("*l", (lists, call) => checked(([] as Data[]).concat(...lists), call)),
  compact: passing("l", (items) => filtered(items, truthOf)),
  uniq: passing("l", (items, call) => filtered(items, (item, index) => lacks(items.slice(0, index), item, call))),
  without: passing("l*d", (items, unwanted, call) => filtered(items, (item) => lacks(unwanted, item, call))),
  has: passing("dd", (wanted, items, call) => {
    const has = items instanceof Opaque && items.methods.get("Has");
    if (has) return has([wanted]);
    if (items instanceof Unknown) return verdict(undefined, [items]);
    if (!Array.isArray(items) && !isNil(items)) throw wrongShape("list", items);
    const isMissing = lacks(Array.isArray(items) ? items : [], wanted, call);
    return verdict(isMissing === undefined ? undefined : !isMissing, [wanted, items]);
  }),
  slice: passing("l*k", (items, bounds) => {
    const [start = 0, end = items.length] = bounds.map(Number);
    return start >= 0 && start <= end && end <= items.length ? items.slice(start, end) : unknownFrom(items);
  }),
  chunk: passing("il", (size, items) =>
    size < 1
      ? new Unknown()
      : Array.from({ length: Math.ceil(items.length / size) }, (_, at) => items.slice(at * size, (at + 1) * size)),
  ),
  sortAlpha: passing("k", (data) => {
    const texts = (Array.isArray(data) ? data : [data]).filter((item) => !isNil(item)).map((item) => printed(item));
    if (texts.some((text) => text instanceof Text && !text.isKnown)) return unknownFrom(texts);
    return texts.sort((a, b) => compareStrings(stringOf(a), stringOf(b)));
  }),
  until: computing("i", (count, call) => steps(0, count, count < 0 ? -1 : 1, call)),
  untilStep: computing("iii", steps),
};
