import { NEWEST_KUBERNETES, OLDEST_SCHEMA } from "../api/kinds.js";
import { builtInSchema, metadataSchema } from "../schema/built-in.js";
import type { Schema } from "../schema/schema.js";
import type { Cluster } from "./cluster.js";
import { Field } from "./field.js";
import type { KubeObject } from "./object.js";
import { perCluster } from "./per-cluster.js";

/** A place in an object, with the API's type for it. */
export interface Part<T = KubeObject> {
  readonly object: T;
  readonly field: Field;
  readonly schema: Schema;
}

/** The schema that tells most about an object of a built-in kind, whichever Kubernetes it is meant for. */
export function layoutOf({ apiVersion = "", kind }: KubeObject): Schema | undefined {
  // The beta CronJob is older than our schemas, and has the fields of its successor.
  const version = kind === "CronJob" && apiVersion === "batch/v1beta1" ? "batch/v1" : apiVersion;
  return builtInSchema(NEWEST_KUBERNETES, version, kind) ?? builtInSchema(OLDEST_SCHEMA, version, kind);
}

function hasParts({ type, members, fields }: Schema): boolean {
  return members !== undefined || fields !== undefined || type === "quantity";
}

function indexOf(cluster: Cluster): Map<string, Part[]> {
  const index = new Map<string, Part[]>();
  function visit(object: KubeObject, place: Field, schema: Schema): void {
    const { type, name = type, members, fields } = schema;
    if (!hasParts(schema)) return;
    // The selector of a metric is for the metrics server. The API server does not judge it.
    if (name === "LabelSelector" && object.kind === "HorizontalPodAutoscaler") return;
    for (const field of type === "quantity" ? [place] : place.sides()) {
      const fits = type === "quantity" || field.value.kind === (type === "list" ? "list" : "object");
      if (!fits) continue;
      const part = { object, field, schema };
      if (!index.get(name)?.push(part)) index.set(name, [part]);
      if (members && type === "list") for (const item of field.items()) visit(object, item, members);
      if (field.value.kind !== "object") continue;
      field.value.entries.forEach((member, key) => {
        const inner = members ?? fields?.get(key);
        if (inner && hasParts(inner) && member.kind !== "null")
          visit(object, new Field(member, field.owner, field, key), inner);
      });
    }
  }
  for (const object of cluster.objects()) {
    // A definition is mostly a schema, which is large and holds none of these types.
    const schema = object.kind === "CustomResourceDefinition" ? undefined : layoutOf(object);
    if (schema) visit(object, object.root, schema);
    else visit(object, object.get("metadata"), metadataSchema());
  }
  return index;
}

const partsByType = perCluster(indexOf);

export function allParts(cluster: Cluster): Part[] {
  return [...partsByType(cluster).values()].flat();
}

/**
 * Every place of these types, wherever its kind keeps it: the API's names for objects, such as `Container`, or
 * `quantity`, `list` and `map`.
 */
export function partsOf<T extends KubeObject>(cluster: Cluster<T>, ...types: readonly string[]): Part<T>[] {
  return types.flatMap((type) => partsByType(cluster).get(type) ?? []) as Part<T>[];
}

/** A block of a typed resource with nothing in it, which the provider may or may not send. */
export function isEmptyBlock({ object, field }: Part): boolean {
  return object.origin.rebuildsObject && field.isEmpty;
}

/** The API server certainly counts it as set, if it is there. It counts `{}` as set, but not `""` or `[]`. */
export function isGiven(field: Field): boolean {
  const { value } = field;
  if (value.kind === "unknown")
    return value.parts?.some((part) => part.kind === "string" && part.value !== "") ?? false;
  return value.kind === "list" ? value.items.length > 0 : !isBlank(field);
}

/** The API server certainly counts it as not set. */
export function isBlank(field: Field): boolean {
  return field.value.kind !== "object" && field.isEmpty;
}

/** Its text, with what the server fills in for none. Nothing if that is not certain. */
export function textOr(field: Field, fallback: string): string | undefined {
  return field.or(fallback).text;
}
