import { isUndecodable } from "../../values/deferred.js";
import { isPrimitive, isWhollyKnown, type ObjectValue, unknown, type Value } from "../../values/value.js";
import { metadataSchema } from "./built-in.js";
import { ANYTHING, BOUNDS, type Checks, type Schema } from "./schema.js";

/** Whether a keyword is there, or may be, with a value other than null or false. */
function mayHave(node: Value | undefined, keyword: string): boolean {
  if (node?.kind !== "object") return true;
  const value = node.entries.get(keyword);
  if (!value) return node.extent === "open";
  return value.kind !== "null" && !(keyword !== "default" && value.kind === "bool" && !value.value);
}

function certain(node: ObjectValue, keyword: string): Value | undefined {
  const value = node.entries.get(keyword);
  return value?.when ? undefined : value;
}

function allowedIn(node: ObjectValue): Schema["allowed"] {
  const values = certain(node, "enum");
  if (values?.kind !== "list" || values.extent === "open") return undefined;
  const items = values.items.filter((item) => item.kind !== "null");
  return items.length > 0 && items.every(isPrimitive) ? items.map((item) => item.value) : undefined;
}

function itemsAt(node: ObjectValue, keyword: string): readonly Value[] {
  const items = certain(node, keyword);
  return items?.kind === "list" && items.extent === "exact" ? items.items : [];
}

function textAt(node: Value, keyword: string): string | undefined {
  const text = node.kind === "object" ? certain(node, keyword) : undefined;
  return text?.kind === "string" ? text.value : undefined;
}

function textsAt(node: ObjectValue, keyword: string): string[] {
  return itemsAt(node, keyword).flatMap((item) => (item.kind === "string" ? [item.value] : []));
}

function checksIn(node: ObjectValue): Checks {
  const bounds = BOUNDS.flatMap((name) => {
    const bound = certain(node, name);
    return bound?.kind === "number" ? [[name, bound.value] as const] : [];
  });
  const isTrue = (keyword: string): boolean => node.entries.has(keyword) && mayHave(node, keyword);
  // To tell that one of several schemas fits, all of each must be known.
  const schemasAt = (keyword: string): Schema[] =>
    itemsAt(node, keyword).every(isWhollyKnown) ? itemsAt(node, keyword).map((item) => converted(item)) : [];
  const listType = textAt(node, "x-kubernetes-list-type");
  const mapKeys = textsAt(node, "x-kubernetes-list-map-keys");
  const not = certain(node, "not");
  return {
    ...Object.fromEntries(bounds),
    exclusiveMinimum: isTrue("exclusiveMinimum"),
    exclusiveMaximum: isTrue("exclusiveMaximum"),
    nullable: mayHave(node, "nullable"),
    pattern: textAt(node, "pattern"),
    format: textAt(node, "format"),
    listKeys: listType === "set" ? [] : listType === "map" && mapKeys.length > 0 ? mapKeys : undefined,
    oneOf: schemasAt("oneOf"),
    anyOf: schemasAt("anyOf"),
    allOf: schemasAt("allOf"),
    not: not?.kind === "object" && isWhollyKnown(not) ? converted(not) : undefined,
    rules: itemsAt(node, "x-kubernetes-validations").flatMap((item) => {
      const rule = textAt(item, "rule");
      const takesOptional = item.kind === "object" && item.entries.has("optionalOldSelf");
      return rule === undefined ? [] : [{ rule, message: textAt(item, "message"), takesOptional, at: item.at }];
    }),
  };
}

/** A definition may bound the name. The rest of `metadata` is the server's own. */
function metadataOf(own: Schema | undefined): Schema {
  const [shared, name] = [metadataSchema(), own?.fields?.get("name")];
  return name ? { type: "object", fields: new Map(shared.fields).set("name", name) } : shared;
}

function fieldsOf(node: ObjectValue, properties: ObjectValue, isResource: boolean): Map<string, Schema> {
  const fields = new Map([...properties.entries].map(([name, property]) => [name, converted(property)]));
  if (isResource || mayHave(node, "x-kubernetes-embedded-resource")) {
    fields
      .set("apiVersion", { type: "string" })
      .set("kind", { type: "string" })
      .set("metadata", metadataOf(fields.get("metadata")));
  }
  return isResource ? fields.set("status", ANYTHING) : fields;
}

function objectSchema(node: ObjectValue, isResource: boolean, type: "object" | "any", common: Partial<Schema>): Schema {
  const properties = certain(node, "properties");
  const mayBeFilledIn = (name: string): boolean =>
    (isResource && name === "status") ||
    (properties?.kind === "object" &&
      (properties.entries.has(name) ? mayHave(properties.entries.get(name), "default") : isUndecodable(properties)));
  let required: string[] | undefined;
  const requiredNames = (): string[] => (required ??= textsAt(node, "required").filter((name) => !mayBeFilledIn(name)));
  if (properties?.kind !== "object") {
    const members =
      type === "any" ? certain(node, "items") : isResource ? undefined : certain(node, "additionalProperties");
    return { ...common, type: type === "any" ? type : "map", required: requiredNames(), members: converted(members) };
  }
  const keepsOthers = mayHave(node, "x-kubernetes-preserve-unknown-fields") || mayHave(node, "additionalProperties");
  let fields: Map<string, Schema> | undefined;
  return {
    ...common,
    type,
    // On demand, because a definition is large and a manifest uses little of it.
    get open() {
      return type === "any" || keepsOthers || properties.extent === "open" || isUndecodable(properties);
    },
    get required() {
      return requiredNames();
    },
    get fields() {
      return (fields ??= fieldsOf(node, properties, isResource));
    },
  };
}

function converted(node: Value | undefined, isResource = false): Schema {
  if (node?.kind !== "object") return ANYTHING;
  const fallback = mayHave(node, "default") ? (certain(node, "default") ?? unknown()) : undefined;
  const common = { checks: checksIn(node), default: fallback, allowed: allowedIn(node) };
  const either = certain(node, "x-kubernetes-int-or-string");
  if (either?.kind === "bool" && either.value) return { ...common, type: "int-or-string" };
  const type = textAt(node, "type");
  switch (type) {
    case "array":
      return { ...common, type: "list", members: converted(certain(node, "items")) };
    case "string":
    case "integer":
    case "number":
    case "boolean":
      return { ...common, type };
    default:
      return objectSchema(node, isResource, type === "object" ? type : "any", common);
  }
}

/**
 * The schema of a custom kind, from the `openAPIV3Schema` of one version of its definition. What is unknown there takes
 * anything.
 */
export function schemaOfDefinition(crdVersionSchema: Value): Schema {
  return converted(crdVersionSchema, true);
}
