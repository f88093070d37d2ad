import { symbolOf } from "../values/symbols.js";
import { isPrimitive, type ObjectValue, primitiveText, type Value } from "../values/value.js";
import { BuildFailure, BuildGap } from "./errors.js";
import { child, isBlank, itemsAt, textAt } from "./nodes.js";

export interface Kind {
  readonly group: string;
  readonly version: string;
  readonly kind: string;
}

/** As a selector, it fits every object. */
export const ANY_KIND: Kind = { group: "", version: "", kind: "" };

export interface Id extends Kind {
  readonly name: string;
  /** "default" where none is written, and `NO_NAMESPACE` for a kind that kustomize knows to have none. */
  readonly namespace: string;
}

/** An object on its way through a build. It never changes, so overlays can share a base. */
export interface Resource {
  readonly value: ObjectValue;
  readonly id: Id;
  /** What it was called before, the oldest first. Patches and references find it by these too. */
  readonly formerIds: readonly Id[];
  readonly prefixes: readonly string[];
  readonly suffixes: readonly string[];
  readonly needsHash: boolean;
  /** A chart of `helmCharts` made it. */
  readonly isInflated: boolean;
  /** The `vars` that take their value from it. */
  readonly variables: readonly string[];
  /** Whatever the caller gave with it. */
  readonly tag?: object;
}

export const NO_NAMESPACE = "_non_namespaceable_";

/** It stands in an id for a name that is not known, and no real name has it. */
const UNKNOWN = "\0";

/** Kustomize has a list of its own. Every other kind gets a namespace, whatever its scope is. */
const CLUSTER_SCOPED = new Set(
  Object.entries({
    "": "ComponentStatus Namespace Node PersistentVolume",
    "admissionregistration.k8s.io": "MutatingWebhookConfiguration ValidatingWebhookConfiguration",
    "apiextensions.k8s.io": "CustomResourceDefinition",
    "apiregistration.k8s.io": "APIService",
    "certificates.k8s.io": "CertificateSigningRequest",
    "networking.k8s.io": "IngressClass",
    "node.k8s.io": "RuntimeClass",
    "rbac.authorization.k8s.io": "ClusterRole ClusterRoleBinding",
    "scheduling.k8s.io": "PriorityClass",
    "storage.k8s.io": "CSIDriver CSINode StorageClass VolumeAttachment",
  })
    .flatMap(([group, kinds]) =>
      kinds.split(" ").flatMap((kind) => [`${group} v1 ${kind}`, `${group} v1beta1 ${kind}`]),
    )
    .concat(
      "policy v1beta1 PodSecurityPolicy",
      "flowcontrol.apiserver.k8s.io v1beta1 FlowSchema",
      "flowcontrol.apiserver.k8s.io v1beta1 PriorityLevelConfiguration",
    ),
);

let unnamed = 0;

export function idText(value: Value | undefined): string {
  if (!value) return "";
  return isPrimitive(value) ? primitiveText(value) : UNKNOWN + (symbolOf(value) ?? (unnamed += 1));
}

export function isKnownText(text: string): boolean {
  return !text.includes(UNKNOWN);
}

export function kindOf(apiVersion: string, kind: string): Kind {
  const slash = apiVersion.indexOf("/");
  return { group: apiVersion.slice(0, Math.max(slash, 0)), version: apiVersion.slice(slash + 1), kind };
}

export function idFrom({ group, version, kind }: Kind, name: string, namespace: string): Id {
  const isClusterScoped = CLUSTER_SCOPED.has(`${group} ${version} ${kind}`);
  return { group, version, kind, name, namespace: isClusterScoped ? NO_NAMESPACE : namespace || "default" };
}

export function idOf(value: Value): Id {
  const kind = kindOf(textAt(value, "apiVersion") ?? "", textAt(value, "kind") ?? "");
  return idFrom(kind, idText(child(value, "metadata", "name")), idText(child(value, "metadata", "namespace")));
}

export function keyOf({ group, version, kind, namespace, name }: Id): string {
  return `${group} ${version} ${kind} ${namespace} ${name}`;
}

/** For a message. */
export function describeId({ kind, name }: Id): string {
  return isKnownText(name) ? `${kind} "${name}"` : `a ${kind}`;
}

/** An empty part of the selector stands for any. */
export function isOfKind(id: Kind, { group, version, kind }: Kind): boolean {
  return (!kind || kind === id.kind) && (!group || group === id.group) && (!version || version === id.version);
}

export function resourceOf(value: ObjectValue, more?: Partial<Resource>): Resource {
  const history = { formerIds: [], prefixes: [], suffixes: [], variables: [] };
  return { value, id: idOf(value), ...history, needsHash: false, isInflated: false, ...more };
}

export function withValue(resource: Resource, value: Value): Resource {
  if (value === resource.value) return resource;
  if (value.kind !== "object") throw new BuildGap("unknown-build", "a change leaves a whole object unknown", value.at);
  return { ...resource, value, id: idOf(value) };
}

/** Call it before a change that may rename the resource. */
export function remembered(resource: Resource): Resource {
  return { ...resource, formerIds: [...resource.formerIds, resource.id] };
}

export function firstIdOf({ formerIds, id }: Resource): Id {
  return formerIds[0] ?? id;
}

export function allIdsOf({ formerIds, id }: Resource): Id[] {
  return [...formerIds, id];
}

/** The objects among some documents, with those of each List. Throws where kustomize refuses one. */
export function objectsAmong(documents: readonly Value[]): ObjectValue[] {
  return documents.flatMap((document): ObjectValue[] => {
    if (document.kind === "object" && document.entries.size === 0) return [];
    const [kind, name] = [child(document, "kind"), child(document, "metadata", "name")];
    if (kind?.kind === "unknown") throw new BuildGap("unknown-build", "the kind of an object is not known", kind.at);
    if (document.kind !== "object" || isBlank(kind))
      throw new BuildFailure("this document has no kind", document.at, "only Kubernetes objects belong here");
    const isList = textAt(kind)?.endsWith("List") === true;
    if (isList && document.entries.has("items")) return objectsAmong(itemsAt(document, "items"));
    if (!isList && isBlank(name))
      throw new BuildFailure(`this ${textAt(kind)} has no metadata.name`, kind?.at, "give it a name");
    return [document];
  });
}

/** Throws if two resources have one id. */
export function checkDistinct(resources: readonly Resource[]): void {
  const seen = new Map<string, Resource>();
  for (const resource of resources) {
    const key = keyOf(resource.id);
    const other = seen.get(key);
    if (other && !other.value.when && !resource.value.when) {
      const [first, second] = [other, resource].map(({ value }) => child(value, "metadata", "name")?.at);
      throw new BuildFailure(
        `${describeId(resource.id)} is there twice`,
        second,
        "remove one of them; to change an object of a base, use a patch",
        { related: { at: first, label: "the first one" } },
      );
    }
    seen.set(key, resource);
  }
}
