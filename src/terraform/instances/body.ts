import type { Block, Body } from "../../hcl/ast.js";
import { attributeOf } from "../../hcl/walk.js";
import { copyWith, located } from "../../values/copy.js";
import { isAssumed, joinMarks, shapeMarks } from "../../values/marks.js";
import { unnamedCondition } from "../../values/conditions.js";
import { checkSize, list, type Marks, object, type ObjectValue, sizeOf, type Value } from "../../values/value.js";
import { META_ARGUMENTS, META_BLOCKS, nestedType } from "../blocks.js";
import { evaluate } from "../evaluate/evaluate.js";
import { loopName } from "../evaluate/for.js";
import { bind, type Scope } from "../evaluate/scope.js";
import { conditionOf, evaluateRepetition, iterator, roundsOf } from "./expansion.js";

interface Blocks {
  readonly first: Block;
  readonly items: Value[];
  isOpen: boolean;
  shape: Marks | undefined;
}

/** The name of the iterator in a `dynamic` block. */
export function iteratorName(block: Block): string {
  const named = attributeOf(block, "iterator");
  return named?.kind === "reference" ? named.name : (block.labels[0]?.text ?? "");
}

function blockValue(block: Block, scope: Scope, module: string, at = block.header): Value {
  return located(bodyValue(block, scope, module), at);
}

function addDynamic(block: Block, blocks: Blocks, scope: Scope, module: string): void {
  const expression = attributeOf(block, "for_each");
  const content = block.blocks.find(({ type }) => type === "content");
  if (!expression || !content) return;
  const name = iteratorName(block);
  const collection = scope.run.settle(expression, () => evaluateRepetition(expression, scope));
  // Inside a loop, the same text can hold in one round and not in the next.
  const assumption = scope.binding ? unnamedCondition() : conditionOf(expression, module);
  const { elements, isOpen } = roundsOf(collection, loopName(name, scope), assumption);
  const marks = shapeMarks(collection);
  const assumed = marks && isAssumed(marks) ? { ...marks, sensitive: false } : undefined;
  blocks.isOpen ||= isOpen;
  blocks.shape = joinMarks(blocks.shape, assumed);
  let size = 0;
  for (const { key, value, when } of elements) {
    const item = blockValue(content, bind(scope, name, iterator(key, value)), module, block.header);
    size = checkSize(size + sizeOf(item));
    blocks.items.push(copyWith(item, { when }));
  }
}

/** A body as an object: an attribute is an entry, and so are the nested blocks of one type, as a list. */
function bodyValue(body: Body, scope: Scope, module: string): ObjectValue {
  scope.run.spend(1);
  const entries = new Map<string, Value>();
  for (const { name, nameRange, expression } of body.attributes) {
    // Most arguments are literals, which cannot fail.
    const value =
      expression.kind === "literal"
        ? evaluate(expression, scope, nameRange)
        : scope.run.settle(expression, () => evaluate(expression, scope, nameRange));
    entries.set(name, value.key ? value : copyWith(value, { key: nameRange }));
  }
  const byType = new Map<string, Blocks>();
  for (const block of body.blocks) {
    const type = nestedType(block);
    let blocks = byType.get(type);
    if (!blocks) byType.set(type, (blocks = { first: block, items: [], isOpen: false, shape: undefined }));
    if (block.type === "dynamic") addDynamic(block, blocks, scope, module);
    else blocks.items.push(blockValue(block, scope, module));
  }
  for (const [type, { first, items, isOpen, shape }] of byType) {
    const blocks = located(list(items, "list", isOpen), first.header, first.header);
    entries.set(type, shape ? copyWith(blocks, { shape }) : blocks);
  }
  return object(entries);
}

/** The arguments of a resource or provider block, without those that Terraform itself reads. */
export function argumentsOf(block: Block, scope: Scope, module: string): ObjectValue {
  const body = {
    attributes: block.attributes.filter(({ name }) => !META_ARGUMENTS.has(name)),
    blocks: block.blocks.filter(({ type }) => !META_BLOCKS.has(type)),
  };
  const value = scope.run.settle(block.header, () => bodyValue(body, scope, module));
  return copyWith(value.kind === "object" ? value : object(new Map(), "object", true), { at: block.header });
}
