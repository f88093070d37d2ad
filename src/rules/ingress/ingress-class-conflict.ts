import { defineRule } from "../api.js";

export default defineRule({
  id: "ingress-class-conflict",
  summary: "An Ingress must not name one class in its annotation and another in its spec",
  level: "error",
  check({ cluster, versions, report }) {
    for (const ingress of cluster.objects("Ingress")) {
      const annotation = ingress.get("metadata", "annotations", "kubernetes.io/ingress.class");
      const field = ingress.get("spec", "ingressClassName");
      if (!annotation.isSet || !field.isSet) continue;
      const differ = annotation.compare(field) === "different";
      // Before 1.27, the server refuses the annotation together with the field, even if they agree.
      if (!differ && versions.kubernetesFrom("1.27")) continue;
      report({
        at: annotation,
        message: differ
          ? `${ingress} has the class ${annotation} in its annotation and ${field} in ${ingress.spell(field)}`
          : `${ingress} has its class both in an annotation and in ${ingress.spell(field)}, which Kubernetes ${versions.kubernetes} rejects`,
        related: [{ at: field, label: "the class in the spec" }],
        help: `remove the annotation: ${ingress.spell(field)} replaces it`,
      });
    }
  },
});
