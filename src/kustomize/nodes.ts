import { copyWith } from "../values/copy.js";
import { joinMarks } from "../values/marks.js";
import {
  isPrimitive,
  list,
  type ListValue,
  object,
  type ObjectValue,
  primitiveText,
  string,
  type StringValue,
  type Value,
} from "../values/value.js";

/** The member at a path. Nothing if it is absent or null, and an unknown if the way there is not known. */
export function child(value: Value | undefined, ...path: readonly string[]): Value | undefined {
  let reached = value;
  for (const name of path) {
    if (reached?.kind !== "object") return reached?.kind === "unknown" ? unknownAt(reached) : undefined;
    reached = reached.entries.get(name) ?? (reached.extent === "open" ? unknownAt(reached) : undefined);
  }
  return reached?.kind === "null" ? undefined : reached;
}

export function textAt(value: Value | undefined, ...path: readonly string[]): string | undefined {
  const found = child(value, ...path);
  return found && isPrimitive(found) ? primitiveText(found) : undefined;
}

export function itemsAt(value: Value | undefined, ...path: readonly string[]): readonly Value[] {
  const found = child(value, ...path);
  return found?.kind === "list" ? found.items : [];
}

export function entriesAt(value: Value | undefined, ...path: readonly string[]): [string, Value][] {
  const found = child(value, ...path);
  return found?.kind === "object" ? [...found.entries] : [];
}

/** Absent or `""`, which Go's programs do not tell apart. */
export function isBlank(value: Value | undefined): boolean {
  return value === undefined || value.kind === "null" || (value.kind === "string" && value.value === "");
}

export function unknownAt({ at, key, when, marks }: Value): Value {
  return { kind: "unknown", at, key, when, marks };
}

/** Another value at the place of one, and as secret. Unlike `inPlaceOf`, it keeps its own `from` and `call`. */
export function standingAt<T extends Value>({ at, key, when, marks }: Value, value: T): T {
  return copyWith(value, { at, key, when, marks: joinMarks(marks, value.marks) });
}

/** A changed map is a new value: unlike in kubernetes/typed, it loses the old one's `symbol`, `from` and `call`. */
export function rebuiltMap(value: ObjectValue, entries: ReadonlyMap<string, Value>): ObjectValue {
  return copyWith(standingAt(value, object(entries, "object", value.extent === "open")), { shape: value.shape });
}

/** As `rebuiltMap`, for a list. */
export function rebuiltList(value: ListValue, items: readonly Value[]): ListValue {
  return copyWith(standingAt(value, list(items, "tuple", value.extent === "open")), { shape: value.shape });
}

/** Sets the member at a path, or with nothing removes it. Maps on the way are made. */
export function withChild<T extends Value>(value: T, path: readonly string[], member: Value | undefined): T {
  const [name, ...rest] = path;
  if (name === undefined || value.kind !== "object") return value;
  const old = value.entries.get(name);
  const inner = rest.length > 0 ? (child(value, name) ?? (member && mapOf({}))) : member;
  const changed = inner && withChild(inner, rest, member);
  if (changed === old) return value;
  const entries = new Map(value.entries);
  if (changed) entries.set(name, changed);
  else entries.delete(name);
  return rebuiltMap(value, entries) as T;
}

export function mapOf(members: Readonly<Record<string, Value | string | undefined>>): ObjectValue {
  const given = Object.entries(members).flatMap(([name, member]): [string, Value][] =>
    member === undefined ? [] : [[name, typeof member === "string" ? string(member) : member]],
  );
  return object(new Map(given));
}

/** Changes each member of a collection. The collection stays the same one if they all do. */
export function mapMembers(value: Value, change: (member: Value, name: string) => Value): Value {
  if (value.kind === "list") {
    const items = value.items.map((item) => change(item, ""));
    return items.every((item, index) => item === value.items[index]) ? value : rebuiltList(value, items);
  }
  if (value.kind !== "object") return value;
  let entries: Map<string, Value> | undefined;
  for (const [name, member] of value.entries) {
    const changed = change(member, name);
    if (changed !== member) (entries ??= new Map(value.entries)).set(name, changed);
  }
  return entries ? rebuiltMap(value, entries) : value;
}

/** Changes each scalar, at any depth. */
export function mapScalars(value: Value, change: (scalar: Value) => Value): Value {
  const visit = (node: Value): Value =>
    node.kind === "list" || node.kind === "object" ? mapMembers(node, visit) : change(node);
  return visit(value);
}

/** Fills in the keys that hold a sign. A key has no mark to hide it, so one with a secret in it counts as not known. */
export function withKeysFilled(value: Value, sign: string, fill: (key: StringValue) => Value): Value {
  if (value.kind !== "object" || ![...value.entries.keys()].some((key) => key.includes(sign))) return value;
  const known = [...value.entries].flatMap(([key, member]): [string, Value][] => {
    const filled = fill(copyWith(string(key), { at: member.key }));
    const text = filled.marks?.sensitive ? undefined : textAt(filled);
    return text === undefined ? [] : [[text, member]];
  });
  return rebuiltMap(known.length < value.entries.size ? copyWith(value, { extent: "open" }) : value, new Map(known));
}
