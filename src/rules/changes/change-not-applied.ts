import { subjectOf } from "../../changes/change.js";
import { defineChangeRule, groupBy, type Report } from "../api.js";
import { type AnyChange, placed } from "./wording.js";

function isSkipped({ action, isCertain, differences, before, after }: AnyChange): boolean {
  return action === "skip" && isCertain && (!before || !after || differences.some((one) => one.isCertain));
}

function reportForFlux(change: AnyChange, more: number): Report {
  const object = subjectOf(change);
  const what = `the change to ${object}${more > 0 ? ` and ${more} more` : ""} does not reach the cluster`;
  return {
    ...placed(change, change.differences.find(({ isCertain, after }) => isCertain && !after.isAbsent)?.after),
    mistake: { name: change.cause ?? "" },
    ...(change.cause === "crds folder"
      ? {
          message: `${what}: ${object.owner.name} does not upgrade the crds folder of its chart`,
          help: "set spec.upgrade.crds to CreateReplace",
        }
      : {
          message: `${what}: Flux packs the chart of ${object.owner.name} again only when its version changes`,
          help: "raise version in the chart's Chart.yaml, or set spec.chart.spec.reconcileStrategy to Revision",
        }),
  };
}

export default defineChangeRule({
  id: "change-not-applied",
  summary: "A change to a chart should reach the cluster",
  level: "warning",
  check({ changes, report }) {
    const skipped = changes.objects.filter(isSkipped);
    const byFlux = changes.deployed.filter((change) => isSkipped(change) && change.cause !== "left alone");
    for (const group of groupBy(
      byFlux,
      (change) => `${subjectOf(change).owner.deployer?.id} ${change.cause}`,
    ).values()) {
      const [first] = group;
      if (first) report(reportForFlux(first, group.length - 1));
    }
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
