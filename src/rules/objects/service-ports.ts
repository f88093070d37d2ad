import { coexist, defineRule, type Field, isBlank, type KubeObject, type Report, textOr } from "../api.js";
import { repeats } from "./repeats.js";

const NODE_PORTS = { least: 30000, most: 32767 };

function* missingPorts(service: KubeObject, spec: Field): Generator<Report> {
  const [ports, type, address, addresses] = [
    spec.get("ports"),
    spec.get("type"),
    spec.get("clusterIP"),
    spec.get("clusterIPs"),
  ];
  const mayBeHeadless = [address, ...addresses.items()].some(
    (one) => !isBlank(one) && one.compare("None") !== "different",
  );
  if (!isBlank(ports) || mayBeHeadless || !addresses.isComplete) return;
  if ((textOr(type, "ClusterIP") ?? "ExternalName") === "ExternalName") return;
  yield {
    at: spec,
    because: [ports, type, address],
    message: `${service} has no port`,
    help: `add a port, or make it headless with ${service.spell(address)} = "None"`,
  };
}

function* unnamedPorts(service: KubeObject, ports: readonly Field[]): Generator<Report> {
  for (const port of ports) {
    const name = port.get("name");
    // Another port that certainly exists whenever this one does.
    const other = isBlank(name) && ports.find((one) => one !== port && coexist(one, port));
    if (!other) continue;
    yield {
      at: port,
      because: [name, other],
      message: `${service} has several ports, so each needs a name`,
      label: "no name",
      help: 'give it a name such as "http"',
    };
  }
}

function* repeatedPorts(service: KubeObject, ports: readonly Field[]): Generator<Report> {
  for (const name of ["name", "port", "nodePort"]) {
    const keyOf = (port: Field): Field[] => [
      port.get(name),
      ...(name === "name" ? [] : [port.get("protocol").or("TCP")]),
    ];
    for (const [port, first] of repeats(ports, keyOf)) {
      const at = port.get(name);
      if (at.number === 0) continue;
      yield {
        at,
        because: [...keyOf(port), ...keyOf(first)],
        message: `two ports of ${service} have the ${service.spell(at)} ${at}`,
        related: [{ at: first.get(name), label: "the first" }],
        help: name === "name" ? "give each port a name of its own" : "use a number once for each protocol",
      };
    }
  }
}

function* nodePorts(service: KubeObject, ports: readonly Field[], type: Field): Generator<Report> {
  for (const at of ports.map((port) => port.get("nodePort"))) {
    const { number } = at;
    if (!number) continue;
    if (textOr(type, "ClusterIP") === "ClusterIP") {
      yield {
        at,
        because: [type],
        message: `${service} is of type ClusterIP, so it cannot have a ${service.spell(at)}`,
        help: 'set type to "NodePort" or "LoadBalancer", or remove the node port',
      };
    } else if (number < NODE_PORTS.least || number > NODE_PORTS.most) {
      yield {
        at,
        // A cluster can be started with another range.
        level: "warning",
        message: `the node port ${at} of ${service} is outside the default range, ${NODE_PORTS.least}-${NODE_PORTS.most}`,
        help: "choose one in the range, or leave it out; if the cluster sets --service-node-port-range, suppress this",
      };
    }
  }
}

export default defineRule({
  id: "service-ports",
  summary: "A Service needs ports that are named, distinct and fit its type",
  level: "error",
  check({ cluster, report }) {
    for (const service of cluster.objects("Service")) {
      const spec = service.get("spec");
      const ports = spec.get("ports").items();
      [
        ...missingPorts(service, spec),
        ...unnamedPorts(service, ports),
        ...repeatedPorts(service, ports),
        ...nodePorts(service, ports, spec.get("type")),
      ].forEach(report);
    }
  },
});
