import type { Field, TypedSchema } from "../../src/kubernetes/typed/schema.js";

/** Types that patch, list or query objects, and so stand for no one whole object. */
export const NOT_OBJECTS: ReadonlySet<string> = new Set([
  "kubernetes_all_namespaces",
  "kubernetes_annotations",
  "kubernetes_config_map_v1_data",
  "kubernetes_env",
  "kubernetes_labels",
  "kubernetes_manifest",
  "kubernetes_node_taint",
  "kubernetes_nodes",
  "kubernetes_resource",
  "kubernetes_resources",
  "kubernetes_secret_v1_data",
  "kubernetes_server_version",
  "kubernetes_token_request_v1",
]);

/** A type without a version in its name speaks `v1` of its kind's group, except for these. */
export const API_VERSIONS: Readonly<Record<string, string>> = {
  kubernetes_certificate_signing_request: "certificates.k8s.io/v1beta1",
  kubernetes_cron_job: "batch/v1beta1",
  kubernetes_csi_driver: "storage.k8s.io/v1beta1",
  kubernetes_ingress: "extensions/v1beta1",
  kubernetes_pod_disruption_budget: "policy/v1beta1",
  kubernetes_pod_security_policy: "policy/v1beta1",
};

export const SWITCHES: Readonly<Record<string, TypedSchema["switches"]>> = {
  kubernetes_horizontal_pod_autoscaler: { apiVersion: "autoscaling/v2beta2", withFields: ["metrics", "behavior"] },
};

/** A type's successor is its name with `_v1`, except for these. */
export const SUCCESSORS: Readonly<Record<string, string>> = {
  kubernetes_daemonset: "kubernetes_daemon_set_v1",
  kubernetes_horizontal_pod_autoscaler_v2beta2: "kubernetes_horizontal_pod_autoscaler_v2",
};

/** Arguments at the top of a resource that steer the provider. */
export const PROVIDER_ONLY = /^(id|timeouts|wait_.*|auto_approve|target_state|.*_wo_revision)$/;

/** Arguments that the provider accepts and never sends, as "version.Definition.argument". */
export const NEVER_SENT: ReadonlySet<string> = new Set([
  "v1.AzureFileVolumeSource.secret_namespace",
  "v1.LocalObjectReference.namespace",
  "v1.Volume.ceph_fs",
  "v1.Volume.local",
  "v2.HorizontalPodAutoscalerSpec.target_cpu_utilization_percentage",
  "v2beta2.HorizontalPodAutoscalerSpec.target_cpu_utilization_percentage",
]);

type Exception = Pick<Field, "api" | "conversion" | "layout" | "dropsZero" | "onlyWith">;

const OCTAL: Exception = { conversion: "octal" };
const DROPS_ZERO: Exception = { dropsZero: true };

/** Fields that the rule (same name in camel case, or its plural) does not describe, as "Definition.argument". */
export const EXCEPTIONS: Readonly<Record<string, Exception>> = {
  "AzureDiskVolumeSource.data_disk_uri": { api: "diskURI" },
  "ConfigMap.binary_data": { conversion: "string" },
  "ConfigMapVolumeSource.default_mode": OCTAL,
  "ContainerPort.host_port": DROPS_ZERO,
  "CronJobSpec.starting_deadline_seconds": DROPS_ZERO,
  "DaemonSetSpec.strategy": { api: "updateStrategy" },
  "DownwardAPIVolumeFile.mode": OCTAL,
  "DownwardAPIVolumeSource.default_mode": OCTAL,
  "GlusterfsPersistentVolumeSource.endpoints_name": { api: "endpoints" },
  "GlusterfsVolumeSource.endpoints_name": { api: "endpoints" },
  "JobSpec.active_deadline_seconds": DROPS_ZERO,
  "JobSpec.backoff_limit_per_index": { onlyWith: ["completion_mode", "Indexed"] },
  "JobSpec.completions": DROPS_ZERO,
  "JobSpec.max_failed_indexes": { onlyWith: ["completion_mode", "Indexed"] },
  "KeyToPath.mode": OCTAL,
  "LabelSelector.label_selector": { layout: "inline" },
  "NetworkPolicyPort.end_port": DROPS_ZERO,
  "PersistentVolumeSpec.persistent_volume_source": { layout: "inline" },
  "PodSpec.active_deadline_seconds": DROPS_ZERO,
  "ProjectedVolumeSource.default_mode": OCTAL,
  "ProjectedVolumeSource.sources": { layout: "split" },
  "RBDPersistentVolumeSource.ceph_monitors": { api: "monitors" },
  "RBDPersistentVolumeSource.rados_user": { api: "user" },
  "RBDPersistentVolumeSource.rbd_image": { api: "image" },
  "RBDPersistentVolumeSource.rbd_pool": { api: "pool" },
  "RBDVolumeSource.ceph_monitors": { api: "monitors" },
  "RBDVolumeSource.rados_user": { api: "user" },
  "RBDVolumeSource.rbd_image": { api: "image" },
  "RBDVolumeSource.rbd_pool": { api: "pool" },
  "Secret.binary_data": { api: "data", conversion: "string" },
  "Secret.binary_data_wo": { api: "data", conversion: "string" },
  "Secret.data": { api: "stringData" },
  "Secret.data_wo": { api: "stringData" },
  "SecretVolumeSource.default_mode": OCTAL,
  "ServiceBackendPort.number": DROPS_ZERO,
  "ServicePort.node_port": DROPS_ZERO,
  "ServicePort.target_port": DROPS_ZERO,
  "ServiceSpec.allocate_load_balancer_node_ports": { onlyWith: ["type", "LoadBalancer"] },
  "ServiceSpec.health_check_node_port": DROPS_ZERO,
  "ServiceSpec.load_balancer_class": { onlyWith: ["type", "LoadBalancer"] },
  "StorageClass.storage_provisioner": { api: "provisioner" },
};
