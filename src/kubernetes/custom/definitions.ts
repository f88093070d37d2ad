import { groupBy } from "../../support/group-by.js";
import type { Value } from "../../values/value.js";
import { versionOf } from "../api/kinds.js";
import type { Cluster } from "../model/cluster.js";
import type { Field } from "../model/field.js";
import type { KubeObject } from "../model/object.js";
import { perCluster } from "../model/per-cluster.js";
import { schemaOfDefinition } from "../schema/custom.js";
import type { Schema } from "../schema/schema.js";

/** How the names of cluster-scoped kinds mostly go: ClusterIssuer, GatewayClass, Karpenter's NodePool. */
const CLUSTER_SCOPED_NAME = /^(Cluster|Global)[A-Z]|Class$|^(NodePool|Provisioner|AWSNodeTemplate)$/;

function definedKind(definition: Field): string {
  return `${definition.get("spec", "names", "kind").text}.${definition.get("spec", "group").text}`;
}

const installed = perCluster((cluster) =>
  groupBy(cluster.objects("CustomResourceDefinition"), ({ root }) => definedKind(root)),
);

const filed = perCluster((cluster) =>
  groupBy(cluster.filed("crds").documents, (document) =>
    document.get("kind").text === "CustomResourceDefinition" ? definedKind(document) : undefined,
  ),
);

/** The CustomResourceDefinitions of an object's kind that the configuration or its charts install. */
export function definitionsOf(cluster: Cluster, { kind, group }: KubeObject): readonly KubeObject[] {
  return installed(cluster).get(`${kind}.${group}`) ?? [];
}

/** The definition that an object is held to: one that is installed here, or else one from the config's `crds`. */
export function definitionFor(cluster: Cluster, object: KubeObject): Field | undefined {
  if (object.isBuiltIn) return undefined;
  const own = definitionsOf(cluster, object).filter(({ world }) => world === object.world);
  // With several, it is not known which one the cluster ends up with.
  if (own.length > 0) return own.length === 1 ? own[0]?.root : undefined;
  return filed(cluster).get(`${object.kind}.${object.group}`)?.at(-1);
}

/** The entry of `spec.versions` that an object names. */
export function versionIn(definition: Field, { apiVersion = "" }: KubeObject): Field | undefined {
  const versions = definition.get("spec", "versions").items();
  return versions.find((version) => version.get("name").text === versionOf(apiVersion));
}

const schemas = new WeakMap<Value, Schema>();

/** The schema that the API server holds a custom resource to, if its definition is at hand. */
export function definedSchema(cluster: Cluster, object: KubeObject): Schema | undefined {
  const definition = definitionFor(cluster, object);
  const written = definition && versionIn(definition, object)?.get("schema", "openAPIV3Schema").value;
  if (written?.kind !== "object") return undefined;
  if (!schemas.has(written)) schemas.set(written, schemaOfDefinition(written));
  return schemas.get(written);
}

/** Whether an object's kind has namespaces, by its definition or else by our data. */
export function isNamespacedIn(cluster: Cluster, object: KubeObject): boolean | undefined {
  const scope = definitionFor(cluster, object)?.get("spec", "scope").text;
  return scope === undefined ? object.isNamespaced : scope === "Namespaced";
}

/** Then the server ignores the namespace that the object names. */
export function mayBeClusterScoped(cluster: Cluster, object: KubeObject): boolean {
  return !(isNamespacedIn(cluster, object) ?? !CLUSTER_SCOPED_NAME.test(object.kind));
}
