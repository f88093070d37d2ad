import { defineTerraformRule } from "../api.js";
import { attributeReads } from "../shared/attribute-reads.js";

export default defineTerraformRule({
  id: "default-secret-name",
  summary: "From Kubernetes 1.24 on a service account gets no token Secret, so default_secret_name is empty",
  level: "warning",
  check({ cluster, versions, report }) {
    if (!versions.kubernetesFrom("1.24") || !cluster.all.some(({ kind }) => kind === "ServiceAccount")) return;
    for (const { at, resource } of attributeReads(cluster.configuration, "default_secret_name")) {
      // A data source may find a token that someone made by hand.
      if (resource.mode !== "resource" || !resource.type.startsWith("kubernetes_")) continue;
      report({
        at,
        message: `default_secret_name of ${resource.address} is empty on Kubernetes 1.24 and later`,
        help: 'make a kubernetes_secret_v1 of type "kubernetes.io/service-account-token" for the account, and read that',
      });
    }
  },
});
