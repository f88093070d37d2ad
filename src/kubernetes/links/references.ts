import { alternativesOf } from "../model/alternatives.js";
import type { Cluster } from "../model/cluster.js";
import type { Field } from "../model/field.js";
import type { KubeObject } from "../model/object.js";
import { partsOf, textOr } from "../model/parts.js";
import { perCluster } from "../model/per-cluster.js";
import { customReferences } from "./custom-references.js";
import { serviceBackends, tlsBlocks } from "./ingress.js";
import { type Pods, podsOf } from "./pods.js";

export const GATEWAY_GROUP = "gateway.networking.k8s.io";
export const ROUTES = ["HTTPRoute", "GRPCRoute", "TCPRoute", "TLSRoute", "UDPRoute"].map(
  (kind) => `${kind}.${GATEWAY_GROUP}`,
);

/** One object naming another. */
export interface ObjectReference {
  readonly user: KubeObject;
  readonly role: "pod" | "ingress" | "gateway" | "scale target" | "subject" | "role" | "other";
  /** A custom kind goes with its group. */
  readonly kind: string;
  readonly name: Field;
  /** Where the name is looked up. */
  readonly namespace: Field;
  /** The keys of a ConfigMap or Secret that it asks for. */
  readonly keys?: readonly Field[];
  /** The port of a Service that it asks for. */
  readonly port?: Field;
  /** The reference is optional, so its target may be missing. */
  readonly isOptional?: boolean;
}

type Target = Omit<ObjectReference, "user" | "role" | "namespace"> & { readonly namespace?: Field };

/** A `configMapKeyRef`, a `secret` volume and the like. */
function dataSource(kind: string, source: Field, nameField = "name"): Target[] {
  if (source.isAbsent) return [];
  const keys = [source, ...source.get("items").items()]
    .map((holder) => holder.get("key"))
    .filter(({ isAbsent }) => !isAbsent);
  return [{ kind, name: source.get(nameField), keys, isOptional: source.get("optional").or("false").text !== "false" }];
}

function podTargets({ spec, containers }: Pods): Target[] {
  const both = (holder: Field, suffix: string): Target[] => [
    ...dataSource("ConfigMap", holder.get(`configMap${suffix}`)),
    ...dataSource("Secret", holder.get(`secret${suffix}`)),
  ];
  return [
    { kind: "ServiceAccount", name: spec.get("serviceAccountName") },
    { kind: "PriorityClass", name: spec.get("priorityClassName") },
    { kind: "RuntimeClass", name: spec.get("runtimeClassName") },
    ...spec
      .get("imagePullSecrets")
      .items()
      .map((secret) => ({ kind: "Secret", name: secret.get("name") })),
    ...containers.flatMap((container) => [
      ...container
        .get("env")
        .items()
        .flatMap((variable) => both(variable.get("valueFrom"), "KeyRef")),
      ...container
        .get("envFrom")
        .items()
        .flatMap((source) => both(source, "Ref")),
    ]),
    ...spec
      .get("volumes")
      .items()
      .flatMap((volume) => [
        ...dataSource("ConfigMap", volume.get("configMap")),
        ...dataSource("Secret", volume.get("secret"), "secretName"),
        { kind: "Secret", name: volume.get("csi", "nodePublishSecretRef", "name") },
        { kind: "PersistentVolumeClaim", name: volume.get("persistentVolumeClaim", "claimName") },
        ...volume
          .get("projected", "sources")
          .items()
          .flatMap((source) => both(source, "")),
      ]),
  ];
}

function ingressTargets(ingress: KubeObject): Target[] {
  return [
    { kind: "IngressClass", name: ingress.get("spec", "ingressClassName") },
    ...serviceBackends(ingress).map((backend) => ({ kind: "Service", ...backend })),
    ...tlsBlocks(ingress).map((tls) => ({ kind: "Secret", name: tls.get("secretName") })),
  ];
}

/** A reference with a `kind` of its own, and perhaps a `namespace`. */
function typedTarget(reference: Field, defaultKind = ""): Target[] {
  const kind = reference.get("kind").or(defaultKind).text;
  const namespace = reference.get("namespace");
  return kind ? [{ kind, name: reference.get("name"), namespace: namespace.isEmpty ? undefined : namespace }] : [];
}

function gatewayTargets(references: readonly Field[], kind: string): Target[] {
  return references
    .filter((reference) => reference.get("group").isEmpty)
    .flatMap((reference) => typedTarget(reference, kind).map((target) => ({ ...target, port: reference.get("port") })));
}

/** The Gateways that a route asks to be attached to. */
export function parentGateways(route: KubeObject): (Target & { readonly namespace: Field })[] {
  return route
    .get("spec", "parentRefs")
    .items()
    .filter((parent) => textOr(parent.get("group"), GATEWAY_GROUP) === GATEWAY_GROUP)
    .flatMap((parent) => typedTarget(parent, "Gateway"))
    .filter(({ kind }) => kind === "Gateway")
    .map(({ name, namespace = route.namespace }) => ({ kind: `Gateway.${GATEWAY_GROUP}`, name, namespace }));
}

function collect(cluster: Cluster): ObjectReference[] {
  const found: ObjectReference[] = [];
  const add = (user: KubeObject, role: ObjectReference["role"], targets: readonly Target[]): void => {
    for (const { kind, name: written, namespace = user.namespace, keys, port, isOptional } of targets) {
      for (const name of alternativesOf(written, port ? [port] : keys))
        if (!name.isAbsent) found.push({ user, role, kind, name, namespace, keys, port, isOptional });
    }
  };
  const under = (object: KubeObject, list: string, ...path: string[]): Field[] =>
    object
      .get("spec", list)
      .items()
      .flatMap((item) => item.get(...path).items());

  for (const pods of podsOf(cluster)) add(pods.object, "pod", podTargets(pods));
  for (const ingress of cluster.objects("Ingress")) add(ingress, "ingress", ingressTargets(ingress));
  for (const route of cluster.objects(...ROUTES)) {
    add(route, "gateway", gatewayTargets(under(route, "rules", "backendRefs"), "Service"));
    add(route, "other", parentGateways(route));
  }
  for (const gateway of cluster.objects(`Gateway.${GATEWAY_GROUP}`)) {
    add(gateway, "gateway", gatewayTargets(under(gateway, "listeners", "tls", "certificateRefs"), "Secret"));
    add(gateway, "other", [{ kind: `GatewayClass.${GATEWAY_GROUP}`, name: gateway.get("spec", "gatewayClassName") }]);
  }
  for (const { object, field } of partsOf(cluster, "PersistentVolumeClaimSpec"))
    add(object, "other", [{ kind: "StorageClass", name: field.get("storageClassName") }]);
  for (const scaler of cluster.objects("HorizontalPodAutoscaler", "ScaledObject.keda.sh")) {
    add(
      scaler,
      "scale target",
      typedTarget(scaler.get("spec", "scaleTargetRef"), scaler.isBuiltIn ? "" : "Deployment"),
    );
  }
  for (const binding of cluster.objects("RoleBinding", "ClusterRoleBinding")) {
    add(
      binding,
      "subject",
      binding
        .get("subjects")
        .items()
        .flatMap((subject) => typedTarget(subject))
        .filter(({ kind }) => kind === "ServiceAccount"),
    );
    add(
      binding,
      "role",
      typedTarget(binding.get("roleRef")).filter(({ kind }) => kind === "Role"),
    );
  }
  for (const set of cluster.objects("StatefulSet"))
    add(set, "other", [{ kind: "Service", name: set.get("spec", "serviceName") }]);
  for (const account of cluster.objects("ServiceAccount")) {
    const secrets = [...account.get("secrets").items(), ...account.get("imagePullSecrets").items()];
    add(
      account,
      "other",
      secrets.map((secret) => ({ kind: "Secret", name: secret.get("name") })),
    );
  }
  for (const secret of cluster.objects("Secret")) {
    const name = secret.get("metadata", "annotations", "kubernetes.io/service-account.name");
    if (secret.get("type").text === "kubernetes.io/service-account-token")
      add(secret, "other", [{ kind: "ServiceAccount", name }]);
  }
  return [...found, ...customReferences(cluster)];
}

/** Every place where an object here names another. */
export const referencesIn = perCluster<readonly ObjectReference[]>(collect);
