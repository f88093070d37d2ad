import path from "node:path";
import { compareRoots, type RootChanges } from "../../changes/compare.js";
import { ProviderVersions } from "../../kubernetes/api/versions.js";
import { TerraformCluster } from "../../kubernetes/sources/terraform.js";
import { Configuration } from "../../terraform/instances/configuration.js";
import { loadModuleTree } from "../../terraform/load/module-tree.js";
import { Module } from "../../terraform/load/module.js";
import type { Environment } from "../environments/environment.js";
import { variableFilesOf } from "../environments/variable-files.js";
import type { RootFinding } from "../findings/merge.js";
import type { Remark } from "../result.js";
import { plainRootsIn, type RootDefinition } from "../roots/definition.js";
import { findingsFrom } from "../roots/findings.js";
import { remarkOf } from "../roots/not-checked.js";
import { evaluateRoot, type Root } from "../roots/root.js";
import { runRules } from "../roots/run-rules.js";
import type { Rule } from "../rule.js";
import type { Project } from "../run/project.js";
import { rulesToRun } from "../run/shown.js";
import { maskOf } from "../secrets/mask.js";
import { Suppressions } from "../suppress/suppressions.js";

/** One root now and at a commit. Both stay evaluated, so that secrets are compared in memory and nowhere else. */
export interface RootPair {
  readonly root: Root;
  /** Empty for a root or an environment that is new. */
  readonly before: TerraformCluster;
  readonly changes: RootChanges;
}

/** An environment with the files that it has at the commit. A shared one, such as `common.tfvars`, may come or go. */
export function environmentAt(earlier: Project, { directory, environment }: RootDefinition): Environment | undefined {
  if (!environment || environment.varFiles.length === 0) return environment;
  const { name, varFiles, isInferred } = environment;
  // An inferred one may go by the name of its workspace. Its last file is always its own.
  const candidates = isInferred
    ? variableFilesOf(earlier.loader, directory, earlier.repository)
    : earlier.settings.environments(directory, earlier.loader.files)?.filter((one) => one.name === name);
  const same = candidates?.find((one) => varFiles.includes(one.varFiles.at(-1) ?? ""));
  return same ? { ...environment, varFiles: same.varFiles } : environment;
}

/** The same root in the same environment. Nothing if the commit lacks either. */
function definitionAt(earlier: Project, definition: RootDefinition): RootDefinition | undefined {
  const { directory, module, unitAddress, byHand } = definition;
  const { files } = earlier.loader;
  if (byHand) {
    const present = (list: readonly string[] = []): string[] => list.filter((file) => files.kind(file) === "file");
    const [starts = [], kustomizations = [], built, reached] = [
      byHand.files,
      byHand.kustomizations,
      byHand.built,
      byHand.reached,
    ].map(present);
    return { ...definition, byHand: { files: starts, kustomizations, built, reached } };
  }
  const environment = environmentAt(earlier, definition);
  const folder = unitAddress?.stack ? path.dirname(unitAddress.stack.file) : module;
  if (files.kind(folder) !== "directory" || environment?.varFiles.some((file) => !files.kind(file))) return undefined;
  const plain = plainRootsIn(earlier, folder).find((root) => root.directory === directory);
  // In an editor, the settings are those of the working tree, and would look for its files.
  return plain && { ...plain, environment, inputs: earlier.settings.inputs(directory, environment, files) };
}

function nothingAt({ loader, repository }: Project, { cluster: { configuration }, module }: Root): TerraformCluster {
  const tree = loadModuleTree(loader, module, { module: new Module(module, [], true) });
  return new TerraformCluster(
    new Configuration(loader, tree, { assignments: [], repository, providers: configuration.providers }),
  );
}

/** `earlier` is nothing where the commit has no Terraform at the given paths. */
export function pairOf(project: Project, earlier: Project | undefined, root: Root): RootPair {
  const definition = earlier && definitionAt(earlier, root);
  const before = definition ? evaluateRoot(earlier, definition).cluster : nothingAt(project, root);
  const { kubernetesVersion, providerVersion, helmProviderVersion } = root.settings;
  const { provider } = new ProviderVersions(
    root.cluster.configuration,
    kubernetesVersion,
    providerVersion,
    helmProviderVersion,
  );
  return { root, before, changes: compareRoots(before, root.cluster, provider) };
}

/** Takes the secrets of both sides out of every text. */
export function masked<T>({ root, before }: RootPair, data: T): T {
  return maskOf(before).inResult(maskOf(root.cluster).inResult(data));
}

export interface ChangeFindings {
  readonly findings: RootFinding[];
  readonly suppressed: RootFinding[];
  readonly errors: Remark[];
}

/** What the rules on changes find. */
export function findingsOfPair(project: Project, pair: RootPair, rules: readonly Rule[]): ChangeFindings {
  const { root, changes } = pair;
  const wanted = rulesToRun(rules, project).filter(({ isOnChanges }) => isOnChanges);
  const { drafts, bugs } = runRules(project, root, wanted, changes);
  const errors = bugs.map((bug) => remarkOf(bug, project.cwd));
  if (drafts.length + errors.length === 0) return { findings: [], suppressed: [], errors };
  return masked(pair, { ...findingsFrom(project, root, drafts, new Suppressions(root.cluster.files)), errors });
}
