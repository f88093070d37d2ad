import { bindField } from "../cel/bind.js";
import { decidingField, type Outcome } from "../cel/evaluation.js";
import { compile, evaluateProgram } from "../cel/program.js";
import type { Field } from "../model/field.js";
import type { Schema, ValidationRule } from "../schema/schema.js";

/** A rule of `x-kubernetes-validations` that an object certainly breaks. */
export interface BrokenRule {
  readonly rule: ValidationRule;
  /** What the rule is attached to. */
  readonly subject: Field;
  readonly at: Field;
  readonly reads: readonly Field[];
}

function outcomeOf({ rule }: ValidationRule, field: Field, schema: Schema): Outcome | undefined {
  const program = compile(rule, ["self", "oldSelf"]);
  // A rule that compares with the old object holds only for an update.
  if (program.names.has("oldSelf")) return undefined;
  return evaluateProgram(program, (name) => (name === "self" ? bindField(field, schema) : undefined));
}

/** `field` has its defaults filled in already. */
export function brokenRules(field: Field, schema: Schema): BrokenRule[] {
  if (field.value.kind === "unknown" || field.isAbsent) return [];
  const members = [...field.items(), ...field.entries().map(([, member]) => member)];
  const inner = members.flatMap((member) => {
    const memberSchema = schema.members ?? schema.fields?.get(String(member.name));
    return memberSchema?.checks ? brokenRules(member, memberSchema) : [];
  });
  const own = (schema.checks?.rules ?? []).flatMap((rule): BrokenRule[] => {
    const outcome = outcomeOf(rule, field, schema);
    return outcome && (outcome.value === false || outcome.stop?.kind === "error")
      ? [{ rule, subject: field, at: decidingField(outcome, field), reads: outcome.reads }]
      : [];
  });
  return [...own, ...inner];
}
