import { Recorder, type Worked } from "../cache/recorder.js";
import { ResultCache } from "../cache/result-cache.js";
import type { LintOptions } from "../options.js";
import type { RootResult } from "../roots/check.js";
import { type RootDefinition, rootsIn } from "../roots/definition.js";
import type { RootOutcome, Task } from "../roots/tasks.js";
import { queueOf } from "../roots/queue.js";
import type { Rule } from "../rule.js";
import type { Project } from "./project.js";
import { type StartThreads, Threads, workOnShare } from "./threads.js";

export interface WorkedRoot<T = RootResult> extends Worked<RootOutcome<T>> {
  readonly definition: RootDefinition;
}

export interface Scheduling<T> {
  readonly startThreads?: StartThreads;
  /** Every outcome gets its basis, as with the cache. */
  readonly records?: boolean;
  /** An outcome that is known to hold, so that the root need not be linted. */
  readonly recall?: (root: RootDefinition) => Worked<RootOutcome<T>> | undefined;
}

/** Does a task on every root of a project. The results come in the same order, whichever thread or cache gave each. */
export async function workOnRoots<T>(
  project: Project,
  task: Task<T>,
  rules: readonly Rule[],
  options: LintOptions,
  { startThreads, records, recall }: Scheduling<T>,
): Promise<WorkedRoot<T>[]> {
  const { loader, modules } = project;
  const cache = project.cache && new ResultCache(project, task, rules, project.cache, options);
  const recorder = cache?.recorder ?? (records ? new Recorder(project) : undefined);
  // Other threads read the disk.
  const threads = new Threads<T>(
    options.fileSystem ? undefined : startThreads,
    project,
    options,
    recorder !== undefined,
  );
  try {
    // They get ready while the queue is made. With earlier results, it is not yet known how much there is to do.
    if (!cache || cache.isEmpty) threads.startFor(modules.length);
    const queue = queueOf(project, cache && ((module) => cache.childrenOf(module)));
    const results: WorkedRoot<T>[] = [];
    for (const directories of queue.rounds()) {
      const all = directories.flatMap((directory) => rootsIn(project, directory));
      const outcomes = new Map(all.map((root) => [root, recall?.(root) ?? cache?.outcomeOf(root)]));
      const roots = all.filter((root) => !outcomes.get(root));
      const round = { task: task.name, roots, taken: new Int32Array(new SharedArrayBuffer(4)), shared: queue.called };
      const doneBefore = queue.done - directories.length;
      if (cache && roots.length > 1) threads.startFor(roots.length);
      threads.offer(round);
      const linted = new Map<number, Worked<RootOutcome<T>>>();
      for (const [index, outcome] of workOnShare(round, project, task, rules, recorder)) {
        linted.set(index, outcome);
        options.onProgress?.(doneBefore + Math.ceil(((index + 1) * directories.length) / roots.length), modules.length);
      }
      for (const [index, { problems, filesRead, ...outcome }] of await threads.outcomes(roots.length - linted.size)) {
        linted.set(index, outcome);
        for (const [file, problem] of problems) loader.problems.set(file, problem);
        for (const file of filesRead) options.onRead?.(file);
      }
      for (const [index, root] of roots.entries()) {
        const outcome = linted.get(index);
        outcomes.set(root, outcome);
        if (outcome) cache?.keep(root, outcome);
      }
      for (const [definition, outcome] of outcomes) {
        if (!outcome) continue;
        queue.cover(outcome.value.covered);
        results.push({ ...outcome, definition });
      }
    }
    cache?.save();
    return results;
  } finally {
    threads.stop();
  }
}
