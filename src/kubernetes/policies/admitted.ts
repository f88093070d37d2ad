import { inPlaceOf } from "../../values/convert.js";
import {
  bool,
  isPrimitive,
  NULL,
  number,
  object,
  type ObjectValue,
  primitiveText,
  string,
  unknown,
  type Value,
} from "../../values/value.js";
import { canonicalQuantity } from "../api/quantity.js";
import {
  ADDED_TO_PODS,
  ANY_VALUE,
  DROPPED_WHEN_ZERO,
  KEPT_WHEN_ZERO,
  KINDS_WITH_KNOWN_DEFAULTS,
  SERVER_DEFAULTS,
  TYPES_WITH_OTHER_DEFAULTS,
} from "../api/server-defaults.js";
import { withDefaults } from "../custom/defaults.js";
import { definedSchema, isNamespacedIn } from "../custom/definitions.js";
import type { Cluster } from "../model/cluster.js";
import type { Field } from "../model/field.js";
import type { KubeObject } from "../model/object.js";
import { layoutOf } from "../model/parts.js";
import { metadataSchema } from "../schema/built-in.js";
import { convertedTo } from "../schema/scalars.js";
import { ANYTHING, type Schema } from "../schema/schema.js";
import { withEntries, withItems, withMember } from "../typed/collections.js";

// A policy sees an object after the server has filled in defaults and dropped what is empty. Where we cannot tell
// what became of a field, it is unknown here, so that no verdict rests on a guess.

/** For a kind whose defaults we do not know. A built-in one may also drop what is zero. */
function opened(value: Value, dropsZeros: boolean): Value {
  if (dropsZeros && isZero(value)) return inPlaceOf(value, unknown());
  if (value.kind === "list")
    return withItems(
      value,
      value.items.map((item) => opened(item, dropsZeros)),
    );
  if (value.kind !== "object") return value;
  const entries = [...value.entries].filter(([, member]) => member.kind !== "null");
  return withEntries(value, new Map(entries.map(([name, member]) => [name, opened(member, dropsZeros)])), true);
}

/** A map with one more entry, or with more that are not known. */
function extended(map: Value | undefined, more?: readonly [string, Value]): Value {
  const base = !map || map.kind === "null" ? object(new Map()) : map;
  if (base.kind !== "object") return base;
  return more ? withEntries(base, new Map(base.entries).set(...more)) : withEntries(base, base.entries, true);
}

function isZero(value: Value): boolean {
  return isPrimitive(value) && !value.value;
}

/** Nothing if the server drops it. */
function keptMember({ schema: typed }: KubeObject, type: string, name: string, member: Value): Value | undefined {
  if (member.kind === "null") return undefined;
  if (!isZero(member)) return member;
  if (DROPPED_WHEN_ZERO[type]?.includes(name)) return undefined;
  // For a typed resource, the provider decides whether a zero is sent.
  const isKept = KEPT_WHEN_ZERO.test(`${type}.${name}`) && (!typed || member.kind === "bool");
  return isKept ? member : inPlaceOf(member, unknown());
}

const SENT_AS_FALSE =
  /^(SecurityContext\.(privileged|readOnlyRootFilesystem|runAsNonRoot)|PodSecurityContext\.runAsNonRoot)$/;
const SENT_AS_EMPTY =
  /^(GRPCAction\.service|PodDNSConfigOption\.value|(CSI|AzureDisk)VolumeSource\.fsType|EndpointPort\.(name|appProtocol))$/;

/** What the provider sends for a scalar that a block leaves out. */
function unwrittenInTyped({ name = "", fields }: Schema, field: string): Value | undefined {
  if (SENT_AS_FALSE.test(`${name}.${field}`)) return bool(false);
  if (SENT_AS_EMPTY.test(`${name}.${field}`)) return unknown();
  const isScalar = ["boolean", "integer"].includes(fields?.get(field)?.type ?? "");
  return isScalar && !DROPPED_WHEN_ZERO[name]?.includes(field) && !name.endsWith("SecurityContext")
    ? unknown()
    : undefined;
}

/** `isWritten` is false for an object that only the server adds. */
function admittedFields(owner: KubeObject, value: ObjectValue, schema: Schema, isWritten = true): Value {
  const { name: type = "", fields = new Map<string, Schema>() } = schema;
  const entries = new Map<string, Value>();
  for (const [name, written] of value.entries) {
    const inner = fields.get(name);
    // A field that we do not know may be newer than our data.
    if (!inner && written.kind !== "null") entries.set(name, inPlaceOf(written, unknown()));
    const member = inner && keptMember(owner, type, name, admitted(owner, written, inner));
    const isEmpty =
      member && inner.type !== "object" && "extent" in member && member.extent === "exact" && member.size === 1;
    if (member && !isEmpty) entries.set(name, member);
  }
  if (value.extent === "open" || TYPES_WITH_OTHER_DEFAULTS.test(type)) return withEntries(value, entries, true);
  const isSentEmpty = type === "PodSecurityContext" && value.entries.size === 0;
  for (const [name, inner] of fields) {
    const fallback = SERVER_DEFAULTS[type]?.[name];
    if (owner.kind === "Pod" && ADDED_TO_PODS[type]?.includes(name)) {
      const written = entries.get(name);
      if (!written || !isPrimitive(written))
        entries.set(name, written?.kind === "object" ? extended(written) : unknown());
    } else if (entries.has(name)) continue;
    else if (fallback === ANY_VALUE) entries.set(name, unknown());
    else if (typeof fallback === "object") entries.set(name, admittedFields(owner, object(new Map()), inner, false));
    else if (fallback !== undefined)
      entries.set(name, typeof fallback === "string" ? string(fallback) : number(fallback));
    else {
      const sent =
        owner.origin.rebuildsObject && isWritten && !isSentEmpty ? unwrittenInTyped(schema, name) : undefined;
      if (sent) entries.set(name, sent);
    }
  }
  return withEntries(value, entries);
}

function admitted(owner: KubeObject, written: Value, schema: Schema): Value {
  const value = owner.origin.convertsScalars ? convertedTo(schema.type, written) : written;
  if (schema.type === "quantity" && isPrimitive(value)) {
    const stored = canonicalQuantity(primitiveText(value));
    return inPlaceOf(value, stored === undefined ? unknown() : string(stored));
  }
  const { members = ANYTHING } = schema;
  if (value.kind === "list")
    return withItems(
      value,
      value.items.map((item) => admitted(owner, item, members)),
    );
  if (value.kind !== "object") return value;
  if (schema.fields) return admittedFields(owner, value, schema);
  return withEntries(
    value,
    new Map([...value.entries].map(([key, member]) => [key, admitted(owner, member, members)])),
  );
}

function withMetadata(value: Value, owner: KubeObject, isNamespaced: boolean | undefined): Value {
  const { kind, name, namespace, origin } = owner;
  return withMember(value, "metadata", (written) => {
    let metadata = written ?? object(new Map());
    const set = (field: string, change: (member: Value | undefined) => Value): void =>
      void (metadata = withMember(metadata, field, change));
    if (name.isAbsent) set("name", () => unknown());
    set("namespace", () => (isNamespaced === false ? NULL : namespace.isAbsent ? unknown() : namespace.value));
    if (kind === "Namespace") set("labels", (labels) => extended(labels, ["kubernetes.io/metadata.name", name.value]));
    if (origin.template) set("labels", (labels) => extended(labels, ["app.kubernetes.io/managed-by", string("Helm")]));
    // A Job or a ReplicationController takes the labels of its pods, and clients and the server add annotations of their own.
    if (kind === "Job" || kind === "ReplicationController")
      set("labels", (labels) => (labels?.kind === "object" ? labels : unknown()));
    if (!origin.isAppliedServerSide && (!owner.origin.rebuildsObject || kind === "DaemonSet"))
      set("annotations", (annotations) => extended(annotations));
    return metadata;
  });
}

function changedAt(
  value: Value,
  [name = "", ...rest]: readonly string[],
  change: (member: Value | undefined) => Value,
): Value {
  return withMember(value, name, (member) =>
    rest.length === 0 ? change(member) : member && changedAt(member, rest, change),
  );
}

/** The server moves a Secret's `stringData` into `data`. A policy is shown the keys, and none of the values. */
function withStoredData(body: Value, owner: KubeObject): Value {
  const maps = [owner.get("data"), owner.get("stringData")];
  const isOpen = owner.origin.sendsWriteOnlyData() || maps.some(({ isComplete }) => !isComplete);
  const entries = maps
    .flatMap((map) => map.entries())
    .map(([key, { value, isSet }]): [string, Value] => [
      key,
      { kind: "unknown", at: value.at, key: value.key, marks: value.marks, parts: isSet ? [unknown()] : undefined },
    ]);
  const written = maps.find(({ isAbsent }) => !isAbsent)?.value ?? NULL;
  const data = inPlaceOf<Value>(
    written,
    entries.length > 0 ? object(new Map(entries), "map", isOpen) : isOpen ? unknown() : NULL,
  );
  return withMember(
    withMember(body, "stringData", () => NULL),
    "data",
    () => data,
  );
}

function bodyOf(cluster: Cluster, owner: KubeObject): Value {
  const { value } = owner.root;
  const layout = layoutOf(owner);
  if (layout && KINDS_WITH_KNOWN_DEFAULTS.has(owner.kind)) {
    const body = admitted(owner, value, layout);
    // The server adds labels to the pods of a Job.
    if (owner.kind === "Job") return changedAt(body, ["spec", "template", "metadata", "labels"], extended);
    return owner.kind === "Secret" ? withStoredData(body, owner) : body;
  }
  const schema = definedSchema(cluster, owner);
  const body = schema ? withDefaults(value, schema, owner.origin.convertsScalars) : opened(value, owner.isBuiltIn);
  return withMember(body, "metadata", () => admitted(owner, owner.get("metadata").value, metadataSchema()));
}

/** An object as a policy sees it. */
export function asAdmitted(cluster: Cluster, owner: KubeObject): Field {
  const body = withMember(bodyOf(cluster, owner), "status", () => unknown());
  return owner.root.with(withMetadata(body, owner, isNamespacedIn(cluster, owner)));
}
