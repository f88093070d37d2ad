import { typeOf } from "../../values/common-type.js";
import { convert, toPrimitive, unlessItFails } from "../../values/convert.js";
import { copyWith } from "../../values/copy.js";
import { deepMarks, joinMarks, marked, shapeMarks } from "../../values/marks.js";
import { called, derived, eitherOrBoth } from "../../values/symbols.js";
import { areSame, combined, conditionText, negated } from "../../values/conditions.js";
import { ANY, type Type } from "../../values/types.js";
import {
  checkSize,
  type Condition,
  list,
  type Marks,
  NULL,
  object,
  type ObjectValue,
  sortedEntries,
  string,
  type Value,
} from "../../values/value.js";
import { alternativesOf, holds, onlyWhen } from "./alternatives.js";
import { type Arguments, fail, type Family, itemsOf, stringList, textOf } from "./builtin.js";
import type { CallContext } from "./context.js";

/** `later` in the place of `earlier`, as far as it is there. */
function override(earlier: Value | undefined, later: Value): Value {
  if (!earlier || !later.when) return later;
  const [last, ...rest] = later.when.toReversed();
  const complementary = last && earlier.when && areSame(earlier.when, [...rest, negated(last)]);
  const bare = (member: Value): Value => copyWith(member, { when: undefined });
  const value = eitherOrBoth(holds(later.when), bare(later), bare(earlier));
  let when: readonly Condition[] = [];
  if (complementary) when = rest.toReversed();
  else if (earlier.when) {
    const sides = [earlier.when, later.when].map((side) => combined(side, (texts) => texts.join(" && ")));
    when = [combined(sides, (texts) => `(${texts.join(" || ")})`)];
  }
  return onlyWhen(copyWith(value, { at: value.at ?? later.at, key: later.key }), when);
}

/** A member that a map with unseen keys may replace. It stays present. */
function shadowed(member: Value, key: string, by: Value, when: readonly Condition[]): Value {
  const name = ([map, fallback]: string[]): string =>
    `lookup(${[...when.map(conditionText), map].join(" ? ")}, ${JSON.stringify(key)}, ${fallback})`;
  const value = when.length === 0 ? called("lookup", [by, string(key), member]) : derived([by, member], name);
  return copyWith(value, { at: member.at, key: member.key, when: member.when });
}

function merge(args: Arguments): Value {
  const entries = new Map<string, Value>();
  let open = false;
  let shape: Marks | undefined;
  for (const { value, when } of args.all.flatMap((arg) => alternativesOf(arg, []))) {
    shape = joinMarks(shape, shapeMarks(value));
    if (value.kind === "null") continue;
    if (value.kind !== "object" && value.kind !== "unknown" && when.length === 0) fail("each argument must be a map");
    const given = value.kind === "object" ? value.entries : new Map<string, Value>();
    if (value.kind !== "object" || value.extent === "open") {
      open = true;
      for (const [key, member] of entries) {
        if (!given.has(key) || given.get(key)?.when) entries.set(key, shadowed(member, key, value, when));
      }
    }
    for (const [key, member] of given) {
      const later = onlyWhen(marked(member, value.marks), when);
      entries.set(key, override(entries.get(key), later));
    }
    checkSize(entries.size);
  }
  const maps = args.all.filter((arg) => arg.kind !== "null");
  const types = new Set(maps.map((arg) => (arg.kind === "object" && arg.flavor === "map" ? elementKind(arg) : "")));
  types.delete("any");
  const isMap = maps.length > 0 && types.size <= 1 && !types.has("");
  return copyWith(object(entries, isMap ? "map" : "object", open), { shape });
}

/** The members of a map share a type, so the first one shows it. */
function elementType(map: ObjectValue): Type {
  const [first] = map.entries.values();
  return map.element ?? (first ? typeOf(first) : ANY);
}

function elementKind(map: ObjectValue): string {
  const type = elementType(map);
  return type.kind === "any"
    ? "any"
    : JSON.stringify(type, (_, part: unknown) => (part instanceof Map ? [...part].sort() : part));
}

function lookup(args: Arguments, context: CallContext): Value | undefined {
  const map = args.value(0);
  const key = toPrimitive(args.value(1), "string");
  if (map.kind === "unknown" && map.choice) return undefined;
  context.noteRead(map, key);
  if (map.kind !== "object" && map.kind !== "unknown") return fail("the first argument is not a map");
  const name = textOf(key);
  const fallback = args.all[2];
  const read = map.read && { ...map.read, path: [...map.read.path, name] };
  const member = map.kind === "object" ? map.entries.get(name) : undefined;
  if (map.kind === "unknown" || (map.extent === "open" && (!member || member.when))) {
    return copyWith(called("lookup", args.all), { read });
  }
  const found = member && marked(copyWith(member, { when: undefined, read: member.read ?? read }), key.marks);
  if (found && (!member.when || !fallback)) return found;
  if (!fallback) return fail("the map has no such key");
  const element = map.flavor === "map" ? elementType(map) : ANY;
  const otherwise = marked(
    unlessItFails(() => convert(fallback, element)),
    key.marks,
  );
  return found && member.when ? eitherOrBoth(holds(member.when), found, otherwise) : otherwise;
}

function listing(args: Arguments, pick: (key: string, member: Value) => Value): Value {
  const map = args.mapping(0);
  const items = sortedEntries(map).map(([key, member]) => marked(pick(key, member), map.marks));
  return list(items, map.flavor === "map" ? "list" : "tuple", map.extent === "open");
}

function zipmap(args: Arguments): Value {
  const keys = args.elements(0, { kind: "string" });
  const values = args.positions(1);
  if (keys.length !== values.length) fail("the keys and the values differ in number");
  const entries = new Map(keys.map((key, index) => [textOf(key), copyWith(values[index] ?? NULL, { key: key.at })]));
  return copyWith(object(entries, args.sequence(1).flavor === "list" ? "map" : "object"), {
    shape: deepMarks(args.value(0)),
  });
}

function transpose(args: Arguments): Value {
  args.known(0);
  const keysByValue = new Map<string, string[]>();
  for (const [key, members] of sortedEntries(args.mapping(0))) {
    if (members.kind !== "list") return fail("each member must be a list");
    for (const name of itemsOf(members).map(textOf)) {
      const keys = keysByValue.get(name) ?? [];
      keys.push(key);
      keysByValue.set(name, keys);
    }
  }
  return object(new Map([...keysByValue].map(([name, keys]) => [name, stringList(keys)])), "map");
}

export const MAPS: Family = {
  keys: {
    arity: [1, 1],
    marks: "rearranges",
    run: (args) => listing(args, (key, member) => copyWith(string(key), { at: member.key, when: member.when })),
  },
  lookup: { arity: [2, 3], marks: "selects", run: lookup },
  merge: { arity: [0, Infinity], marks: "rearranges", run: merge },
  transpose: { arity: [1, 1], run: transpose },
  values: { arity: [1, 1], marks: "rearranges", run: (args) => listing(args, (_, member) => member) },
  zipmap: { arity: [2, 2], marks: "rearranges", run: zipmap },
};
