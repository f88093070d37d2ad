import { contains, type Range } from "../../files/source.js";
import type { Block, Expression, TemplatePart } from "../../hcl/ast.js";
import { attributeOf, childrenOf } from "../../hcl/walk.js";
import { gateOf } from "../../terraform/blocks.js";
import { evaluate, settledValue } from "../../terraform/evaluate/evaluate.js";
import { bindElement, loopName } from "../../terraform/evaluate/for.js";
import { bind, type Scope } from "../../terraform/evaluate/scope.js";
import { iteratorName } from "../../terraform/instances/body.js";
import type { Configuration } from "../../terraform/instances/configuration.js";
import { iterator, roundsOf } from "../../terraform/instances/expansion.js";
import type { ModuleInstance } from "../../terraform/instances/module-instance.js";
import type { Element } from "../../values/members.js";
import { unnamedCondition } from "../../values/conditions.js";
import type { Value } from "../../values/value.js";

function elementsIn(collection: Expression, name: string, scope: Scope): Element[] {
  let elements: Element[] = [];
  scope.run.settle(collection, () => {
    const value = evaluate(collection, scope);
    ({ elements } = roundsOf(value, loopName(name, scope), unnamedCondition()));
    return value;
  });
  return elements;
}

/** The scopes at `target`, after the `for` expressions and directives between `node` and it. */
function throughLoops(node: TemplatePart, target: Range, outer: Scope[]): Scope[] {
  let scopes = outer;
  for (
    let at: TemplatePart | undefined = node;
    at && at !== target;
    at = childrenOf(at).find((child) => contains(child, target))
  ) {
    const loop = at;
    if ((loop.kind !== "for" && loop.kind !== "loop") || contains(loop.collection, target)) continue;
    scopes = scopes.flatMap((scope) =>
      elementsIn(loop.collection, loop.valueName, scope).map((element) => bindElement(scope, loop, element)),
    );
  }
  return scopes;
}

/** The scopes at `target`, after the `dynamic` blocks and loops between `block` and it. */
function throughBlocks(block: Block, target: Range, scopes: Scope[]): Scope[] {
  const attribute = block.attributes.find(({ expression }) => contains(expression, target));
  if (attribute) return throughLoops(attribute.expression, target, scopes);
  const inner = block.blocks.find((nested) => contains(nested, target));
  const collection = block.type === "dynamic" && attributeOf(block, "for_each");
  if (!inner) return [];
  if (!collection) return throughBlocks(inner, target, scopes);
  const name = iteratorName(block);
  const rounds = scopes.flatMap((scope) =>
    elementsIn(collection, name, scope).map(({ key, value }) => bind(scope, name, iterator(key, value))),
  );
  return throughBlocks(inner, target, rounds);
}

/** One scope for each instance of a top-level block. */
function instanceScopes(module: ModuleInstance, block: Block, target: Range): Scope[] {
  const repetition = gateOf(block);
  if (!repetition || contains(repetition, target)) return [module.scope];
  const { resources, calls } = module.declarations;
  const resource = resources.find((candidate) => candidate.block === block);
  if (resource) return module.instances(resource)?.all.map(({ scope }) => scope) ?? [];
  const call = [...calls.values()].find((candidate) => candidate.block === block);
  return (call && module.children(call)?.all.flatMap(({ caller }) => caller?.scope ?? [])) ?? [module.scope];
}

/** What an expression in a module's file evaluates to: a value for each instance and each round of a loop. */
export function valuesAt(configuration: Configuration, expression: Expression): Value[] {
  const blockIn = ({ files }: ModuleInstance["declarations"]): Block | undefined =>
    files.find(({ file }) => file.path === expression.file.path)?.blocks.find((block) => contains(block, expression));
  return configuration
    .moduleInstances(({ module }) => blockIn(module) !== undefined)
    .flatMap((module) => {
      const block = blockIn(module.declarations);
      return block ? throughBlocks(block, expression, instanceScopes(module, block, expression)) : [];
    })
    .map((scope) => settledValue(expression, scope));
}
