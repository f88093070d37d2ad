import path from "node:path";
import { ancestorsOf, isInside } from "../../files/paths.js";
import { isKubernetesResource, TerraformCluster } from "../../kubernetes/sources/terraform.js";
import type { ChartSettings } from "../../kubernetes/releases/chart-store.js";
import { kubernetesProviders } from "../../kubernetes/sources/provider-model.js";
import { Configuration } from "../../terraform/instances/configuration.js";
import { loadModuleTree, type ModuleNode } from "../../terraform/load/module-tree.js";
import type { Unit } from "../../terragrunt/unit.js";
import { valuesOf } from "../plan/read-plan.js";
import type { Project } from "../run/project.js";
import { type RootDefinition, rootsIn } from "./definition.js";
import { queueOf } from "./queue.js";
import { hasTerraformFiles, partsOf, unitAt, unitFileIn } from "./units.js";

/** A root with the objects that it makes. */
export interface Root extends RootDefinition {
  readonly cluster: TerraformCluster;
  readonly unit: Unit | undefined;
}

export function chartSettingsOf({ settings, repository, cache }: Project, root: RootDefinition): ChartSettings {
  const { kubernetesVersion: kubernetes, kubernetesPatch } = root.settings;
  return { cache: settings.chartCache, memos: cache, repository, kubernetes, kubernetesPatch };
}

export function evaluateRoot(project: Project, definition: RootDefinition, { seesCharts = true } = {}): Root {
  const { loader, repository } = project;
  const charts = seesCharts ? chartSettingsOf(project, definition) : undefined;
  const plan = definition.plan && valuesOf(definition.plan);
  const options = { providers: kubernetesProviders(charts), repository, assignments: definition.inputs, plan };
  const unit = definition.unitAddress && unitAt(project, definition.unitAddress);
  const configuration =
    unit?.configuration(options) ??
    new Configuration(loader, loadModuleTree(loader, definition.module, { cache: project.moduleCache }), options);
  return { ...definition, unit, cluster: new TerraformCluster(configuration, charts, definition.settings.filed) };
}

/**
 * The modules that need no run of their own after this root. A module whose every call has `count = 0` still needs one.
 * So does one that an example calls, because its users will turn on what the example leaves off.
 */
export function modulesCovered({ directory, unit, cluster: { configuration } }: Root): string[] {
  const { loader } = configuration;
  const hasObjects = ({ module }: ModuleNode): boolean => module.resources.some(isKubernetesResource);
  const live = configuration.moduleInstances(hasObjects).map(({ node }) => node);
  const examples = ancestorsOf(directory).find((folder) => /^examples?$/.test(path.basename(folder)));
  const modules = [...configuration.tree.nodes.filter((node) => !hasObjects(node)), ...live]
    .map(({ module }) => module.directory)
    .filter((module) => (!examples || isInside(examples, module)) && !unitFileIn(loader, module));
  const parts = unit ? partsOf(unit).filter((part) => part === unit.folder || !hasTerraformFiles(loader, part)) : [];
  return [...modules, ...parts];
}

/** Evaluates the roots of a project, one at a time. */
export function* rootsOf(project: Project, options?: { seesCharts: boolean }): Generator<Root> {
  const queue = queueOf(project);
  for (const directory of queue) {
    for (const definition of rootsIn(project, directory)) {
      const root = evaluateRoot(project, definition, options);
      yield root;
      queue.cover(modulesCovered(root));
    }
    project.loader.release((module) => queue.called.has(module));
  }
}
