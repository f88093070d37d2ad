import { mapMembers, unknownAt, rebuiltMap } from "../../../kustomize/nodes.js";
import { copyWith } from "../../../values/copy.js";
import type { Value } from "../../../values/value.js";

/** How a provider spells a document as blocks. Each entry is a name, or `parent.name`. */
export interface BlockLayout {
  /** Blocks that stand for one map, and not for a list. */
  readonly single: readonly string[];
  /** Names that need more than a change of case. */
  readonly names: Readonly<Record<string, string>>;
  /** Arguments whose keys are the user's own. */
  readonly free: readonly string[];
}

function onlyBlock(blocks: Value): Value | undefined {
  if (blocks.kind !== "list") return blocks;
  return blocks.extent === "exact" && blocks.items.length <= 1 ? blocks.items[0] : unknownAt(blocks);
}

/** The document that the arguments of a resource stand for. */
export function fromBlocks(value: Value, layout: BlockLayout, parent = ""): Value {
  if (value.kind !== "object") return mapMembers(value, (item) => fromBlocks(item, layout, parent));
  const entries = [...value.entries].flatMap(([name, written]): [string, Value][] => {
    const spellings = [`${parent}.${name}`, name];
    const isIn = (names: readonly string[]): boolean => spellings.some((one) => names.includes(one));
    const member = isIn(layout.single) ? onlyBlock(written) : written;
    if (!member || member.kind === "null") return [];
    const renamed = spellings.find((one) => Object.hasOwn(layout.names, one));
    const key =
      (renamed && layout.names[renamed]) ?? name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
    return [[key, isIn(layout.free) ? member : copyWith(fromBlocks(member, layout, name), { key: written.key })]];
  });
  return rebuiltMap(value, new Map(entries));
}
