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
export function narrowed(project: Project, { directory, unit, environment }: Root, result: RootResult): RootResult {
  const isAsked = ({ file }: Location): boolean => isGiven(project, path.resolve(project.cwd, file));
  const isPlaced = ({ location }: { location: Location }): boolean => isAsked(location);
  // A comment in a module elsewhere may be there for a root that this run does not lint.
  const suppressions = result.suppressions.filter(isPlaced);
  const isUnitAsked = project.files.size > 0 && unit?.filesUsed().some((file) => project.files.has(file));
  const isEnvironmentAsked = environment?.varFiles.some((file) => project.files.has(file));
  if (isInFolders(project, directory) || isUnitAsked || isEnvironmentAsked) return { ...result, suppressions };
  const isShown = ({ location, related }: Finding): boolean =>
    isAsked(location) || (!isConfigurationFile(path.basename(location.file)) && related.some(isAsked));
  return {
    ...result,
    findings: result.findings.filter(isShown),
    suppressed: result.suppressed.filter(isShown),
    suppressions,
    skipped: result.skipped.filter(isPlaced),
    idleBlocks: result.idleBlocks.filter(([, remark]) => isPlaced(remark)),
  };
}
