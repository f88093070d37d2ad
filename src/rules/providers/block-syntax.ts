import { type Block, blocksNamed, type Body, type RuleFix } from "../api.js";

/** `name { … }` to `name = { … }`. Nothing unless it is the only one of its type, and holds only arguments. */
export function blockToAttribute(block: Block, parent: Body): RuleFix | undefined {
  const { type, header } = block;
  if (type === "dynamic" || block.blocks.length > 0 || blocksNamed(parent, type).length > 1) return undefined;
  return { title: `Write ${type} as an argument`, safe: true, edits: [{ range: header, text: `${type} =` }] };
}
