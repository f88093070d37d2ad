import type { HelmRelease } from "../kubernetes/sources/helm/helm-release.js";
import type { TerraformCluster, TerraformObject } from "../kubernetes/sources/terraform.js";
import type { ProviderVersion } from "../terraform/provider-version.js";
import type { DeployedChange, ObjectChange, ReleaseChange, Uncompared } from "./change.js";
import { deployedChanges } from "./deployed/compare.js";
import { ObjectChanges } from "./objects.js";
import { releaseChanges } from "./releases.js";
import { Sides } from "./sides.js";
import { unlistedChanges } from "./unlisted.js";

/** An object or release that another root gives up in the same change. */
export interface Departure {
  readonly root: string;
  /** That root leaves it in the cluster. */
  readonly isKept: boolean;
}

export type DepartureOf = (thing: TerraformObject | HelmRelease) => Departure | undefined;

/** What an apply of one root does to what the earlier commit has made. */
export interface RootChanges {
  readonly objects: readonly ObjectChange[];
  /** Those with no change too. */
  readonly releases: readonly ReleaseChange[];
  /** The objects of Argo CD, Flux and the like. */
  readonly deployed: readonly DeployedChange[];
  readonly uncompared: readonly Uncompared[];
  /** For an object or release that is added. */
  readonly departureOf?: DepartureOf;
}

export function compareRoots(
  before: TerraformCluster,
  after: TerraformCluster,
  provider: ProviderVersion,
): RootChanges {
  const sides = new Sides(before, after);
  const releases = releaseChanges(sides);
  const objects = new ObjectChanges(sides, releases, provider).all();
  for (const { before: old, after: now, isPlanned } of releases) {
    // With no chart on either side, there is no object that would show it.
    const cause =
      old && now && isPlanned && !now.chart?.isSeenInFull ? sides.after.whyUnseen(sides.addressOf(now)) : undefined;
    if (now && cause) sides.uncompared.push({ thing: now, isEarlier: false, cause });
  }
  const handsOver = [before, after].some((cluster) => cluster.whole !== cluster);
  const deployed = handsOver ? deployedChanges(sides, objects) : [];
  return { objects, releases, deployed, uncompared: [...sides.uncompared, ...unlistedChanges(sides)] };
}
