import type { RuleFix } from "../../engine/rule.js";
import type { Block, Body } from "../../hcl/ast.js";

/** The nested blocks of a type, `dynamic` ones too, each with the body that holds its arguments. */
export function blocksNamed(body: Body, type: string): { block: Block; content: Body }[] {
  return body.blocks.flatMap((block) => {
    if (block.type === type) return [{ block, content: block }];
    const isDynamic = block.type === "dynamic" && block.labels[0]?.text === type;
    return isDynamic ? block.blocks.map((content) => ({ block, content })) : [];
  });
}

/** `name { … }` to `name = { … }`. Nothing unless it is the only one of its type, and holds only arguments. */
export function blockToAttribute(block: Block, parent: Body): RuleFix | undefined {
  const { type, header } = block;
  if (type === "dynamic" || block.blocks.length > 0 || blocksNamed(parent, type).length > 1) return undefined;
  return { title: `Write ${type} as an argument`, safe: true, edits: [{ range: header, text: `${type} =` }] };
}
