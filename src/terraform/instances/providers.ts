import type { Block, Expression } from "../../hcl/ast.js";
import { attributeOf } from "../../hcl/walk.js";
import { symbolOf } from "../../values/symbols.js";
import { unnamedCondition } from "../../values/conditions.js";
import { evaluate } from "../evaluate/evaluate.js";
import type { Scope } from "../evaluate/scope.js";
import type { ModuleInstance } from "./module-instance.js";

/** The provider configuration that a resource ends up with, after inheritance and `providers` maps. */
export interface ProviderUse {
  /** The module that configures it, or the root. */
  readonly module: ModuleInstance;
  /** Its local name there. */
  readonly name: string;
  /** Empty for the default configuration; with the instance key where OpenTofu's `for_each` makes several. */
  readonly alias: string;
  readonly block: Block | undefined;
}

/** `name` or `name.alias`, as a reference or in the quoted form of Terraform 0.11. */
export function providerKey(expression: Expression): string | undefined {
  if (expression.kind === "literal") return String(expression.value);
  if (expression.kind !== "reference") return undefined;
  const [step] = expression.steps;
  return step?.kind === "attribute" ? `${expression.name}.${step.name}` : expression.name;
}

/** What the `providers` map of a module call gives for a provider of the child. */
export function passedProvider(call: Block, key: string): Expression | undefined {
  const map = attributeOf(call, "providers");
  return map?.kind === "object" ? map.items.find((item) => providerKey(item.key) === key)?.value : undefined;
}

function instanceKey(expression: Expression | undefined, scope: Scope): string {
  const step = expression?.kind === "reference" ? expression.steps.at(-1) : undefined;
  if (step?.kind !== "index") return "";
  return `[${symbolOf(scope.run.settle(step, () => evaluate(step.key, scope))) ?? unnamedCondition().subject}]`;
}

/** A block with no settings only says that the caller passes the provider in. */
function configures(block: Block): boolean {
  return block.blocks.length > 0 || block.attributes.some(({ name }) => name !== "alias" && name !== "version");
}

export function providerOf(
  module: ModuleInstance,
  written: Expression | undefined,
  implied: string,
  scope: Scope,
): ProviderUse {
  const key = (written && providerKey(written)) ?? implied;
  const [name = key, alias = ""] = key.split(".");
  const block = module.declarations.providers.get(key);
  const { caller } = module;
  if (caller && !(block && configures(block))) {
    const passed = passedProvider(caller.call.block, key);
    if (passed || alias === "") return providerOf(caller.module, passed, name, caller.scope);
  }
  return { module, name, alias: alias + instanceKey(written, scope), block };
}
