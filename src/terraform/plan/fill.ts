import { expressionAt } from "../../hcl/walk.js";
import { concatenate } from "../../values/concatenate.js";
import { copyWith } from "../../values/copy.js";
import { deepMarks, joinMarks, marked, markedThroughout, SENSITIVE } from "../../values/marks.js";
import {
  isPrimitive,
  isWhollyKnown,
  list,
  type ListValue,
  object,
  type ObjectValue,
  primitiveText,
  string,
  type UnknownValue,
  type Value,
} from "../../values/value.js";
import { isObject, itemsOf, type PlannedValue } from "./plan-file.js";
import { keysOf, partOf, toValue } from "./to-value.js";

/** The paths under `ignore_changes`, without positions. There a plan has the state's value, and not the code's. */
export type Ignored = readonly (readonly string[])[];

/** Providers write these for an argument that is null, so they do not tell what the code gave. */
function mayBeUnset({ value }: PlannedValue): boolean {
  return typeof value === "object" && value !== null ? Object.keys(value).length === 0 : !value && value !== false;
}

/** Whether what we know of a value agrees with the plan. */
function fits(own: Value, planned: PlannedValue): boolean {
  if (planned.unknown === true) return !isPrimitive(own);
  if (isPrimitive(own)) return typeof planned.value !== "object" && primitiveText(own) === String(planned.value);
  if (own.kind !== "object") return true;
  return (
    isObject(planned.value) &&
    [...own.entries].every(([key, it]) => it.when !== undefined || fits(it, partOf(planned, key)))
  );
}

/** The plan's value in the place of ours. It is secret if any part of ours is. */
function filledIn(own: Value, value: Value): Value {
  const { at, key, from, read, when } = own;
  return copyWith(value, { at, key, from, read, when, marks: joinMarks(value.marks, deepMarks(own)) });
}

/** Puts the plan's text into the holes of a template, so that its lines keep their places. Nothing if it does not fit. */
function withHolesFilled({ parts = [] }: UnknownValue, text: string, isSensitive: boolean): Value | undefined {
  const pieces: Value[] = [];
  let offset = 0;
  for (const [index, part] of parts.entries()) {
    if (part.kind === "string") {
      if (!text.startsWith(part.value, offset)) return undefined;
      pieces.push(part);
      offset += part.value.length;
      continue;
    }
    const next = parts[index + 1];
    const following = next?.kind === "string" ? next.value : "";
    const end =
      index + 2 >= parts.length && next?.kind !== "unknown"
        ? text.length - following.length
        : text.indexOf(following, offset);
    if (end < offset) return undefined;
    // Of two holes side by side, either may be the secret one.
    const previous = parts[index - 1];
    const marks = joinMarks(part.marks, previous?.kind === "unknown" ? pieces.at(-1)?.marks : undefined);
    const piece = copyWith(string(text.slice(offset, end)), { at: part.at, from: part.from, read: part.read });
    pieces.push(markedThroughout(piece, joinMarks(marks, isSensitive ? SENSITIVE : undefined)));
    offset = end;
  }
  return offset === text.length ? concatenate(pieces) : undefined;
}

function filledUnknown(own: UnknownValue, planned: PlannedValue): Value {
  if (mayBeUnset(planned)) return own;
  const { value: json, sensitive } = planned;
  const text = own.parts && typeof json === "string" ? withHolesFilled(own, json, sensitive === true) : undefined;
  if (text) return filledIn(own, text);
  const value = toValue(planned, { place: own.at, isTypedLater: true });
  return filledIn(
    own,
    value.kind === "string" ? markedThroughout(value, joinMarks(value.marks, deepMarks(own))) : value,
  );
}

/** A provider may keep blocks as a set, in another order. So an item is found by what is known of it. */
function filledList(own: ListValue, planned: PlannedValue, ignored: Ignored): Value {
  const candidates = itemsOf(planned.value).map((_, index) => partOf(planned, index));
  // The plan's blocks have the provider's defaults, so they do not stand in for those of a `dynamic` block.
  if (own.extent !== "exact")
    return expressionAt(own.at) && ignored.length === 0 && candidates.length > 0
      ? filledIn(own, toValue(planned, { place: own.at, isTypedLater: true }))
      : own;
  if (candidates.length !== own.items.length) return own;
  const items = own.items.map((item, index) => {
    if (isWhollyKnown(item)) return item;
    const atIndex = candidates[index];
    const [only, other] = candidates.length === 1 ? candidates : candidates.filter((each) => fits(item, each));
    const isInOrder = (): boolean => own.items.every((each, at) => candidates[at] && fits(each, candidates[at]));
    const match = !other ? only : isInOrder() ? atIndex : undefined;
    return match ? filled(item, match, ignored) : item;
  });
  return withMembers(own, list(items, own.flavor));
}

function withMembers<T extends ListValue | ObjectValue>(own: T, rebuilt: T): T {
  const { at, key, from, read, when, marks, shape, symbol } = own;
  return Object.assign(rebuilt, { at, key, from, read, when, marks, shape, symbol });
}

export function filledObject(own: ObjectValue, planned: PlannedValue, ignored: Ignored): ObjectValue {
  if (!isObject(planned.value) || ignored.some(({ length }) => length === 0)) return own;
  const below = (key: string): Ignored => ignored.flatMap(([first, ...rest]) => (first === key ? [rest] : []));
  const entries = new Map([...own.entries].map(([key, it]) => [key, filled(it, partOf(planned, key), below(key))]));
  // Only a map that an expression gives can have members that we do not know of.
  const isCompleted = own.extent !== "exact" && ignored.length === 0 && expressionAt(own.at) !== undefined;
  if (!isCompleted) return withMembers(own, object(entries, own.flavor, own.extent === "open"));
  const keys = new Set(keysOf(planned));
  for (const [key, member] of entries) {
    if (member.when && keys.has(key)) entries.set(key, copyWith(member, { when: undefined }));
    else if (member.when) entries.delete(key);
  }
  for (const key of own.extent === "open" ? keys : []) {
    if (entries.has(key)) continue;
    const member = toValue(partOf(planned, key), { place: own.at, isTypedLater: true });
    entries.set(key, copyWith(marked(member, own.shape), { key: own.at }));
  }
  return withMembers(own, object(entries, own.flavor));
}

/** An argument, with the plan's values in the places of its unknown parts. */
function filled(own: Value, planned: PlannedValue, ignored: Ignored): Value {
  if (isWhollyKnown(own) || planned.unknown === true || ignored.some(({ length }) => length === 0)) return own;
  if (own.kind === "object") return filledObject(own, planned, ignored);
  if (own.kind === "list") return filledList(own, planned, ignored);
  return own.kind === "unknown" && ignored.length === 0 ? filledUnknown(own, planned) : own;
}
