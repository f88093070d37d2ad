import type { Range } from "../files/source.js";
import type { ListValue, ObjectValue, Provenance, StringValue, UnknownValue, Value } from "./value.js";

/** Makes the compiler ask for each field. */
type Every<T> = Record<keyof T, unknown>;
type Writable<T> = { -readonly [Name in keyof T]: T[Name] };

/**
 * A copy to change before it is handed on. Values are copied at every reference, and spelling the fields out is several
 * times faster than a spread of objects of so many shapes.
 */
// prettier-ignore
export function copyOf<T extends Value>(original: T): Writable<T> {
  const value: Value = original;
  const { kind, at, key, from, marks, wholeTextMarks, call, read, when } = value;
  let copy: object;
  if (kind === "object") {
    const { flavor, entries, unnamed, extent, size, depth, shape, symbol, element } = value;
    copy = { kind, at, key, from, marks, wholeTextMarks, call, read, when,
      flavor, entries, unnamed, extent, size, depth, shape, symbol, element } satisfies Every<ObjectValue>;
  } else if (kind === "list") {
    const { flavor, items, extent, size, depth, shape, symbol, element } = value;
    copy = { kind, at, key, from, marks, wholeTextMarks, call, read, when,
      flavor, items, extent, size, depth, shape, symbol, element } satisfies Every<ListValue>;
  } else if (kind === "unknown") {
    const { symbol, term, reason, type, parts, choice, spansLines, whole } = value;
    copy = { kind, at, key, from, marks, wholeTextMarks, call, read, when,
      symbol, term, reason, type, parts, choice, spansLines, whole } satisfies Every<UnknownValue>;
  } else {
    const { value: scalar, spans } = value as StringValue;
    copy = { kind, at, key, from, marks, wholeTextMarks, call, read, when,
      value: scalar, spans } satisfies Every<StringValue>;
  }
  return copy as Writable<T>;
}

/** For a value whose kind is not yet fixed, the fields that it has in any case. */
type Changes<T extends Value> = Partial<T> | Provenance;

/** A copy with some fields changed. For `{ ...value, more }`, V8 makes a new hidden class each time, and slows every reader. */
export function copyWith<T extends Value>(value: T, changes: NoInfer<Changes<T>>): T {
  return Object.assign(copyOf(value), changes) as T;
}

/** The value as the expression at `at` gives it, one reference further from where it was written. */
export function located<T extends Value>(value: T, at: Range, key?: Range): T {
  const copy = copyOf<Value>(value);
  if (value.at && value.at !== at) copy.from = value;
  copy.at = at;
  copy.key = key;
  copy.when = undefined;
  return copy as T;
}
