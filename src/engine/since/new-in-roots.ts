import { relativePath } from "../../files/paths.js";
import { groupBy } from "../../support/group-by.js";
import { isVariableFile } from "../../terraform/load/file-names.js";
import { namesOf } from "../environments/environment.js";
import type { RootFinding } from "../findings/merge.js";
import type { WorkedRoot } from "../run/schedule.js";
import { contentOf } from "./new-findings.js";

function rootOf({
  units = [],
  workspaces = [],
  varFiles,
}: Pick<RootFinding, "units" | "workspaces" | "varFiles">): string {
  return JSON.stringify([units, workspaces, varFiles]);
}

/**
 * Of the findings that the commit has too, those that it does not have in the same environment or unit. A new
 * environment is blamed only for a value of its own, and not for what its module always had.
 */
export function newInRoots(
  alike: readonly RootFinding[],
  earlier: readonly RootFinding[],
  earlierRoots: readonly WorkedRoot[],
  cwd: string,
  isGone: (file: string) => boolean,
): RootFinding[] {
  const existed = new Set(
    earlierRoots.map(({ definition: { directory, environment, unitAddress } }) =>
      rootOf({
        units: unitAddress && [relativePath(cwd, directory)],
        ...namesOf(environment, cwd),
      }),
    ),
  );
  const byContent = groupBy(earlier, contentOf);
  return alike.filter((finding) => {
    const { units, workspaces, varFiles, related } = finding;
    if (!units && !workspaces && varFiles.length === 0) return false;
    const old = byContent.get(contentOf(finding)) ?? [];
    if (old.some((other) => rootOf(other) === rootOf(finding))) return false;
    if (existed.has(rootOf(finding))) return true;
    const mayBeRenamed = old.some((other) => other.varFiles.some(isGone));
    const isOwn = (file: string): boolean =>
      varFiles.includes(file) ||
      (isVariableFile(file) && !old.some((other) => other.related.some((one) => one.file === file)));
    return !mayBeRenamed && related.some(({ file }) => isOwn(file));
  });
}
