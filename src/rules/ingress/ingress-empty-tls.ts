import { DROPS_EMPTY_TLS, emptinessOf, tlsBlocks } from "../../kubernetes/links/ingress.js";
import { defineTerraformRule } from "../api.js";
import { exposureTo } from "../shared/provider-release.js";

export default defineTerraformRule({
  id: "ingress-empty-tls",
  summary: "Providers before 2.25.0 drop an empty tls block, and every plan shows it again",
  level: "warning",
  fixable: true,
  check({ cluster, versions, report }) {
    for (const ingress of cluster.objects("Ingress")) {
      if (!ingress.schema || ingress.leavesToOthers("spec", "tls")) continue;
      for (const tls of tlsBlocks(ingress)) {
        const because = emptinessOf(tls);
        if (!because) continue;
        const exposure = exposureTo(versions.provider, DROPS_EMPTY_TLS);
        if (!exposure) continue;
        report({
          ...exposure,
          at: tls,
          mistake: { name: "empty tls", of: ingress.root },
          because,
          message: `${exposure.releases} drops the empty tls block of ${ingress}, so every plan shows a change`,
          label: "no hosts and no secret_name",
          help: `${exposure.upgrade}; or remove the block, or give it hosts`,
        });
      }
    }
  },
});
