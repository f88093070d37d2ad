import { copyWith } from "../../values/copy.js";
import { joinMarks, marked } from "../../values/marks.js";
import { testOf } from "../../values/symbols.js";
import { allOf, combined, negated, unnamedCondition } from "../../values/conditions.js";
import type { Condition, Marks, Value } from "../../values/value.js";

export interface Alternative {
  readonly value: Value;
  readonly when: readonly Condition[];
}

/** The values that a choice may take, each with the conditions under which it does. */
export function alternativesOf(
  value: Value,
  when: readonly Condition[] = value.when ?? [],
  marks?: Marks,
): Alternative[] {
  if (value.kind !== "unknown" || !value.choice) return [{ value: marked(value, marks), when }];
  const { condition = unnamedCondition(), whenTrue, whenFalse } = value.choice;
  const inherited = joinMarks(marks, value.marks);
  return [
    ...alternativesOf(whenTrue, [...when, condition], inherited),
    ...alternativesOf(whenFalse, [...when, negated(condition)], inherited),
  ];
}

/** The member, present only when `conditions` hold as well as its own. */
export function onlyWhen(member: Value, conditions: readonly Condition[]): Value {
  return conditions.length === 0 ? member : copyWith(member, { when: allOf(conditions, member.when) });
}

/** The unknown bool that says whether all the conditions hold. */
export function holds(conditions: readonly Condition[]): Value {
  return testOf(conditions.length === 1 ? conditions[0] : combined(conditions, (texts) => `(${texts.join(" && ")})`));
}
