import { outputOf } from "../lab/run.js";
import { type ProviderName, withWorkspace } from "../lab/terraform.js";
import { cachedJson } from "./cached.js";

/** The parts of `terraform providers schema -json` that the generators read. */
export type TerraformType =
  "string" | "number" | "bool" | "dynamic" | [string, TerraformType | Record<string, TerraformType>];

export interface Attribute {
  readonly type?: TerraformType;
  readonly nested_type?: { readonly nesting_mode: string; readonly attributes: Record<string, Attribute> };
  readonly required?: boolean;
  readonly optional?: boolean;
  readonly computed?: boolean;
  readonly sensitive?: boolean;
}

export interface Block {
  readonly attributes?: Record<string, Attribute>;
  readonly block_types?: Record<
    string,
    { readonly nesting_mode: string; readonly block: Block; readonly min_items?: number; readonly max_items?: number }
  >;
}

export interface ProviderSchema {
  readonly provider: { readonly block: Block };
  readonly resource_schemas: Record<string, { readonly block: Block }>;
  readonly data_source_schemas?: Record<string, { readonly block: Block }>;
}

/** The first release of each minor that conda-forge has, oldest first. */
export const RELEASES: readonly string[] = [
  "1.13.3",
  "2.0.1",
  ...Array.from({ length: 35 }, (_, index) => `2.${index + 2}.0`),
  "2.37.1", // Terraform cannot load 2.37.0.
  "2.38.0",
  "3.0.0",
  "3.1.0",
];

export async function providerSchema(release: string, name: ProviderName = "kubernetes"): Promise<ProviderSchema> {
  const answer = await cachedJson<{ provider_schemas: Record<string, ProviderSchema> }>(
    `provider-${name}-${release}`,
    () =>
      withWorkspace({ releases: { [name]: release } }, async ({ terraform }) =>
        outputOf(await terraform("providers", "schema", "-json")),
      ),
  );
  const [schema] = Object.values(answer.provider_schemas);
  if (!schema) throw new Error(`Provider ${release} gave no schema`);
  return schema;
}

/** An attribute or a type of nested block, whichever way the schema spells it. */
export interface Member {
  readonly configurable: boolean;
  readonly isBlock: boolean;
  readonly required?: boolean;
  /** Of a type of block: how many there may be. */
  readonly most?: number;
  readonly computed?: boolean;
  readonly sensitive?: boolean;
  readonly collection?: "list" | "set" | "map";
  readonly type?: "string" | "number" | "bool";
  readonly block?: Block;
}

function collectionOf(name: unknown): Member["collection"] {
  return name === "list" || name === "set" || name === "map" ? name : undefined;
}

function attributeMember({ type, nested_type: nested, required, optional, computed, sensitive }: Attribute): Member {
  const element = Array.isArray(type) ? type[1] : type;
  return {
    configurable: Boolean(required ?? optional),
    isBlock: false,
    required,
    computed,
    sensitive,
    collection: collectionOf(Array.isArray(type) ? type[0] : nested?.nesting_mode),
    type: element === "string" || element === "number" || element === "bool" ? element : undefined,
    block: nested && { attributes: nested.attributes },
  };
}

export function membersOf({ attributes = {}, block_types: blocks = {} }: Block): Map<string, Member> {
  const members = new Map(Object.entries(attributes).map(([name, attribute]) => [name, attributeMember(attribute)]));
  for (const [name, { nesting_mode: mode, block, min_items: least = 0, max_items }] of Object.entries(blocks)) {
    const most = mode === "single" ? 1 : max_items;
    members.set(name, {
      configurable: true,
      isBlock: true,
      required: least > 0,
      most,
      collection: collectionOf(mode),
      block,
    });
  }
  return members;
}

export type Mode = "resource" | "data";

export function typesOf(schema: ProviderSchema, mode: Mode): Map<string, Block> {
  const types = mode === "resource" ? schema.resource_schemas : (schema.data_source_schemas ?? {});
  return new Map(Object.entries(types).map(([type, { block }]) => [type, block]));
}
