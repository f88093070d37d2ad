import { defineRule, isPortName, lackOfPort, listPorts, referencesIn } from "../api.js";

export default defineRule({
  id: "ingress-backend-port",
  summary: "The backend of an Ingress or route must use a port that its Service has",
  level: "error",
  check({ cluster, report }) {
    for (const { user, kind, name, namespace, port } of referencesIn(cluster)) {
      if (kind !== "Service" || port?.text === undefined) continue;
      const service = cluster.resolve(user, kind, name, namespace);
      // An ExternalName Service passes any port on.
      if (service?.get("spec", "type").or("ClusterIP").compare("ExternalName") !== "different") continue;
      const ports = service.get("spec", "ports");
      const by = isPortName(port) ? "name" : "port";
      const because = lackOfPort([ports], by, port);
      const isOthers = ["port", "ports"].some((list) => service.leavesToOthers("spec", list));
      if (!because || ports.items().length === 0 || isOthers) continue;
      const byTarget = ports.items().find((offered) => offered.get("targetPort").compare(port) === "same");
      // ingress-nginx falls back on the target port; other controllers do not.
      const isTolerated = byTarget !== undefined && user.kind === "Ingress";
      const offered = listPorts([ports], by);
      report({
        at: port,
        level: isTolerated ? "warning" : "error",
        because: [...because, ...cluster.evidenceOfMatch(name, service)],
        message: `${user} uses the port ${port} of ${service}, which has ${offered ? `only ${offered}` : "no named port"}`,
        label: byTarget && "this is the pods' port, not the Service's",
        related: [{ at: { range: ports.key.range }, label: "the Service's ports" }],
        help: `use ${byTarget ? `the Service's port, ${byTarget.get("port")}` : "one of the Service's ports"}${isTolerated ? "; only some controllers, such as ingress-nginx, also take the target port" : ""}`,
      });
    }
  },
});
