import path from "node:path";
import { ancestorsOf, isInside } from "../../files/paths.js";
import { withDeployed } from "../../gitops/follow.js";
import { type ClusterVersion, clusterVersionOf } from "../../kubernetes/connection/cluster-version.js";
import { handsOver, isHandingOver } from "../../kubernetes/sources/handing-over.js";
import { isKubernetesResource, TerraformCluster } from "../../kubernetes/sources/terraform.js";
import type { ChartSettings } from "../../kubernetes/releases/chart-store.js";
import { kubernetesProviders } from "../../kubernetes/sources/provider-model.js";
import { Configuration } from "../../terraform/instances/configuration.js";
import { loadModuleTree, type ModuleNode } from "../../terraform/load/module-tree.js";
import { Module } from "../../terraform/load/module.js";
import type { Unit } from "../../terragrunt/unit.js";
import type { RootSettings } from "../config/settings.js";
import { type Inference, inferEnvironments } from "../environments/infer.js";
import { valuesOf } from "../plan/read-plan.js";
import type { Project } from "../run/project.js";
import { RemoteStates } from "../states/remote-states.js";
import { rootsByHand, yamlFilesReadBy } from "./by-hand.js";
import { inEnvironments, type RootDefinition, rootsIn } from "./definition.js";
import type { Notice } from "./not-checked.js";
import { queueOf, type Reach } from "./queue.js";
import { hasTerraformFiles, partsOf, unitAt, unitFileIn } from "./units.js";

/** A root with the objects that it makes. */
export interface Root extends RootDefinition {
  /** What its Terraform makes. `cluster.whole` also has what Argo CD, Flux and Talos deploy for it. */
  readonly cluster: TerraformCluster;
  readonly unit: Unit | undefined;
  /** As it was given. The root's own `settings` also have what was inferred. */
  readonly definition: RootDefinition;
  readonly inference: Inference;
  /** The states that it has read so far. */
  readonly states: RemoteStates;
}

export function chartSettingsOf({ settings, repository, cache }: Project, root: RootDefinition): ChartSettings {
  const { kubernetesVersion: kubernetes, kubernetesPatch } = root.settings;
  return { cache: settings.chartCache, memos: cache, repository, kubernetes, kubernetesPatch };
}

function withVersion(settings: RootSettings, { version, patch, isLowerBound }: ClusterVersion): RootSettings {
  return isLowerBound
    ? { ...settings, oldestKubernetes: version }
    : { ...settings, kubernetesVersion: version, kubernetesPatch: patch };
}

function noticeOf({ version, isLowerBound, at }: ClusterVersion): Notice {
  return {
    at,
    message: `the providers talk to this cluster, which runs Kubernetes ${version}${isLowerBound ? ", or may run a newer one" : ""}`,
  };
}

export function evaluateRoot(project: Project, definition: RootDefinition, { seesCharts = true } = {}): Root {
  const { loader, repository } = project;
  const { directory, environment, inputs, settings: given, byHand } = definition;
  const charts = seesCharts ? chartSettingsOf(project, definition) : undefined;
  const plan = definition.plan && valuesOf(definition.plan);
  const providers = kubernetesProviders(charts);
  const states = new RemoteStates(project, providers, [directory]);
  // A plan has what the other states hold now, which their code may not.
  const options = {
    providers: plan ? providers : states,
    repository,
    assignments: inputs,
    workspace: environment?.workspace,
    plan,
  };
  const unit = definition.unitAddress && unitAt(project, definition.unitAddress);
  // What is applied by hand has no Terraform code.
  const module = byHand && new Module(directory, [], true);
  const configuration =
    unit?.configuration(options) ??
    new Configuration(
      loader,
      loadModuleTree(loader, definition.module, { cache: project.moduleCache, module }),
      options,
    );
  const version = given.kubernetesVersion ? undefined : clusterVersionOf(configuration, (one) => states.rootOf(one));
  const settings = version ? withVersion(given, version) : given;
  // The configuration needs the charts' settings, and it takes the configuration to tell the version.
  if (charts && version) Object.assign(charts, chartSettingsOf(project, { ...definition, settings }));
  const cluster = new TerraformCluster(configuration, charts, settings.filed);
  if (byHand ?? handsOver(cluster))
    withDeployed(cluster, { charts, filed: settings.filed, urls: project.settings.repositoryUrls, byHand });
  const inferred = inferEnvironments(project, definition, cluster);
  const inference = version ? { ...inferred, notices: [...inferred.notices, noticeOf(version)] } : inferred;
  return { ...definition, settings, unit, cluster, definition, inference, states };
}

/** Evaluates some roots, each followed by itself in the environments that are inferred for it. */
export function* withEnvironments(
  project: Project,
  definitions: readonly RootDefinition[],
  options?: { seesCharts: boolean },
): Generator<Root> {
  for (const definition of definitions) {
    const root = evaluateRoot(project, definition, options);
    yield root;
    yield* withEnvironments(project, inEnvironments(project, definition, root.inference.environments), options);
  }
}

/**
 * The modules that need no run of their own after this root. A module whose every call has `count = 0` still needs one.
 * So does one that an example or a test calls, because its users will turn on what the example leaves off.
 * The YAML files that it reads need no run either.
 */
export function modulesCovered({ directory, unit, cluster: { configuration } }: Root): string[] {
  const { loader } = configuration;
  const hasObjects = ({ module }: ModuleNode): boolean =>
    module.resources.some((resource) => isKubernetesResource(resource) || isHandingOver(resource));
  const live = configuration.moduleInstances(hasObjects).map(({ node }) => node);
  const examples = ancestorsOf(directory).find((folder) => /^(example|test)s?$/.test(path.basename(folder)));
  const modules = [...configuration.tree.nodes.filter((node) => !hasObjects(node)), ...live]
    .map(({ module }) => module.directory)
    .filter((module) => (!examples || isInside(examples, module)) && !unitFileIn(loader, module));
  const parts = unit ? partsOf(unit).filter((part) => part === unit.folder || !hasTerraformFiles(loader, part)) : [];
  return [...modules, ...parts, ...yamlFilesReadBy(configuration)];
}

export function reachOf(root: Root): Reach {
  const { kubernetesVersion, oldestKubernetes } = root.settings;
  return { covered: modulesCovered(root), kubernetes: kubernetesVersion ?? oldestKubernetes };
}

/** Evaluates the roots of a project, one at a time. */
export function* rootsOf(project: Project, options?: { seesCharts: boolean }): Generator<Root> {
  const queue = queueOf(project);
  for (const directory of queue) {
    for (const root of withEnvironments(project, rootsIn(project, directory), options)) {
      yield root;
      queue.cover(reachOf(root));
    }
    project.loader.release((module) => queue.called.has(module));
  }
  yield* withEnvironments(project, rootsByHand(project, queue), options);
}
