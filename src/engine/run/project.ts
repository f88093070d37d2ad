import path from "node:path";
import type { DiskCache } from "../../files/disk-cache.js";
import { disk, type FileSystem, tellingReads } from "../../files/file-system.js";
import { ancestorsOf, isInside } from "../../files/paths.js";
import { RememberingFileSystem } from "../../files/remembering.js";
import { discover } from "../../terraform/load/discover.js";
import { marksRoot } from "../../terraform/load/file-names.js";
import { Loader } from "../../terraform/load/loader.js";
import { openCache } from "../cache/open-cache.js";
import { findConfigFile, readConfigFile } from "../config/config-file.js";
import { moduleCacheOf, Settings } from "../config/settings.js";
import type { LintOptions } from "../options.js";
import { withOwnRules } from "../own-rules.js";
import { plannedRoot } from "../plan/planned-root.js";
import { type Remark, UsageError } from "../result.js";
import { type ProjectYaml, yamlOf } from "../roots/by-hand.js";
import { callersOf } from "../roots/callers.js";
import type { RootDefinition } from "../roots/definition.js";
import type { RuleInfo } from "../rule.js";
import { type States, stateIndexOf } from "../states/state-index.js";
import { readersOfGivenFiles } from "./given-files.js";
import { type GivenPaths, isInFolders, resolvePaths } from "./given-paths.js";
import { passedOverIn, remarkOnFile } from "./passed-over.js";
import { checkRuleIds } from "./shown.js";

/** What a run works on. All paths are absolute, with symlinks resolved. */
export interface Project extends GivenPaths {
  readonly loader: Loader;
  readonly settings: Settings;
  /** Where work is kept for later runs, unless that is off. */
  readonly cache: DiskCache | undefined;
  /** The folder of the modules that `--fetch` has downloaded. */
  readonly moduleCache: string;
  /** Of the whole repository, whatever the given paths. */
  readonly states: States;
  /** The modules at the given paths, and their callers. */
  readonly modules: readonly string[];
  /** The modules that are linted only because they call one at the given paths. */
  readonly callers: ReadonlySet<string>;
  /** What is at the given paths, and will not be checked. */
  readonly passedOver: readonly Remark[];
  readonly yaml: ProjectYaml;
  /** The config files in folders under the given ones. A run has one config, so they are not used. */
  readonly configsPassedOver: readonly string[];
  /** The ids of the rules that were asked for. Empty for all. */
  readonly onlyRules: readonly string[];
  /** With `--plan`: the root that the plan was made from. */
  readonly planned?: RootDefinition;
}

export class NoTerraformFiles extends UsageError {}

/** The module that a file belongs to: its folder, or for a YAML file or template, the nearest one above with Terraform files. */
function moduleOf(loader: Loader, directory: string, repository: string): string | undefined {
  return ancestorsOf(directory).find(
    (folder) => isInside(repository, folder) && [...loader.fileNames(folder).keys()].some(marksRoot),
  );
}

/** The project without the callers of its modules. Throws as `openProject` does. */
export function openGivenPaths(options: LintOptions, rules: readonly RuleInfo[], fromDisk: FileSystem = disk): Project {
  const allRules = withOwnRules(rules);
  checkRuleIds(options, allRules);
  const system = tellingReads(options.fileSystem ?? fromDisk, options.onRead);
  const loader = new Loader(system, options.cache);
  const given = resolvePaths(options);
  const { cwd, repository } = given;
  const configPath =
    typeof options.config === "string"
      ? path.resolve(cwd, options.config)
      : (options.config ?? findConfigFile(system, given.commonFolder, repository));
  const configFile = configPath ? readConfigFile(system, configPath, cwd, allRules) : { directory: cwd, config: {} };
  const settings = new Settings(configFile, allRules, options, system, cwd);

  // A pipeline may keep it in the repository, and still it is not the user's code.
  const moduleCache = moduleCacheOf(options, cwd);
  const found = given.folders.map((folder) =>
    discover(loader, folder, repository, (file) => file === moduleCache || settings.isExcluded(file)),
  );
  const modules = new Set([
    ...found.flatMap((each) => each.modules),
    ...given.foldersOfFiles.flatMap((directory) => moduleOf(loader, directory, repository) ?? []),
  ]);
  const yaml = yamlOf(settings, loader, found);
  // Terraform elsewhere in the repository may hand a folder of YAML over.
  const mayBeDeployed = !given.folders.includes(repository) && yaml.manifests.length + yaml.kustomizations.length > 0;
  if (modules.size === 0 && loader.problems.size === 0 && given.files.size === 0 && !mayBeDeployed)
    throw new NoTerraformFiles(`no Terraform files found in ${options.paths?.join(", ") || "."}`);
  const configsPassedOver = found
    .flatMap((each) => (options.config === undefined ? each.configFiles : []))
    .filter((file) => file !== configPath && [...modules].some((module) => isInside(path.dirname(file), module)));
  return {
    ...given,
    loader,
    settings,
    moduleCache,
    cache: openCache(options.resultCache, given),
    states: stateIndexOf({ ...given, loader, settings, modules: [...modules] }),
    modules: [...modules].sort(),
    callers: new Set(),
    passedOver: found.flatMap((each) => passedOverIn(each, cwd)),
    yaml,
    configsPassedOver,
    onlyRules: options.rules ?? [],
  };
}

/** Throws a `UsageError` if there is nothing to work on, or the settings are wrong. */
export function openProject(options: LintOptions, rules: readonly RuleInfo[], fromDisk?: FileSystem): Project {
  const given = openGivenPaths(options, rules, fromDisk);
  const project = options.plan === undefined ? given : { ...given, planned: plannedRoot(given, options.plan, options) };
  const { loader, modules, repository, settings } = project;
  if (project.folders.includes(repository) && project.files.size === 0) return project;
  // Variables that come with a folder are meant for the modules in it, and callers would hide them.
  const mayBeCalled = settings.hasGivenInputs ? modules.filter((module) => !isInFolders(project, module)) : modules;
  const { readers, unread, byHand } = readersOfGivenFiles(project);
  if (modules.length + readers.length + project.files.size + loader.problems.size === 0 && !byHand)
    throw new NoTerraformFiles(`no Terraform files found in ${options.paths?.join(", ")}`);
  const callers = [
    ...new Set([
      ...callersOf(
        loader,
        mayBeCalled,
        repository,
        (file) => file === project.moduleCache || settings.isExcluded(file),
      ),
      ...readers,
    ]),
  ].filter((caller) => !modules.includes(caller) && !settings.isExcluded(caller));
  const isAllUnread = project.folders.length === 0 && unread.length === project.files.size;
  // A hook passes every changed .hcl file, and some of those are for other tools.
  if (isAllUnread && !unread.some((file) => file.endsWith(".hcl")))
    throw new NoTerraformFiles(`nothing was checked: no Terraform code reads ${options.paths?.join(" or ")}`);
  const message = "this file is not checked: no Terraform code reads it";
  return {
    ...project,
    modules: [...modules, ...callers].sort(),
    callers: new Set(callers),
    yaml: { ...project.yaml, byHand: byHand ?? { files: [], kustomizations: [] } },
    passedOver: [
      ...project.passedOver,
      ...[...project.files, ...project.folders]
        .filter((file) => settings.isExcluded(file))
        .map((file) =>
          remarkOnFile(file, project.cwd, "excluded-path", "this path is not checked: the config excludes it"),
        ),
      ...unread.map((file) => remarkOnFile(file, project.cwd, "unread-file", message)),
    ],
  };
}

/** As `openProject`, for one pass over the roots: it will not see a file come or go. */
export function openForOnePass(options: LintOptions, rules: readonly RuleInfo[]): Project {
  return openProject(options, rules, new RememberingFileSystem(disk));
}
