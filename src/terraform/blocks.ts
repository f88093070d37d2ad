import type { Block, Body, Expression } from "../hcl/ast.js";
import { attributeOf, flatSteps } from "../hcl/walk.js";
import { stepName } from "./instances/names.js";

/** What Terraform itself reads in a resource block, and no provider. */
export const META_ARGUMENTS: ReadonlySet<string> = new Set(["count", "for_each", "provider", "depends_on"]);
export const META_BLOCKS: ReadonlySet<string> = new Set(["lifecycle", "provisioner", "connection"]);

function lifecycleArgument({ blocks }: Block, name: string): Expression | undefined {
  const lifecycle = blocks.find(({ type }) => type === "lifecycle");
  return lifecycle && attributeOf(lifecycle, name);
}

/** OpenTofu's `lifecycle { enabled = … }`. */
export function enabledOf(block: Block): Expression | undefined {
  return lifecycleArgument(block, "enabled");
}

/** A list of attributes, or `all`. */
export function ignoreChangesOf(block: Block): Expression | undefined {
  return lifecycleArgument(block, "ignore_changes");
}

/** Of an entry that old code has in quotes, only the argument is taken. */
function pathOf(entry: Expression): string[] {
  if (entry.kind !== "reference") return String(entry.kind === "literal" ? entry.value : "").match(/^[\w-]+/) ?? [];
  return [entry.name, ...flatSteps(entry.steps).flatMap((step) => stepName(step) ?? [])];
}

/** The paths in `ignore_changes`. An empty one stands for all. */
export function ignoredPaths(block: Block): string[][] {
  const changes = ignoreChangesOf(block);
  if (!changes) return [];
  return changes.kind === "tuple" ? changes.items.map(pathOf) : [[]];
}

export function preventsDestroy({ blocks }: Block): boolean {
  return blocks.some((inner) => inner.type === "lifecycle" && isSet(inner, "prevent_destroy", true));
}

export function hasReplaceTrigger(block: Block): boolean {
  return lifecycleArgument(block, "replace_triggered_by") !== undefined;
}

/** What decides whether a block has instances: its `count`, `for_each` or `enabled`. */
export function gateOf(block: Block): Expression | undefined {
  return attributeOf(block, "count") ?? attributeOf(block, "for_each") ?? enabledOf(block);
}

/** The type of a nested block; for a `dynamic` one, the type of those that it makes. */
export function nestedType(block: Block): string {
  return block.type === "dynamic" ? (block.labels[0]?.text ?? "") : block.type;
}

/** The nested blocks of a type, `dynamic` ones too, each with the block that holds its arguments. */
export function blocksNamed(body: Body, type: string): { block: Block; content: Block }[] {
  const found: { block: Block; content: Block }[] = [];
  for (const block of body.blocks) {
    if (nestedType(block) !== type) continue;
    if (block.type !== "dynamic") found.push({ block, content: block });
    else for (const content of block.blocks) if (content.type === "content") found.push({ block, content });
  }
  return found;
}

export function isSet(block: Block, flag: string, to: boolean): boolean {
  const expression = attributeOf(block, flag);
  return expression?.kind === "literal" && String(expression.value) === String(to);
}

/** Whether Terraform hides the value of the variable that a block declares. */
export function isSecretVariable(block: Block): boolean {
  return isSet(block, "sensitive", true) || isSet(block, "ephemeral", true);
}

/** The `backend` and `cloud` blocks of a file. */
export function backendsIn({ blocks }: Pick<Body, "blocks">): Block[] {
  return blocks
    .flatMap((block) => (block.type === "terraform" ? block.blocks : []))
    .filter(({ type }) => type === "backend" || type === "cloud");
}

/** Whether a file says where the state is kept. */
export function hasBackend(file: Pick<Body, "blocks">): boolean {
  return backendsIn(file).length > 0;
}
