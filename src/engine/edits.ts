import { contains } from "../hcl/source.js";
import type { Field } from "../kubernetes/field.js";
import { expressionAt } from "../terraform/dependence.js";
import type { RuleFix } from "./rule.js";

/** Puts other HCL in the place of a field's expression. Nothing unless that stands in the resource's own native block. */
export function replaceExpression(field: Field, text: string, fix: Omit<RuleFix, "edits">): RuleFix | undefined {
  const range = expressionAt(field.value.at);
  const isOwn = range && contains(field.instance.resource.block, range) && !range.file.path.endsWith(".json");
  return isOwn ? { ...fix, edits: [{ range, text }] } : undefined;
}
