import path from "node:path";
import type { Range } from "../files/source.js";
import type { Block } from "../hcl/ast.js";
import { Once } from "../terraform/instances/once.js";
import { UNIT_FILE } from "../terraform/load/file-names.js";
import { object, unknown, type Value } from "../values/value.js";
import { Config, type PlacedBlock } from "./config.js";
import { type Host, type UnitAddress, UnitContext } from "./context.js";
import { isRemote, localPath } from "./source.js";

const STACK_FOLDER = ".terragrunt-stack";
const VALUES_FILE = "terragrunt.values.hcl";
const AUTOINCLUDE_FILE = "terragrunt.autoinclude.hcl";

function configAt(context: UnitContext, file: string): Config | undefined {
  const parsed = context.parsed(file);
  return parsed && new Config(context, parsed, file);
}

function folderOf(stack: Config, block: Block): string | undefined {
  const target = stack.text(block, "path");
  const isBeside = stack.argument(block, "no_dot_terragrunt_stack");
  return target && path.join(stack.directory, isBeside?.kind === "bool" && isBeside.value ? "" : STACK_FOLDER, target);
}

function blockNamed(stack: Config, type: string, name: string): Block | undefined {
  return stack.blocks(type).find(({ labels }) => labels[0]?.text === name);
}

function stackAt(host: Host, file: string, reader?: UnitContext): Config | undefined {
  const context = new UnitContext(host, { directory: path.dirname(file), file }, () => undefined, reader);
  const stack = configAt(context, file);
  const folders = new Once<{ folder: string | undefined }>();
  context.folderOfPart = (type, name) => {
    const block = stack && (type === "unit" || type === "stack") ? blockNamed(stack, type, name) : undefined;
    return stack && block && folders.get(block, () => ({ folder: folderOf(stack, block) }))?.folder;
  };
  return stack;
}

function addressOf(stack: Config, block: Block): UnitAddress | undefined {
  if (block.type !== "unit") return undefined;
  const [source, directory] = [stack.text(block, "source"), folderOf(stack, block)];
  if (source === undefined || !directory || isRemote(source)) return undefined;
  const file = path.join(localPath(stack.directory, source), UNIT_FILE);
  if (!stack.context.isFile(file)) return undefined;
  return { directory, file, stack: { file: stack.file, name: block.labels[0]?.text ?? "" } };
}

/** The units of a stack file that have a local source, and the blocks that cannot be expanded. */
export function expandStack(host: Host, file: string): { units: UnitAddress[]; unexpanded: Range[] } {
  const stack = stackAt(host, file);
  const blocks = stack ? ["unit", "stack", "include"].flatMap((type) => stack.blocks(type)) : [];
  const addresses = blocks.map((block) => stack && addressOf(stack, block));
  return {
    units: addresses.filter((address) => address !== undefined),
    unexpanded: blocks.filter((_, index) => !addresses[index]).map(({ header }) => header),
  };
}

/** The block that makes a unit of a stack. */
export function blockOfUnit(context: UnitContext): PlacedBlock | undefined {
  const { stack: origin } = context.address;
  const config = origin && stackAt(context.host, origin.file, context);
  const block = config && blockNamed(config, "unit", origin.name);
  return block && { config, block };
}

/** The `values` of a unit: those of its stack's block, or of the file that a stack has written into its folder. */
export function valuesOf(context: UnitContext, origin: PlacedBlock | undefined): Value | undefined {
  if (origin) return origin.config.argument(origin.block, "values") ?? object(new Map());
  const config = configAt(context, path.join(context.address.directory, VALUES_FILE));
  if (!config) return undefined;
  const { attributes, problems } = config.parsed;
  const entries = attributes.map(({ name }) => [name, config.argument(config.parsed, name) ?? unknown()] as const);
  return object(new Map(entries), "object", problems.length > 0);
}

/** What is merged over a unit: the `autoinclude` of its stack's block, or the file that a stack has written for that. */
export function autoincludeOf(unit: Config, origin: PlacedBlock | undefined): Config | undefined {
  const { context } = unit;
  const [block] = origin?.config.blocks("autoinclude", origin.block) ?? [];
  if (!origin || !block) return configAt(context, path.join(context.address.directory, AUTOINCLUDE_FILE));
  const { config: stack } = origin;
  const parsed = { ...stack.parsed, attributes: block.attributes, blocks: block.blocks };
  return new Config(context, parsed, stack.file, unit, stack);
}
