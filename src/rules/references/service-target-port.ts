import { defineRule, type Field, isBatch, isPortName, lackOfPort, listPorts, type Pods } from "../api.js";
import { maySelect, selectedPods, selectingServices, workloadsIn } from "./selection.js";

/** Ports of the sidecars that service meshes inject. */
const INJECTED = /envoy|istio|linkerd|dapr|consul/;

/** Annotations that ask for a sidecar whose ports may have any name. */
const ADDS_PORTS = /^sidecar\.(opentelemetry|jaegertracing)\.io\/inject$|^telegraf\.influxdata\.com\//;

function portLists({ containers }: Pods): Field[] {
  return containers.map((container) => container.get("ports"));
}

function lack(pods: Pods, target: Field): Field[] | undefined {
  const annotations = pods.template.get("metadata", "annotations").entries();
  if (annotations.some(([key]) => ADDS_PORTS.test(key))) return undefined;
  return pods.spec.get("containers").isComplete && pods.spec.get("initContainers").isComplete
    ? lackOfPort(portLists(pods), "name", target)
    : undefined;
}

export default defineRule({
  id: "service-target-port",
  summary: "A named target port must be the name of a container port of the selected pods",
  level: "error",
  check({ cluster, report }) {
    // Many Services can select the same pods.
    const isOffered = new Map<readonly Pods[], Map<string | undefined, boolean>>();
    for (const service of selectingServices(cluster)) {
      for (const port of service.get("spec", "ports").items()) {
        const target = port.get("targetPort");
        if (!isPortName(target) || INJECTED.test(target.text ?? "")) continue;
        const selected = selectedPods(cluster, service);
        const pods = selected.find(({ object }) => !isBatch(object)) ?? selected[0];
        const because = pods && lack(pods, target);
        if (!pods || !because || !cluster.isWhole) continue;
        // Pods of several workloads may each serve some of the ports.
        const answers = isOffered.get(selected) ?? new Map<string | undefined, boolean>();
        const mayBeOffered =
          answers.get(target.text) ??
          workloadsIn(cluster)
            .candidates(service.get("spec", "selector"))
            .some((other) => maySelect(service, other) && !lack(other, target));
        isOffered.set(selected, answers.set(target.text, mayBeOffered));
        if (mayBeOffered) continue;
        const names = listPorts(portLists(pods), "name");
        const cure = names ? `use a number, or one of ${names}` : "use a number, or name the container's port";
        report({
          at: target,
          because,
          message: `${service} sends traffic to the port ${target}, but no container of ${pods.object} has a port of that name`,
          related: [{ at: pods.spec.get("containers").key, label: "the selected pods' containers" }],
          help: isBatch(pods.object) ? `the selector picks only the pods of jobs: correct it, or ${cure}` : cure,
        });
      }
    }
  },
});
