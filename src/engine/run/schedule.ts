import { Recorder, type Worked } from "../cache/recorder.js";
import { ResultCache } from "../cache/result-cache.js";
import type { LintOptions } from "../options.js";
import { rootsByHand } from "../roots/by-hand.js";
import type { RootResult } from "../roots/check.js";
import { inEnvironments, type RootDefinition, rootsIn } from "../roots/definition.js";
import type { RootOutcome, Task } from "../roots/tasks.js";
import { queueOf } from "../roots/queue.js";
import type { Rule } from "../rule.js";
import { stateIndexOf } from "../states/state-index.js";
import type { Project } from "./project.js";
import { type StartThreads, Threads, workOnShare } from "./threads.js";

export interface WorkedRoot<T = RootResult> extends Worked<RootOutcome<T>> {
  readonly definition: RootDefinition;
  /** The outcome before it was held against those of the same root in other environments. */
  readonly unsettled?: RootOutcome<T>;
}

export interface Scheduling<T> {
  readonly startThreads?: StartThreads;
  /** Every outcome gets its basis, as with the cache. */
  readonly records?: boolean;
  /** An outcome that is known to hold, so that the root need not be linted. */
  readonly recall?: (root: RootDefinition) => Worked<RootOutcome<T>> | undefined;
}

function settled<T>(task: Task<T>, root: WorkedRoot<T>, inferred: readonly WorkedRoot<T>[]): WorkedRoot<T>[] {
  if (inferred.length === 0) return [root];
  const results = task.settle(
    root.value.result,
    inferred.map(({ value }) => value.result),
  );
  return [root, ...inferred].map((one, index) => ({
    ...one,
    value: { ...one.value, result: results[index] as T },
    unsettled: one.value,
  }));
}

/** Does a task on every root of a project. The results come in the same order, whichever thread or cache gave each. */
export async function workOnRoots<T>(
  given: Project,
  task: Task<T>,
  rules: readonly Rule[],
  options: LintOptions,
  { startThreads, records, recall }: Scheduling<T>,
): Promise<WorkedRoot<T>[]> {
  const { loader, modules } = given;
  const states = given.cache ? stateIndexOf(given, (module) => cache?.statesOf(module) ?? []) : given.states;
  const project = { ...given, states };
  const cache: ResultCache<T> | undefined =
    project.cache && new ResultCache(project, task, rules, project.cache, options);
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
    const workOn = async (
      all: readonly RootDefinition[],
      onDone?: (share: number) => void,
    ): Promise<WorkedRoot<T>[]> => {
      const outcomes = new Map(all.map((root) => [root, recall?.(root) ?? cache?.outcomeOf(root)]));
      const roots = all.filter((root) => !outcomes.get(root));
      const round = { task: task.name, roots, taken: new Int32Array(new SharedArrayBuffer(4)), shared: queue.called };
      if (cache && roots.length > 1) threads.startFor(roots.length);
      threads.offer(round);
      const linted = new Map<number, Worked<RootOutcome<T>>>();
      for (const [index, outcome] of workOnShare(round, project, task, rules, recorder)) {
        linted.set(index, outcome);
        onDone?.((index + 1) / roots.length);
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
      return [...outcomes].flatMap(([definition, outcome]) => (outcome ? { ...outcome, definition } : []));
    };
    const results: WorkedRoot<T>[] = [];
    for (const directories of queue.rounds()) {
      const doneBefore = queue.done - directories.length;
      const general = await workOn(
        directories.flatMap((directory) => rootsIn(project, directory)),
        (share) => options.onProgress?.(doneBefore + Math.ceil(share * directories.length), modules.length),
      );
      const further = general.flatMap(({ definition, value }) =>
        inEnvironments(project, definition, value.environments),
      );
      const inferred = further.length > 0 ? await workOn(further) : [];
      for (const root of general) {
        for (const one of settled(task, root, inferred.splice(0, root.value.environments.length))) {
          queue.cover(one.value);
          results.push(one);
        }
      }
    }
    const byHand = rootsByHand(project, queue);
    if (byHand.length > 0) results.push(...(await workOn(byHand)));
    cache?.save();
    return results;
  } finally {
    threads.stop();
  }
}
