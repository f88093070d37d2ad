import path from "node:path";
import type { Assignment } from "../../terraform/instances/inputs.js";
import { STACK_FILE } from "../../terraform/load/file-names.js";
import type { UnitAddress } from "../../terragrunt/context.js";
import type { RootSettings } from "../config/settings.js";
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
  /** The variable file that tells this root from the others in its folder. */
  readonly environment: string | undefined;
  /** The folder of the module that is evaluated, unless a unit names another as its source. */
  readonly module: string;
  readonly unitAddress?: UnitAddress;
  /** In rising precedence. */
  readonly inputs: readonly Assignment[];
  readonly settings: RootSettings;
  /** With `--plan`, for the root that the plan was made from. */
  readonly plan?: PlanFile;
}

function rootAt(
  { settings }: Project,
  directory: string,
  unitAddress?: UnitAddress,
  environment?: string,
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
  // A plan is of one environment, and has its variables.
  if (project.planned?.directory === directory) return [project.planned];
  const environments = project.settings.environments(directory);
  return environments.length > 0 ? environments.map((file) => rootAt(project, directory, unitAddress, file)) : [root];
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

/** The roots that are applied in a folder: its module or its units, each once for every environment. */
export function rootsIn(project: Project, directory: string): RootDefinition[] {
  return plainRootsIn(project, directory).flatMap((root) => environmentsOf(project, root));
}
