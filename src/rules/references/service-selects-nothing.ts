import type { Miss } from "../../kubernetes/api/selectors.js";
import { MASK } from "../../values/describe.js";
import {
  areInOneModule,
  type Cluster,
  defineRule,
  isBatch,
  type KubeObject,
  nearest,
  type Pods,
  type Report,
  selects,
} from "../api.js";
import { applicationName, podsPerhapsMeant } from "./meant-pods.js";
import { LabelIndex, type Labelled, maySelect, selectedPods, selectingServices, workloadsIn } from "./selection.js";

/** Labels that controllers, operators or the pods themselves add at run time. */
const SET_AT_RUN_TIME =
  /pod-name|pod-index|-hash$|job-name|controller-uid|role|leader|primary|master|active|sealed|ready/i;

/** Labels under a domain other than that of Kubernetes are an operator's, for the pods that it makes. */
const OF_AN_OPERATOR = /^(?![^/]*\bkubernetes\.io\/)[^/]+\//;

/** `api` and `app`, or `db-ro` and `db-rw`: a short word that differs is another word. */
function differInShortWord(a: string, b: string): boolean {
  const [these = [], those = []] = [a, b].map((text) => text.toLowerCase().split(/[-_.]/));
  return these.some((word, index) => word.length <= 3 && word.length === those[index]?.length && word !== those[index]);
}

/** A Job with a Service's name usually prepares or backs up the application, and is not what the Service selects. */
function isNamesake(workload: KubeObject, service: KubeObject): boolean {
  const name = applicationName(workload);
  return !isBatch(workload) && name !== undefined && name === applicationName(service);
}

/** Custom kinds with a pod template, such as Argo's Rollout, run pods too. */
function customPods(cluster: Cluster): Labelled[] {
  return cluster
    .objects()
    .filter((object) => !object.isBuiltIn && !object.get("spec", "template").isAbsent)
    .map((object) => ({ object, labels: object.get("spec", "template", "metadata", "labels") }));
}

function isTypo({ key, wanted, found }: Miss, { labels }: Pods): boolean {
  if (found.isAbsent)
    return labels
      .entries()
      .some(([other, value]) => value.compare(wanted) === "same" && (nearest(key, [other]) || other.endsWith("/name")));
  const [a, b] = [wanted.text, found.text];
  // Names that differ in a number or by a whole word, as db-1 and db-2 or web and web-canary, are different workloads.
  if (!a || !b || a.replace(/\d/g, "") === b.replace(/\d/g, "") || differInShortWord(a, b)) return false;
  const [short = "", long = ""] = [a, b].sort((x, y) => x.length - y.length);
  return nearest(a, [b]) !== undefined || (long.startsWith(short) && /^[a-z]{1,4}$/.test(long.slice(short.length)));
}

/** Pods may come from elsewhere too, so it takes a sign that these are the pods that were meant. */
function judge(cluster: Cluster, service: KubeObject, pods: Pods, isServed: boolean): Report | undefined {
  const { object, labels } = pods;
  const selector = service.get("spec", "selector");
  const { matches, misses } = selects(selector, labels);
  const isReferenced = [selector, ...selector.entries().map(([, value]) => value)].some((field) =>
    // Any pod may have a workload's name in a label. Only a reference to its labels shows that its own pods are meant.
    cluster.reads(field).some((read) => read.object === object && (read.attribute !== "metadata.name" || matches)),
  );
  const isBeside = areInOneModule(object.owner, service.owner);
  const isMeant = isBeside && !isServed && isNamesake(object, service);
  const level = isReferenced ? "error" : "warning";
  const namespaces = object.namespace.compare(service.namespace);

  if (matches && namespaces === "different") {
    const isForgotten = isBeside && !isServed && !(service.namespace.isWritten && object.namespace.isWritten);
    if (!isReferenced && !isForgotten && !isMeant) return undefined;
    return {
      at: selector,
      level,
      because: [service.namespace, ...selector.entries().flatMap(([key, value]) => [value, labels.get(key)])],
      message: `${service} in ${service.namespace} cannot select the pods of ${object}, which run in ${object.namespace}`,
      label: `selects pods in ${service.namespace} only`,
      related: [{ at: object.namespace, label: `the pods are in ${object.namespace}` }],
      help: `put the Service in ${object.namespace}`,
    };
  }
  const [miss] = misses.filter(({ key, found }) => !(found.isAbsent && SET_AT_RUN_TIME.test(key)));
  if (!miss || namespaces !== "same") return undefined;
  if (!isReferenced && misses.some(({ key, found }) => found.isAbsent && OF_AN_OPERATOR.test(key))) return undefined;
  const isNearMiss = isBeside && !isServed && misses.length === 1 && isTypo(miss, pods);
  if (!isReferenced && !isNearMiss && !isMeant) return undefined;
  const { key, wanted, found } = miss;
  const label = selector.marks?.sensitive ? MASK : `"${key}"`;
  const has = found.isAbsent ? `have no label ${label}` : `have ${found}`;
  return {
    // If the whole selector comes from another object, the mistake is this reference, and not that object's labels.
    at: selector.value.from ? selector : wanted,
    level,
    because: [wanted],
    message: `${service} selects ${label} = ${wanted}, but the pods of ${object} ${has}`,
    related: [{ at: found, label: "the pods' labels" }],
    help: "select labels of the pod template: the labels of the workload itself are not on its pods",
  };
}

export default defineRule({
  id: "service-selects-nothing",
  summary: "A Service gets endpoints only from pods in its namespace that have every label of its selector",
  level: "warning",
  check({ cluster, report }) {
    if (!cluster.isWhole) return;
    const services = [...selectingServices(cluster)].map((service) => ({
      service,
      selected: selectedPods(cluster, service),
    }));
    const idle = services.filter(({ selected }) => selected.length === 0);
    if (idle.length === 0) return;
    const served = new Set([...new Set(services.map(({ selected }) => selected))].flat().map(({ object }) => object));
    const custom = new LabelIndex(customPods(cluster));
    for (const { service } of idle) {
      const selector = service.get("spec", "selector");
      const own = workloadsIn(cluster)
        .candidates(selector)
        .filter(({ object }) => object.world === service.world);
      if ([...own, ...custom.candidates(selector)].some((pods) => maySelect(service, pods))) continue;
      // A chart in the namespace has pods of its own, so similar labels do not show which pods are meant.
      const hasChart = cluster.releases.some(({ namespace }) => namespace.compare(service.namespace) === "same");
      const reports = podsPerhapsMeant(cluster, service).flatMap(
        (pods) =>
          judge(
            cluster,
            service,
            pods,
            served.has(pods.object) || (hasChart && pods.object.name.compare(service.name) !== "same"),
          ) ?? [],
      );
      const found = reports.find(({ level }) => level === "error") ?? reports[0];
      if (found) report(found);
    }
  },
});
