import { mayBeClusterScoped } from "../../kubernetes/custom/definitions.js";
import { providerSource } from "../../terraform/provider-version.js";
import { defineTerraformRule, HelmRelease } from "../api.js";
import { namespaceAdvice } from "./namespace-advice.js";
import { namespaceOrders } from "./namespace-order.js";

const DRY_RUN =
  "the plan makes a dry run in the namespace, and no reference helps: create the namespace in an earlier apply";

export default defineTerraformRule({
  id: "manifest-namespace-literal",
  summary: "A manifest should refer to the namespace that the same configuration creates, not spell its name",
  level: "warning",
  fixable: true,
  check({ cluster, report }) {
    const orderOf = namespaceOrders(cluster);
    for (const manifest of cluster.objects()) {
      if (!manifest.origin.isManifest || !manifest.namespace.isWritten || mayBeClusterScoped(cluster, manifest))
        continue;
      const found = orderOf(manifest);
      if (!found || found.order === "by its namespace") continue;
      const isOrdered = found.order === "by something else";
      const { module, name } = manifest.instance.provider;
      const isAlpha = providerSource(module.declarations, name).endsWith("/kubernetes-alpha");
      // Waiting for the whole release is the usual way, and a name read from another object is not spelt out.
      if (isOrdered && !isAlpha && (found.creator instanceof HelmRelease || manifest.namespace.value.read)) continue;

      const advice = namespaceAdvice(manifest, found);
      const isCustom = manifest.origin.needsClusterToPlan && !manifest.isBuiltIn;
      const caveat = isAlpha
        ? `\nunder kubernetes-alpha 0.2 ${DRY_RUN}, or move to hashicorp/kubernetes`
        : isCustom
          ? `\nif the definition of ${manifest.kind} has no schema, ${DRY_RUN}`
          : "";
      const subject = `${manifest} spells out the namespace ${manifest.namespace}, which ${found.creator.instance.address} creates`;
      report({
        ...advice,
        level: isAlpha ? "error" : isOrdered ? "note" : "warning",
        message: isOrdered ? subject : `${subject}, and nothing makes it wait for that`,
        label: isOrdered ? "only another dependency keeps the order" : "may be applied before the namespace exists",
        help: advice.help + caveat,
      });
    }
  },
});
