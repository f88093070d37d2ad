import { subjectOf } from "../../changes/change.js";
import { defineChangeRule, groupBy } from "../api.js";
import { placed } from "./wording.js";

export default defineChangeRule({
  id: "change-not-applied",
  summary: "A change to a chart should reach the cluster",
  level: "warning",
  check({ changes, report }) {
    const skipped = changes.objects.filter(({ action, isCertain, differences, before, after }) => {
      return action === "skip" && isCertain && (!before || !after || differences.some((one) => one.isCertain));
    });
    for (const [first, ...others] of groupBy(
      skipped,
      ({ release, cause }) => `${release?.after?.owner.address} ${cause}`,
    ).values()) {
      const release = first?.release?.after;
      if (!first || !release) continue;
      const isOfDefinitions = first.cause === "crds folder";
      // Only the user's own chart has a version that they can raise.
      if (!isOfDefinitions && !release.chart?.isEditable()) continue;
      const what = `${subjectOf(first)}${others.length > 0 ? ` and ${others.length} more` : ""}`;
      report({
        ...placed(first, first.differences.find(({ isCertain, after }) => isCertain && !after.isAbsent)?.after),
        mistake: { name: first.cause ?? "" },
        ...(isOfDefinitions
          ? {
              message: `the change to ${what} does not reach the cluster: Helm installs the crds folder of ${release.chart} once, and never upgrades it`,
              help: "apply the definitions yourself before the upgrade, with kubectl apply --server-side or in resources of their own, and set skip_crds = true",
            }
          : {
              message: `the change to ${what} does not reach the cluster: ${release} has the same chart version and values, so Terraform plans nothing`,
              help: "raise version in the chart's Chart.yaml",
            }),
      });
    }
  },
});
