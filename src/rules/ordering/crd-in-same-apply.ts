import { coexist, defineTerraformRule } from "../api.js";
import { definersOf } from "./definers.js";
import { isGatedOnInput } from "./dependence.js";

export default defineTerraformRule({
  id: "crd-in-same-apply",
  summary: "kubernetes_manifest cannot plan a custom kind whose definition comes in the same apply",
  level: "error",
  check({ cluster, report }) {
    for (const manifest of cluster.objects()) {
      if (!manifest.origin.needsClusterToPlan) continue;
      const found = definersOf(cluster, manifest).find(({ at }) => coexist(at, manifest.root));
      if (!found || isGatedOnInput(manifest.instance, found.source.instance)) continue;
      report({
        at: manifest.get("kind"),
        message: `${manifest} cannot be planned on a fresh cluster: its definition comes in the same apply, from ${found.source.owner.name}`,
        mistake: { name: found.source.owner.name, of: "many places" },
        label: "the plan looks this kind up in the cluster",
        related: [{ at: found.at, label: "the definition is installed here" }],
        help: "depends_on cannot help: install the definition in an earlier apply, or write this object as a kubectl_manifest or in a chart",
      });
    }
  },
});
