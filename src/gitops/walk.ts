import path from "node:path";
import { BuildFailure, BuildGap } from "../kustomize/errors.js";
import type { RepositoryFiles } from "../kustomize/files.js";
import { documentsInFile } from "../kustomize/yaml.js";
import { LimitError } from "../support/limits.js";
import { SKIPPED_FOLDERS } from "../terraform/load/discover.js";
import type { Value } from "../values/value.js";

/** The files and folders in a folder, by name, each folder before what it holds. No link to a folder is entered. */
export function walk(files: RepositoryFiles, folder: string, enters: (folder: string) => boolean): string[] {
  return files.system
    .list(folder)
    .filter(({ name }) => !SKIPPED_FOLDERS.has(name))
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .flatMap(({ name, kind, isSymlink }) => {
      const place = path.join(folder, name);
      return kind === "directory" && !isSymlink && enters(place) ? [place, ...walk(files, place, enters)] : place;
    });
}

/** Git knows no folder without a file, such as one that is left when its files are deleted. */
export function holdsFile(files: RepositoryFiles, folder: string): boolean {
  const entries = files.system.list(folder);
  return (
    entries.some(({ kind, isSymlink }) => kind !== "directory" || isSymlink) ||
    entries.some(({ name }) => holdsFile(files, path.join(folder, name)))
  );
}

/** For a search: a file that cannot be read has no documents. */
export function readableDocuments(files: RepositoryFiles, file: string): readonly Value[] {
  try {
    return documentsInFile(files.source(file, undefined), "kubernetes");
  } catch (error) {
    if (error instanceof BuildFailure || error instanceof BuildGap || error instanceof LimitError) return [];
    throw error;
  }
}
