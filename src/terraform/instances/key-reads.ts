import { evaluate } from "../evaluate/evaluate.js";
import type { KeyRead } from "../evaluate/run.js";
import type { ModuleNode } from "../load/module-tree.js";
import { argumentsOf } from "./body.js";
import type { Configuration } from "./configuration.js";
import type { ModuleInstance } from "./module-instance.js";

function evaluateEverything(module: ModuleInstance): void {
  const { declarations, scope } = module;
  for (const name of declarations.locals.keys()) module.local(name);
  for (const name of declarations.outputs.keys()) module.output(name);
  for (const name of declarations.variables.keys()) module.variable(name);
  for (const block of declarations.providers.values()) argumentsOf(block, scope, module.prefix);
  for (const { block, name } of declarations.calls.values()) {
    if (module.node.children.has(name)) continue;
    for (const { expression } of block.attributes) {
      if (expression.kind !== "literal") scope.run.settle(expression, () => evaluate(expression, scope));
    }
  }
}

/**
 * Every read of a key from a resource's attribute. Evaluation is lazy, so this has to evaluate what no object needs:
 * it does so only if some file matches `mention`.
 */
export function keyReads(configuration: Configuration, mention: RegExp): readonly KeyRead[] {
  const { run, tree } = configuration;
  const mentions = ({ module }: ModuleNode): boolean => module.files.some(({ file }) => mention.test(file.text));
  if (tree.nodes.some(mentions)) {
    // What goes unseen here hides no object, so it is not worth a line.
    const skips = run.skips.length;
    for (const module of configuration.moduleInstances(() => true)) evaluateEverything(module);
    for (const instance of configuration.resourceInstances(() => true)) void instance.config;
    run.skips.length = skips;
  }
  return run.keyReads;
}
