import type { Expression } from "../hcl/ast.js";
import { attributeOf, flatSteps } from "../hcl/walk.js";
import { groupBy } from "../support/group-by.js";
import type { ResourceInstance } from "./instances/resource-instance.js";
import type { Module } from "./load/module.js";

interface Target {
  /** The address without its keys. */
  readonly block: string;
  readonly key: Expression | undefined;
}

const targetsByModule = new WeakMap<Module, ReadonlyMap<string, readonly Target[]>>();

function targetsIn({ files }: Module): Target[] {
  return files
    .flatMap(({ blocks }) => blocks)
    .flatMap((block) => {
      const to = block.type === "import" ? attributeOf(block, "to") : undefined;
      if (to?.kind !== "reference") return [];
      const steps = flatSteps(to.steps);
      const names = [
        ...(to.name === "resource" ? [] : [to.name]),
        ...steps.flatMap((step) => (step.kind === "attribute" ? step.name : [])),
      ];
      const last = steps.at(-1);
      return { block: names.join("."), key: last?.kind === "index" ? last.key : undefined };
    });
}

/** Whether an `import` block names the resource, and so says that its object is there before the apply. */
export function isImported({ module, resource, placement: { key: own } }: ResourceInstance): boolean {
  const root = module.configuration.root.declarations;
  const targets = targetsByModule.get(root) ?? groupBy(targetsIn(root), ({ block }) => block);
  targetsByModule.set(root, targets);
  const calls = module.callers.toReversed().flatMap(({ call }) => ["module", call.name]);
  const isOfAnother = ({ key }: Target): boolean =>
    key?.kind === "literal" && own !== undefined && "value" in own && own.value !== key.value;
  return targets.get([...calls, resource.type, resource.name].join("."))?.some((one) => !isOfAnother(one)) ?? false;
}
