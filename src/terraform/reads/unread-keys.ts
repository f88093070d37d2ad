import type { Expression, TemplatePart } from "../../hcl/ast.js";
import { expressionsIn, flatSteps, literalString, referencesIn, someNode, walk } from "../../hcl/walk.js";
import { slipOf } from "../../support/nearest.js";
import type { Value } from "../../values/value.js";
import type { ModuleInstance } from "../instances/module-instance.js";
import { addressOf, stepName } from "../instances/names.js";
import type { Module } from "../load/module.js";
import { type Shape, withReceivers } from "./shape.js";
import { namesAttributes, variableReads } from "./variable-reads.js";

export interface UnreadKey {
  /** The variable, and the keys down to this one. Positions in lists are left out. */
  readonly path: readonly string[];
  readonly value: Value;
  /** A key that the module reads in that place. */
  readonly meant: string;
}

function searchIn(value: Value, own: readonly Shape[], path: readonly string[]): UnreadKey[] {
  const shapes = withReceivers(own);
  if (shapes.some(({ isWhole }) => isWhole)) return [];
  const each = shapes.flatMap((shape) => shape.each ?? []);
  if (value.kind === "list") return value.items.flatMap((item) => searchIn(item, each, path));
  if (value.kind !== "object" || value.marks?.sensitive) return [];
  const unset = shapes.flatMap(({ keys }) => [...keys.keys()]).filter((key) => !value.entries.has(key));
  return [...value.entries].flatMap(([key, member]) => {
    const readers = [...each, ...shapes.flatMap(({ keys }) => keys.get(key) ?? [])];
    if (readers.length > 0) return searchIn(member, readers, [...path, key]);
    const meant = slipOf(key, unset);
    return meant === undefined ? [] : { path: [...path, key], value: member, meant };
  });
}

function hasKeys(value: Value): boolean {
  if (value.kind === "list") return value.items.some(hasKeys);
  return value.kind === "object" && value.entries.size > 0 && !value.marks?.sensitive;
}

/** The keys in one argument of a call that its module never reads, and that are nearly ones that it does. */
export function unreadKeys(module: ModuleInstance, name: string): UnreadKey[] {
  const variable = module.declarations.variables.get(name);
  const value = variable && !namesAttributes(variable) ? module.variable(name) : undefined;
  // To follow a variable through a module takes long, and most that have no type are plain texts.
  const shape = value && hasKeys(value) ? variableReads(module.node).get(name) : undefined;
  return shape && value ? searchIn(value, [shape], [name]) : [];
}

/** Whether any expression of a module takes a member by this name, from whatever value. */
export function namesKey({ files }: Module, key: string): boolean {
  const takesKey = (node: TemplatePart): boolean =>
    node.kind === "call"
      ? node.name === "lookup" && literalString(node.args[1]) === key
      : "steps" in node && flatSteps(node.steps).some((step) => stepName(step) === key);
  return files.flatMap(expressionsIn).some((expression) => someNode(expression, takesKey));
}

const ENCODERS = new Set(["jsonencode", "yamlencode", "templatefile", "templatestring"]);

/** The locals and variables that some expressions are made from. */
function namesBehind({ locals }: Module, start: readonly Expression[]): Set<string> {
  const names = new Set<string>();
  const expressions = new Set(start);
  for (const expression of expressions)
    for (const reference of referencesIn(expression)) {
      if (reference.name !== "local" && reference.name !== "var") continue;
      names.add(addressOf(reference).address);
      const local = reference.name === "local" && locals.get(stepName(reference.steps[0]) ?? "");
      if (local) expressions.add(local.expression);
    }
  return names;
}

/** Whether a module makes text of a local or variable that an argument is made from. */
export function encodesPartOf(module: Module, argument: Expression): boolean {
  const encoded: Expression[] = [];
  for (const expression of module.files.flatMap(expressionsIn))
    walk(expression, (node) => void (node.kind === "call" && ENCODERS.has(node.name) && encoded.push(...node.args)));
  const whole = namesBehind(module, encoded);
  return [...namesBehind(module, [argument])].some((name) => whole.has(name));
}
