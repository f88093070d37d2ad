import path from "node:path";
import type { LintResult } from "../engine/result.js";
import { relativePath } from "../files/paths.js";

/** GitHub and GitLab read paths from the top of the repository, wherever the tool was started. */
export function repositoryPath(file: string, { cwd, repository }: Pick<LintResult, "cwd" | "repository">): string {
  return relativePath(repository, path.resolve(cwd, file));
}
