import path from "node:path";
import { KUSTOMIZATION_NAMES } from "../../files/kustomization-names.js";
import type { DirectoryEntry } from "../../files/file-system.js";
import { ancestorsOf, entryPath, isInside } from "../../files/paths.js";
import { CONFIG_NAMES, marksRoot } from "./file-names.js";
import { type IgnoreFile, ignoreFileIn, isIgnored, trackedModulePaths } from "./git-ignore.js";
import { Loader } from "./loader.js";

export const SKIPPED_FOLDERS: ReadonlySet<string> = new Set([
  ".git",
  ".terraform",
  ".terragrunt-cache",
  ".terragrunt-stack",
  "node_modules",
]);

export interface Discovery {
  /** Folders that hold Terraform files, a Terragrunt unit or a stack, in order. */
  readonly modules: string[];
  /** Our own config files. */
  readonly configFiles: string[];
  /** Symlinks to folders outside the repository, which are not followed. */
  readonly linksOutside: string[];
  readonly kustomizations: string[];
  /** Without the templates of Helm charts. */
  readonly yamlFiles: string[];
  /** Where git cannot be asked what it tracks: a Terraform file of each folder that was left out as ignored. */
  readonly ignoredFiles: string[];
}

/** The first Terraform file at or under a path. */
function firstModuleFile(loader: Loader, file: string, isDirectory: boolean): string | undefined {
  if (!isDirectory) return marksRoot(path.basename(file)) ? file : undefined;
  for (const { name, kind, isSymlink } of new Loader(loader.files).list(file)) {
    const isSearched = !isSymlink && !SKIPPED_FOLDERS.has(name);
    const found = isSearched && firstModuleFile(loader, path.join(file, name), kind === "directory");
    if (found) return found;
  }
  return undefined;
}

/**
 * Finds the modules under a folder. What `.gitignore` names is left out, unless git tracks it all the same, or it is
 * the folder that was asked for.
 */
export function discover(
  loader: Loader,
  top: string,
  repository: string,
  isExcluded: (path: string) => boolean,
): Discovery {
  const { files } = loader;
  const found: Discovery = {
    modules: [],
    configFiles: [],
    linksOutside: [],
    kustomizations: [],
    yamlFiles: [],
    ignoredFiles: [],
  };
  let tracked: { paths: ReadonlySet<string> | undefined } | undefined;
  const visited = new Set<string>();
  const charts: string[] = [];
  const links: [string, readonly IgnoreFile[]][] = [];

  function isTracked(file: string, isDirectory: boolean): boolean {
    const { paths } = (tracked ??= { paths: trackedModulePaths(files, repository) });
    const unknown = paths ? undefined : firstModuleFile(loader, file, isDirectory);
    if (unknown && isDirectory) found.ignoredFiles.push(unknown);
    return paths?.has(file) === true;
  }

  function visit(directory: string, above: readonly IgnoreFile[], isOnlyTracked = false): void {
    if (visited.has(directory)) return;
    visited.add(directory);
    const entries = loader.list(directory);
    // The user asked for this folder, so a `.gitignore` that names the folder itself does not count.
    const outer = above.filter((ignoreFile) => !isIgnored([ignoreFile], directory, true));
    const ignoreFiles = entries.some(({ name }) => name === ".gitignore")
      ? [...outer, ...ignoreFileIn(loader, directory)]
      : outer;
    const isLeftOut = ({ name, kind }: DirectoryEntry): boolean =>
      isOnlyTracked || isIgnored(ignoreFiles, entryPath(directory, name), kind === "directory");
    const isWanted = (entry: DirectoryEntry): boolean => {
      const file = entryPath(directory, entry.name);
      return !isExcluded(file) && (!isLeftOut(entry) || isTracked(file, entry.kind === "directory"));
    };
    if (entries.some((entry) => entry.kind !== "directory" && marksRoot(entry.name) && isWanted(entry))) {
      found.modules.push(directory);
    }
    const kustomization = entries.find((entry) => KUSTOMIZATION_NAMES.includes(entry.name) && isWanted(entry));
    if (kustomization) found.kustomizations.push(entryPath(directory, kustomization.name));
    if (entries.some(({ name }) => name === "Chart.yaml")) charts.push(directory);
    const yaml = entries.filter(({ kind, name }) => kind === "file" && /\.ya?ml$/.test(name));
    if (yaml.length > 0 && !charts.some((chart) => isInside(entryPath(chart, "templates"), directory)))
      for (const entry of yaml)
        if (!isLeftOut(entry) && !isExcluded(entryPath(directory, entry.name)))
          found.yamlFiles.push(entryPath(directory, entry.name));
    const config = CONFIG_NAMES.find((name) => entries.some((entry) => entry.name === name));
    if (config) found.configFiles.push(entryPath(directory, config));
    for (const entry of entries) {
      if (entry.kind !== "directory" || SKIPPED_FOLDERS.has(entry.name) || !isWanted(entry)) continue;
      if (entry.isSymlink) links.push([entryPath(directory, entry.name), ignoreFiles]);
      else visit(entryPath(directory, entry.name), ignoreFiles, isLeftOut(entry));
    }
  }

  const ancestors = ancestorsOf(top)
    .slice(1)
    .filter((directory) => isInside(repository, directory))
    .reverse();
  visit(
    top,
    ancestors.flatMap((directory) => ignoreFileIn(loader, directory)),
  );
  for (const [link, ignoreFiles] of links) {
    const target = files.realPath(link);
    if (!isInside(repository, target)) found.linksOutside.push(link);
    else if (!isInside(target, link))
      visit(
        target,
        ignoreFiles.filter(({ directory }) => isInside(directory, target)),
      );
  }
  found.modules.sort();
  return found;
}
