import { bindField } from "../kubernetes/cel/bind.js";
import { compile, evaluateProgram } from "../kubernetes/cel/program.js";
import { withDefaults } from "../kubernetes/custom/defaults.js";
import type { Field } from "../kubernetes/model/field.js";
import type { KubeObject } from "../kubernetes/model/object.js";
import type { Schema, ValidationRule } from "../kubernetes/schema/schema.js";
import { essenceOf } from "./differences.js";

/** A rule of a definition that compares with `oldSelf`, and that an update certainly breaks. */
export interface BrokenTransition {
  readonly rule: ValidationRule;
  readonly at: Field;
}

/** The server compares items only in a list that has keys. */
function correlated(before: Field, after: Field, schema: Schema): [Field, Field][] {
  if (schema.type !== "list") return after.entries().map(([name, member]) => [before.get(name), member]);
  const keys = schema.checks?.listKeys ?? [];
  const keyOf = (item: Field): string => keys.map((key) => essenceOf(item.get(key).value)).join();
  const olds = new Map(keys.length > 0 ? before.items().map((item) => [keyOf(item), item]) : []);
  return after.items().flatMap((item): [Field, Field][] => {
    const old = olds.get(keyOf(item));
    return old ? [[old, item]] : [];
  });
}

function brokenAt(before: Field, after: Field, schema: Schema): BrokenTransition[] {
  if ([before, after].some(({ value, isAbsent }) => isAbsent || value.kind === "unknown" || value.when)) return [];
  const own = (schema.checks?.rules ?? []).filter(({ rule }) => {
    const program = compile(rule, ["self", "oldSelf"]);
    const bound = (name: string): ReturnType<typeof bindField> =>
      name === "self" || name === "oldSelf" ? bindField(name === "self" ? after : before, schema) : undefined;
    return program.names.has("oldSelf") && evaluateProgram(program, bound).value === false;
  });
  const inner = correlated(before, after, schema).flatMap(([old, member]) => {
    const memberSchema = schema.members ?? schema.fields?.get(String(member.name));
    return memberSchema?.checks ? brokenAt(old, member, memberSchema) : [];
  });
  return [...own.filter(({ takesOptional }) => !takesOptional).map((rule) => ({ rule, at: after })), ...inner];
}

export function brokenTransitions(before: KubeObject, after: KubeObject, schema: Schema): BrokenTransition[] {
  const stored = ({ root, origin }: KubeObject): Field =>
    root.with(withDefaults(root.value, schema, origin.convertsScalars));
  return brokenAt(stored(before), stored(after), schema);
}
