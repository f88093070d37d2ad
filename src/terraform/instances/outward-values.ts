import type { Block } from "../../hcl/ast.js";
import type { Value } from "../../values/value.js";
import { bind, type Scope } from "../evaluate/scope.js";
import { argumentsOf } from "./body.js";
import type { Configuration } from "./configuration.js";
import { expand, instanceScope } from "./expansion.js";
import type { ModuleInstance } from "./module-instance.js";

/** A value that leaves a configuration: for a provider, a state's outputs, or a module that is not at hand. */
export interface OutwardValue {
  /** In the root, as `module.a["x"].aws_s3_bucket.b[0]`. */
  readonly address: string;
  /** The address of its block in its own module, as `aws_s3_bucket.b`. */
  readonly block: string;
  readonly value: Value;
}

const CONDITION_BLOCKS = new Set(["precondition", "postcondition", "validation", "assert"]);

/** What Terraform itself tests. It has an address of its own, since no provider gets it. */
function conditionsIn(block: Block, name: string, scope: Scope, prefix: string): OutwardValue[] {
  return block.blocks
    .flatMap((inner) => (inner.type === "lifecycle" ? inner.blocks : inner))
    .filter(({ type }) => CONDITION_BLOCKS.has(type))
    .map((inner) => ({
      address: `${prefix}${name}.${inner.type}`,
      block: `${name}.${inner.type}`,
      value: argumentsOf(inner, scope, prefix),
    }));
}

function inModule(module: ModuleInstance): OutwardValue[] {
  const { declarations, prefix, scope, node, caller } = module;
  // These go nowhere by themselves, but one that fails stops the plan.
  for (const name of declarations.locals.keys()) module.local(name);
  for (const name of declarations.variables.keys()) module.variable(name);
  const outputs = [...declarations.outputs.keys()].flatMap((name) => {
    const value = module.output(name);
    return value && !caller ? [{ address: `output.${name}`, block: `output.${name}`, value }] : [];
  });
  const providers = [...declarations.providers].map(([name, block]) => ({
    address: `${prefix}provider.${name}`,
    block: `provider.${name}`,
    value: argumentsOf(block, scope, prefix),
  }));
  const calls = [...declarations.calls.values()]
    .filter(({ name }) => !node.children.has(name))
    .flatMap(({ name, block }) => {
      const expansion = expand(block, scope, prefix);
      const scopes = expansion?.elements.map((element) => instanceScope(scope, expansion, element)) ?? [scope];
      return scopes.map((own) => ({
        address: `${prefix}module.${name}`,
        block: `module.${name}`,
        value: argumentsOf(block, own, prefix),
      }));
    });
  const conditions = declarations.files
    .flatMap(({ blocks }) => blocks)
    .filter(({ type }) => type === "check" || type === "output" || type === "variable")
    .flatMap((block) => conditionsIn(block, `${block.type}.${block.labels[0]?.text ?? ""}`, scope, prefix));
  return [...outputs, ...providers, ...calls, ...conditions];
}

/** Evaluates a whole configuration, where a lint evaluates only what Kubernetes objects need. */
export function outwardValues(configuration: Configuration): OutwardValue[] {
  const resources = configuration
    .resourceInstances(() => true)
    .flatMap(({ address, resource, config, scope, module, value }) => [
      { address, block: resource.address, value: config },
      ...resource.block.blocks
        .filter(({ type }) => type === "provisioner" || type === "connection")
        .map((inner) => ({ address, block: resource.address, value: argumentsOf(inner, scope, module.prefix) })),
      ...conditionsIn(resource.block, resource.address, bind(scope, "self", value), module.prefix),
    ]);
  return [...resources, ...configuration.moduleInstances(() => true).flatMap(inModule)];
}
