import path from "node:path";
import { relativePath } from "../../files/paths.js";
import { withoutVariablesEnding } from "../../terraform/load/file-names.js";

/** What tells a root from the others in its folder. */
export interface Environment {
  /** As `prod`. Variable files and a workspace of one name belong together. */
  readonly name: string;
  readonly workspace?: string;
  /** In rising precedence. The last one stands for all in a report. */
  readonly varFiles: readonly string[];
  /** Neither a flag nor the config names it. */
  readonly isInferred?: boolean;
}

export function stemOf(file: string): string {
  return withoutVariablesEnding(path.basename(file));
}

/** `prod` for `prod.tfvars`, `terraform.prod.tfvars` and `prod/terraform.tfvars`. */
export function nameOfFile(file: string): string {
  const stem = stemOf(file);
  return stem === "terraform" ? path.basename(path.dirname(file)) : stem.replace(/^terraform[-._]/, "");
}

/** How a finding names an environment. */
export function namesOf(
  environment: Environment | undefined,
  cwd: string,
): { varFiles: string[]; workspaces?: string[] } {
  const { varFiles = [], workspace } = environment ?? {};
  const names = { varFiles: varFiles.slice(-1).map((file) => relativePath(cwd, file)) };
  return workspace === undefined ? names : { ...names, workspaces: [workspace] };
}

/**
 * The environments for the workspaces and files that the user has named. Those of one name make one. If none have one
 * name, each workspace goes with each file. With `isOnly`, the user wants no other workspace.
 */
export function namedEnvironments(
  workspaces: readonly string[],
  files: readonly Environment[],
  isOnly: boolean,
): Environment[] {
  const others = files.filter(({ name }) => !workspaces.includes(name));
  const inWorkspaces = workspaces.flatMap((workspace) => {
    const own = others.length === files.length ? files : files.filter(({ name }) => name === workspace);
    return (own.length > 0 ? own : [{ name: workspace, varFiles: [] }]).map((one) => ({ ...one, workspace }));
  });
  const isLeft = workspaces.length === 0 || (!isOnly && others.length < files.length);
  return [...inWorkspaces, ...(isLeft ? others : [])];
}
