import typedData from "#data/provider/types.json" with { type: "json" };

export type ScalarType = "string" | "number" | "bool";

/** How a scalar is sent, where that is not as Terraform holds it. */
export type Conversion = ScalarType | "int-or-string" | "octal" | "base64";

/** An attribute or a type of nested block. `Nested` is an index in the data file, and the block itself once loaded. */
export interface Field<Nested = Fields> {
  /** The API's name for it. What only the provider reads, or only the server writes, has none. */
  readonly api?: string;
  /** For an attribute: its type, or that of its members. */
  readonly type?: ScalarType;
  readonly fields?: Nested;
  readonly collection?: "list" | "set" | "map";
  readonly conversion?: Conversion;
  /**
   * What becomes of blocks that are not simply a list in the API:
   * - single: the first is the API's object;
   * - inline: its fields join those of the parent;
   * - split: each block inside them is a list item of its own.
   */
  readonly layout?: "single" | "inline" | "split";
  readonly default?: string | number | boolean;
  readonly computed?: true;
  readonly sensitive?: true;
  /** A zero here is the same as no value. */
  readonly dropsZero?: true;
  /** It is sent only when this sibling has this value. */
  readonly onlyWith?: readonly [name: string, value: string];
}

export type Fields = ReadonlyMap<string, Field>;

export interface TypedSchema<Nested = Fields> {
  readonly mode: "resource" | "data";
  readonly type: string;
  readonly apiVersion: string;
  readonly kind: string;
  readonly namespaced: boolean;
  /** It takes over an object that the cluster makes. */
  readonly adopts?: true;
  /** The versioned type that provider 3 wants instead. */
  readonly successor?: string;
  /** The first provider release with this type, unless 1.13 has it already. */
  readonly since?: string;
  /** The first provider release without it. */
  readonly until?: string;
  /** The provider speaks another version when the spec has one of these API fields. */
  readonly switches?: { readonly apiVersion: string; readonly withFields: readonly string[] };
  readonly fields: Nested;
}

/** The contents of `data/provider/types.json`. */
export interface TypedData {
  readonly types: Readonly<Record<string, TypedSchema<number>>>;
  readonly blocks: readonly Readonly<Record<string, Field<number>>>[];
}

const schemas = new Map<string, TypedSchema>();
const blocks = new Map<number, Fields>();

function linkedField(data: TypedData, { fields: index, ...field }: Field<number>): Field {
  if (index === undefined) return field;
  // On demand, because a resource uses few of the blocks that its type has.
  return Object.defineProperty(field, "fields", { get: () => linked(data, index), enumerable: true });
}

function linked(data: TypedData, index: number): Fields {
  let fields = blocks.get(index);
  if (!fields) {
    fields = new Map(Object.entries(data.blocks[index] ?? {}).map(([name, field]) => [name, linkedField(data, field)]));
    blocks.set(index, fields);
  }
  return fields;
}

/** What a resource or data source of the Kubernetes provider stands for, if that is one whole object. */
export function typedSchema(mode: "resource" | "data", type: string): TypedSchema | undefined {
  if (!type.startsWith("kubernetes_")) return undefined;
  const key = `${mode}.${type}`;
  let schema = schemas.get(key);
  if (!schema) {
    const data = typedData as unknown as TypedData;
    const stored = data.types[key];
    if (!stored) return undefined;
    schema = { ...stored, fields: linked(data, stored.fields) };
    schemas.set(key, schema);
  }
  return schema;
}

/** The Terraform names that lead to an API field of a block: one, or more through inlined blocks. */
function spellings(fields: Fields, api: string): [names: string[], field: Field] | undefined {
  for (const [name, field] of fields) {
    if (field.api === api) return [[name], field];
    const inner = field.layout === "inline" && field.fields ? spellings(field.fields, api) : undefined;
    if (inner) return [[name, ...inner[0]], inner[1]];
  }
  return undefined;
}

/** API field names, without indexes, as the user would write them. Map keys and foreign names stay as they are. */
export function spelledPath(schema: TypedSchema, apiPath: readonly string[]): string[] {
  let fields: Fields | undefined = schema.fields;
  return apiPath.flatMap((api) => {
    const found = fields && spellings(fields, api);
    fields = found?.[1].fields;
    return found?.[0] ?? [api];
  });
}
