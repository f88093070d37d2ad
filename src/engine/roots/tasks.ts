import type { LoadProblem } from "../../terraform/load/loader.js";
import type { Rule } from "../rule.js";
import type { Project } from "../run/project.js";
import { rulesToRun } from "../run/shown.js";
import { type Snapshot, snapshotOf } from "../snapshot/snapshot.js";
import { lintRoot, type RootResult } from "./check.js";
import type { RootDefinition } from "./definition.js";
import { narrowed } from "./narrow.js";
import { evaluateRoot, modulesCovered, type Root } from "./root.js";

/** What is done with each root. Its result is plain data, so it can come from another thread or a cache. */
export interface Task<T> {
  readonly name: string;
  run(project: Project, root: Root, rules: readonly Rule[]): T;
}

export const LINT: Task<RootResult> = {
  name: "lint",
  run: (project, root, rules) => narrowed(project, root, lintRoot(project, root, rulesToRun(rules, project))),
};

export const SNAPSHOT: Task<Snapshot> = { name: "snapshot", run: (project, root) => snapshotOf(project, root) };

/** Another thread is told only the name. */
export function taskNamed(name: string): Task<unknown> {
  return name === SNAPSHOT.name ? SNAPSHOT : LINT;
}

export interface RootOutcome<T = RootResult> {
  readonly result: T;
  readonly covered: readonly string[];
}

/** An outcome from a loader other than the project's, with the files that this loader could not read or parse. */
export interface DetachedOutcome extends RootOutcome {
  readonly problems: ReadonlyMap<string, LoadProblem>;
}

export function outcomeOf<T>(
  project: Project,
  definition: RootDefinition,
  task: Task<T>,
  rules: readonly Rule[],
): RootOutcome<T> {
  const root = evaluateRoot(project, definition);
  const result = task.run(project, root, rules);
  // The root of a plan is linted with it, even if another calls its module.
  return { result, covered: modulesCovered(root).filter((module) => module !== project.planned?.directory) };
}
