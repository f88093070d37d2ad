import type { RangeEdit } from "../engine/rule.js";
import { contains, textOf } from "../files/source.js";
import type { Expression } from "../hcl/ast.js";
import { applyEdits } from "../hcl/layout.js";
import { parseExpression } from "../hcl/parser.js";
import { SyntaxFailure } from "../hcl/scanner.js";
import { attributeOf, walk } from "../hcl/walk.js";
import { type Field } from "../kubernetes/model/field.js";
import { fieldIn } from "../kubernetes/sources/resource-owner.js";
import { KubeObject } from "../kubernetes/model/object.js";
import { resourceOrigin } from "../kubernetes/origins/resources.js";
import { objectValue } from "../kubernetes/sources/object-value.js";
import type { ResourceInstance } from "../terraform/instances/resource-instance.js";
import type { ModuleTree } from "../terraform/load/module-tree.js";
import { concatenate } from "../values/concatenate.js";
import { deepMarks, marked } from "../values/marks.js";
import { member } from "../values/members.js";
import { derived, symbolOf } from "../values/symbols.js";
import { isPrimitive, string, type Value } from "../values/value.js";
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

function metadataOf(instance: ResourceInstance): Field | undefined {
  return fieldIn(instance).get("metadata").items()[0];
}

/** A namespace that is not known may turn out to be null or empty, which means `default`. */
function idValue(instance: ResourceInstance): Value {
  const id = member(instance.value, string("id"));
  const metadata = metadataOf(instance);
  const namespace = metadata?.get("namespace");
  if (!metadata || namespace?.value.kind !== "unknown" || namespace.isSet) return id;
  const filled = derived([namespace.value], ([symbol]) => `coalesce(${symbol}, "default")`);
  return marked(concatenate([filled, string("/"), metadata.get("name").value]), deepMarks(id));
}

function idOf(instance: ResourceInstance): string | undefined {
  const id = idValue(instance);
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
  const evaluated = metadataOf(instance);
  if (!name || !evaluated || instance.module.caller) return undefined;
  // Under ignore_changes, a name made from the time of day is no longer what its expression gives.
  const origin = resourceOrigin(instance);
  if (!origin) return undefined;
  const object = new KubeObject(origin, objectValue(instance));
  const isFrozen = (argument: string): boolean =>
    evaluated.get(argument).value.kind === "unknown" &&
    symbolOf(evaluated.get(argument).value) === undefined &&
    object.leavesToOthers("metadata", argument);
  if (["name", "namespace"].some(isFrozen)) return undefined;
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

/** What the root's own `import` blocks name in child modules: each a module's folder and an address there. */
export function importsIntoChildren({ root, nodes }: ModuleTree): string[] {
  return root.module.files
    .flatMap(({ blocks }) => blocks)
    .flatMap((block) => {
      const to = block.type === "import" ? attributeOf(block, "to") : undefined;
      if (to?.kind !== "reference" || to.name !== "module") return [];
      const names = [to.name, ...to.steps.flatMap((step) => (step.kind === "attribute" ? step.name : []))];
      const calls = names.slice(0, -2).filter((_, index) => index % 2 === 1);
      const child = nodes.find(({ key }) => key === calls.join("."));
      return child ? [`${child.module.directory} ${names.slice(-2).join(".")}`] : [];
    });
}
