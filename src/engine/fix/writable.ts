import { isInside, relativePath } from "../../files/paths.js";
import { isGiven } from "../run/given-paths.js";
import type { Project } from "../run/project.js";

/** Only the user's own files under the given paths are ever changed, and none that does not parse. */
export function isWritable(project: Project, file: string): boolean {
  const { settings, loader } = project;
  const steps = relativePath(project.repository, file).split("/");
  // Another loader may have read the file, so this one need not know of its download.
  const isDownload =
    isInside(project.moduleCache, file) || steps.includes(".terraform") || steps.includes(".terragrunt-cache");
  return isGiven(project, file) && !isDownload && !settings.isExcluded(file) && !loader.problems.has(file);
}
