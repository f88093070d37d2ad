import type { Verdict } from "../../kubernetes/api/selectors.js";
import {
  type Cluster,
  defineRule,
  type KubeObject,
  labelSelectorVerdict,
  lackOfPort,
  listPorts,
  type Report,
} from "../api.js";
import { LabelIndex, type Labelled } from "./selection.js";

function servicesBy(cluster: Cluster, ...path: string[]): LabelIndex<Labelled> {
  return new LabelIndex(cluster.objects("Service").map((object) => ({ object, labels: object.get(...path) })));
}

/** The Services that a ServiceMonitor may select, in the namespaces where it looks. None if those are not known. */
function servicesInReach(cluster: Cluster, monitor: KubeObject, index: LabelIndex<Labelled>): KubeObject[] {
  const [any, names] = ["any", "matchNames"].map((name) => monitor.get("spec", "namespaceSelector", name));
  const isAnywhere = any?.or("false").text;
  if (!names?.isComplete || isAnywhere === undefined) return [];
  const namespaces = names.isEmpty ? [monitor.namespace] : names.items();
  const mayBeThere = ({ namespace }: KubeObject): boolean =>
    isAnywhere === "true" || namespaces.some((one) => one.compare(namespace) !== "different");
  // A chart that was not seen may bring the Service that is meant.
  const hasUnseen = cluster.releases.some(
    (release) =>
      !release.chart?.isSeenInFull &&
      (isAnywhere === "true" || namespaces.some((one) => one.compare(release.namespace) !== "different")),
  );
  return hasUnseen
    ? []
    : index
        .candidates(monitor.get("spec", "selector", "matchLabels"))
        .map(({ object }) => object)
        .filter((service) => service.world === monitor.world && mayBeThere(service));
}

function wrongPorts(monitor: KubeObject, services: readonly KubeObject[], selected: KubeObject): Report[] {
  const lists = services.map((service) => service.get("spec", "ports"));
  return monitor
    .get("spec", "endpoints")
    .items()
    .map((endpoint) => endpoint.get("port"))
    .flatMap((port) => {
      const because = port.text && lackOfPort(lists, "name", port);
      if (!because) return [];
      const names = listPorts([selected.get("spec", "ports")], "name");
      return {
        at: port,
        because: [...because, selected.get("metadata", "labels")],
        message: `${monitor} scrapes the port ${port}, but ${selected} has no port of that name`,
        related: [{ at: { range: selected.get("spec", "ports").key.range }, label: "the Service's ports" }],
        help: `${names ? `use one of ${names}` : "give the Service's port a name, and use it"}: this is the name of a Service's port, and not a number or a container's port`,
      };
    });
}

export default defineRule({
  id: "service-monitor-target",
  summary: "A ServiceMonitor selects Services by their own labels, and names one of their ports",
  level: "warning",
  check({ cluster, report }) {
    const monitors = [...cluster.objects("ServiceMonitor.monitoring.coreos.com")];
    if (!cluster.isWhole || monitors.length === 0) return;
    const [byOwnLabels, byPodLabels] = [
      servicesBy(cluster, "metadata", "labels"),
      servicesBy(cluster, "spec", "selector"),
    ];
    for (const monitor of monitors) {
      const selector = monitor.get("spec", "selector");
      if (selector.get("matchLabels").isEmpty) continue;
      const isBeside = ({ namespace }: KubeObject): boolean =>
        namespace.compare(monitor.namespace) === "same" || !monitor.get("spec", "namespaceSelector").isEmpty;
      const verdictOn = (service: KubeObject, ...path: string[]): Verdict =>
        labelSelectorVerdict(selector, service.get(...path));
      const possible = servicesInReach(cluster, monitor, byOwnLabels).filter(
        (service) => verdictOn(service, "metadata", "labels").misses.length === 0,
      );
      const selected = possible.find(
        (service) => isBeside(service) && verdictOn(service, "metadata", "labels").matches,
      );
      if (selected) wrongPorts(monitor, possible, selected).forEach(report);
      const meant =
        possible.length === 0 &&
        servicesInReach(cluster, monitor, byPodLabels).find(
          (service) => isBeside(service) && verdictOn(service, "spec", "selector").matches,
        );
      if (!meant) continue;
      report({
        at: selector.get("matchLabels"),
        because: [meant.get("metadata", "labels")],
        message: `${monitor} selects the labels of the pods behind ${meant}, but the Service itself does not have them`,
        related: [{ at: meant.get("metadata").key, label: "its own labels go here" }],
        help: "put the same labels on the Service, or use a PodMonitor",
      });
    }
  },
});
