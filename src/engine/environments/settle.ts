import { locationText } from "../findings/locations.js";
import { likenessOf, type RootFinding } from "../findings/merge.js";
import { LEVELS, type Remark } from "../result.js";
import type { RootResult } from "../roots/check.js";
import type { Snapshot, ThingSnapshot } from "../snapshot/snapshot.js";

// A root is first worked on as it is, with its workspace and variables unknown, and then in each inferred environment.
// These functions take all those results, that of the root as it is first, and keep each thing once.

/** The root may never be applied with `terraform.tfvars` alone, so that is assumed, as a default is. */
function outsideEnvironments(finding: RootFinding): RootFinding {
  const { message, gist = message, fix } = finding;
  return {
    ...finding,
    level: "note",
    message: `${message}, if the root is applied without an environment's variable file`,
    gist,
    fix: fix && { ...fix, safe: false },
  };
}

/**
 * What the root shows as it is holds in every environment, so it keeps its level and names none. What it could only
 * assume or not see gives way to what the environments show.
 */
export function settleFindings(general: RootResult, inferred: readonly RootResult[]): RootResult[] {
  const keyOf = (finding: RootFinding): string => `${finding.assumptions.length > 0} ${likenessOf(finding)}`;
  const environments = inferred.map(({ findings, liveBlocks, hasVariableFiles }) => ({
    hasVariableFiles,
    findings: new Set(findings.map(keyOf)),
    resources: new Set(liveBlocks.map((key) => general.blocks?.addresses.get(key))),
  }));
  const hasOtherCluster = inferred.some(({ kubernetes }) => kubernetes !== general.kubernetes);
  const findings = general.findings.flatMap((finding): RootFinding | [] => {
    const { resource, assumptions } = finding;
    const key = keyOf(finding);
    const having = environments.filter(({ resources }) => resource === undefined || resources.has(resource));
    const confirming = having.filter((environment) => environment.findings.has(key));
    const isOverridden = environments.every((one) => one.hasVariableFiles && !one.findings.has(key));
    // A block that no environment has is for the workspaces that the code does not name, or for `terraform.tfvars` alone.
    if (confirming.length === having.length)
      return isOverridden && environments.length > 0 && assumptions.length === 0
        ? outsideEnvironments(finding)
        : finding;
    if (assumptions.length > 0) return confirming.length > 0 ? finding : [];
    if (hasOtherCluster) return [];
    return isOverridden ? outsideEnvironments(finding) : finding;
  });
  const live = new Set(inferred.flatMap(({ liveBlocks }) => liveBlocks));
  const rank = ({ level }: RootFinding): number => LEVELS.indexOf(level);
  const known = new Map(findings.toSorted((a, b) => rank(b) - rank(a)).map((one) => [likenessOf(one), rank(one)]));
  const isSeen = ({ kind, location }: Remark): boolean =>
    kind !== undefined && live.has(general.blocks?.ofSkips.get(locationText(location)) ?? "");
  return [
    {
      ...general,
      findings,
      skipped: general.skipped.filter((remark) => !isSeen(remark)),
      objects: 0,
      unreadObjects: 0,
    },
    ...inferred.map((result) => ({
      ...result,
      findings: result.findings.filter((one) => rank(one) < (known.get(likenessOf(one)) ?? Infinity)),
    })),
  ];
}

/** Of the root as it is, only the blocks stay that no environment has. */
export function settleSnapshots(general: Snapshot, inferred: readonly Snapshot[]): Snapshot[] {
  const blockOf = ({ owner }: ThingSnapshot): string => locationText(owner.location);
  const live = new Set(inferred.flatMap(({ objects, releases }) => [...objects, ...releases].map(blockOf)));
  const isOwn = (thing: ThingSnapshot): boolean => !live.has(blockOf(thing));
  const skipped = general.skipped.filter(({ location }) => !live.has(locationText(location)));
  return [
    { ...general, objects: general.objects.filter(isOwn), releases: general.releases.filter(isOwn), skipped },
    ...inferred,
  ];
}
