import type { Condition } from "./value.js";

export function namedCondition(subject: string, restsOn: Condition["restsOn"] = "code"): Condition {
  return { subject, holds: true, restsOn };
}

let unnamedConditions = 0;

/** A condition that holds together with no other. */
export function unnamedCondition(): Condition {
  unnamedConditions += 1;
  return namedCondition(`?${unnamedConditions}`, "nothing known");
}

export function negated({ subject, holds, restsOn }: Condition): Condition {
  return { subject, holds: !holds, restsOn };
}

/** For the name of something that is made from the condition. */
export function conditionText({ subject, holds }: Condition): string {
  return holds ? subject : `!${subject}`;
}

/** One condition that is made of several. It is as little known as the least known of them. */
export function combined(parts: readonly Condition[], name: (texts: string[]) => string): Condition {
  const restsOn = (["nothing known", "cluster"] as const).find((kind) => parts.some((part) => part.restsOn === kind));
  return namedCondition(name(parts.map(conditionText)), restsOn);
}

export function isAmong({ subject, holds }: Condition, others: readonly Condition[]): boolean {
  return others.some((other) => other.subject === subject && other.holds === holds);
}

/** Whether `conditions` certainly hold wherever `given` do. */
export function followFrom(conditions: readonly Condition[], given: readonly Condition[]): boolean {
  return conditions.every((condition) => isAmong(condition, given));
}

export function areSame(a: readonly Condition[], b: readonly Condition[]): boolean {
  return a.length === b.length && followFrom(a, b) && followFrom(b, a);
}

export function allOf(a: readonly Condition[], b: readonly Condition[] = []): Condition[] {
  const all: Condition[] = [];
  for (const condition of [...a, ...b]) if (!isAmong(condition, all)) all.push(condition);
  return all;
}

/** As `allOf`, where nothing stands for "always". */
export function bothConditions(
  a: readonly Condition[] | undefined,
  b: readonly Condition[] | undefined,
): readonly Condition[] | undefined {
  return a && b ? allOf(a, b) : (a ?? b);
}
