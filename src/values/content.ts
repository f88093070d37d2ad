import type { ListValue, ObjectValue, Value } from "./value.js";

// A value is copied at every reference, but its copies share their members. So those tell that it is the same value.

/** Below this size, doing the work again is cheaper than keeping its result. */
const LARGE = 64;

export function isLarge(value: Value): boolean {
  return value.kind === "string" ? value.value.length > 16 * LARGE : "size" in value && value.size > LARGE;
}

function contentOf(value: ListValue | ObjectValue): object {
  return value.kind === "list" ? value.items : value.entries;
}

/** Whether two values differ at most in the references that they came through. False if that is not plain to see. */
export function hasSameContent(a: Value, b: Value | undefined): boolean {
  if (a.kind !== b?.kind || a.marks !== b.marks || a.wholeTextMarks !== b.wholeTextMarks) return false;
  if (a.at !== b.at || a.from?.at !== b.from?.at || a.read !== b.read || a.call !== b.call) return false;
  if ("extent" in a && "extent" in b)
    return (
      (contentOf(a) === contentOf(b) || (a.size === 1 && b.size === 1 && a.element === b.element)) &&
      a.flavor === b.flavor &&
      a.extent === b.extent &&
      a.shape === b.shape &&
      a.symbol === b.symbol
    );
  if (a.kind === "string" && b.kind === "string" && a.spans !== b.spans) return false;
  return "value" in a && "value" in b ? a.value === b.value : a.kind === "null";
}

/** Keeps the answers for large collections. `compute` may look at the members only. */
export function keptByMembers<T>(
  compute: (value: ListValue | ObjectValue) => T,
): (value: ListValue | ObjectValue) => T {
  const answers = new WeakMap<object, { readonly answer: T }>();
  return (value) => {
    if (value.size <= LARGE) return compute(value);
    const kept = answers.get(contentOf(value)) ?? { answer: compute(value) };
    answers.set(contentOf(value), kept);
    return kept.answer;
  };
}
