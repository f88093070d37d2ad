import { attributeOf, flatSteps } from "../hcl/walk.js";
import type { ResourceInstance } from "./instances/resource-instance.js";

/** Whether an `import` block names the resource, and so says that its object is there before the apply. */
export function isImported({ module, resource, placement }: ResourceInstance): boolean {
  const calls = module.callers.toReversed().flatMap(({ call }) => ["module", call.name]);
  const names = [...calls, resource.type, resource.name];
  const { key } = placement;
  return module.configuration.root.declarations.files.some(({ blocks }) =>
    blocks.some((block) => {
      const to = block.type === "import" ? attributeOf(block, "to") : undefined;
      if (to?.kind !== "reference") return false;
      const steps = flatSteps(to.steps);
      const written = [
        ...(to.name === "resource" ? [] : [to.name]),
        ...steps.flatMap((step) => (step.kind === "attribute" ? step.name : [])),
      ];
      const last = steps.at(-1);
      const isOfAnother =
        last?.kind === "index" && last.key.kind === "literal" && key && "value" in key && key.value !== last.key.value;
      return !isOfAnother && written.length === names.length && written.every((name, index) => name === names[index]);
    }),
  );
}
