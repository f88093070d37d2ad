import { coexist, Field } from "../../kubernetes/model/field.js";
import { gateOf } from "../../terraform/blocks.js";
import { settledValue } from "../../terraform/evaluate/evaluate.js";
import type { ResourceInstance } from "../../terraform/instances/resource-instance.js";
import { allMarks, deepMarks } from "../../values/marks.js";
import { isAmong, negated } from "../../values/conditions.js";
import { type Assumption, membersOf } from "../../values/value.js";
import type { Report } from "../rule.js";

export function evidenceOf({ at, related = [], because = [] }: Report): Field[] {
  return [at, ...related.map((other) => other.at), ...because].filter((place) => place instanceof Field);
}

function standTogether(a: Field, b: Field): boolean {
  if (coexist(a, b)) return true;
  if (a.instance === b.instance || a.when.some((condition) => isAmong(negated(condition), b.when))) return false;
  // An object whose attribute was read is there, or the plan would have failed.
  return readsFrom(a, b) || readsFrom(b, a);
}

function readsFrom(reader: Field, { instance, when }: Field): boolean {
  if (!instance || when.length > instance.placement.when.length) return false;
  for (let value: Field["value"] | undefined = reader.value; value; value = value.from) {
    if (value.read && instance.module.configuration.instanceAt(value.read.address) === instance) return true;
  }
  return false;
}

/** Whether the place of a finding is there together with each piece of its evidence. */
export function holdsTogether([first, ...others]: readonly Field[]): boolean {
  return first === undefined || others.every((other) => standTogether(first, other));
}

/** The defaults that switch off the block of an instance, or a module around it. */
function defaultsAgainst({ module, resource }: ResourceInstance): Assumption[] {
  const gated = [
    { scope: module.scope, block: resource.block },
    ...module.callers.map((caller) => ({ scope: caller.module.scope, block: caller.call.block })),
  ];
  return gated.flatMap(({ scope, block }) => {
    const gate = gateOf(block);
    const value = gate && settledValue(gate, scope);
    const isOff =
      value &&
      (value.kind === "number" || value.kind === "bool"
        ? !value.value
        : "extent" in value && value.extent === "exact" && [...membersOf(value)].length === 0);
    return isOff ? (deepMarks(value)?.assumed ?? []) : [];
  });
}

/** A block that a default turns off exists only with another value. So no finding in it may depend on that default. */
export function needsDefaultGone(evidence: readonly Field[], assumptions: readonly Assumption[]): boolean {
  return (
    assumptions.length > 0 &&
    evidence.some(
      ({ instance }) => instance && defaultsAgainst(instance).some((against) => assumptions.includes(against)),
    )
  );
}

export function assumptionsOf(evidence: readonly Field[]): readonly Assumption[] {
  return allMarks(evidence, ({ marks }) => marks)?.assumed ?? [];
}
