import type { Attribute } from "../../hcl/ast.js";
import { ingressBackends, ingressPaths } from "../../kubernetes/links/ingress.js";
import { type Block, defineRule, type Field, type KubeObject, missing, type Report } from "../api.js";

function backendShape({ schema }: KubeObject): string {
  return schema ? 'service { name = "web", port { number = 80 } }' : "service: { name: web, port: { number: 80 } }";
}

function backendFault(ingress: KubeObject, backend: Field): Report | undefined {
  const service = backend.get("service");
  if (service.isAbsent) {
    const resource = backend.get("resource");
    const old = backend.get("serviceName");
    if (!resource.isAbsent) return undefined;
    return {
      at: old.isAbsent ? backend.key : old.key,
      because: [service, resource],
      message: `a backend of ${ingress} ${old.isAbsent ? "names no Service" : "still has the beta shape, with serviceName"}`,
      help: `give the backend the v1 shape: ${backendShape(ingress)}`,
    };
  }
  const [number, name] = [service.get("port", "number"), service.get("port", "name")];
  // The server takes 0 as no number.
  const hasNoNumber = number.isEmpty || number.number === 0;
  if (hasNoNumber && name.isEmpty) {
    return {
      at: service.key,
      because: [number, name],
      mistake: missing(service.get("port")),
      message: `a backend of ${ingress} has no port`,
      help: "give the Service's port, by number or by name",
    };
  }
  if (hasNoNumber || !number.isSet || !name.isSet || name.isEmpty) return undefined;
  return {
    at: name,
    because: [number],
    message: `a backend of ${ingress} has both a port name and a number`,
    help: "keep one of the two",
  };
}

/** A typed resource with arguments that its type lacks may hold anything, so these are looked for in the text. */
function betaArguments({ blocks }: Block): Attribute[] {
  return blocks.flatMap((block) => [
    ...block.attributes.filter(({ name }) => name === "service_name"),
    ...betaArguments(block),
  ]);
}

export default defineRule({
  id: "ingress-path",
  summary: "Every path of a v1 Ingress needs a path type and a backend with a port",
  level: "error",
  check({ cluster, report }) {
    for (const ingress of cluster.objects("Ingress")) {
      if (ingress.apiVersion !== "networking.k8s.io/v1") continue;
      const { instance } = ingress.owner;
      for (const { nameRange } of instance ? betaArguments(instance.resource.block) : []) {
        report({
          at: { range: nameRange, instance },
          message: `a backend of ${ingress} still has the beta shape, with service_name`,
          help: `give the backend the v1 shape: ${backendShape(ingress)}`,
        });
      }
      for (const path of ingressPaths(ingress)) {
        const [backend, pathType] = [path.get("backend"), path.get("pathType")];
        if (backend.isAbsent) {
          report({
            at: path.key,
            because: [backend],
            mistake: missing(backend),
            message: `a path of ${ingress} has no backend`,
            help: `add a backend with ${backendShape(ingress)}`,
          });
        }
        // The typed resource fills it in.
        if (pathType.isAbsent && !ingress.origin.rebuildsObject) {
          report({
            at: path,
            because: [pathType],
            mistake: missing(pathType),
            message: `a path of ${ingress} has no pathType`,
            help: 'add pathType "Prefix" or "Exact"; "ImplementationSpecific" keeps what the beta API did',
          });
        }
      }
      for (const backend of ingressBackends(ingress)) {
        const fault = backendFault(ingress, backend);
        if (fault) report(fault);
      }
    }
  },
});
