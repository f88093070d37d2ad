/** For each field that leads to one: the keys by which the items of a list are merged. Other lists are replaced. */
export interface MergeKeys {
  readonly keys?: readonly string[];
  /** Of a map, or of each item of a list. */
  readonly fields?: Readonly<Record<string, MergeKeys>>;
}

const BY_NAME: MergeKeys = { keys: ["name"] };
const metadata: MergeKeys = { fields: { finalizers: { keys: [] }, ownerReferences: { keys: ["uid"] } } };
const EPHEMERAL = { env: BY_NAME, volumeMounts: { keys: ["mountPath"] }, volumeDevices: { keys: ["devicePath"] } };
const CONTAINERS: MergeKeys = { ...BY_NAME, fields: { ...EPHEMERAL, ports: { keys: ["containerPort", "protocol"] } } };

function withSpec(fields: Readonly<Record<string, MergeKeys>>): MergeKeys {
  return { fields: { metadata, spec: { fields } } };
}

const POD = withSpec({
  containers: CONTAINERS,
  initContainers: CONTAINERS,
  ephemeralContainers: { ...BY_NAME, fields: EPHEMERAL },
  volumes: BY_NAME,
  imagePullSecrets: BY_NAME,
  hostAliases: { keys: ["ip"] },
  topologySpreadConstraints: { keys: ["topologyKey", "whenUnsatisfiable"] },
});
const WORKLOAD = withSpec({ template: POD });
const WEBHOOKS: MergeKeys = { fields: { metadata, webhooks: BY_NAME } };

const BY_KIND = new Map<string, MergeKeys>([
  ...["Deployment", "ReplicaSet", "DaemonSet", "StatefulSet", "Job", "ReplicationController"].map(
    (kind) => [kind, WORKLOAD] as const,
  ),
  ["Pod", POD],
  ["PodTemplate", { fields: { metadata, template: POD } }],
  ["CronJob", withSpec({ jobTemplate: WORKLOAD })],
  ["Service", withSpec({ ports: { keys: ["port", "protocol"] } })],
  ["ServiceAccount", { fields: { metadata, secrets: BY_NAME } }],
  ["MutatingWebhookConfiguration", WEBHOOKS],
  ["ValidatingWebhookConfiguration", WEBHOOKS],
]);

/** Kustomize carries the schema of Kubernetes 1.21, and knows no merge key of a later API or of a custom kind. */
const KNOWN_APIS =
  /^(v1|apps\/v1|autoscaling\/v(1|2beta[12])|(batch|policy|(admissionregistration|apiextensions|apiregistration|certificates|coordination|discovery|events|networking|node|rbac\.authorization|scheduling|storage)\.k8s\.io)\/v1(beta1)?)$/;

export function mergeKeysOf(apiVersion: string | undefined, kind: string | undefined): MergeKeys | undefined {
  if (!kind || !KNOWN_APIS.test(apiVersion ?? "")) return undefined;
  return BY_KIND.get(kind) ?? { fields: { metadata } };
}
