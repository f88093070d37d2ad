import { isBetaIngress } from "../../kubernetes/links/ingress.js";
import { defineRule, placeOf } from "../api.js";

const RESOURCE_HELP = `use kubernetes_ingress_v1, which needs provider 2.7.0 or later; "tfkubelint migrate" converts it and keeps the live object
spec.backend becomes default_backend, and every backend takes this shape:
  backend {
    service {
      name = "web"
      port { number = 80 }
    }
  }`;

const MANIFEST_HELP = `use apiVersion networking.k8s.io/v1: spec.backend becomes defaultBackend, every path needs a pathType, and every backend takes this shape:
  backend:
    service:
      name: web
      port: { number: 80 }`;

export default defineRule({
  id: "deprecated-ingress",
  summary: "Kubernetes 1.22 removed the beta Ingress APIs",
  level: "error",
  check({ cluster, versions: { ofRemovals: versions }, report }) {
    const isRemoved = versions.kubernetesFrom("1.22");
    const level = isRemoved ? "error" : "warning";
    const removal = `which Kubernetes 1.22 ${isRemoved ? "removed" : "removes"}`;
    for (const ingress of cluster.all) {
      if (ingress.kind !== "Ingress" || !isBetaIngress(ingress)) continue;
      const { owner, schema, apiVersion } = ingress;
      const common = { level, isCausedByCluster: true, mistake: { name: "removed API", of: ingress.root } } as const;
      if (!schema) {
        report({
          at: ingress.get("apiVersion"),
          ...common,
          message: `${ingress} uses ${apiVersion}, ${removal}`,
          help: MANIFEST_HELP,
        });
      } else if (owner.mode === "reads") {
        report({
          at: placeOf(owner),
          ...common,
          message: `${owner.name} reads ${apiVersion}, ${removal}`,
          label: "from then on it finds nothing, with no error",
          help: 'use data "kubernetes_ingress_v1", which needs provider 2.7.0 or later',
        });
      } else {
        report({
          at: placeOf(owner),
          ...common,
          message: `${owner.name} uses ${apiVersion}, ${removal}`,
          help: RESOURCE_HELP,
        });
      }
    }
  },
});
