import type { SchemaData, StoredDefinition, StoredSchema } from "../../src/kubernetes/schema/built-in.js";
import { ENFORCED } from "./enforced-fields.js";
import { creatableKinds, type Definition, definitionName, definitionOfKind, type OpenApi } from "./openapi.js";

/** `io.k8s.api.core.v1.Pod` becomes `core.v1.Pod`. */
function shortName(name: string): string {
  return name.split(".").slice(-3).join(".");
}

/** The definitions that the kinds of one document reach, by their short names. */
class Reached {
  readonly definitions = new Map<string, StoredDefinition>();

  constructor(private readonly api: OpenApi) {}

  add(name: string): StoredSchema {
    const definition = this.api.definitions[name] ?? {};
    if (name.endsWith(".Quantity")) return "quantity";
    if (name.endsWith(".IntOrString")) return "int-or-string";
    if (!definition.properties) return this.stored(definition);
    const ref = shortName(name);
    if (!this.definitions.has(ref)) {
      const fields: Record<string, StoredSchema> = {};
      const required = ENFORCED[ref.split(".")[2] ?? ""]?.filter((field) => definition.properties?.[field]);
      this.definitions.set(ref, { fields, required: required?.length ? required : undefined });
      for (const [field, property] of Object.entries(definition.properties)) {
        // Some documents list an object's own kind as the one allowed value, which says nothing.
        const isOwnKind = field === "kind" && definition["x-kubernetes-group-version-kind"] !== undefined;
        // Only the server writes a status.
        fields[field] =
          field === "status" && "metadata" in definition.properties
            ? "any"
            : isOwnKind
              ? "string"
              : this.stored(property);
      }
    }
    return { ref };
  }

  private stored(property: Definition): StoredSchema {
    if (property.$ref) return this.add(definitionName(property.$ref));
    if (property.items) return { list: this.stored(property.items) };
    if (property.additionalProperties) return { map: this.stored(property.additionalProperties) };
    if (property.enum) return { allowed: property.enum.filter(Boolean) };
    const { type, format } = property;
    if (format === "int-or-string") return format;
    return type === "string" || type === "integer" || type === "number" || type === "boolean" ? type : "any";
  }
}

/** Schemas from documents by minor, oldest first. A definition is stored again only where it changes. */
export function schemaData(documents: ReadonlyMap<number, OpenApi>): SchemaData {
  const kinds: Record<string, string> = {};
  const definitions: Record<string, [number, StoredDefinition | null][]> = {};
  for (const [minor, api] of documents) {
    const reached = new Reached(api);
    for (const key of creatableKinds(api).keys()) {
      const [apiVersion = "", kind = ""] = key.split(" ");
      const name = definitionOfKind(api, apiVersion, kind);
      if (!name) throw new Error(`1.${minor} has no definition of ${key}`);
      reached.add(name);
      kinds[key] = shortName(name);
    }
    for (const name of new Set([...Object.keys(definitions), ...reached.definitions.keys()])) {
      const states = (definitions[name] ??= []);
      const state = reached.definitions.get(name) ?? null;
      if (JSON.stringify(state) !== JSON.stringify(states[0]?.[1])) states.unshift([minor, state]);
    }
  }
  return { minors: [...documents.keys()], kinds, definitions };
}
