import { isPrimitive, membersOf, primitiveText, type Term, type Value } from "./value.js";

export function termOf(value: Value): Term | undefined {
  return value.kind === "unknown" ? value.term : undefined;
}

/** The value that an unknown member was taken from, and the keys on the way. A key that is not known is `*`. */
export function pathOf(value: Value): { start: Value; keys: string[] } {
  const keys: string[] = [];
  let start = value;
  for (let term = termOf(start); term?.kind === "member"; term = termOf(start)) {
    const [collection, key] = term.operands;
    keys.unshift(isPrimitive(key) ? primitiveText(key) : "*");
    start = collection;
  }
  return { start, keys };
}

/** The terms of a value, and of everything that it is computed from. */
export function termsIn(value: Value): Term[] {
  const terms: Term[] = [];
  const values = new Set([value]);
  for (const each of values) {
    const term = termOf(each);
    if (term) terms.push(term);
    for (const part of term && "operands" in term ? term.operands : membersOf(each)) values.add(part);
  }
  return terms;
}
