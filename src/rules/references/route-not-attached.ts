import { parentGateways, ROUTES } from "../../kubernetes/links/references.js";
import { defineRule, type Field, type KubeObject, textOr } from "../api.js";

/** Why a listener does not take a route, and the cure. */
interface Refusal {
  readonly why: string;
  readonly help: string;
  readonly because: readonly Field[];
}

const NEEDS_HTTP = new Set(["HTTPRoute", "GRPCRoute"]);

function covers(wildcard: string, host: string): boolean {
  return wildcard === host || (wildcard.startsWith("*.") && host.endsWith(wildcard.slice(1)));
}

function mayMeet({ text: own }: Field, { text: other }: Field): boolean {
  return own === undefined || other === undefined || covers(own, other) || covers(other, own);
}

function refusalBy(listener: Field, gateway: KubeObject, route: KubeObject): Refusal | undefined {
  const [from, protocol, host] = [
    listener.get("allowedRoutes", "namespaces", "from"),
    listener.get("protocol"),
    listener.get("hostname"),
  ];
  const isOtherProtocol = /^(TCP|UDP|TLS)$/.test(protocol.text ?? "") && NEEDS_HTTP.has(route.kind);
  if (isOtherProtocol && listener.get("allowedRoutes", "kinds").isEmpty)
    return { why: `speaks ${protocol}`, help: "name a listener for HTTP or HTTPS", because: [protocol] };
  if (textOr(from, "Same") === "Same" && gateway.namespace.compare(route.namespace) === "different")
    return {
      why: `takes only routes in ${gateway.namespace}`,
      help: 'set allowedRoutes.namespaces.from of the listener to "All" or "Selector", or move the route',
      because: [from, gateway.namespace, route.namespace],
    };
  const hosts = route.get("spec", "hostnames");
  if (host.isEmpty || hosts.items().length === 0 || !hosts.isComplete) return undefined;
  return hosts.items().some((one) => one.value.when !== undefined || mayMeet(host, one))
    ? undefined
    : {
        why: `serves only ${host}`,
        help: "give the route a hostname that the listener serves",
        because: [host, ...hosts.items()],
      };
}

export default defineRule({
  id: "route-not-attached",
  summary: "A Gateway must have a listener that takes the routes that name it",
  level: "warning",
  check({ cluster, report }) {
    for (const route of cluster.objects(...ROUTES))
      for (const { kind, name, namespace } of parentGateways(route)) {
        const gateway = cluster.resolve(route, kind, name, namespace);
        const listeners = gateway?.get("spec", "listeners");
        const { parent } = name;
        if (!gateway || !parent || !listeners?.isComplete || listeners.isEmpty) continue;
        if (gateway.leavesToOthers("spec", "listeners")) continue;
        const asked = Object.entries({ name: parent.get("sectionName"), port: parent.get("port") }).filter(
          ([, wanted]) => !wanted.isAbsent,
        );
        const fitting = listeners
          .items()
          .filter((one) =>
            asked.every(([key, wanted]) => !wanted.isSet || one.get(key).compare(wanted) !== "different"),
          );
        const refusals = fitting.map((listener) => refusalBy(listener, gateway, route));
        if (refusals.includes(undefined)) continue;
        const refusal =
          refusals[
            Math.max(
              0,
              fitting.findIndex((one) => one.get("protocol").text?.startsWith("HTTP")),
            )
          ];
        const wanted = asked.map(([key, field]) => `${key} ${field}`).join(" and ");
        const offered = listeners.items().map((one) => `${one.get("name")} on ${one.get("port")}`);
        report({
          at: (!refusal && asked[0]?.[1]) || name,
          related: [{ at: gateway.name, label: "the Gateway" }],
          because: [...refusals.flatMap((one) => one?.because ?? []), ...asked.map(([, field]) => field), listeners],
          message: refusal
            ? `${route} is not attached to ${gateway}, whose listener ${refusal.why}`
            : `${route} is not attached to ${gateway}, which has no listener with the ${wanted}`,
          help: refusal?.help ?? `use one of its listeners: ${offered.join(", ")}`,
        });
      }
  },
});
