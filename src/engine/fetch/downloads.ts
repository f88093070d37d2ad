import { FetchError } from "../../support/fetch-error.js";
import { LimitError, LIMITS } from "../../support/limits.js";

const DOWNLOADS_AT_ONCE = 4;

/** One download. */
export interface Job {
  /** Jobs with the same key download the same thing. */
  readonly key: string;
  readonly program: "terraform" | "helm";
  /** For a message. It holds no login. */
  readonly name: string;
  /** Throws a `FetchError`. */
  run(): Promise<void>;
}

/** Called as each download starts. `total` grows as downloads show what else is needed. */
export type OnDownload = (name: string, number: number, total: number) => void;

/** The downloads of one run. Each is tried once, and a few run at a time. */
export class Downloads {
  /** One line for each that failed. */
  readonly failures = new Set<string>();
  private readonly tried = new Set<string>();
  private readonly missingPrograms = new Set<Job["program"]>();
  private started = 0;

  constructor(private readonly onDownload?: OnDownload) {}

  isNew({ key, program }: Job): boolean {
    return !this.tried.has(key) && !this.missingPrograms.has(program);
  }

  async run(jobs: readonly Job[]): Promise<void> {
    const queue = jobs.filter((job) => this.isNew(job) && this.tried.add(job.key));
    const work = async (): Promise<void> => {
      for (let job = queue.shift(); job; job = queue.shift()) await this.runOne(job);
    };
    await Promise.all(Array.from({ length: DOWNLOADS_AT_ONCE }, work));
  }

  private async runOne(job: Job): Promise<void> {
    if (this.missingPrograms.has(job.program)) return;
    if (this.started >= LIMITS.downloads) {
      const { message } = new LimitError("the number of downloads in one run", LIMITS.downloads);
      return void this.failures.add(`${message}; run with --fetch again for the rest`);
    }
    this.started += 1;
    this.onDownload?.(job.name, this.started, this.tried.size);
    try {
      await job.run();
    } catch (error) {
      if (!(error instanceof FetchError)) throw error;
      const { isProgramMissing, message } = error;
      if (isProgramMissing) this.missingPrograms.add(job.program);
      this.failures.add(isProgramMissing ? message : `${job.name} could not be downloaded: ${message}`);
    }
  }
}
