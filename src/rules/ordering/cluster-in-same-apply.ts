import { clusterBehind } from "../../kubernetes/connection/clusters.js";
import { attributeOf, defineTerraformRule, groupBy, isAssumed } from "../api.js";

export default defineTerraformRule({
  id: "cluster-in-same-apply",
  summary: "kubernetes_manifest needs the cluster at plan time, so the same apply cannot create that cluster",
  level: "warning",
  check({ cluster, report }) {
    // One that a variable can switch off may be meant for a second apply.
    const manifests = cluster
      .objects()
      .filter(({ origin, root }) => origin.needsClusterToPlan && root.when.length === 0 && !isAssumed(root.marks));
    for (const [first, ...others] of groupBy(manifests, ({ world }) => world).values()) {
      const provider = first?.instance.provider;
      const host = provider?.block && attributeOf(provider.block, "host");
      if (!first || !host) continue;
      const { node } = provider.module;
      const made = clusterBehind(provider.module, host)?.block;
      if (!made) continue;
      report({
        at: { range: host, node },
        message: `${first.owner.name}${others.length > 0 ? ` and ${others.length} more` : ""} cannot be planned until the cluster exists, which this configuration creates`,
        label: "not known at the first plan",
        related: [
          { at: { range: made.header }, label: "the cluster" },
          { at: { range: first.instance.resource.block.header }, label: "asks the API server while planning" },
        ],
        help: "move the manifests to a root module that is applied after the cluster's, or write them as typed resources or in a chart",
      });
    }
  },
});
