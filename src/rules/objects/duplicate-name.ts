import { defineRule, type Field, podsOf } from "../api.js";
import { repeats } from "./repeats.js";

export default defineRule({
  id: "duplicate-name",
  summary: "The containers, volumes, ports and mount paths of a pod must be distinct",
  level: "error",
  check({ cluster, report }) {
    for (const { object, spec, containers } of podsOf(cluster)) {
      const distinct = (what: string, items: readonly Field[], name: string, ...more: string[]): void => {
        const keyOf = (item: Field): Field[] => [item.get(name), ...more.map((other) => item.get(other).or("TCP"))];
        for (const [item, first] of repeats(items, keyOf)) {
          const at = item.get(name);
          report({
            at,
            because: [...keyOf(item), ...keyOf(first)],
            message: `two ${what} of ${object} have the ${object.spell(at)} ${at}`,
            related: [{ at: first.get(name), label: "the first" }],
            help: "change or remove one of them",
          });
        }
      };
      distinct("containers", containers, "name");
      distinct("volumes", spec.get("volumes").items(), "name");
      distinct("sysctls", spec.get("securityContext", "sysctls").items(), "name");
      distinct("spread constraints", spec.get("topologySpreadConstraints").items(), "topologyKey", "whenUnsatisfiable");
      for (const container of containers) {
        distinct("ports in a container", container.get("ports").items(), "name");
        distinct("mounts in a container", container.get("volumeMounts").items(), "mountPath");
        distinct("devices in a container", container.get("volumeDevices").items(), "devicePath");
        // Sent any other way, the last one wins.
        if (!object.origin.isAppliedServerSide) continue;
        distinct("environment variables in a container", container.get("env").items(), "name");
        distinct("ports in a container", container.get("ports").items(), "containerPort", "protocol");
      }
    }
  },
});
