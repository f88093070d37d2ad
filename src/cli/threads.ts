import { availableParallelism, totalmem } from "node:os";
import { parentPort, Worker, workerData, type WorkerOptions } from "node:worker_threads";
import { UsageError } from "../engine/result.js";
import { serveRoots, type StartThreads } from "../engine/run/threads.js";
import { RULES } from "../rules/index.js";
import { embedded, EMBEDDED_ENTRY, textOfShipped } from "../support/package-files.js";
import { AS_THREAD } from "./terminal.js";
import { optimise } from "./v8-flags.js";

// A thread is slow at first and needs its own memory, so it is worth starting only for many modules.
const MODULES_PER_THREAD = 25;
const FEWEST_MODULES = 100;
const MOST_THREADS = 16;
const MEMORY_PER_THREAD = 256 * 1024 * 1024;
/** As on Node 20. */
const YOUNG_HEAP_MB = 48;

/** How many threads, the main one included, are worth it. */
export function threadCount(modules: number, cores: number, memory: number): number {
  const most = Math.min(MOST_THREADS, cores, modules / MODULES_PER_THREAD, memory / MEMORY_PER_THREAD);
  return modules < FEWEST_MODULES ? 1 : Math.max(1, Math.floor(most));
}

/** A container may have less than its machine. */
function memory(): number {
  return Math.min(totalmem(), process.constrainedMemory() || Infinity);
}

/** `jobs` counts the main thread. Each other one runs `program` again. */
export function threadsFor(jobs: string | undefined, program: string | undefined): StartThreads {
  if (jobs !== undefined && !/^[1-9]\d?$/.test(jobs))
    throw new UsageError(`--jobs must be a number from 1 to 99, not "${jobs}"`);
  return (modules) => {
    if (!program || (jobs === undefined && modules < FEWEST_MODULES)) return [];
    const others = Number(jobs ?? threadCount(modules, availableParallelism(), memory())) - 1;
    // Until the last of them has loaded its saved code.
    if (others > 0) optimise("usual");
    const options: WorkerOptions = {
      // The launcher of a thread finds the saved code by the command line.
      argv: [AS_THREAD, ...process.argv.slice(2)],
      eval: embedded() !== undefined,
      workerData: new Int32Array(new SharedArrayBuffer(4)).fill(others),
      resourceLimits: { maxYoungGenerationSizeMb: YOUNG_HEAP_MB },
    };
    return Array.from(
      { length: others },
      () => new Worker(options.eval ? textOfShipped(EMBEDDED_ENTRY) : program, options),
    );
  };
}

export function serveAsThread(): void {
  const isLastToStart = Atomics.sub(workerData as Int32Array, 0, 1) === 1;
  if (isLastToStart) optimise("later");
  if (parentPort) serveRoots(parentPort, RULES);
}
