import path from "node:path";
import type { HandStarts } from "../../kubernetes/sources/handing-over.js";
import type { Assignment } from "../../terraform/instances/inputs.js";
import { STACK_FILE } from "../../terraform/load/file-names.js";
import type { UnitAddress } from "../../terragrunt/context.js";
import type { RootSettings } from "../config/settings.js";
import { type Environment, namedEnvironments } from "../environments/environment.js";
import { type VariableFiles, variableFilesOf } from "../environments/variable-files.js";
import type { PlanFile } from "../plan/read-plan.js";
import type { Project } from "../run/project.js";
import { hasTerraformFiles, unitFileIn, unitsIn } from "./units.js";

/**
 * One thing to lint: a module, and the inputs that it is applied with. Several roots can share a module.
 * It is plain data, so it can go to another thread, and its JSON can be the key of a cache.
 */
export interface RootDefinition {
  /** Where the user runs the apply. The config's overrides go by this folder. With `environment`, it names the root. */
  readonly directory: string;
  readonly environment: Environment | undefined;
  /** Files that look like its environments. It is linted again with those that turn out to be one. */
  readonly variableFiles?: readonly VariableFiles[];
  /** The folder of the module that is evaluated, unless a unit names another as its source. */
  readonly module: string;
  readonly unitAddress?: UnitAddress;
  /** In rising precedence. */
  readonly inputs: readonly Assignment[];
  readonly settings: RootSettings;
  /** With `--plan`, for the root that the plan was made from. */
  readonly plan?: PlanFile;
  /** For the one root without Terraform, which stands for all that people apply by hand. */
  readonly byHand?: HandStarts;
}

/** Tells a root from all others. It is a list in JSON, which starts with a folder. */
export function keyOfRoot({ module, directory, environment, byHand }: RootDefinition): string {
  if (byHand) return JSON.stringify([module, "by hand"]);
  return JSON.stringify([module, directory, environment?.workspace, environment?.varFiles]);
}

/** Whoever names variable files has said which they want. */
function filesToTry({ loader, settings, repository }: Project, directory: string): VariableFiles[] {
  const found = settings.givenFiles.length > 0 ? [] : variableFilesOf(loader, directory, repository);
  const shared = found.length > 0 ? settings.sharedFiles(directory) : [];
  return found.filter(
    ({ varFiles }) => !shared.includes(varFiles.at(-1) ?? "") && !varFiles.some((file) => settings.isExcluded(file)),
  );
}

/** A workspace goes with the files of its name. The default one is used with any. */
function filesFor(workspace: string | undefined, files: readonly VariableFiles[]): readonly VariableFiles[] {
  const own = files.filter(({ name }) => name === workspace).map((one) => ({ ...one, isPlain: true }));
  return workspace === undefined || (workspace === "default" && own.length === 0) ? files : own;
}

function rootAt(
  { settings }: Project,
  directory: string,
  unitAddress?: UnitAddress,
  environment?: Environment,
): RootDefinition {
  return {
    directory,
    environment,
    module: unitAddress ? path.dirname(unitAddress.file) : directory,
    unitAddress,
    inputs: settings.inputs(directory, environment),
    settings: settings.forRoot(directory),
  };
}

function environmentsOf(project: Project, root: RootDefinition): RootDefinition[] {
  const { directory, unitAddress } = root;
  const { settings, planned } = project;
  const workspaces = settings.workspaces(directory) ?? [];
  if (planned?.directory === directory) {
    // A plan is of one environment, and has its variables. It does not tell its workspace.
    return [
      { ...planned, environment: workspaces.length === 1 ? namedEnvironments(workspaces, [], true)[0] : undefined },
    ];
  }
  const configured = settings.environments(directory);
  const environments = namedEnvironments(workspaces, configured ?? [], settings.hasGivenWorkspaces);
  const files = configured || unitAddress ? [] : filesToTry(project, directory);
  const roots =
    environments.length > 0 ? environments.map((one) => rootAt(project, directory, unitAddress, one)) : [root];
  return files.length > 0
    ? roots.map((one) => ({ ...one, variableFiles: filesFor(one.environment?.workspace, files) }))
    : roots;
}

/** The module of a folder or its units, in no particular environment. */
export function plainRootsIn(project: Project, directory: string): RootDefinition[] {
  const { loader } = project;
  const units = unitsIn(project, directory).map((unit) => rootAt(project, unit.directory, unit));
  if (unitFileIn(loader, directory)) return units;
  // The root of a folder with a stack file also tells what that file cannot expand.
  const isRoot = hasTerraformFiles(loader, directory) || loader.fileNames(directory).has(STACK_FILE);
  return [...(isRoot ? [rootAt(project, directory)] : []), ...units];
}

/** A root again, in each of the environments that were inferred for it. */
export function inEnvironments(
  { settings }: Pick<Project, "settings">,
  root: RootDefinition,
  environments: readonly Environment[],
): RootDefinition[] {
  return environments.map((environment) => ({
    ...root,
    environment,
    variableFiles: undefined,
    inputs: settings.inputs(root.directory, environment),
  }));
}

/** The roots that are applied in a folder: its module or its units, each once for every environment that the user names. */
export function rootsIn(project: Project, directory: string): RootDefinition[] {
  return plainRootsIn(project, directory).flatMap((root) => environmentsOf(project, root));
}
