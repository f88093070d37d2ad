import path from "node:path";
import { isConfigurationFile } from "../../terraform/load/file-names.js";
import type { Finding, Location } from "../result.js";
import { isGiven, isInFolders } from "../run/given-paths.js";
import type { Project } from "../run/project.js";
import type { RootResult } from "./check.js";
import type { Root } from "./root.js";

/**
 * Keeps what the user asked to see. A root under a given folder shows all its findings, and so does a unit or an environment that reads a
 * given file. Any other root is there only because it uses a given path,
 * so it shows the findings in that path, and in the YAML and variable files read from there.
 */
export function narrowed(project: Project, root: Root, result: RootResult): RootResult {
  const isPlaced = ({ location }: { location: Location }): boolean => isAsked(project, location);
  // A comment in a module elsewhere may be there for a root that this run does not lint.
  const suppressions = result.suppressions.filter(isPlaced);
  if (isAskedWhole(project, root)) return { ...result, suppressions };
  return {
    ...result,
    findings: narrowedFindings(project, root, result.findings),
    suppressed: narrowedFindings(project, root, result.suppressed),
    suppressions,
    skipped: result.skipped.filter(isPlaced),
    idleBlocks: result.idleBlocks.filter(([, remark]) => isPlaced(remark)),
  };
}

export function narrowedFindings<T extends Finding>(project: Project, root: Root, findings: readonly T[]): T[] {
  const isShown = ({ location, related }: Finding): boolean =>
    isAsked(project, location) ||
    (!isConfigurationFile(path.basename(location.file)) && related.some((other) => isAsked(project, other)));
  return isAskedWhole(project, root) ? [...findings] : findings.filter(isShown);
}

function isAsked(project: Project, { file }: Location): boolean {
  return isGiven(project, path.resolve(project.cwd, file));
}

function isAskedWhole(project: Project, { directory, unit, environment }: Root): boolean {
  const read = project.files.size > 0 ? [...(unit?.filesUsed() ?? []), ...(environment?.varFiles ?? [])] : [];
  return isInFolders(project, directory) || read.some((file) => project.files.has(file));
}
