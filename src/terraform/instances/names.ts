import { posix } from "node:path";
import { relativePath } from "../../files/paths.js";
import type { Reference, Step } from "../../hcl/ast.js";
import { copyWith } from "../../values/copy.js";
import { symbolic } from "../../values/symbols.js";
import { object, string, type UnknownValue, type Value } from "../../values/value.js";
import type { Resolved, Scope } from "../evaluate/scope.js";
import { WORKSPACE_SYMBOL } from "../workspaces.js";
import type { ModuleInstance } from "./module-instance.js";
import { cycleAt } from "./once.js";

export function stepName(step: Step | undefined): string | undefined {
  if (step?.kind === "attribute") return step.name;
  return step?.kind === "index" && step.key.kind === "literal" && typeof step.key.value === "string"
    ? step.key.value
    : undefined;
}

/** The declaration that a reference starts with: `var.x`, `module.m`, `data.type.name`; and its number of steps. */
export function addressOf({ name, steps }: Reference): { address: string; length: number } {
  const length = name === "data" || name === "ephemeral" || name === "resource" ? 2 : 1;
  const rest = length === 1 ? (stepName(steps[0]) ?? "") : `${stepName(steps[0]) ?? ""}.${stepName(steps[1]) ?? ""}`;
  return { address: name === "resource" ? rest : `${name}.${rest}`, length };
}

function pathValue(module: ModuleInstance, name: string): Value {
  const root = module.configuration.tree.root.module.directory;
  const { cached } = module.node;
  if (name === "module" && cached?.mount)
    return string(posix.join(cached.mount, relativePath(cached.folder, module.declarations.directory)));
  if (name === "module") return string(relativePath(root, module.declarations.directory));
  return name === "root" ? string(".") : name === "cwd" ? string(root) : symbolic(`path.${name}`);
}

function workspaceOf({ configuration: { workspace, run } }: ModuleInstance): Value {
  if (workspace !== undefined) return string(workspace);
  run.choices ??= [];
  return symbolic(WORKSPACE_SYMBOL, "string");
}

function readOutputs(child: ModuleInstance, reference: Reference, step: number, scope: Scope): Resolved {
  const name = stepName(reference.steps[step]);
  // Only the one output is evaluated: two modules may well take each other's outputs as inputs.
  if (name !== undefined) {
    const value = child.output(name) ?? undeclared(child, `output.${name}`, reference, scope);
    return { value, stepsUsed: step + 1 };
  }
  const entries = new Map<string, Value>();
  for (const output of child.declarations.outputs.keys())
    entries.set(output, child.output(output) ?? symbolic(child.prefix + output));
  return { value: object(entries, "object", !child.declarations.isWhole), stepsUsed: step };
}

/** Terraform would refuse it; but a generated or broken file may declare it, so it is one symbol wherever it is used. */
function undeclared(module: ModuleInstance, address: string, at: Reference, scope: Scope): UnknownValue {
  scope.run.skip(at, `${address} is not declared`);
  return symbolic(module.prefix + address);
}

/** What the start of a reference means in a module. */
export function resolveName(module: ModuleInstance, reference: Reference, scope: Scope): Resolved {
  const { address, length: stepsUsed } = addressOf(reference);
  const name = stepName(reference.steps[0]) ?? "";
  const { declarations } = module;
  const found = (value: Value | undefined): Resolved => ({
    value: value ?? undeclared(module, address, reference, scope),
    stepsUsed,
  });
  if (reference.steps.length === 0) scope.run.noteFault({ kind: "bare word", at: reference });
  switch (reference.name) {
    case "var":
      return found(module.variable(name));
    case "local":
      return found(module.local(name));
    case "path":
      return found(pathValue(module, name));
    case "terraform":
    case "tofu":
      return found(name === "workspace" ? workspaceOf(module) : symbolic(`terraform.${name}`));
  }
  if (declarations.repeated.has(address)) return found(symbolic(module.prefix + address));
  if (reference.name === "module") {
    const call = declarations.calls.get(name);
    const children = call && module.children(call);
    if (call && !children) module.configuration.unreadCallsUsed.add(call);
    if (!children)
      return found(
        call && copyWith(symbolic(module.prefix + address), { term: { kind: "unread module", source: call.source } }),
      );
    return children.resolve(reference.steps, stepsUsed, scope, (child, step) =>
      readOutputs(child, reference, step, scope),
    );
  }
  const resource = declarations.resource(address);
  if (!resource) {
    const term = { kind: "resource", type: reference.name === "data" ? name : reference.name } as const;
    return found(copyWith(undeclared(module, address, reference, scope), { term }));
  }
  const instances = module.instances(resource);
  if (!instances) return found(cycleAt(scope.run, reference, address));
  return instances.resolve(reference.steps, stepsUsed, scope, (instance, step) => ({
    value: instance.value,
    stepsUsed: step,
  }));
}
