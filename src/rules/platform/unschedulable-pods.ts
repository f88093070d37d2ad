import { type NodeGroup, nodesOf, type Taint } from "../../kubernetes/cloud/node-groups.js";
import { talksTo } from "../../kubernetes/connection/cluster-version.js";
import { deepMarks } from "../../values/marks.js";
import { type Cluster, defineTerraformRule, type Field, type KubeObject, type Pods, podsOf } from "../api.js";

/** Such a chart makes nodes, or installs what does, or changes pods as they are admitted. */
const CHANGES_THE_PICTURE = /karpenter|argo-?cd|(?<![a-z])flux|kyverno|gatekeeper|virtual-kubelet|castai|ocean/;
/** The kubelet and the cloud set these. */
const NOT_THE_USERS =
  /(kubernetes\.io|k8s\.io|amazonaws\.com|google\.com|gke\.io|azure\.com|nvidia\.com)\/|^agentpool$/;

/** GKE gives the pods of a class its toleration, and may make nodes for it. */
const COMPUTE_CLASS = "cloud.google.com/compute-class";

/** What keeps the pods off one group. */
interface Obstacle {
  readonly at: Field;
  readonly selector?: Field;
}

function mayTolerate({ spec, containers }: Pods, { key, value, effect }: Taint): boolean {
  const tolerations = spec.get("tolerations");
  const mayBe = (field: Field, text: string): boolean => field.or(text).compare(text) !== "different";
  const mayMatch = (one: Field): boolean =>
    mayBe(one.get("key"), key) &&
    mayBe(one.get("effect"), effect) &&
    (one.get("operator").or("Equal").text !== "Equal" || one.get("value").or("").compare(value.or("")) !== "different");
  // An admission plugin adds the toleration for a resource that the pod asks for, such as a GPU.
  const asksForIt = containers.some((one) => !one.get("resources", "limits", key).isAbsent);
  return asksForIt || !tolerations.isComplete || tolerations.items().some(mayMatch);
}

function obstacleOn(group: NodeGroup, pods: Pods, selectors: readonly [string, Field][]): Obstacle | undefined {
  const unmet = selectors.find(([key, wanted]) => {
    const label = group.labels.get(key);
    return label.isAbsent ? !group.mayHaveOtherLabels : label.compare(wanted) === "different";
  });
  const taint = group.taints.find((one) => !mayTolerate(pods, one));
  return unmet ? { at: group.labels, selector: unmet[1] } : taint && { at: taint.at };
}

/** Many charts have a webhook, and all but those above leave tolerations alone. */
function mayChangePods({ kind, origin }: KubeObject): boolean {
  return kind.startsWith("MutatingAdmissionPolicy") || (kind === "MutatingWebhookConfiguration" && !origin.template);
}

function mayGetOtherNodes(cluster: Cluster): boolean {
  return (
    cluster.unread.length > 0 ||
    cluster.releases.some(({ chart, chartName }) => {
      const name = chart?.tree?.chart.name ?? chartName.chart.text;
      return name === undefined || CHANGES_THE_PICTURE.test(name);
    }) ||
    cluster.objects().some((object) => CHANGES_THE_PICTURE.test(object.group ?? "") || mayChangePods(object))
  );
}

/** An admission plugin, which AKS runs, gives pods the tolerations that their namespace lists. */
function mayAddTolerations(namespace: KubeObject): boolean {
  return !namespace.get("metadata", "annotations", "scheduler.alpha.kubernetes.io/defaultTolerations").isAbsent;
}

export default defineTerraformRule({
  id: "unschedulable-pods",
  summary: "Pods must fit the taints and labels of at least one of the cluster's node groups",
  level: "warning",
  check({ cluster, report }) {
    const workloads = [...podsOf(cluster)].filter(({ object }) => object.kind !== "DaemonSet");
    const nodes = workloads.length > 0 ? nodesOf(cluster.configuration) : undefined;
    if (!nodes || mayGetOtherNodes(cluster)) return;
    const { groups } = nodes;
    const isDeclared = (key: string): boolean =>
      !NOT_THE_USERS.test(key) && groups.some(({ labels }) => labels.get(key).isSet);
    const tolerant = cluster.objects("Namespace").filter(mayAddTolerations);
    for (const pods of workloads) {
      const { object, spec } = pods;
      const placements = [spec.get("nodeName"), spec.get("runtimeClassName"), spec.get("nodeSelector", COMPUTE_CLASS)];
      const isPlacedOtherwise = placements.some(({ isEmpty }) => !isEmpty);
      if (isPlacedOtherwise || object.get("spec", "replicas").number === 0) continue;
      if (tolerant.some(({ name }) => name.compare(object.namespace) !== "different")) continue;
      const selectors = spec
        .get("nodeSelector")
        .entries()
        .filter(([key, wanted]) => isDeclared(key) && wanted.isSet);
      const obstacles = groups.flatMap((group) => obstacleOn(group, pods, selectors) ?? []);
      if (obstacles.length < groups.length || !talksTo(object.instance, nodes.cluster)) continue;
      const taint = obstacles.find(({ selector }) => !selector)?.at;
      const selector = obstacles[0]?.selector;
      report({
        at: taint ? spec.get("tolerations") : (selector ?? spec),
        mistake: { name: object.toString() },
        related: [
          taint
            ? { at: taint, label: "they do not tolerate this taint" }
            : { at: obstacles[0]?.at ?? spec, label: "these are the labels" },
        ],
        because: obstacles.flatMap(({ at, selector: own }) => [
          spec.with({ kind: "null", marks: deepMarks(at.value) }),
          ...(own ? [own] : []),
        ]),
        message: `the pods of ${object} stay Pending: ${taint ? "each node group here that they could use has a taint that they do not tolerate" : "no node group here has the labels of their node selector"}`,
        help: taint ? "add a toleration, or a node group without the taint" : "select labels that a node group has",
      });
    }
  },
});
