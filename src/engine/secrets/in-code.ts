import type { Range } from "../../files/source.js";
import type { Expression, Reference, TemplatePart } from "../../hcl/ast.js";
import { attributeOf, childrenOf, expressionsIn, itemOf, literalString, walk } from "../../hcl/walk.js";
import { blocksNamed, isSecretVariable } from "../../terraform/blocks.js";
import { stepName } from "../../terraform/instances/names.js";
import type { Module, Resource } from "../../terraform/load/module.js";
import { secretsInYaml } from "./in-yaml.js";

/** The text of a file of these functions is the secret, and not its path. */
export const FILE_FUNCTIONS = /^(file|templatefile|filebase64)$/;
const SECRET_TYPES = /^kubernetes_secret(_v1)?(_data)?$/;
const SECRET_ARGUMENTS = /^(binary_)?data(_wo)?$/;
const SECRET_SETTINGS = /^set_(sensitive|wo)$/;
export const MAY_HOLD_SECRETS = /secret|sensitive|ephemeral|set_wo/i;

/** What a reference to a local or a variable leads to in the code, as far as its steps go through written objects. */
export function writtenAt(reference: Reference, module: Module): Expression | undefined {
  const [name = "", ...steps] = reference.steps.map((step) => stepName(step) ?? "");
  const variable = reference.name === "var" ? module.variables.get(name) : undefined;
  const local = reference.name === "local" ? module.locals.get(name)?.expression : undefined;
  return steps.reduce(
    (outer, step) => (outer?.kind === "object" ? itemOf(outer, step) : undefined),
    local ?? (variable && attributeOf(variable, "default")),
  );
}

/** The literals that make up a value. With a module, also those in the locals and defaults that it refers to. */
export function literalsIn(expression: Expression, module?: Module): Range[] {
  const found: Range[] = [];
  const nodes = new Set<TemplatePart | undefined>([expression]);
  for (const node of nodes) {
    if (node?.kind === "literal" || node?.kind === "text") found.push(node);
    else if (node?.kind === "reference") nodes.add(module && writtenAt(node, module));
    else if (node?.kind === "object") for (const { value } of node.items) nodes.add(value);
    else if (node?.kind === "access") nodes.add(node.target);
    else if (node?.kind === "conditional") nodes.add(node.whenTrue).add(node.whenFalse);
    else if (node) {
      const isFileCall = node.kind === "call" && FILE_FUNCTIONS.test(node.name);
      for (const child of childrenOf(node).slice(isFileCall ? 1 : 0)) nodes.add(child);
    }
  }
  return found;
}

/** Whether an expression reads a file, by itself or through locals. */
export function readsFile(expression: Expression, module: Module): boolean {
  const nodes = new Set<TemplatePart>([expression]);
  for (const node of nodes) {
    if (node.kind === "call" && FILE_FUNCTIONS.test(node.name)) return true;
    const [step] = node.kind === "reference" && node.name === "local" ? node.steps : [];
    const local = step && module.locals.get(stepName(step) ?? "");
    for (const inner of local ? [local.expression] : childrenOf(node)) nodes.add(inner);
  }
  return false;
}

function secretArguments({ type, block }: Resource): (Expression | undefined)[] {
  const named = (names: RegExp): Expression[] =>
    block.attributes.filter(({ name }) => names.test(name)).map(({ expression }) => expression);
  if (SECRET_TYPES.test(type)) return named(SECRET_ARGUMENTS);
  if (!type.startsWith("helm_")) return [];
  return [
    ...blocksNamed(block, "set_sensitive").map(({ content }) => attributeOf(content, "value")),
    ...named(SECRET_SETTINGS)
      .flatMap((settings) => (settings.kind === "tuple" ? settings.items : []))
      .map((setting) => (setting.kind === "object" ? itemOf(setting, "value") : undefined)),
  ];
}

function secretsUnder(node: TemplatePart, module: Module): Range[] {
  if (node.kind === "template" || node.kind === "literal") return secretsInYaml(node);
  if (node.kind === "call") return node.name === "sensitive" ? literalsIn(node, module) : [];
  if (node.kind !== "object" || literalString(itemOf(node, "kind")) !== "Secret") return [];
  return ["data", "stringData"].flatMap((name) => itemOf(node, name) ?? []).flatMap((data) => literalsIn(data, module));
}

function search(module: Module): Range[] {
  const files = module.files.filter(({ file }) => MAY_HOLD_SECRETS.test(file.text));
  if (files.length === 0) return [];
  const defaults = [...module.variables.values()]
    .filter(isSecretVariable)
    .map((block) => attributeOf(block, "default"));
  const found = [...defaults, ...module.resources.flatMap(secretArguments)].flatMap((expression) =>
    expression ? literalsIn(expression, module) : [],
  );
  for (const file of files.filter(({ file: { text } }) => /\bSecret\b|sensitive\(/.test(text))) {
    for (const expression of expressionsIn(file))
      walk(expression, (node) => secretsUnder(node, module).forEach((range) => found.push(range)));
  }
  return found;
}

const byModule = new WeakMap<Module, readonly Range[]>();

/** The secrets that a module's code shows without being evaluated, in blocks that are switched off too. */
export function secretsInCode(module: Module): readonly Range[] {
  const found = byModule.get(module) ?? search(module);
  byModule.set(module, found);
  return found;
}
