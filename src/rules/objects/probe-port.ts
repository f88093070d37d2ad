import { HANDLERS } from "../../kubernetes/links/pods.js";
import { defineRule, isPortName, lackOfPort, listPorts, podsOf } from "../api.js";

export default defineRule({
  id: "probe-port",
  summary: "A probe's named port must be a port of the same container",
  level: "error",
  check({ cluster, report }) {
    for (const { object, containers } of podsOf(cluster)) {
      for (const container of containers) {
        for (const handler of HANDLERS.map((path) => container.get(...path)).filter(({ isAbsent }) => !isAbsent)) {
          for (const port of [handler.get("httpGet", "port"), handler.get("tcpSocket", "port")].filter(isPortName)) {
            const ports = [container.get("ports")];
            const because = lackOfPort(ports, "name", port);
            if (!because) continue;
            const names = listPorts(ports, "name");
            report({
              at: port,
              because,
              message: `the ${object.spell(handler)} of container ${container.get("name")} in ${object} uses the port ${port}, which that container does not have`,
              help: names
                ? `use a number, or one of ${names}`
                : "use a number, or give the container a port of that name",
            });
          }
        }
      }
    }
  },
});
