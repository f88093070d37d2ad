import type { RangeEdit } from "../engine/rule.js";
import type { Expression } from "../hcl/ast.js";
import { applyEdits } from "../hcl/layout.js";
import { parseExpression } from "../hcl/parser.js";
import { SyntaxFailure } from "../hcl/scanner.js";
import { contains, textOf } from "../hcl/source.js";
import { attributeOf, walk } from "../hcl/walk.js";
import { Field } from "../kubernetes/field.js";
import type { ResourceInstance } from "../terraform/instances/resource-instance.js";
import { deepMarks } from "../terraform/values/marks.js";
import { member } from "../terraform/values/members.js";
import { symbolOf } from "../terraform/values/symbols.js";
import { isPrimitive, string } from "../terraform/values/value.js";
import type { Move } from "./module-edits.js";

/** The arguments of an `import` block, as HCL. */
export interface Import {
  readonly forEach?: string;
  readonly to: string;
  readonly id: string;
}

const TEXT_FUNCTIONS = new Set([
  "lower",
  "upper",
  "replace",
  "trimspace",
  "substr",
  "format",
  "join",
  "coalesce",
  "tostring",
]);

/** A symbol is HCL for the root module if it reads nothing but that module's variables. */
function isRootExpression(symbol: string): boolean {
  let isPlain = true;
  try {
    walk(parseExpression({ path: "", text: symbol }), (node) => {
      if (node.kind === "reference") isPlain &&= node.name === "var" || node.name === "terraform";
      else if (node.kind === "call") isPlain &&= TEXT_FUNCTIONS.has(node.name);
    });
  } catch (error) {
    if (!(error instanceof SyntaxFailure)) throw error;
    return false;
  }
  return isPlain && !symbol.includes("…");
}

function idOf(instance: ResourceInstance): string | undefined {
  const id = member(instance.value, string("id"));
  const symbol = deepMarks(id)?.sensitive ? undefined : symbolOf(id);
  if (id.kind === "string") return symbol?.replace(/([$%])\{/g, "$1$1{");
  return symbol !== undefined && isRootExpression(symbol) ? symbol : undefined;
}

/** One block for each instance, where which instances there are, and their ids, are the same in every environment. */
export function importsOfInstances(
  instances: readonly ResourceInstance[],
  { resource, to }: Move,
): Import[] | undefined {
  const imports: Import[] = [];
  for (const instance of instances) {
    const id = idOf(instance);
    const { when, suffix, key } = instance.placement;
    if (id === undefined || when.length > 0 || (key && !isPrimitive(key))) return undefined;
    imports.push({ to: `${instance.module.prefix}${to.type}.${resource.name}${suffix}`, id });
  }
  return imports;
}

/** An expression of the root module as an `import` block needs it: with the new types, and `each` for `count`. */
function copied(expression: Expression, edits: readonly RangeEdit[]): string {
  const inside = edits.filter(({ range }) => contains(expression, range));
  walk(
    expression,
    (node) =>
      void (node.kind === "reference" && node.name === "count" && inside.push({ range: node, text: "each.value" })),
  );
  return applyEdits(
    textOf(expression),
    inside.map(({ range, text }) => ({
      start: range.start - expression.start,
      end: range.end - expression.start,
      text,
    })),
  );
}

/** One block with the resource's own expressions, which only a resource of the root module can have. */
export function importByExpressions(
  instance: ResourceInstance,
  { resource, to }: Move,
  edits: readonly RangeEdit[],
): Import | undefined {
  const metadata = resource.block.blocks.find(({ type }) => type === "metadata");
  const [name, namespace] = ["name", "namespace"].map((argument) => metadata && attributeOf(metadata, argument));
  const [count, forEach] = ["count", "for_each"].map((argument) => attributeOf(resource.block, argument));
  const [evaluated] = new Field(instance.config, instance).get("metadata").items();
  if (!name || !evaluated || instance.module.caller) return undefined;
  // Terraform takes no sensitive id, and a heredoc cannot stand inside the expressions below.
  if (["name", "namespace"].some((argument) => deepMarks(evaluated.get(argument).value)?.sensitive)) return undefined;
  if ([name, namespace, count].some((expression) => expression && textOf(expression).includes("\n"))) return undefined;
  const inTemplate = (expression: Expression): string => {
    const text = copied(expression, edits);
    return text.startsWith('"') && ["literal", "template", "wrapped"].includes(expression.kind)
      ? text.slice(1, -1)
      : `\${${text}}`;
  };
  const { isSet } = evaluated.get("namespace");
  const place = !namespace
    ? "default"
    : isSet
      ? inTemplate(namespace)
      : `\${coalesce(${copied(namespace, edits)}, "default")}`;
  return {
    forEach: count
      ? `{ for index in range(${copied(count, edits)}) : index => index }`
      : forEach && copied(forEach, edits),
    to: `${to.type}.${resource.name}${count ? "[each.value]" : forEach ? "[each.key]" : ""}`,
    id: to.namespaced ? `"${place}/${inTemplate(name)}"` : copied(name, edits),
  };
}
