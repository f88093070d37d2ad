import { copyWith } from "../../values/copy.js";
import { marked, SENSITIVE } from "../../values/marks.js";
import { isPrimitive, type ObjectValue, type Value } from "../../values/value.js";
import type { Owner } from "../model/owner.js";
import { withMember } from "../typed/collections.js";
import { withSides } from "../typed/scalars.js";
import { typedSchema } from "../typed/schema.js";
import { fieldIn } from "./resource-owner.js";

const OPEN_FIELDS = new Set(["apiVersion", "kind", "metadata", "type", "immutable"]);
const DATA_FIELDS = ["data", "stringData"];

type Change = (secret: Value) => Value;

function textAt({ entries }: ObjectValue, name: string): string | undefined {
  const member = entries.get(name);
  return member?.kind === "string" ? member.value : undefined;
}

/** Where a Secret keeps its data. A misspelt `stringData` holds the same secrets. */
function dataFields(secret: ObjectValue): string[] {
  const isBuiltIn = textAt(secret, "kind") !== undefined && !textAt(secret, "apiVersion")?.includes("/");
  return [...new Set([...DATA_FIELDS, ...(isBuiltIn ? secret.entries.keys() : [])])].filter(
    (name) => !OPEN_FIELDS.has(name),
  );
}

function atFields(value: Value, names: readonly string[], change: Change): Value {
  return names.reduce((holder, name) => withMember(holder, name, (data) => data && change(data)), value);
}

/** Secrets inside other objects: the items of a List, or a manifest in a custom resource. */
function atNestedSecrets(value: Value, change: Change): Value {
  if (value.kind === "list") {
    const items = value.items.map((item) => atNestedSecrets(item, change));
    return items.every((item, index) => item === value.items[index]) ? value : copyWith(value, { items });
  }
  if (value.kind !== "object") return withSides(value, (side) => atNestedSecrets(side, change));
  if (textAt(value, "kind") === "Secret") return atFields(value, DATA_FIELDS, change);
  let changed = value;
  value.entries.forEach((member, name) => {
    if (isPrimitive(member)) return;
    const inner = atNestedSecrets(member, change);
    if (inner !== member) changed = copyWith(changed, { entries: new Map(changed.entries).set(name, inner) });
  });
  return changed;
}

function atPath(value: Value, [name, ...rest]: readonly string[], change: Change): Value {
  return name === undefined ? change(value) : atFields(value, [name], (member) => atPath(member, rest, change));
}

function atSecrets(value: Value, owner: Owner | undefined, change: Change): Value {
  if (value.kind !== "object") return withSides(value, (side) => atSecrets(side, owner, change));
  const kind = textAt(value, "kind") ?? "Secret";
  const instance = owner?.instance;
  const mayNest = kind !== "CustomResourceDefinition" && !(instance && typedSchema("resource", instance.resource.type));
  const own =
    kind === "Secret" ? atFields(value, dataFields(value), change) : mayNest ? atNestedSecrets(value, change) : value;
  if (!instance) return own;
  // kubectl_manifest hides the fields that this argument lists.
  return fieldIn(instance)
    .get("sensitive_fields")
    .items()
    .reduce((object, { text }) => (text ? atPath(object, text.split("."), change) : object), own);
}

/** Marks the secret values in an object. The keys of a Secret's data are no secret. */
export function withSecretsMarked(value: Value, owner?: Owner): Value {
  return atSecrets(value, owner, (data) =>
    data.kind === "object"
      ? copyWith(data, { entries: new Map([...data.entries].map(([key, secret]) => [key, marked(secret, SENSITIVE)])) })
      : marked(data, SENSITIVE),
  );
}

export function secretsOfObject(value: Value, owner?: Owner): Value[] {
  const found: Value[] = [];
  atSecrets(value, owner, (data) => (found.push(data), data));
  return found;
}
