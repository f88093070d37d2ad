import { RBAC_GROUP } from "../api/kinds.js";
import {
  absolutePath,
  address,
  addressRange,
  among,
  between,
  type Constraint,
  countOrPartOfAll,
  countOrShare,
  csiDriverName,
  dataKey,
  dnsLabel,
  driverName,
  fileMode,
  hostName,
  hostOrAddress,
  labelKey,
  labelValue,
  matching,
  natural,
  port,
  portName,
  portNumber,
  positive,
  relativePath,
  segment,
  startOfSubdomain,
  subdomain,
  text,
  userId,
} from "./constraints.js";

type Constraints = Readonly<Record<string, Constraint>>;

const REPLICAS: Constraints = { replicas: natural, minReadySeconds: natural };
const ROLLING: Constraints = { maxUnavailable: countOrPartOfAll, maxSurge: countOrShare };
const KEY_OF_OBJECT: Constraints = { name: subdomain, key: dataKey };
const FILES: Constraints = { defaultMode: fileMode };
const IDENTITY: Constraints = { runAsUser: userId, runAsGroup: userId };
const WEIGHTED: Constraints = { weight: between(1, 100) };
const RETENTION = among("Retain", "Delete");

const clusterAddress: Constraint = (field) => (field.text === "None" ? undefined : address(field));

const POD_FIELD =
  /^(metadata\.(name|namespace|uid|labels|annotations|(labels|annotations)\['.+'\])|spec\.(nodeName|host|serviceAccountName)|status\.(hostIP|podIP)s?)$/;

const RESOURCE_NAME = matching(
  '"cpu", "memory", "ephemeral-storage", or a name with a domain such as "nvidia.com/gpu"',
  /^(cpu|memory|ephemeral-storage|hugepages-\S+|\S+\/\S+)$/,
);

const PODS: Readonly<Record<string, Constraints>> = {
  ConfigMapEnvSource: { name: startOfSubdomain },
  ConfigMapKeySelector: KEY_OF_OBJECT,
  ConfigMapVolumeSource: FILES,
  Container: { name: dnsLabel },
  ContainerPort: { name: portName, containerPort: portNumber, hostPort: between(0, 65535) },
  DownwardAPIVolumeFile: { path: relativePath, mode: fileMode },
  DownwardAPIVolumeSource: FILES,
  EnvVar: { name: matching('a name without "="', /^[^=]*$/) },
  GRPCAction: { port: portNumber },
  GitRepoVolumeSource: { directory: relativePath },
  HostAlias: { ip: address, hostnames: subdomain },
  HTTPGetAction: { port },
  HTTPHeader: { name: matching('a name of letters, digits and "-"', /^[-A-Za-z0-9]+$/) },
  KeyToPath: { path: relativePath, mode: fileMode },
  NFSVolumeSource: { path: absolutePath },
  NodeSelectorRequirement: { key: labelKey },
  ObjectMeta: { finalizers: labelKey },
  ObjectFieldSelector: {
    apiVersion: among("v1"),
    fieldPath: matching('a field that pods expose, such as "metadata.name" or "status.podIP"', POD_FIELD),
  },
  PodAffinityTerm: { topologyKey: labelKey, namespaces: dnsLabel },
  PodDNSConfig: {
    nameservers: address,
    searches: matching("a domain in lower case", /^[a-z0-9_.-]{1,254}$/),
  },
  PodOS: { name: among("linux", "windows") },
  PodReadinessGate: { conditionType: labelKey },
  PodSecurityContext: { ...IDENTITY, fsGroup: userId, supplementalGroups: userId },
  PodSpec: {
    activeDeadlineSeconds: positive,
    hostname: dnsLabel,
    subdomain: dnsLabel,
    nodeName: subdomain,
    priorityClassName: subdomain,
    runtimeClassName: subdomain,
    serviceAccountName: subdomain,
  },
  PreferredSchedulingTerm: WEIGHTED,
  Probe: {
    initialDelaySeconds: natural,
    timeoutSeconds: natural,
    periodSeconds: natural,
    successThreshold: natural,
    failureThreshold: natural,
  },
  ProjectedVolumeSource: FILES,
  ResourceFieldSelector: {
    resource: matching(
      'a limit or request, such as "limits.memory"',
      /^(limits|requests)\.(cpu|memory|ephemeral-storage|hugepages-.*)$/,
    ),
  },
  SecretEnvSource: { name: startOfSubdomain },
  SecretKeySelector: KEY_OF_OBJECT,
  SecretVolumeSource: FILES,
  SecurityContext: IDENTITY,
  ServiceAccountTokenProjection: { expirationSeconds: between(600, 2 ** 32), path: relativePath },
  Sysctl: { name: matching('a name such as "net.core.somaxconn"', /^(?=.{1,253}$)[a-z0-9][-\w./]*$/) },
  TCPSocketAction: { port },
  Toleration: { key: labelKey, value: labelValue },
  TopologySpreadConstraint: { maxSkew: positive, minDomains: positive, matchLabelKeys: labelKey },
  Volume: { name: dnsLabel },
  VolumeMount: { subPath: relativePath, subPathExpr: relativePath },
  WeightedPodAffinityTerm: WEIGHTED,
  WindowsSecurityContextOptions: { gmsaCredentialSpecName: subdomain },
};

const WORKLOADS: Readonly<Record<string, Constraints>> = {
  ContainerResourceMetricSource: { container: dnsLabel, name: RESOURCE_NAME },
  CronJobSpec: {
    startingDeadlineSeconds: natural,
    successfulJobsHistoryLimit: natural,
    failedJobsHistoryLimit: natural,
    timeZone: matching('a zone such as "Europe/Berlin"', /^[\w.+-]+(\/[\w.+-]+)*$/),
  },
  CrossVersionObjectReference: { kind: segment, name: segment },
  DaemonSetSpec: { minReadySeconds: natural, revisionHistoryLimit: natural },
  DeploymentSpec: { ...REPLICAS, revisionHistoryLimit: natural, progressDeadlineSeconds: positive },
  HorizontalPodAutoscalerSpec: {
    minReplicas: natural,
    maxReplicas: positive,
    targetCPUUtilizationPercentage: positive,
  },
  HPAScalingPolicy: { type: among("Pods", "Percent"), value: positive, periodSeconds: between(1, 1800) },
  HPAScalingRules: { stabilizationWindowSeconds: between(0, 3600), selectPolicy: among("Max", "Min", "Disabled") },
  JobSpec: {
    activeDeadlineSeconds: natural,
    backoffLimit: natural,
    backoffLimitPerIndex: natural,
    completions: natural,
    maxFailedIndexes: natural,
    parallelism: natural,
    ttlSecondsAfterFinished: natural,
  },
  LabelSelectorRequirement: { key: labelKey, operator: among("In", "NotIn", "Exists", "DoesNotExist") },
  MetricIdentifier: { name: segment },
  MetricSpec: { type: among("Resource", "ContainerResource", "Pods", "Object", "External") },
  MetricTarget: { type: among("Utilization", "Value", "AverageValue"), averageUtilization: positive },
  PodDisruptionBudgetSpec: { minAvailable: countOrPartOfAll, maxUnavailable: countOrPartOfAll },
  PodFailurePolicyOnPodConditionsPattern: { type: labelKey, status: among("True", "False", "Unknown") },
  ReplicaSetSpec: REPLICAS,
  RollingUpdateDaemonSet: ROLLING,
  RollingUpdateDeployment: ROLLING,
  RollingUpdateStatefulSetStrategy: { partition: natural },
  StatefulSetPersistentVolumeClaimRetentionPolicy: { whenDeleted: RETENTION, whenScaled: RETENTION },
  StatefulSetSpec: { ...REPLICAS, serviceName: dnsLabel },
};

const NETWORK: Readonly<Record<string, Constraints>> = {
  ClientIPConfig: { timeoutSeconds: between(1, 86400) },
  EndpointAddress: { ip: address },
  IngressRule: { host: hostName },
  IngressSpec: { ingressClassName: subdomain },
  IngressTLS: { hosts: hostOrAddress },
  IPBlock: { cidr: addressRange, except: addressRange },
  NetworkPolicyPort: { port, endPort: portNumber },
  ServiceBackendPort: { number: between(0, 65535), name: portName },
  ServicePort: {
    name: dnsLabel,
    port: portNumber,
    // Zero stands for the Service's own port.
    targetPort: (field) => (field.number === 0 ? undefined : port(field)),
    appProtocol: labelKey,
  },
  ServiceSpec: {
    clusterIP: clusterAddress,
    clusterIPs: clusterAddress,
    externalIPs: address,
    externalName: text("a host name in lower case, without scheme, port or path", (name) =>
      /^(?=.{1,254}$)[a-z0-9][a-z0-9.-]*$/.test(name),
    ),
    healthCheckNodePort: between(0, 65535),
    loadBalancerClass: labelKey,
    loadBalancerSourceRanges: addressRange,
  },
  TypedLocalObjectReference: { apiGroup: subdomain },
};

const ACCESS_AND_STORAGE: Readonly<Record<string, Constraints>> = {
  CSIPersistentVolumeSource: { driver: csiDriverName },
  CSIVolumeSource: { driver: csiDriverName },
  LimitRangeItem: {
    type: matching('"Container", "Pod" or "PersistentVolumeClaim"', /^(Container|Pod|PersistentVolumeClaim|\S+\/\S+)$/),
  },
  PersistentVolumeClaimSpec: { storageClassName: subdomain },
  PersistentVolumeSpec: { storageClassName: subdomain },
  RoleRef: { apiGroup: among(RBAC_GROUP), kind: among("Role", "ClusterRole"), name: segment },
  StorageClass: { provisioner: driverName },
  TopologySelectorLabelRequirement: { key: labelKey },
};

/** What the API server asks of single values, by the API's type and field. For a list, it asks it of each item. */
export const VALUE_CONSTRAINTS: Readonly<Record<string, Constraints>> = {
  ...PODS,
  ...WORKLOADS,
  ...NETWORK,
  ...ACCESS_AND_STORAGE,
};

/** The same for the keys of maps. */
export const KEY_CONSTRAINTS: Readonly<Record<string, Constraints>> = {
  ConfigMap: { data: dataKey, binaryData: dataKey },
  ResourceRequirements: { limits: RESOURCE_NAME, requests: RESOURCE_NAME },
  ResourceQuotaSpec: { hard: labelKey },
  Secret: { data: dataKey, stringData: dataKey },
};

/** Fields that must not be missing or empty, besides those that the schemas call required. */
export const ALSO_REQUIRED: Readonly<Record<string, readonly string[]>> = {
  AggregationRule: ["clusterRoleSelectors"],
  AWSElasticBlockStoreVolumeSource: ["volumeID"],
  AzureDiskVolumeSource: ["diskName", "diskURI"],
  AzureFilePersistentVolumeSource: ["secretName", "shareName"],
  AzureFileVolumeSource: ["secretName", "shareName"],
  CephFSPersistentVolumeSource: ["monitors"],
  CinderVolumeSource: ["volumeID"],
  ConfigMapEnvSource: ["name"],
  ConfigMapKeySelector: ["name"],
  ConfigMapProjection: ["name"],
  ConfigMapVolumeSource: ["name"],
  Container: ["image"],
  EphemeralVolumeSource: ["volumeClaimTemplate"],
  ExecAction: ["command"],
  FlexVolumeSource: ["driver"],
  GCEPersistentDiskVolumeSource: ["pdName"],
  GitRepoVolumeSource: ["repository"],
  GlusterfsPersistentVolumeSource: ["endpoints", "path"],
  GlusterfsVolumeSource: ["endpoints", "path"],
  HostAlias: ["ip"],
  ISCSIPersistentVolumeSource: ["targetPortal", "iqn"],
  ISCSIVolumeSource: ["targetPortal", "iqn"],
  JobTemplateSpec: ["spec"],
  LocalVolumeSource: ["path"],
  PersistentVolume: ["spec"],
  PersistentVolumeClaimTemplate: ["spec"],
  PersistentVolumeSpec: ["accessModes"],
  Pod: ["spec"],
  PodDNSConfigOption: ["name"],
  PodFailurePolicyOnExitCodesRequirement: ["operator", "values"],
  PodFailurePolicyOnPodConditionsPattern: ["type"],
  PodFailurePolicyRule: ["action"],
  PodOS: ["name"],
  PodReadinessGate: ["conditionType"],
  PodTemplateSpec: ["spec"],
  QuobyteVolumeSource: ["registry", "volume"],
  RBDPersistentVolumeSource: ["monitors", "image"],
  RBDVolumeSource: ["monitors", "image"],
  ScopedResourceSelectorRequirement: ["scopeName", "operator"],
  SecretEnvSource: ["name"],
  SecretKeySelector: ["name"],
  SecretProjection: ["name"],
  SecretVolumeSource: ["secretName"],
  Sysctl: ["name"],
  TopologySelectorLabelRequirement: ["key", "values"],
  VsphereVirtualDiskVolumeSource: ["volumePath"],
};
