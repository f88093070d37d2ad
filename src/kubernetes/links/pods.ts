import type { Cluster } from "../model/cluster.js";
import type { Field } from "../model/field.js";
import type { KubeObject } from "../model/object.js";

/** The places in a container that say how to probe it or call it. */
export const HANDLERS: readonly (readonly string[])[] = [
  ["livenessProbe"],
  ["readinessProbe"],
  ["startupProbe"],
  ["lifecycle", "postStart"],
  ["lifecycle", "preStop"],
];

/** Where each kind keeps the pods that it runs. */
const TEMPLATE_PATHS = new Map<string, readonly string[]>([
  ["Pod", []],
  ["CronJob", ["spec", "jobTemplate", "spec", "template"]],
  ...["Deployment", "StatefulSet", "DaemonSet", "ReplicaSet", "ReplicationController", "Job"].map(
    (kind): [string, string[]] => [kind, ["spec", "template"]],
  ),
]);

/** The pods of a workload, or a bare Pod. */
export interface Pods<T = KubeObject> {
  readonly object: T;
  /** What holds their `metadata` and `spec`. */
  readonly template: Field;
  readonly labels: Field;
  readonly spec: Field;
  /** Init containers too. */
  readonly containers: readonly Field[];
}

export function podsFrom<T>(object: T, template: Field): Pods<T> {
  const spec = template.get("spec");
  const containers = [...spec.get("initContainers").items(), ...spec.get("containers").items()];
  return { object, template, labels: template.get("metadata", "labels"), spec, containers };
}

export function* podsOf<T extends KubeObject>(cluster: Cluster<T>): Generator<Pods<T>> {
  for (const object of cluster.objects(...TEMPLATE_PATHS.keys()))
    yield podsFrom(object, object.get(...(TEMPLATE_PATHS.get(object.kind) ?? [])));
}

/** Its pods run to an end, and serve nothing. */
export function isBatch({ kind }: KubeObject): boolean {
  return kind === "Job" || kind === "CronJob";
}
