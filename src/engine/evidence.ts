import { coexist, Field } from "../kubernetes/field.js";
import { joinMarks } from "../terraform/values/marks.js";
import { negated } from "../terraform/values/symbols.js";
import type { Assumption, Marks } from "../terraform/values/value.js";
import type { Report } from "./rule.js";

export function evidenceOf({ at, related = [], because = [] }: Report): Field[] {
  return [at, ...related.map((other) => other.at), ...because].filter((place) => place instanceof Field);
}

function standTogether(a: Field, b: Field): boolean {
  if (coexist(a, b)) return true;
  if (a.instance === b.instance || a.when.some((condition) => b.when.includes(negated(condition)))) return false;
  // An object whose attribute was read is there, or the plan would have failed.
  return readsFrom(a, b) || readsFrom(b, a);
}

function readsFrom(reader: Field, { instance, when }: Field): boolean {
  if (when.length > instance.placement.when.length) return false;
  for (let value: Field["value"] | undefined = reader.value; value; value = value.from) {
    if (value.read && instance.module.configuration.instanceAt(value.read.address) === instance) return true;
  }
  return false;
}

/** Whether the place of a finding is there together with each piece of its evidence. */
export function holdsTogether([first, ...others]: readonly Field[]): boolean {
  return first === undefined || others.every((other) => standTogether(first, other));
}

export function assumptionsOf(evidence: readonly Field[]): readonly Assumption[] {
  return evidence.reduce<Marks | undefined>((marks, field) => joinMarks(marks, field.marks), undefined)?.assumed ?? [];
}
