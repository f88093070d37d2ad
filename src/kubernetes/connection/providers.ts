import type { Block } from "../../hcl/ast.js";
import { argumentsOf } from "../../terraform/instances/body.js";
import type { ModuleInstance } from "../../terraform/instances/module-instance.js";
import type { Module } from "../../terraform/load/module.js";
import { providerSource } from "../../terraform/provider-version.js";
import { Field } from "../model/field.js";
import { perCluster } from "../model/per-cluster.js";
import type { TerraformCluster } from "../sources/terraform.js";

const TYPES = ["kubernetes", "helm", "kubectl"] as const;
export type ProviderType = (typeof TYPES)[number];

/** A `provider` block of the Kubernetes, Helm or kubectl provider. */
export interface Connection {
  readonly type: ProviderType;
  readonly module: ModuleInstance;
  readonly block: Block;
  /** Its local name. */
  readonly name: string;
  /** Empty for the default configuration. */
  readonly alias: string;
  readonly allArguments: Field;
  /** `host`, `exec` and the like. Helm has them under `kubernetes`. */
  readonly settings: Field;
}

/** Which of the three providers a local name stands for in a module. */
export function providerTypeOf(module: Module, name: string): ProviderType | undefined {
  const source = providerSource(module, name);
  return TYPES.find((type) => source.endsWith(`/${type}`));
}

/** What is written as one block, or as an object in Helm provider 3. */
export function blockOrObject(field: Field): Field {
  return field.items()[0] ?? field;
}

function connectionsOf(module: ModuleInstance): Connection[] {
  return [...module.declarations.providers].flatMap(([key, block]) => {
    const [name = key, alias = ""] = key.split(".");
    const type = providerTypeOf(module.declarations, name);
    if (!type) return [];
    const all = new Field(argumentsOf(block, module.scope, module.prefix), { header: block.header, when: [] });
    return {
      type,
      module,
      block,
      name,
      alias,
      allArguments: all,
      settings: type === "helm" ? blockOrObject(all.get("kubernetes")) : all,
    };
  });
}

export const connectionsIn = perCluster(({ configuration }: TerraformCluster): readonly Connection[] =>
  configuration.moduleInstances(({ module }) => module.providers.size > 0).flatMap(connectionsOf),
);
