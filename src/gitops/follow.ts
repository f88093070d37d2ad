import { Cluster, type Source } from "../kubernetes/model/cluster.js";
import { handoverOf } from "../kubernetes/model/handover.js";
import type { ChartSettings } from "../kubernetes/releases/chart-store.js";
import type { FiledSources } from "../kubernetes/sources/filed.js";
import { type HandStarts, isHandingOver, isInstanceChart } from "../kubernetes/sources/handing-over.js";
import { ownerOf } from "../kubernetes/sources/resource-owner.js";
import type { TerraformCluster } from "../kubernetes/sources/terraform.js";
import { objectOfResource } from "./argo/provider.js";
import { followByHand } from "./by-hand.js";
import { startBootstrap, startInstanceChart } from "./flux/starts.js";
import { Follower, type Surroundings } from "./follower.js";
import { Repository } from "./repository.js";
import { scopeIn } from "./scope.js";
import { deployInlineManifests } from "./talos.js";

export interface FollowOptions {
  readonly charts: ChartSettings | undefined;
  readonly filed: FiledSources;
  /** The addresses that the config gives for this repository. */
  readonly urls: readonly string[];
  readonly byHand: HandStarts | undefined;
}

function followTerraform(cluster: TerraformCluster, surroundings: Surroundings): Follower {
  const follower = new Follower(surroundings);
  const instances = cluster.configuration.resourceInstances(isHandingOver);
  for (const object of cluster.objects()) follower.meet(object, scopeIn(object.world));
  for (const release of cluster.releases.filter(isInstanceChart)) startInstanceChart(follower, release);
  for (const instance of instances) {
    const { type } = instance.resource;
    if (type === "flux_bootstrap_git") startBootstrap(follower, instance);
    else if (type.startsWith("argocd_")) follower.meet(objectOfResource(instance), scopeIn(ownerOf(instance).world));
  }
  deployInlineManifests(
    follower,
    instances.filter(({ resource }) => resource.type.startsWith("talos_")),
  );
  return follower.finish();
}

/** A cluster with all that Argo CD, Flux and Talos deploy for a root, beside what its Terraform makes. */
export function withDeployed(cluster: TerraformCluster, { charts, filed, urls, byHand }: FollowOptions): Cluster {
  const { configuration, loader } = cluster;
  const surroundings = {
    configuration,
    charts,
    repository: new Repository(loader.files, configuration.repository, urls),
  };
  const followers = byHand ? followByHand(surroundings, byHand) : [followTerraform(cluster, surroundings)];
  const handover = handoverOf(configuration);
  for (const follower of followers) handover.absorb(follower.handover);
  const deployed: Source = {
    all: followers.flatMap(({ all }) => all),
    allReleases: followers.flatMap(({ allReleases }) => allReleases),
    unread: followers.flatMap(({ unread }) => unread),
    isWhole: true,
    hasUnseenParts: byHand !== undefined || handover.gaps.length + handover.limits.length > 0 || handover.hasFailures,
    // The root's configuration has them, among the files that it has read.
    files: [],
    objectsAt: () => [],
  };
  return new Cluster([cluster, deployed], loader, filed);
}
