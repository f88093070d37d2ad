import { LimitError, LIMITS } from "../../support/limits.js";
import type { Configuration } from "../../terraform/instances/configuration.js";
import type { ResourceInstance } from "../../terraform/instances/resource-instance.js";
import { modulesIn } from "../../terraform/load/module-tree.js";
import type { Resource } from "../../terraform/load/module.js";
import type { Value } from "../../values/value.js";
import { Cluster, objectsIn, type RootFile, type Source, type Unread } from "../model/cluster.js";
import type { Field } from "../model/field.js";
import { fieldCount } from "../model/field-count.js";
import { KubeObject } from "../model/object.js";
import type { Origin } from "../origins/origin.js";
import { resourceOrigin } from "../origins/resources.js";
import { objectsOfChart } from "../releases/chart-objects.js";
import type { ChartSettings } from "../releases/chart-store.js";
import type { FiledSources } from "./filed.js";
import { buildsKustomization } from "./handing-over.js";
import { type HelmRelease, releaseOf } from "./helm/helm-release.js";
import { builtAttributes } from "./kustomize/provider.js";
import { objectValue } from "./object-value.js";
import { fieldIn } from "./resource-owner.js";

export function isKubernetesResource({ type }: Resource): boolean {
  return /^(kubernetes|kubectl)_/.test(type) || /^(helm_(release|template)|kustomization_resource)$/.test(type);
}

/** An object that a resource sends to the cluster, or a data source reads. One resource can send many. */
export class TerraformObject extends KubeObject {
  constructor(
    origin: Origin,
    value: Value,
    readonly instance: ResourceInstance,
  ) {
    super(origin, value);
  }

  /** The user's own argument of the resource block, such as `wait_until_bound`. */
  argument(name: string): Field {
    return fieldIn(this.instance).get(name);
  }
}

interface Sending {
  readonly instance: ResourceInstance;
  readonly release: HelmRelease | undefined;
  readonly sent: readonly { readonly origin: Origin; readonly value: Value }[];
}

function sendingOf(instance: ResourceInstance, charts: ChartSettings | undefined): Sending {
  const release = releaseOf(instance, charts);
  const origin = resourceOrigin(instance);
  const sent = origin
    ? [{ origin, value: objectValue(instance) }]
    : release?.chart
      ? objectsOfChart(release.chart)
      : [];
  return { instance, release, sent };
}

/** The block that goes past the limit is left out with all its instances, and so are those after it. */
function sendingsWithinLimit(instances: readonly ResourceInstance[], charts: ChartSettings | undefined): Sending[] {
  const sendings: Sending[] = [];
  let fields = 0;
  for (const instance of instances) {
    const sending = sendingOf(instance, charts);
    fields += fieldCount(sending.sent);
    if (fields > LIMITS.sentFields) {
      const what = "this block and those after it are not checked: the number of fields in the objects of one root";
      instance.scope.run.notePassedLimit(instance.resource.block.header, new LimitError(what, LIMITS.sentFields));
      return sendings.filter((one) => one.instance.resource !== instance.resource);
    }
    sendings.push(sending);
  }
  return sendings;
}

class TerraformSource implements Source<TerraformObject, HelmRelease> {
  readonly instances: readonly ResourceInstance[];
  readonly all: TerraformObject[] = [];
  readonly allReleases: HelmRelease[] = [];
  readonly unread: Unread[] = [];
  readonly isWhole: boolean;
  readonly byInstance = new Map<ResourceInstance | undefined, TerraformObject[]>();

  constructor(
    private readonly configuration: Configuration,
    charts: ChartSettings | undefined,
  ) {
    // A build that fails stops the plan, whether or not anything reads it.
    for (const instance of configuration.resourceInstances(buildsKustomization)) builtAttributes(instance);
    const instances = configuration.resourceInstances(isKubernetesResource);
    const sendings = sendingsWithinLimit(instances, charts);
    this.isWhole = configuration.isWhole && sendings.length === instances.length;
    this.instances = sendings.map(({ instance }) => instance);
    for (const { instance, release, sent } of sendings) {
      if (release) this.allReleases.push(release);
      const objects = objectsIn(sent, (own, value) => new TerraformObject(own, value, instance), this.unread);
      this.byInstance.set(instance, objects);
      for (const object of objects) this.all.push(object);
    }
  }

  objectsAt(address: string): readonly TerraformObject[] {
    return this.byInstance.get(this.configuration.instanceAt(address)) ?? [];
  }

  get files(): RootFile[] {
    const { tree, wrapper, filesRead } = this.configuration;
    const code = [...modulesIn(tree).flatMap(({ files }) => files), ...(wrapper?.files.values() ?? [])];
    return [...code.map((parsed) => ({ file: parsed.file, parsed })), ...[...filesRead].map((file) => ({ file }))];
  }
}

/** The objects and releases of one root module, children included, with the configuration that makes them. */
export class TerraformCluster extends Cluster<TerraformObject, HelmRelease> {
  /** Every instance of a Kubernetes, kubectl or Helm resource or data source. */
  readonly instances: readonly ResourceInstance[];
  private readonly byInstance: TerraformSource["byInstance"];

  /** Without `charts`, it does not look inside charts. */
  constructor(
    readonly configuration: Configuration,
    charts?: ChartSettings,
    filed: FiledSources = { crds: [], policies: [] },
  ) {
    const source = new TerraformSource(configuration, charts);
    super([source], configuration.loader, filed);
    ({ instances: this.instances, byInstance: this.byInstance } = source);
  }

  objectsOf(instance: ResourceInstance): readonly TerraformObject[] {
    return this.byInstance.get(instance) ?? [];
  }
}

/** The part of a cluster that Terraform makes, if there is one. */
export function terraformIn(cluster: Cluster): TerraformCluster | undefined {
  return cluster instanceof TerraformCluster
    ? cluster
    : cluster.sources.find((source) => source instanceof TerraformCluster);
}
