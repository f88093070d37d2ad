import {
  type Cluster,
  type Field,
  identityOf,
  type KubeObject,
  perCluster,
  type Pods,
  podsOf,
  selects,
} from "../api.js";

/** What has pods with labels: a workload, or a custom kind with a pod template, such as Argo's Rollout. */
export type Labelled = Pick<Pods, "object" | "labels">;

/** Workloads by their labels, so that a Service is compared only with those that it may select. */
export class LabelIndex<T extends Labelled> {
  private readonly byLabel = new Map<string, T[]>();
  private readonly unsure: T[] = [];

  constructor(readonly all: readonly T[]) {
    const add = (key: string, pods: T): void =>
      void (this.byLabel.get(key)?.push(pods) ?? this.byLabel.set(key, [pods]));
    for (const pods of all) {
      if (pods.labels.value.kind === "unknown" || !pods.labels.isComplete) this.unsure.push(pods);
      else for (const [key, { text }] of pods.labels.entries()) add(text === undefined ? key : `${key}=${text}`, pods);
    }
  }

  /** Those that may have the rarest label of a selector. Every workload that it may select is among them. */
  candidates(selector: Field): readonly T[] {
    const [rarest] = selector
      .entries()
      .filter(([, { text, when }]) => text !== undefined && when.length === selector.when.length)
      .map(([key, { text }]) => [this.byLabel.get(`${key}=${text}`) ?? [], this.byLabel.get(key) ?? []] as const)
      .sort((a, b) => a[0].length + a[1].length - b[0].length - b[1].length);
    return rarest ? [...rarest[0], ...rarest[1], ...this.unsure] : this.all;
  }
}

export const workloadsIn = perCluster((cluster) => new LabelIndex([...podsOf(cluster)]));

/** The Services that pick pods by their labels. */
export function* selectingServices(cluster: Cluster): Generator<KubeObject> {
  for (const service of cluster.objects("Service")) {
    const hasSelector =
      service.get("spec", "selector").entries().length > 0 && service.get("spec", "type").text !== "ExternalName";
    if (hasSelector && !service.leavesToOthers("spec", "selector")) yield service;
  }
}

const selections = perCluster(() => new Map<string, readonly Pods[]>());

/** The workloads here whose pods a Service certainly selects. Services that select alike get the same list. */
export function selectedPods(cluster: Cluster, service: KubeObject): readonly Pods[] {
  const selector = service.get("spec", "selector");
  const key = identityOf(service.namespace, selector)?.concat(service.world);
  const known = key && selections(cluster).get(key);
  if (known) return known;
  // A map that is only partly known still matches itself.
  const whole = selector.isComplete ? undefined : identityOf(selector);
  const selected = workloadsIn(cluster)
    .candidates(selector)
    .filter(
      ({ object, labels }) =>
        object.world === service.world &&
        object.namespace.compare(service.namespace) === "same" &&
        (selects(selector, labels).matches || (whole !== undefined && whole === identityOf(labels))),
    );
  if (key) selections(cluster).set(key, selected);
  return selected;
}

/** Whether nothing that is known keeps a Service from selecting these pods. */
export function maySelect(service: KubeObject, { object, labels }: Labelled): boolean {
  return (
    object.namespace.compare(service.namespace) !== "different" &&
    selects(service.get("spec", "selector"), labels).misses.length === 0
  );
}
