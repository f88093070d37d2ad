import type { TypedData, TypedSchema } from "../../src/kubernetes/typed/schema.js";
import { API_VERSIONS, NOT_OBJECTS, SUCCESSORS, SWITCHES } from "./exceptions.js";
import { FieldMapper, withoutCase } from "./field-mapper.js";
import { creatableKinds, type Definition, definitionOfKind, type OpenApi } from "./openapi.js";
import { plannedDefaults } from "./provider-defaults.js";
import { type Block, type Mode, type ProviderSchema, typesOf } from "./provider-schema.js";

interface History {
  readonly block: Block;
  readonly first: string;
  readonly last: string;
}

/** Every type of any release, as the last release that has it describes it. */
function histories(releases: ReadonlyMap<string, ProviderSchema>, mode: Mode): Map<string, History> {
  const types = new Map<string, History>();
  for (const [release, schema] of releases) {
    for (const [type, block] of typesOf(schema, mode)) {
      if (!NOT_OBJECTS.has(type)) types.set(type, { block, first: types.get(type)?.first ?? release, last: release });
    }
  }
  return new Map([...types].sort(([a], [b]) => (a < b ? -1 : 1)));
}

async function defaultsOf(types: ReadonlyMap<string, History>): Promise<Map<string, unknown>> {
  const defaults = new Map<string, unknown>();
  for (const release of new Set([...types.values()].map(({ last }) => last))) {
    const blocks = [...types]
      .filter(([, { last }]) => last === release)
      .map(([type, { block }]) => [type, block] as const);
    for (const [type, body] of await plannedDefaults(release, Object.fromEntries(blocks))) defaults.set(type, body);
  }
  return defaults;
}

function kindOf(
  type: string,
  kinds: ReadonlyMap<string, boolean>,
): Pick<TypedSchema, "apiVersion" | "kind" | "namespaced"> {
  const [, name = "", version = "v1"] = /^kubernetes_(?:default_)?(.*?)(?:_(v\d\w*))?$/.exec(type) ?? [];
  for (const [key, namespaced] of kinds) {
    const [apiVersion = "", kind = ""] = key.split(" ");
    const versionFits =
      type in API_VERSIONS ? apiVersion === API_VERSIONS[type] : apiVersion.split("/").at(-1) === version;
    const groupFits = type in API_VERSIONS || !apiVersion.startsWith("extensions/");
    if (versionFits && groupFits && withoutCase(kind) === withoutCase(name)) return { apiVersion, kind, namespaced };
  }
  throw new Error(`No API kind for ${type}. Add it to scripts/generate/exceptions.ts.`);
}

/** Maps every type to API fields. `apis` is oldest first, and has to include a server that still has the old kinds. */
export async function typedData(
  releases: ReadonlyMap<string, ProviderSchema>,
  apis: readonly OpenApi[],
): Promise<TypedData> {
  const definitions: Record<string, Definition> = Object.fromEntries(
    apis.flatMap((api) => Object.entries(api.definitions)),
  );
  const kinds = new Map(apis.flatMap((api) => [...creatableKinds(api)]));
  const mapper = new FieldMapper(definitions);
  const order = [...releases.keys()];
  const defaults = await defaultsOf(histories(releases, "resource"));
  const types: Record<string, TypedSchema<number>> = {};

  for (const mode of ["resource", "data"] as const) {
    const all = histories(releases, mode);
    for (const [type, { block, first, last }] of all) {
      const identity = kindOf(type, kinds);
      const switches = SWITCHES[type];
      const target = [identity.apiVersion, ...(switches ? [switches.apiVersion] : [])].flatMap(
        (apiVersion) => definitionOfKind({ definitions, paths: {} }, apiVersion, identity.kind) ?? [],
      );
      const { metadata } = block.block_types ?? {};
      const successor = SUCCESSORS[type] ?? `${type}_v1`;
      types[`${mode}.${type}`] = {
        mode,
        type,
        ...identity,
        adopts: type.startsWith("kubernetes_default_") || undefined,
        successor: all.has(successor) ? successor : undefined,
        since: first === order[0] ? undefined : first,
        until: order[order.indexOf(last) + 1],
        switches,
        // A data source finds its object by the metadata, whatever else it accepts.
        fields:
          mode === "resource"
            ? mapper.map(block, target, defaults.get(type))
            : mapper.map({ block_types: metadata && { metadata } }, target, { metadata: { namespace: "default" } }),
      };
    }
  }
  if (mapper.unplaced.size > 0) {
    throw new Error(`Add these to scripts/generate/exceptions.ts:\n${[...mapper.unplaced].join("\n")}`);
  }
  return { types, blocks: mapper.blocks.items };
}
