import { deepCopy, shallowCopy } from "../data/copy.js";
import { type Data, Dict, TemplateFailure, Unknown } from "../data/data.js";
import { isNil, plain, sortedKeys, truthOf, visit, wrongShape } from "../data/inspect.js";
import { printed } from "../data/print.js";
import { keySourceOf, traced, unknownFrom } from "../data/trace.js";
import { type Builtin, type Call, type Family, mapArgument, passing } from "./define.js";
import { verdict } from "./logic.js";

function fresh(map: Dict, call: Call): Dict {
  map.madeUnder = call.uncertainty;
  call.spend(map.size / 16);
  return map;
}

/** Where a change may or may not happen, the member is unknown from then on. */
function put(map: Dict, key: string, data: Data, call: Call, isCertain = true): void {
  if (isCertain && call.uncertainty <= map.madeUnder) {
    map.doubtful?.delete(key);
    map.set(key, data);
    return;
  }
  if (!map.has(key)) map.doubt(key);
  map.set(key, unknownFrom([map.get(key), data]));
}

/** Anything in the map may have been replaced, and anything added. `keepsSet` spares what `merge` never replaces. */
function blur(map: Dict, keepsSet: boolean, spared?: Dict, depth = 0): void {
  visit(depth);
  map.isOpen = true;
  for (const [key, member] of map) {
    if (spared?.has(key)) continue;
    if (keepsSet && member instanceof Dict) blur(member, true, undefined, depth + 1);
    else if (!keepsSet || !truthOf(member)) map.set(key, unknownFrom([member]));
  }
}

/** As the mergo library: without `overwrites`, only what is empty is replaced. */
function mergeInto(target: Dict, source: Dict, overwrites: boolean, call: Call, depth: number): void {
  visit(depth);
  call.spend(source.size / 4);
  if (source.isOpen) blur(target, !overwrites, source);
  for (const [key, incoming] of source) {
    const present = target.get(key) ?? (target.isOpen ? new Unknown() : undefined);
    const isCertain = source.certainlyHas(key) === true;
    if (present instanceof Dict && incoming instanceof Dict) {
      if (present !== incoming && !present.type?.isStruct) mergeInto(present, incoming, overwrites, call, depth + 1);
    } else if (present instanceof Unknown && incoming instanceof Dict) put(target, key, unknownFrom([incoming]), call);
    else if (overwrites) put(target, key, incoming, call, isCertain);
    else if (present instanceof Dict && incoming instanceof Unknown) blur(present, true);
    else if (!isNil(incoming) && !truthOf(present))
      put(target, key, incoming, call, isCertain && truthOf(present) === false);
  }
}

function merging(overwrites: boolean): Builtin {
  return (args, call) => {
    const [target, ...sources] = args.map((data) => {
      if (data instanceof Unknown) return data;
      return plain(data) === undefined ? fresh(new Dict(), call) : mapArgument(data);
    });
    if (!(target instanceof Dict)) return unknownFrom(args);
    for (const source of sources) {
      if (source instanceof Unknown) blur(target, !overwrites);
      else mergeInto(target, source, overwrites, call, 0);
    }
    return target;
  };
}

/** The member, or `otherwise` where it is certainly missing. */
function memberOr(map: Dict, key: string, otherwise: Data): Data {
  return map.certainlyHas(key) === false ? otherwise : map.member(key);
}

function dig(args: readonly Data[]): Data {
  if (args.length < 3) throw new TemplateFailure("takes at least 3 arguments");
  let found = args.at(-1);
  for (const key of args.slice(0, -2).map(plain)) {
    if (found instanceof Unknown || typeof key !== "string") return unknownFrom([found]);
    if (!(found instanceof Dict)) throw wrongShape("map", found);
    if (found.certainlyHas(key) === false) return args.at(-2);
    found = found.member(key);
  }
  return found;
}

export const MAPS: Family = {
  dict(args, call) {
    const map = fresh(new Dict(), call);
    for (let index = 0; index < args.length; index += 2) {
      const key = plain(printed(args[index]));
      if (typeof key === "string") map.set(key, index + 1 < args.length ? (args[index + 1] ?? null) : "");
      else map.isOpen = true;
    }
    return map;
  },
  get: passing("ms", (map, key) => memberOr(map, key, "")),
  hasKey: passing("ms", (map, key) => verdict(map.certainlyHas(key), [map.has(key) ? map.get(key) : map])),
  set: passing("dtd", (given, key, data, call) => {
    if (plain(given) instanceof Unknown) return unknownFrom([given, key, data]);
    // Go cannot add to the nil map that it makes of no value.
    if (isNil(given)) throw wrongShape("map", given);
    const map = mapArgument(given);
    const name = plain(key);
    if (typeof name === "string") put(map, name, data ?? null, call);
    else blur(map, false);
    return map;
  }),
  unset: passing("mt", (map, key, call) => {
    const name = plain(key);
    if (typeof name === "string" && call.uncertainty <= map.madeUnder) {
      map.delete(name);
      map.doubtful?.delete(name);
      return map;
    }
    for (const other of map.keys()) {
      if (typeof name === "string" && other !== name) continue;
      put(map, other, null, call, false);
      map.doubt(other);
    }
    return map;
  }),
  // Go gives keys and values in any order.
  keys: passing("*m", (maps) =>
    maps.every((map) => map.isExact)
      ? maps.flatMap((map) => sortedKeys(map).map((key) => traced(key, keySourceOf(map.get(key)))))
      : new Unknown(),
  ),
  values: passing("m", (map) => (map.isExact ? sortedKeys(map).map((key) => map.get(key)) : unknownFrom([map]))),
  pluck: passing("s*m", (key, maps) =>
    maps.some((map) => map.certainlyHas(key) === undefined)
      ? unknownFrom(maps)
      : maps.filter((map) => map.has(key)).map((map) => map.get(key)),
  ),
  pick: passing("m*s", (map, keys, call) =>
    fresh(
      shallowCopy(map, (key) => keys.includes(key)),
      call,
    ),
  ),
  omit: passing("m*s", (map, keys, call) =>
    fresh(
      shallowCopy(map, (key) => !keys.includes(key)),
      call,
    ),
  ),
  merge: merging(false),
  mergeOverwrite: merging(true),
  deepCopy: passing("d", (data, call) => deepCopy(data, call.uncertainty)),
  dig,
};
