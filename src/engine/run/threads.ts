import type { MessagePort, Worker } from "node:worker_threads";
import { DiskCache } from "../../files/disk-cache.js";
import { causeOf, disk, tellingReads } from "../../files/file-system.js";
import { RememberingFileSystem } from "../../files/remembering.js";
import { Loader } from "../../terraform/load/loader.js";
import { Recorder, type Worked } from "../cache/recorder.js";
import { Stamps } from "../cache/stamps.js";
import { Settings } from "../config/settings.js";
import type { LintOptions } from "../options.js";
import { withOwnRules } from "../own-rules.js";
import type { RootDefinition } from "../roots/definition.js";
import { type DetachedOutcome, outcomeOf, type RootOutcome, type Task, taskNamed } from "../roots/tasks.js";
import type { Rule } from "../rule.js";
import { type States, stateIndexOf } from "../states/state-index.js";
import type { Project } from "./project.js";

/** Starts threads that call `serveRoots`, as many as are worth it for so many roots. Only the command has any. */
export type StartThreads = (roots: number) => Worker[];

/** The roots of one round. Each thread takes the next by counting `taken` up. */
export interface Round {
  /** The name of a `Task`. */
  readonly task: string;
  readonly roots: readonly RootDefinition[];
  readonly taken: Int32Array;
  /** The modules that others call, which are worth keeping parsed. */
  readonly shared: ReadonlySet<string>;
}

type PerThread = "loader" | "settings" | "cache" | "states";

interface Job extends Round {
  readonly project: Omit<Project, PerThread> & Record<PerThread, undefined>;
  readonly cacheFolder: string | undefined;
  readonly configFile: Settings["file"];
  readonly options: LintOptions;
  readonly records: boolean;
}

type ThreadOutcome<T> = Worked<RootOutcome<T>> & Pick<DetachedOutcome, "problems"> & { filesRead: readonly string[] };
type Reply<T = unknown> = { readonly index: number; readonly outcome: ThreadOutcome<T> } | { readonly failure: string };

/** Works on the roots of a round that no other thread has taken. With a recorder, their outcomes can be kept. */
export function* workOnShare<T>(
  { roots, taken, shared }: Round,
  project: Project,
  task: Task<T>,
  rules: readonly Rule[],
  recorder: Recorder | undefined,
): Generator<[index: number, outcome: Worked<RootOutcome<T>>]> {
  for (;;) {
    const index = Atomics.add(taken, 0, 1);
    const root = roots[index];
    project.loader.release((module) => shared.has(module) || module === root?.module);
    if (root === undefined) return;
    const work = (from: Project): RootOutcome<T> => outcomeOf(from, root, task, rules);
    yield [index, recorder?.record(root, work) ?? { value: work(project) }];
    if (!shared.has(root.module) && roots[index + 1]?.module !== root.module) recorder?.release(root.module);
  }
}

/** What a thread does: it lints roots of each round that it is sent, and posts their outcomes. */
export function serveRoots(port: MessagePort, rules: readonly Rule[]): void {
  const filesRead: string[] = [];
  const loader = new Loader(tellingReads(new RememberingFileSystem(disk), (file) => filesRead.push(file)));
  let recorder: Recorder | undefined;
  let states: States | undefined;
  port.on("message", (job: Job) => {
    const own = {
      ...job.project,
      loader,
      cache: job.cacheFolder === undefined ? undefined : new DiskCache(job.cacheFolder),
      settings: new Settings(job.configFile, withOwnRules(rules), job.options, disk, job.project.cwd),
    };
    const project = { ...own, states: (states ??= stateIndexOf(own)) };
    if (job.records) recorder ??= new Recorder(project, new Stamps());
    try {
      for (const [index, outcome] of workOnShare(job, project, taskNamed(job.task), rules, recorder)) {
        port.postMessage({ index, outcome: { ...outcome, problems: loader.problems, filesRead } } satisfies Reply);
        filesRead.length = 0;
        loader.problems.clear();
      }
    } catch (error) {
      port.postMessage({ failure: causeOf(error) } satisfies Reply);
    }
  });
}

/** The other threads of a run. They read the disk, whatever file system the run has. */
export class Threads<T> {
  private workers: readonly Worker[] = [];
  private onReply: ((reply: Reply<T>) => void) | undefined;
  private onFailure: ((error: Error) => void) | undefined;

  constructor(
    private readonly start: StartThreads | undefined,
    private readonly project: Project,
    private readonly options: LintOptions,
    private readonly records: boolean,
  ) {}

  /** Starts them, unless they run already. */
  startFor(roots: number): void {
    if (this.workers.length > 0) return;
    this.workers = this.start?.(roots) ?? [];
    for (const worker of this.workers)
      worker.on("message", (reply: Reply<T>) => this.onReply?.(reply)).on("error", (error) => this.onFailure?.(error));
  }

  offer(round: Round): void {
    const job: Job = {
      ...round,
      project: { ...this.project, loader: undefined, settings: undefined, cache: undefined, states: undefined },
      cacheFolder: this.project.cache?.folder,
      configFile: this.project.settings.file,
      options: { ...this.options, onProgress: undefined, onRead: undefined },
      records: this.records,
    };
    for (const worker of this.workers) worker.postMessage(job);
  }

  /** Waits for the outcomes of the roots that they took, by index. Call it before the event loop turns after `offer`. */
  outcomes(count: number): Promise<Map<number, ThreadOutcome<T>>> {
    const outcomes = new Map<number, ThreadOutcome<T>>();
    return new Promise((resolve, reject) => {
      this.onFailure = reject;
      this.onReply = (reply) => {
        if ("failure" in reply) reject(new Error(reply.failure));
        else if (outcomes.set(reply.index, reply.outcome).size === count) resolve(outcomes);
      };
      if (count === 0) resolve(outcomes);
    });
  }

  stop(): void {
    for (const worker of this.workers) void worker.terminate();
  }
}
