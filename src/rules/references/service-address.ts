import { addressesIn, type ServiceAddress } from "../../kubernetes/links/addresses.js";
import {
  type Cluster,
  defineRule,
  type Field,
  groupBy,
  type KubeObject,
  lackOfPort,
  listPorts,
  type Report,
  slipOf,
  string,
} from "../api.js";
import { Lookalikes } from "./lookalikes.js";

type Fault = Omit<Report, "at">;

function wrongPort({ field, port, isOfPod }: ServiceAddress, service: KubeObject): Fault | undefined {
  // The name of a headless Service leads straight to the pods, on any port.
  const isProxied =
    service.get("spec", "clusterIP").or("").compare("None") === "different" &&
    service.get("spec", "type").or("ClusterIP").compare("ExternalName") === "different";
  const ports = [service.get("spec", "ports")];
  if (port === undefined || isOfPod || !isProxied || service.leavesToOthers("spec")) return undefined;
  const because = lackOfPort(ports, "port", field.with(string(port)));
  const mapped = ports[0]?.items().find((one) => one.get("targetPort").text === port);
  return (
    because && {
      because: [...because, service.namespace],
      related: [{ at: service.name, label: "the Service" }],
      message: `${service} has no port ${port}${mapped ? ": that is the port of its pods" : ""}`,
      help: `use ${mapped ? `the port ${mapped.get("port")}` : `one of its ports: ${listPorts(ports, "port")}`}`,
    }
  );
}

/** Whether the address takes its name from the Service's own resource. */
function readsName(cluster: Cluster, { field, offset }: ServiceAddress, service: KubeObject): boolean {
  const { value } = field;
  const spans = value.kind === "string" ? (value.spans ?? []) : [];
  return spans.some(
    (span) => span.offset === offset && span.value && cluster.referenced(field.with(span.value), "Service") === service,
  );
}

/** The namespaces in which a chart that is not seen, or an operator, may make Services. */
function openNamespaces(cluster: Cluster): Field[] {
  const makers = [
    ...cluster.releases.filter(({ chart }) => !chart?.isSeenInFull),
    ...cluster.objects().filter((object) => !object.isBuiltIn && object.isNamespaced === undefined),
  ];
  return [...new Map(makers.map(({ namespace }) => [namespace.text ?? namespace, namespace])).values()];
}

export default defineRule({
  id: "service-address",
  summary: "An address inside the cluster must have its Service's namespace and one of its ports",
  level: "warning",
  check({ cluster, report }) {
    const services = cluster.objects("Service");
    const addresses = services.length > 0 && cluster.isWhole ? addressesIn(cluster) : [];
    if (addresses.length === 0) return;
    const byName = groupBy(services, ({ name }) => name.text ?? "");
    const lookalikes = new Lookalikes([...byName.keys()], String);
    const open = openNamespaces(cluster);
    const ownNamespaces = new Set(cluster.objects("Namespace").map((one) => one.isCreated && one.name.text));

    function faultOf(address: ServiceAddress): Fault | undefined {
      const { user, name, namespace } = address;
      const named = (text: string): KubeObject[] =>
        (byName.get(text) ?? []).filter(({ world }) => world === user.world);
      const isIn = (text: string) => (one: KubeObject) => one.namespace.compare(text) === "same";
      const possible = [...named(name), ...named("")].filter(
        (one) => one.name.compare(name) !== "different" && one.namespace.compare(namespace) !== "different",
      );
      const [only, other] = possible;
      if (only)
        return !other && only.name.text === name && isIn(namespace)(only) ? wrongPort(address, only) : undefined;

      const instead = (service: KubeObject, level: Report["level"], message: string): Fault => ({
        level,
        message,
        because: [service.namespace],
        related: [{ at: service.name, label: `the Service is in ${service.namespace}` }],
        help: `write NAME.NAMESPACE.svc, with ${service.name} and ${service.namespace}`,
      });
      const swapped = named(namespace).find(isIn(name));
      if (swapped) return instead(swapped, "warning", "its name and its namespace have changed places");
      const [elsewhere, second] = named(name);
      if (elsewhere && readsName(cluster, address, elsewhere))
        return instead(elsewhere, "warning", `${elsewhere} is not in that namespace`);
      if (open.some((one) => one.compare(namespace) !== "different")) return undefined;
      if (elsewhere && !second && (ownNamespaces.has(namespace) || slipOf(namespace, [elsewhere.namespace.text ?? ""])))
        return instead(elsewhere, "note", `the only ${elsewhere} here is in ${elsewhere.namespace}`);
      const slips = lookalikes.candidatesFor(name).filter((text) => slipOf(name, [text]));
      const slip = slips.flatMap(named).find(isIn(namespace));
      return slip && instead(slip, "note", "nothing here makes a Service of that name");
    }

    for (const address of addresses) {
      const fault = faultOf(address);
      const written = `${address.name}.${address.namespace}.svc`;
      if (!fault) continue;
      const message = `${address.user} uses the address ${written}, but ${fault.message}`;
      report({ ...fault, at: address.field, mistake: { name: `${written} ${address.port}` }, message });
    }
  },
});
