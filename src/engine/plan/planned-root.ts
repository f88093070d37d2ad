import path from "node:path";
import { relativePath } from "../../files/paths.js";
import { differences } from "../../terraform/plan/differences.js";
import type { Plan } from "../../terraform/plan/plan-file.js";
import type { LintOptions } from "../options.js";
import { UsageError } from "../result.js";
import { plainRootsIn, type RootDefinition } from "../roots/definition.js";
import { unitAt } from "../roots/units.js";
import type { Project } from "../run/project.js";
import { readPlan } from "./read-plan.js";

const MOST_NAMED = 3;

interface Candidate {
  readonly root: RootDefinition;
  /** How its code differs from the plan's, and how many blocks they share. */
  readonly found: readonly string[];
  readonly shared: number;
}

function candidatesFor(project: Project, { code }: Plan): Candidate[] {
  const { loader } = project;
  return project.modules.flatMap((folder) => {
    const candidates = plainRootsIn(project, folder).map((root) => {
      const module = root.unitAddress ? unitAt(project, root.unitAddress).module : loader.module(root.module);
      return { root, ...differences(module, code) };
    });
    loader.release(() => false);
    return candidates;
  });
}

function some(items: readonly string[]): string {
  const more = items.length > MOST_NAMED ? `, and ${items.length - MOST_NAMED} more` : "";
  return items.slice(0, MOST_NAMED).join(", ") + more;
}

/** The root that a plan was made from, with that plan. Throws a `UsageError` unless there is just one. */
export function plannedRoot(project: Project, given: string, options: LintOptions): RootDefinition {
  const { cwd, folders } = project;
  if (options.since !== undefined)
    throw new UsageError("a plan is of one commit, so --plan cannot be used with --since");
  const file = path.resolve(cwd, given);
  const { plan, name } = readPlan(file, given, options.fileSystem);
  options.onRead?.(file);
  const nameOf = ({ root }: Candidate): string => `"${relativePath(cwd, root.directory)}"`;
  const candidates = candidatesFor(project, plan);
  const fitting = candidates.filter(({ found }) => found.length === 0);
  const inFolders = (wanted: readonly string[]): Candidate[] =>
    fitting.filter(({ root }) => wanted.includes(root.directory));
  const [chosen] =
    [fitting, inFolders(folders), inFolders([path.dirname(file)])].find(({ length }) => length === 1) ?? [];
  if (chosen) return { ...chosen.root, plan: name };
  if (fitting.length > 0)
    throw new UsageError(
      `${given}: the plan fits several roots (${some(fitting.map(nameOf))}); give its own as the path`,
    );
  const [closest] = candidates.sort((a, b) => b.shared - a.shared || a.found.length - b.found.length);
  const how = closest ? `: in ${nameOf(closest)}, ${some(closest.found)}` : "";
  throw new UsageError(
    `${given}: the plan is of another root, or of older code${how}; give the plan's own root as the path, or plan again`,
  );
}
