import { keptByMembers } from "./content.js";
import { copyWith, copyOf } from "./copy.js";
import { type Assumption, isPrimitive, type Marks, membersOf, type Value } from "./value.js";

export const SENSITIVE: Marks = { sensitive: true, assumed: [] };

export function joinMarks(a: Marks | undefined, b: Marks | undefined): Marks | undefined {
  if (!a || a === b) return b;
  if (!b) return a;
  const added = b.assumed.filter((assumption) => !a.assumed.includes(assumption));
  if (added.length === 0 && (a.sensitive || !b.sensitive)) return a;
  return { sensitive: a.sensitive || b.sensitive, assumed: [...a.assumed, ...added] };
}

export function allMarks<T>(items: readonly T[], marksOf: (item: T) => Marks | undefined): Marks | undefined {
  return items.reduce<Marks | undefined>((marks, item) => joinMarks(marks, marksOf(item)), undefined);
}

export function marked<T extends Value>(value: T, marks: Marks | undefined): T {
  const joined = joinMarks(value.marks, marks);
  if (joined === value.marks) return value;
  const copy = copyOf<Value>(value);
  copy.marks = joined;
  return copy as T;
}

/** As `marked`, for marks that must reach every line if the value is a text that is taken apart. */
export function markedThroughout<T extends Value>(value: T, marks: Marks | undefined): T {
  return marks ? copyWith(marked(value, marks), { wholeTextMarks: joinMarks(value.wholeTextMarks, marks) }) : value;
}

/** What the number and the names of a collection's members rest on. */
export function shapeMarks(value: Value): Marks | undefined {
  return value.kind === "list" || value.kind === "object" ? joinMarks(value.marks, value.shape) : value.marks;
}

const marksOfMembers = keptByMembers((value): Marks | undefined => {
  let marks: Marks | undefined;
  for (const member of membersOf(value)) marks = joinMarks(marks, deepMarks(member));
  return marks;
});

/** The marks of a value and of everything inside it. */
export function deepMarks(value: Value): Marks | undefined {
  if (isPrimitive(value)) return value.marks;
  if (value.kind === "list" || value.kind === "object") return joinMarks(shapeMarks(value), marksOfMembers(value));
  let { marks } = value;
  if (value.kind === "null") return marks;
  for (const part of value.parts ?? []) marks = joinMarks(marks, part.marks);
  if (!value.choice) return marks;
  return joinMarks(marks, joinMarks(deepMarks(value.choice.whenTrue), deepMarks(value.choice.whenFalse)));
}

export function isAssumed(marks: Marks | undefined): boolean {
  return marks !== undefined && marks.assumed.length > 0;
}

/** The variables whose defaults are assumed, each once. */
export function assumedNames(assumptions: readonly Assumption[] = []): string[] {
  return [...new Set(assumptions.map(({ name }) => name))];
}
