import path from "node:path";
import type { FileSystem } from "../../files/file-system.js";
import { marksRoot } from "../../terraform/load/file-names.js";
import { findConfigFile } from "../config/config-file.js";
import type { LintOptions } from "../options.js";
import { UsageError } from "../result.js";
import type { Rule } from "../rule.js";
import { isGiven } from "../run/given-paths.js";
import { openProject, type Project } from "../run/project.js";
import { type Commit, readCommit } from "./commit.js";

/** A commit, opened as the working tree was. */
export interface EarlierSide {
  readonly ref: string;
  readonly changed: readonly string[];
  /** Nothing where the commit has nothing to lint at the given paths, or no config that can be used. */
  readonly project: Project | undefined;
}

/** With another config, no result of one side holds for the other. */
export function haveSameConfig(earlier: Project, now: Project): boolean {
  return JSON.stringify(earlier.settings.file.config) === JSON.stringify(now.settings.file.config);
}

/** The commit is linted without the flags that name a file which it lacks. */
function optionsFor(files: FileSystem, options: LintOptions, cwd: string): LintOptions {
  const { config, varFiles, inputs } = options;
  const isThere = (file: string): boolean => files.kind(path.resolve(cwd, file)) !== undefined;
  return {
    ...options,
    onRead: undefined,
    // The results of the commit would take the place of the working tree's.
    resultCache: false,
    fileSystem: files,
    config: typeof config === "string" && !isThere(config) ? undefined : config,
    varFiles: varFiles?.filter(isThere),
    inputs: inputs?.filter((input) => !("varFile" in input) || isThere(input.varFile)),
  };
}

/** Where code that is new at the given paths may have been: the Terraform files and folders elsewhere that are gone. */
function formerPlaces(now: Project, { changed, files }: Commit): string[] {
  const code = changed.filter((file) => marksRoot(path.basename(file)));
  if (!code.some((file) => isGiven(now, file) && !files.kind(file))) return [];
  const isGone = (file: string): boolean => !now.loader.files.kind(file);
  const gone = code.filter((file) => !isGiven(now, file) && isGone(file) && files.kind(file));
  return [...new Set(gone.map((file) => (isGone(path.dirname(file)) ? path.dirname(file) : file)))];
}

export function openEarlier(now: Project, ref: string, given: LintOptions, rules: readonly Rule[]): EarlierSide {
  const commit = readCommit(now.repository, ref);
  const { changed, files: fileSystem } = commit;
  const options = optionsFor(fileSystem, given, now.cwd);
  const kept = [...now.folders, ...now.files].filter((file) => fileSystem.kind(file));
  const former = formerPlaces(now, commit);
  const paths = [...kept, ...former];
  if (paths.length === 0) return { ref, changed, project: undefined };
  try {
    // More paths must not lead to another config.
    const isWidened = kept.length > 0 && former.length > 0;
    const config =
      options.config ??
      (isWidened ? (findConfigFile(fileSystem, now.commonFolder, now.repository) ?? false) : undefined);
    const opened = openProject({ ...options, config, paths }, rules);
    const folders = [...new Set([...now.folders, ...opened.folders])];
    return { ref, changed, project: { ...opened, folders, files: new Set([...now.files, ...opened.files]) } };
  } catch (error) {
    if (error instanceof UsageError) return { ref, changed, project: undefined };
    throw error;
  }
}
