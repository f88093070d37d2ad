import type { Block } from "../../hcl/ast.js";
import { nestedType } from "../blocks.js";

/** Arguments replace their namesakes, and nested blocks all those of their type; `lifecycle` is merged. */
export function overridden(base: Block, override: Block): Block {
  const names = new Set([...override.attributes.map(({ name }) => name), ...override.blocks.map(nestedType)]);
  const lifecycle = base.blocks.find(({ type }) => type === "lifecycle");
  return {
    ...base,
    attributes: [...base.attributes.filter(({ name }) => !names.has(name)), ...override.attributes],
    blocks: [
      ...base.blocks.filter((block) => !names.has(nestedType(block))),
      ...override.blocks.map((block) =>
        lifecycle && block.type === "lifecycle" ? overridden(lifecycle, block) : block,
      ),
    ],
  };
}
