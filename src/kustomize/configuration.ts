import type { Value } from "../values/value.js";
import { type FieldSpec, fieldSpecOf, kindAt, mergedSpecs, type NameReference } from "./field-specs.js";
import { itemsAt } from "./nodes.js";
import type { Kind } from "./resource.js";

const SPEC_LISTS = [
  "namePrefix",
  "nameSuffix",
  "namespace",
  "commonLabels",
  "labels",
  "templateLabels",
  "commonAnnotations",
  "images",
  "replicas",
  "varReference",
] as const;

/** Which fields each transformer changes. */
export interface Configuration extends Readonly<Record<(typeof SPEC_LISTS)[number], readonly FieldSpec[]>> {
  readonly nameReference: readonly NameReference[];
}

/** From `Kind`, `group/Kind` or `group/version/Kind`. */
function kindNamed(name: string): Kind {
  const [kind = "", ...rest] = name.split("/").reverse();
  const [group = "", version = ""] = rest.reverse();
  return { group, version, kind };
}

function specs(kinds: string, paths: string | readonly string[], creates = false): FieldSpec[] {
  return kinds.split(" ").flatMap((kind) => [paths].flat().map((path) => ({ ...kindNamed(kind), path, creates })));
}

const POD_SPECS: Readonly<Record<string, string>> = {
  Pod: "spec",
  PodTemplate: "template/spec",
  CronJob: "spec/jobTemplate/spec/template/spec",
};

function inPods(kinds: string, paths: readonly string[]): FieldSpec[] {
  return kinds.split(" ").flatMap((kind) =>
    specs(
      kind,
      paths.map((path) => `${POD_SPECS[kind] ?? "spec/template/spec"}/${path}`),
    ),
  );
}

function inContainers(...paths: string[]): string[] {
  return paths.flatMap((path) => [`containers/${path}`, `initContainers/${path}`]);
}

function inTemplates(map: string, statefulSet: string): FieldSpec[] {
  const workloads = `/v1/ReplicationController Deployment ReplicaSet DaemonSet ${statefulSet} batch/Job`;
  return [
    ...specs("", `metadata/${map}`, true),
    ...specs(workloads, `spec/template/metadata/${map}`, true),
    ...specs(
      "batch/CronJob",
      [`spec/jobTemplate/metadata/${map}`, `spec/jobTemplate/spec/template/metadata/${map}`],
      true,
    ),
  ];
}

const TEMPLATE_LABELS = [
  ...inTemplates("labels", "apps/StatefulSet"),
  ...specs("apps/StatefulSet", "spec/volumeClaimTemplates[]/metadata/labels", true),
];

const SCHEDULING_SELECTORS = ["podAffinity", "podAntiAffinity"]
  .flatMap((affinity) => [
    `affinity/${affinity}/preferredDuringSchedulingIgnoredDuringExecution/podAffinityTerm`,
    `affinity/${affinity}/requiredDuringSchedulingIgnoredDuringExecution`,
  ])
  .concat("topologySpreadConstraints")
  .map((term) => `${term}/labelSelector/matchLabels`);

const RBAC = "rbac.authorization.k8s.io";
const ADMISSION = "admissionregistration.k8s.io";
const DATA_USERS = "Pod PodTemplate Deployment ReplicaSet DaemonSet StatefulSet Job CronJob";
// Kustomize leaves ReplicaSets and PodTemplates out of these.
const OTHER_USERS = "Pod Deployment ReplicationController DaemonSet StatefulSet Job CronJob";

function named(kinds: string, ...referrers: FieldSpec[][]): NameReference[] {
  return kinds.split(" ").map((kind) => ({ target: kindNamed(kind), referrers: referrers.flat() }));
}

function dataPaths(name: string, inVolume: string): string[] {
  return [
    `volumes/${name}/${inVolume}`,
    `volumes/projected/sources/${name}/name`,
    ...inContainers(`env/valueFrom/${name}KeyRef/name`, `envFrom/${name}Ref/name`),
  ];
}

function annotations(...keys: string[]): string[] {
  return keys.map((key) => `metadata/annotations/${key.replace("/", "\\/")}`);
}

const NAME_REFERENCES = [
  named(
    "Deployment ReplicationController ReplicaSet StatefulSet",
    specs("HorizontalPodAutoscaler", "spec/scaleTargetRef/name"),
  ),
  named(
    "/v1/ConfigMap",
    inPods(DATA_USERS, dataPaths("configMap", "name")),
    specs("Node", "spec/configSource/configMap"),
    specs("Role ClusterRole", "rules/resourceNames"),
    specs("Ingress", annotations("nginx.ingress.kubernetes.io/fastcgi-params-configmap")),
  ),
  named(
    "/v1/Secret",
    inPods(DATA_USERS, [...dataPaths("secret", "secretName"), "imagePullSecrets/name"]),
    specs("Ingress", "spec/tls/secretName"),
    specs("Ingress", annotations("ingress.kubernetes.io/auth-secret", "nginx.ingress.kubernetes.io/auth-secret")),
    specs("Ingress", annotations("nginx.ingress.kubernetes.io/auth-tls-secret")),
    specs("ServiceAccount", "imagePullSecrets/name"),
    specs(
      "StorageClass",
      ["secretName", "adminSecretName", "userSecretName", "secretRef"].map((name) => `parameters/${name}`),
    ),
    specs("Role ClusterRole", "rules/resourceNames"),
    inPods("serving.knative.dev/v1/Service", ["containers/env/valueFrom/secretKeyRef/name"]),
    specs("PersistentVolume", "spec/azureFile/secretName"),
  ),
  named(
    "/v1/Service",
    specs("apps/StatefulSet", "spec/serviceName"),
    specs("Ingress", ["spec/backend/serviceName", "spec/rules/http/paths/backend/serviceName"]),
    specs("Ingress", ["spec/defaultBackend/service/name", "spec/rules/http/paths/backend/service/name"]),
    specs("apiregistration.k8s.io/APIService", "spec/service/name"),
    specs(
      `${ADMISSION}/ValidatingWebhookConfiguration ${ADMISSION}/MutatingWebhookConfiguration`,
      "webhooks/clientConfig/service",
    ),
  ),
  named(`${RBAC}/Role`, specs(`${RBAC}/RoleBinding`, "roleRef/name")),
  named(`${RBAC}/ClusterRole`, specs(`${RBAC}/RoleBinding ${RBAC}/ClusterRoleBinding`, "roleRef/name")),
  named(
    "/v1/ServiceAccount",
    specs(`${RBAC}/RoleBinding ${RBAC}/ClusterRoleBinding`, "subjects"),
    inPods(OTHER_USERS, ["serviceAccountName"]),
  ),
  named("/v1/PersistentVolumeClaim", inPods(OTHER_USERS, ["volumes/persistentVolumeClaim/claimName"])),
  named(
    "/v1/PersistentVolume",
    specs("PersistentVolumeClaim", "spec/volumeName"),
    specs("ClusterRole", "rules/resourceNames"),
  ),
  named(
    "storage.k8s.io/v1/StorageClass",
    specs("PersistentVolume PersistentVolumeClaim", "spec/storageClassName"),
    specs("StatefulSet", "spec/volumeClaimTemplates/spec/storageClassName"),
  ),
  named("scheduling.k8s.io/v1/PriorityClass", inPods(OTHER_USERS, ["priorityClassName"])),
  named(
    `${ADMISSION}/ValidatingAdmissionPolicy`,
    specs(`${ADMISSION}/ValidatingAdmissionPolicyBinding`, "spec/policyName"),
  ),
].flat();

/** As kustomize 5.8 has it. */
export const DEFAULT_CONFIGURATION: Configuration = {
  namePrefix: specs("", "metadata/name"),
  nameSuffix: specs("", "metadata/name"),
  namespace: [
    ...specs("Namespace", "metadata/name", true),
    ...specs("apiregistration.k8s.io/APIService", "spec/service/namespace", true),
    ...specs("apiextensions.k8s.io/CustomResourceDefinition", "spec/conversion/webhook/clientConfig/service/namespace"),
  ],
  labels: [],
  templateLabels: TEMPLATE_LABELS,
  commonLabels: [
    ...TEMPLATE_LABELS,
    ...specs("/v1/Service /v1/ReplicationController", "spec/selector", true),
    ...specs("Deployment ReplicaSet DaemonSet apps/StatefulSet", "spec/selector/matchLabels", true),
    ...inPods("apps/Deployment apps/StatefulSet", SCHEDULING_SELECTORS),
    ...specs("batch/Job policy/PodDisruptionBudget", "spec/selector/matchLabels"),
    ...specs("batch/CronJob", "spec/jobTemplate/spec/selector/matchLabels"),
    ...specs(
      "networking.k8s.io/NetworkPolicy",
      ["spec", "spec/ingress/from", "spec/egress/to"].map((peer) => `${peer}/podSelector/matchLabels`),
    ),
  ],
  commonAnnotations: inTemplates("annotations", "StatefulSet"),
  images: specs(
    "",
    ["spec", "spec/template/spec"].flatMap((pod) =>
      ["containers[]/image", "initContainers[]/image", "volumes[]/image/reference"].map((path) => `${pod}/${path}`),
    ),
    true,
  ),
  replicas: specs("Deployment ReplicationController ReplicaSet StatefulSet", "spec/replicas", true),
  varReference: [
    ...inPods(
      "Pod Deployment ReplicaSet DaemonSet StatefulSet Job CronJob",
      inContainers("args", "command", "env/value", "volumeMounts/mountPath"),
    ),
    ...inPods("Pod Deployment ReplicaSet DaemonSet Job", ["volumes/nfs/server"]),
    ...specs("CronJob", "spec/jobTemplate/spec/template/volumes/nfs/server"),
    ...specs("Deployment", "spec/template/metadata/annotations"),
    ...specs("Ingress", ["spec/rules/host", "spec/tls/hosts", "spec/tls/secretName"]),
    ...specs("Service", ["spec/ports/port", "spec/ports/targetPort"]),
    ...specs("StatefulSet", "spec/volumeClaimTemplates/spec/nfs/server"),
    ...specs("PersistentVolume", "spec/nfs/server"),
    ...specs("", ["metadata/labels", "metadata/annotations"]),
  ],
  nameReference: NAME_REFERENCES,
};

function configurationWith(
  specsOf: (name: (typeof SPEC_LISTS)[number]) => readonly FieldSpec[],
  nameReference: readonly NameReference[],
): Configuration {
  return {
    ...DEFAULT_CONFIGURATION,
    ...Object.fromEntries(SPEC_LISTS.map((name) => [name, specsOf(name)])),
    nameReference,
  };
}

/** From a file under `configurations`. */
export function configurationIn(document: Value | undefined): Configuration {
  return configurationWith(
    (name) => itemsAt(document, name).map(fieldSpecOf),
    itemsAt(document, "nameReference").map((one) => ({
      target: kindAt(one),
      referrers: itemsAt(one, "fieldSpecs").map(fieldSpecOf),
    })),
  );
}

export function mergedConfiguration(own: Configuration, other: Configuration): Configuration {
  if (other === own || other === DEFAULT_CONFIGURATION) return own;
  const references = new Set([...own.nameReference, ...other.nameReference]);
  return configurationWith((name) => mergedSpecs(own[name], other[name]), [...references]);
}

/** As `mergedConfiguration`. Kustomize sorts the first configuration, so in it a spec for one kind wins over one for all kinds. */
export function gathered(own: Configuration | undefined, other: Configuration): Configuration {
  if (own || other === DEFAULT_CONFIGURATION) return mergedConfiguration(own ?? other, other);
  const narrowFirst = (specs: readonly FieldSpec[]): FieldSpec[] =>
    specs.toSorted((a, b) => Number(!a.kind) - Number(!b.kind));
  return configurationWith((name) => mergedSpecs([], narrowFirst(other[name])), other.nameReference);
}
