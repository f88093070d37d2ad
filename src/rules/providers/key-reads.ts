import { settledValue } from "../../terraform/evaluate/evaluate.js";
import type { KeyRead } from "../../terraform/evaluate/run.js";
import type { Scope } from "../../terraform/evaluate/scope.js";
import { argumentsOf } from "../../terraform/instances/body.js";
import type { Configuration } from "../../terraform/instances/configuration.js";
import type { ModuleInstance } from "../../terraform/instances/module-instance.js";
import type { Block } from "../api.js";

function evaluateEverything(module: ModuleInstance): void {
  const { declarations, scope } = module;
  for (const name of declarations.locals.keys()) module.local(name);
  for (const name of declarations.outputs.keys()) module.output(name);
  for (const name of declarations.variables.keys()) module.variable(name);
  for (const block of declarations.providers.values()) argumentsOf(block, scope, module.prefix);
  for (const block of declarations.files.flatMap(({ blocks }) => blocks))
    if (block.type === "check" || block.type === "output") evaluateSideBlocks(block, scope);
  for (const { block, name } of declarations.calls.values()) {
    if (module.node.children.has(name)) continue;
    for (const { expression } of block.attributes) {
      if (expression.kind !== "literal") settledValue(expression, scope);
    }
  }
}

/** Conditions and provisioners are no arguments of their resource, so nothing else evaluates them. */
function evaluateSideBlocks({ blocks }: Block, scope: Scope): void {
  for (const block of blocks) {
    if (block.type === "lifecycle") evaluateSideBlocks(block, scope);
    if (!/^(precondition|postcondition|assert|provisioner)$/.test(block.type)) continue;
    for (const { expression } of block.attributes) settledValue(expression, scope);
  }
}

/**
 * Every read of a key from a resource's attribute. Evaluation is lazy, so this has to evaluate what no object needs:
 * it does so only if some file matches `mention`.
 */
export function keyReads(configuration: Configuration, mention: RegExp): readonly KeyRead[] {
  const { run, tree } = configuration;
  const files = new Set(tree.nodes.flatMap(({ module }) => module.files));
  if ([...files].some(({ file }) => mention.test(file.text))) {
    // No object depends on these values, so those that fail are not listed as unchecked.
    const [skips, faults] = [run.skips.length, run.faults.length];
    for (const module of configuration.moduleInstances(() => true)) evaluateEverything(module);
    for (const instance of configuration.resourceInstances(() => true)) {
      void instance.config;
      evaluateSideBlocks(instance.resource.block, instance.scope);
    }
    run.skips.length = skips;
    run.faults.length = faults;
  }
  return run.keyReads;
}
