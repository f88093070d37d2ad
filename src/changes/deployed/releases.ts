import type { Release } from "../../kubernetes/releases/release.js";
import { essenceOf } from "../differences.js";
import { paired } from "../match.js";
import { floats } from "../releases.js";
import { isHelmRelease } from "./conduct.js";
import { type DeployedSide, idOf } from "./side.js";

/** One release of Argo CD or Flux at both commits. */
export interface ReleasePair {
  readonly before: Release;
  readonly after: Release;
  /** Its declaration and all its values read as before. */
  readonly hasSameInputs: boolean;
  /** Then its objects need not be compared. */
  readonly isAsBefore: boolean;
  /** Flux uninstalls it, and installs it anew. */
  readonly isReinstalled: boolean;
  /** Flux keeps the chart that it has packed from git until the chart's version changes. */
  readonly isStale: boolean;
  /** With a range, the cluster has what was newest at some time, and we have what is newest now. */
  readonly isCertain: boolean;
}

function inputsOf({ root, name, namespace, chartName, documents }: Release): string {
  return [root, name, namespace, chartName.chart, chartName.version, ...documents]
    .map(({ value }) => essenceOf(value))
    .join();
}

function pairOf(before: Release, after: Release): ReleasePair {
  const [old, now] = [before.chart, after.chart];
  const isOfFlux = isHelmRelease(after.owner.deployer);
  const hasSameInputs = inputsOf(before) === inputsOf(after);
  const hasSameVersion = old?.tree?.chart.version === now?.tree?.chart.version;
  const isRenamed = (["name", "namespace"] as const).some((part) => before[part].compare(after[part]) === "different");
  const chart = after.root.get("chart", "spec");
  const goesByVersion = !chart.isAbsent && chart.get("reconcileStrategy").or("ChartVersion").text === "ChartVersion";
  return {
    before,
    after,
    hasSameInputs,
    isAsBefore: hasSameInputs && old?.tree === now?.tree && old?.target?.kubernetes === now?.target?.kubernetes,
    isReinstalled: isOfFlux && isRenamed,
    isStale: isOfFlux && after.source.kind === "local" && goesByVersion && hasSameInputs && hasSameVersion,
    isCertain: hasSameVersion || ![before, after].some(floats),
  };
}

/** For each release that both sides have, by either of its two versions. */
export function releasePairs(before: DeployedSide, after: DeployedSide): Map<Release, ReleasePair> {
  const withChart = (release: Release): string => `${idOf(release)} ${release.chartName.chart.text}`;
  const pairs = new Map<Release, ReleasePair>();
  for (const { before: old, after: now } of paired(before.releases, after.releases, [withChart, idOf])) {
    if (!old || !now) continue;
    const pair = pairOf(old, now);
    pairs.set(old, pair).set(now, pair);
  }
  return pairs;
}
