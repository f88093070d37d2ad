import { isKubernetesResource } from "../../kubernetes/sources/terraform.js";
import type { Caller } from "../../terraform/instances/module-instance.js";
import { modulesIn } from "../../terraform/load/module-tree.js";
import { encodesPartOf, namesKey, unreadKeys } from "../../terraform/reads/unread-keys.js";
import {
  attributeOf,
  type Block,
  contains,
  defineTerraformRule,
  type Expression,
  type ModuleNode,
  type Range,
  textOf,
  type Value,
} from "../api.js";

function holdsAny(type: Expression | undefined): boolean {
  if (type?.kind === "call") return type.name !== "object" && (type.name === "map" || holdsAny(type.args[0]));
  return type === undefined || (type.kind === "reference" && type.name === "any");
}

/** The arguments of a call whose keys Terraform does not check. */
function looseArguments({ module, caller }: ModuleNode): string[] {
  const isLoose = (variable: Block | undefined): boolean =>
    variable !== undefined && holdsAny(attributeOf(variable, "type"));
  return (caller?.call.block.attributes ?? [])
    .filter(
      ({ name, expression: { kind } }) =>
        kind !== "literal" && kind !== "template" && isLoose(module.variables.get(name)),
    )
    .map(({ name }) => name);
}

/** Most such arguments are plain texts, and then the module's code need not be searched. */
function mayHaveKeys(value: Value | undefined): boolean {
  return !value || value.kind === "object" || (value.kind === "list" && value.items.some(mayHaveKeys));
}

function hasObjects({ module, children }: ModuleNode): boolean {
  return module.resources.some(isKubernetesResource) || [...children.values()].some(hasObjects);
}

/** A value from `for_each`, a local or a file may serve other code too, which then names the key or takes all of them. */
function mayServeOthers({ call, module }: Caller, name: string, key: string, at: Range): boolean {
  const argument = attributeOf(call.block, name);
  if (!argument || contains(argument, at)) return false;
  return (
    encodesPartOf(module.declarations, argument) ||
    modulesIn(module.configuration.tree).some((other) => namesKey(other, key))
  );
}

export default defineTerraformRule({
  id: "module-unread-key",
  summary: "A key in a module's argument that the module never reads has no effect",
  level: "warning",
  fixable: true,
  check({ cluster: { configuration }, report }) {
    const { loader, tree } = configuration;
    const isChecked = (node: ModuleNode): boolean =>
      node.caller !== undefined &&
      !loader.isDownloaded(node.caller.node.module.directory) &&
      looseArguments(node).length > 0 &&
      (loader.isDownloaded(node.module.directory) || hasObjects(node));
    const checked = new Set(tree.nodes.filter(isChecked));
    if (checked.size === 0) return;
    for (const module of configuration.moduleInstances((node) => checked.has(node))) {
      const { node, caller } = module;
      if (!caller || !checked.has(node)) continue;
      const names = looseArguments(node).filter((name) => mayHaveKeys(module.evaluatedVariable(name)));
      for (const { path, value, meant } of names.flatMap((name) => unreadKeys(module, name))) {
        const { key: range } = value;
        if (
          !range ||
          loader.isDownloaded(range.file.path) ||
          mayServeOthers(caller, path[0] ?? "", path.at(-1) ?? "", range)
        )
          continue;
        const isPlain = textOf(range) === path.at(-1) && /^[A-Za-z_][\w-]*$/.test(meant);
        report({
          at: { range, node },
          message: `module "${caller.call.name}" never reads ${path.join(".")}, so this setting has no effect`,
          help: `write ${[...path.slice(0, -1), meant].join(".")}`,
          // The setting starts to take effect.
          fix: isPlain ? { title: `Rename to ${meant}`, safe: false, edits: [{ range, text: meant }] } : undefined,
        });
      }
    }
  },
});
