import { identityOf, objectsIn, type Unread } from "../kubernetes/model/cluster.js";
import { Handover } from "../kubernetes/model/handover.js";
import { fieldCount } from "../kubernetes/model/field-count.js";
import { KubeObject } from "../kubernetes/model/object.js";
import type { Origin } from "../kubernetes/origins/origin.js";
import { objectsOfChart, type Sent } from "../kubernetes/releases/chart-objects.js";
import type { ChartSettings } from "../kubernetes/releases/chart-store.js";
import type { Release } from "../kubernetes/releases/release.js";
import { DEPLOYING_KINDS } from "../kubernetes/sources/handing-over.js";
import { builderOf } from "../kubernetes/sources/kustomize/builder.js";
import type { Builder } from "../kustomize/build.js";
import { LimitError, LIMITS } from "../support/limits.js";
import type { Configuration } from "../terraform/instances/configuration.js";
import type { Value } from "../values/value.js";
import { applicationJob } from "./argo/application.js";
import { applicationSetJob } from "./argo/application-set.js";
import { helmReleaseJob } from "./flux/helm-release.js";
import { kustomizationJob } from "./flux/kustomization.js";
import { fluxInstanceJob } from "./flux/starts.js";
import { asApplied } from "./partial.js";
import { withoutTokens } from "./placeholders.js";
import { Registry } from "./registry.js";
import type { Repository } from "./repository.js";
import type { Scope } from "./scope.js";
import type { Deployment } from "./deployment.js";

/** The following of one object that deploys others. */
export interface Job {
  readonly deployment: Deployment;
  /** Whether all that it looks up is there. If not, another job may still bring it. */
  isReady?(): boolean;
  run(): void;
}

/** What all that one root hands over has in common. */
export interface Surroundings {
  readonly configuration: Configuration;
  readonly charts: ChartSettings | undefined;
  readonly repository: Repository;
}

function jobFor(context: Follower, object: KubeObject, scope: Scope): Job | undefined {
  switch (object.qualifiedKind) {
    case "Application.argoproj.io":
      return applicationJob(context, object, scope);
    case "ApplicationSet.argoproj.io":
      return applicationSetJob(context, object, scope);
    case "Kustomization.kustomize.toolkit.fluxcd.io":
      return kustomizationJob(context, object, scope);
    case "HelmRelease.helm.toolkit.fluxcd.io":
      return helmReleaseJob(context, object, scope);
    case "FluxInstance.fluxcd.controlplane.io":
      return fluxInstanceJob(context, object, scope);
    default:
      return undefined;
  }
}

/** Follows objects that deploy others, and those that they deploy in turn, and gathers all that comes of it. */
export class Follower implements Surroundings {
  readonly all: KubeObject[] = [];
  readonly allReleases: Release[] = [];
  readonly unread: Unread[] = [];
  readonly handover = new Handover();
  readonly registry = new Registry();
  readonly configuration: Configuration;
  readonly charts: ChartSettings | undefined;
  readonly repository: Repository;
  readonly builder: Builder;
  /** Its start has placeholders, so the files that it leads to may have some too. */
  isTemplate = false;
  private pending: Job[] = [];
  private readonly followed = new Set<string>();
  private jobs = 0;
  private fields = 0;

  constructor({ configuration, charts, repository }: Surroundings) {
    [this.configuration, this.charts, this.repository] = [configuration, charts, repository];
    this.builder = builderOf(configuration);
  }

  /** Takes note of an object that is in the cluster, whoever sends it. */
  meet(object: KubeObject, scope: Scope): void {
    this.registry.add(object);
    if (!DEPLOYING_KINDS.includes(object.qualifiedKind)) return;
    // An Application that deploys itself ends here. So does one that two owners send.
    const identity = identityOf(object.name, object.namespace);
    const key = identity && JSON.stringify([scope.world, object.qualifiedKind, identity, object.root.when]);
    if (key && this.followed.has(key)) return;
    if (key) this.followed.add(key);
    const job = jobFor(this, object, scope);
    const { owner, name } = object;
    if (job) this.pending.push(job);
    else
      this.handover.gaps.push({
        reason: "gitops",
        owner,
        at: owner.instance ? owner.header : name.range,
        cause: `the objects that ${object} deploys are not checked`,
      });
  }

  schedule(job: Job): void {
    this.pending.push(job);
  }

  /** Adds what a deployment sends. */
  deploy(sent: readonly Sent[], scope: Scope): void {
    if (this.all.length + sent.length > LIMITS.deployedObjects)
      throw new LimitError("the number of deployed objects", LIMITS.deployedObjects);
    if ((this.fields += fieldCount(sent)) > LIMITS.deployedFields) {
      // To lint those below the limit would take minutes.
      this.all.length = this.allReleases.length = 0;
      for (const id of this.handover.deployers.keys()) this.handover.unseen.set(id, "too much is deployed");
      throw new LimitError("nothing that is deployed is checked: the number of its fields", LIMITS.deployedFields);
    }
    const inner = { ...scope, depth: scope.depth + 1 };
    const make = (origin: Origin, value: Value): KubeObject =>
      new KubeObject(origin, asApplied(origin, this.isTemplate ? withoutTokens(value) : value));
    for (const object of objectsIn(sent, make, this.unread)) {
      this.all.push(object);
      this.meet(object, inner);
    }
  }

  install(release: Release, scope: Scope): void {
    this.allReleases.push(release);
    if (release.chart) this.deploy(objectsOfChart(release.chart), scope);
  }

  /** Runs the jobs that have all they need first, as the controllers would by trying again. */
  finish(): this {
    while (this.pending.length > 0) {
      const jobs = this.pending;
      const ready = jobs.filter((job) => job.isReady?.() ?? true);
      // A release seldom brings what another deployment waits for.
      const others =
        ready.length > 0 ? ready : jobs.filter(({ deployment }) => deployment.object.kind !== "HelmRelease");
      const next = new Set(others.length > 0 ? others : jobs);
      this.pending = jobs.filter((job) => !next.has(job));
      for (const job of next) if (!this.start(job)) return this;
    }
    return this;
  }

  /** False once there are too many. */
  private start(job: Job): boolean {
    const { attempt, scope } = job.deployment;
    const isPastLimit = (this.jobs += 1) > LIMITS.deployments;
    attempt.run(() => {
      if (isPastLimit)
        throw new LimitError("the number of Applications, Kustomizations and HelmReleases", LIMITS.deployments);
      if (scope.depth >= LIMITS.deploymentDepth)
        throw new LimitError("the nesting of Applications and Kustomizations", LIMITS.deploymentDepth);
      job.run();
    });
    return !isPastLimit && this.fields <= LIMITS.deployedFields;
  }
}
