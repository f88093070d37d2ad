import type { LoadProblem } from "../../terraform/load/loader.js";
import type { Environment } from "../environments/environment.js";
import { settleFindings, settleSnapshots } from "../environments/settle.js";
import type { Rule } from "../rule.js";
import type { Project } from "../run/project.js";
import { rulesToRun } from "../run/shown.js";
import { type Snapshot, snapshotOf } from "../snapshot/snapshot.js";
import { lintRoot, type RootResult } from "./check.js";
import type { RootDefinition } from "./definition.js";
import { narrowed } from "./narrow.js";
import type { Reach } from "./queue.js";
import { evaluateRoot, reachOf, type Root } from "./root.js";

/** What is done with each root. Its result is plain data, so it can come from another thread or a cache. */
export interface Task<T> {
  readonly name: string;
  run(project: Project, root: Root, rules: readonly Rule[]): T;
  /** The results of a root and of its inferred environments, in that order, without what they repeat. */
  settle(general: T, inferred: readonly T[]): T[];
}

export const LINT: Task<RootResult> = {
  name: "lint",
  run: (project, root, rules) => narrowed(project, root, lintRoot(project, root, rulesToRun(rules, project))),
  settle: settleFindings,
};

export const SNAPSHOT: Task<Snapshot> = {
  name: "snapshot",
  run: (project, root) => snapshotOf(project, root),
  settle: settleSnapshots,
};

/** Another thread is told only the name. */
export function taskNamed(name: string): Task<unknown> {
  return name === SNAPSHOT.name ? SNAPSHOT : LINT;
}

export interface RootOutcome<T = RootResult> extends Reach {
  readonly result: T;
  /** Those that were inferred. The root must be worked on again in each. */
  readonly environments: readonly Environment[];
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
  const reach = reachOf(root);
  // The root of a plan is linted with it, even if another calls its module.
  const covered = reach.covered.filter((module) => module !== project.planned?.directory);
  return { ...reach, result, covered, environments: root.inference.environments };
}
