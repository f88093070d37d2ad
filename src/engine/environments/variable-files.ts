import path from "node:path";
import { ancestorsOf, isInside } from "../../files/paths.js";
import { automaticVariableFiles, isVariableFile, marksRoot } from "../../terraform/load/file-names.js";
import type { Loader } from "../../terraform/load/loader.js";
import { type Environment, nameOfFile, stemOf } from "./environment.js";

// Only names are looked at here, so that a run with a filled cache reads no file for it.

/** Whatever is in these is an environment. */
const ENVIRONMENT_FOLDERS = ["env", "envs", "environment", "environments", "stages", "workspace", "workspaces"];
/** These may also hold files that are read together. */
const OTHER_FOLDERS = [
  "config",
  "configs",
  "tfvars",
  "variables",
  "vars",
  "workspace-variables",
  "workspace_variables",
];
const FOLDERS = [...ENVIRONMENT_FOLDERS, ...OTHER_FOLDERS];
const SHARED_FOLDERS = ["env", "envs", "environments", "tfvars", "variables", "vars"];

const USUAL_NAME =
  /(^|[-_.])(dev|develop|development|test|testing|qa|uat|int|integration|stage|staging|stg|sandbox|(pre|non)?(prod|production|live)|prd)\d*($|[-_.])/i;
const NO_ENVIRONMENT =
  /(^|[-_.])(examples?|samples?|templates?|tmpl|tpl|dist|skeleton|backends?|secrets?|override|auto)($|[-_.])/i;
const SHARED = /^_?(all|base|common|defaults?|globals?|shared)$/i;

/** Files that may be an environment. Without `isPlain`, they are one only beside a workspace of their name. */
export interface VariableFiles extends Environment {
  readonly isPlain: boolean;
}

export function isUsualName(name: string): boolean {
  return USUAL_NAME.test(name);
}

function filesIn(loader: Loader, folder: string): string[] {
  return [...loader.fileNames(folder).keys()]
    .filter(isVariableFile)
    .sort()
    .map((name) => path.join(folder, name));
}

/** The files in a module's folder are that module's own. */
function isModule(loader: Loader, folder: string): boolean {
  return [...loader.fileNames(folder).keys()].some(marksRoot);
}

function subfolders(loader: Loader, folder: string): string[] {
  const names = [...loader.folderNames(folder)].filter((name) => !NO_ENVIRONMENT.test(name) && !SHARED.test(name));
  return names
    .sort()
    .map((name) => path.join(folder, name))
    .filter((inner) => !isModule(loader, inner));
}

function sharedIn(loader: Loader, folder: string): string[] {
  return filesIn(loader, folder).filter((file) => SHARED.test(stemOf(file)));
}

/** As `env/prod.tfvars`. */
function byFile(loader: Loader, folder: string, isPlain: boolean): VariableFiles[] {
  const shared = sharedIn(loader, folder);
  return filesIn(loader, folder).flatMap((file) => {
    const [stem, name] = [stemOf(file), nameOfFile(file)];
    if (stem === "terraform" || shared.includes(file) || NO_ENVIRONMENT.test(stem)) return [];
    return { name, varFiles: [...shared, file], isPlain: isPlain || isUsualName(name) };
  });
}

/** As `environments/qa/terraform.tfvars`. `choose` picks a root's own files of those in one such folder. */
function byFolder(
  loader: Loader,
  folder: string,
  choose: (files: string[], name: string) => string[],
): VariableFiles[] {
  return subfolders(loader, folder).flatMap((inner) => {
    const [name, shared] = [path.basename(inner), sharedIn(loader, inner)];
    const own = choose(
      filesIn(loader, inner).filter((file) => !shared.includes(file)),
      name,
    );
    const isPlain = ENVIRONMENT_FOLDERS.includes(path.basename(folder)) || isUsualName(name);
    return own.length > 0 ? { name, varFiles: [...sharedIn(loader, folder), ...shared, ...own], isPlain } : [];
  });
}

function inOwnFolders(loader: Loader, directory: string): VariableFiles[] {
  const choose = (files: string[], name: string): string[] => {
    const automatic = automaticVariableFiles(files.map((file) => path.basename(file)));
    const named = files.filter((file) => [name, path.basename(directory)].includes(stemOf(file)));
    const own = [...automatic.map((one) => path.join(path.dirname(files[0] ?? ""), one)), ...named];
    const others = files.filter((file) => !NO_ENVIRONMENT.test(stemOf(file)));
    return own.length > 0 || others.length > 1 ? own : others;
  };
  return loader
    .foldersAmong(directory, FOLDERS)
    .filter((folder) => !isModule(loader, folder))
    .flatMap((folder) => [
      ...byFile(loader, folder, ENVIRONMENT_FOLDERS.includes(path.basename(folder))),
      ...byFolder(loader, folder, choose),
    ]);
}

/** In a folder for many roots, a root's files have its name: `variables/prod/ROOT.tfvars` or `variables/ROOT/prod.tfvars`. */
function inSharedFolders(loader: Loader, directory: string, repository: string): VariableFiles[] {
  const root = path.basename(directory);
  for (const above of ancestorsOf(directory).slice(1)) {
    if (!isInside(repository, above)) break;
    const found = loader
      .foldersAmong(above, SHARED_FOLDERS)
      .filter((folder) => !isInside(folder, directory))
      .flatMap((folder) => [
        ...byFolder(loader, folder, (files) => files.filter((file) => stemOf(file) === root)),
        ...subfolders(loader, folder)
          .filter((inner) => path.basename(inner) === root && !isUsualName(root))
          .flatMap((inner) => byFile(loader, inner, false)),
      ]);
    if (found.length > 0) return found;
  }
  return [];
}

/** The variable files that, by their names and folders, may each be an environment of a root. */
export function variableFilesOf(loader: Loader, directory: string, repository: string): VariableFiles[] {
  const own = [...byFile(loader, directory, false), ...inOwnFolders(loader, directory)];
  return own.some(({ isPlain }) => isPlain) ? own : [...own, ...inSharedFolders(loader, directory, repository)];
}
