import type { RangeEdit } from "../engine/rule.js";
import type { Block } from "../hcl/ast.js";
import { attributeOf, literalString } from "../hcl/walk.js";
import { groupBy } from "../support/group-by.js";
import type { Configuration } from "../terraform/instances/configuration.js";
import { automaticVariableFiles, LOCK_FILE } from "../terraform/load/file-names.js";
import type { ModuleNode } from "../terraform/load/module-tree.js";
import { isRunDirectly } from "../terraform/missing-files.js";
import { admittedRange, shareIn } from "../terraform/version-constraint.js";
import { type Import, importByExpressions, importsOfInstances } from "./imports.js";
import type { Move } from "./module-edits.js";

export const STATE_FILE = "tfkubelint-migration.tf";

const HEADER = `# These blocks hand live objects over to their new resource types, so that nothing is destroyed.
# They need Terraform 1.7 or later. Delete this file once every environment has applied it:
# the plan of a fresh environment fails on an import of an object that does not exist.
`;

/** How one root module's state follows the new types. */
export interface StatePlan {
  /** HCL to add to the root's `STATE_FILE`; empty if there is none. */
  readonly blocks: string;
  /** A shell script for the resources that no `import` block can move; empty if there is none. */
  readonly commands: string;
  /** It looks like a reusable module. Only the roots that call it may hold `import` blocks. */
  readonly isLibrary: boolean;
}

function settingsOf({ tree }: Configuration): Block[] {
  return tree.nodes
    .flatMap(({ module }) => module.files)
    .flatMap(({ blocks }) => blocks.filter(({ type }) => type === "terraform"));
}

function isLibrary(configuration: Configuration, relativeDirectory: string): boolean {
  const { module } = configuration.tree.root;
  const names = [...configuration.loader.fileNames(module.directory).keys()];
  const hasRootFiles =
    automaticVariableFiles(names).length > 0 || names.some((name) => name === LOCK_FILE || name.endsWith(".tfstate"));
  if (configuration.wrapper || isRunDirectly(module) || hasRootFiles) return false;
  return (
    /(^|\/)modules?\//.test(relativeDirectory) ||
    [...module.variables.values()].some((block) => !attributeOf(block, "default"))
  );
}

function takesBlocks(configuration: Configuration): boolean {
  const range = admittedRange(
    settingsOf(configuration).flatMap((block) => literalString(attributeOf(block, "required_version")) ?? []),
  );
  return range === undefined || shareIn(range, { first: "1.7.0" }) !== "none";
}

/** Matches an instance's key, if it has one. A quoted key may hold brackets, dots and escaped quotes. */
const ANY_KEY = String.raw`(\[([0-9]+|"([^"\\]|\\.)*")\])?`;

function modulePath({ key }: ModuleNode): string[] {
  return key === "" ? [] : key.split(".").map((name) => `module.${name}`);
}

function importBlock({ forEach, to, id }: Import): string {
  return `import {\n${forEach ? `  for_each = ${forEach}\n` : ""}  to = ${to}\n  id = ${id}\n}\n`;
}

function removedBlock(from: string): string {
  return `removed {\n  from = ${from}\n  lifecycle {\n    destroy = false\n  }\n}\n`;
}

/** The state knows each instance's key and id, whatever the configuration computed them from. */
function script(moves: readonly (readonly [node: ModuleNode, move: Move])[], library: boolean, tool: string): string {
  const calls = moves.map(([node, { resource, to }]) => {
    const modules = modulePath(node).map((step) => `${step.replace(".", "\\.")}${ANY_KEY}\\.`);
    return `carry_over ${library ? '"$call"' : ""}'${modules.join("")}' ${resource.type} ${to.type} ${resource.name}`;
  });
  return `${library ? `call='module\\.NAME${ANY_KEY}\\.' # the call of this module in your root\n` : ""}carry_over() { # MODULE_PATTERN OLD_TYPE NEW_TYPE NAME
  key='${ANY_KEY}'
  ${tool} state list | grep -E "^$1$2\\.$4$key\\$" | while read -r old; do
    id=$(${tool} state show -no-color "$old" | sed -n 's/^    id *= "\\(.*\\)"$/\\1/p')
    new=$(printf '%s\\n' "$old" | sed -E "s/$2(\\.$4$key)\\$/$3\\1/")
    ${tool} import "$new" "$id" </dev/null && ${tool} state rm "$old"
  done
}
${calls.join("\n")}
`;
}

/** `configuration` keeps its variables as symbols, so that the blocks hold for every environment. */
export function planState(
  configuration: Configuration,
  movesOf: (node: ModuleNode) => readonly Move[],
  relativeDirectory: string,
): StatePlan {
  const library = isLibrary(configuration, relativeDirectory);
  const hasBlocks = takesBlocks(configuration);
  const rootEdits: RangeEdit[] = movesOf(configuration.tree.root).flatMap(({ edits }) => edits);
  const all = configuration.resourceInstances(
    ({ mode, type }) => mode === "resource" && type.startsWith("kubernetes_"),
  );
  const instances = groupBy(all, ({ module, resource }) => `${module.node.key} ${resource.address}`);
  const blocks: string[] = [];
  const byCommand: [ModuleNode, Move][] = [];
  for (const node of configuration.tree.nodes) {
    for (const move of movesOf(node).filter(({ resource }) => resource.mode === "resource")) {
      const own = instances.get(`${node.key} ${move.resource.address}`) ?? [];
      const copied = own[0] && importByExpressions(own[0], move, rootEdits);
      const imports = move.isImported
        ? []
        : copied?.forEach
          ? [copied]
          : (importsOfInstances(own, move) ?? (copied && [copied]));
      // Even where commands do the rest, this keeps a plan that comes first from destroying the object.
      if (hasBlocks) blocks.push(removedBlock([...modulePath(node), move.resource.address].join(".")));
      if (hasBlocks && imports && !library) for (const one of imports) blocks.push(importBlock(one));
      else byCommand.push([node, move]);
    }
  }
  const isNew = !configuration.loader
    .fileNames(configuration.wrapper?.folder ?? configuration.tree.root.module.directory)
    .has(STATE_FILE);
  return {
    blocks: blocks.length > 0 ? [isNew ? HEADER : "", ...blocks].join("\n") : "",
    commands:
      byCommand.length > 0 ? script(byCommand, library, configuration.wrapper ? "terragrunt" : "terraform") : "",
    isLibrary: library,
  };
}
