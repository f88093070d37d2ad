import path from "node:path";
import { cachedDataVersionTag, deserialize, serialize } from "node:v8";
import type { Script } from "node:vm";
import { defaultCache, type DiskCache } from "../files/disk-cache.js";
import { disk } from "../files/file-system.js";
import { repositoryOf } from "../files/paths.js";
import { MAIN_BUNDLE } from "./launcher.js";

const DAY_MS = 24 * 60 * 60 * 1000;
/** The run that compiles afresh is slower, so a CI job that starts the command once or twice is spared it. */
const RUNS_WITH_SHIPPED_CODE = 3;

interface Entry {
  readonly code: Map<string, Buffer>;
  /** How many runs have used the package's code, before there was any here. */
  readonly runs: number;
  readonly firstSavedAt: number;
  readonly savedAt: number;
}

/** In each spelling that the parser of flags takes. */
function turnsCacheOff(argv: readonly string[]): boolean {
  return argv.some(
    (word, index) => word === "--no-cache" || [word, `${word}=${argv[index + 1]}`].includes("--cache=false"),
  );
}

/** Every repository that a command line may be about. Its flags are not parsed yet, so each word may be a path. */
function repositoriesOf(argv: readonly string[]): string[] {
  const cwd = disk.realPath(".");
  const folders = argv
    .map((word) => path.resolve(word))
    .flatMap((file) => {
      const kind = disk.kind(file);
      return kind === undefined ? [] : kind === "directory" ? file : path.dirname(file);
    });
  return [...new Set([cwd, ...folders])].map((folder) => repositoryOf(disk, disk.realPath(folder), cwd));
}

/**
 * The code that V8 has compiled in this user's runs. The package's own fits only the Node that built it, and covers the
 * whole program, so it takes longer to load.
 */
export class SavedCode {
  /** It stands for the release of V8, its flags and the processor. */
  private readonly tag = cachedDataVersionTag();
  private readonly name = `code ${process.version} ${process.arch} ${this.tag}`;
  private readonly entry: Entry | undefined;

  private constructor(private readonly cache: DiskCache) {
    const bytes = cache.read(this.name);
    this.entry = bytes && (deserialize(bytes) as Entry);
  }

  /** This code will be run, so it is never taken from `--cache-dir`, which jobs may share. */
  static open(argv: readonly string[]): SavedCode | undefined {
    try {
      const cache = turnsCacheOff(argv) ? undefined : defaultCache(repositoriesOf(argv));
      return cache && new SavedCode(cache);
    } catch {
      return undefined;
    }
  }

  /** The code to start a bundle with. Nothing where V8 is to compile it afresh. */
  of(file: string, shipped: () => Buffer | undefined): Buffer | undefined {
    return this.entry?.code.get(file) ?? (file === MAIN_BUNDLE && this.isPastShippedCode ? undefined : shipped());
  }

  /** Call it at the end of a run, when V8 has compiled what the run needed. */
  save(scripts: ReadonlyMap<string, Script>): void {
    const { entry } = this;
    const now = Date.now();
    const tookShippedCode = !entry?.code.size && scripts.get(MAIN_BUNDLE)?.cachedDataRejected === false;
    if (tookShippedCode)
      return this.write({ code: new Map(), runs: (entry?.runs ?? 0) + 1, firstSavedAt: now, savedAt: now });
    // A long run may leave a flag of V8 changed, and the next start would refuse what is saved then.
    if (!this.isDue(scripts, now) || cachedDataVersionTag() !== this.tag) return;
    const code = new Map(entry?.code);
    for (const [file, script] of scripts) code.set(file, script.createCachedData());
    this.write({ code, runs: 0, firstSavedAt: entry?.code.size ? entry.firstSavedAt : now, savedAt: now });
  }

  private get isPastShippedCode(): boolean {
    return (this.entry?.runs ?? 0) >= RUNS_WITH_SHIPPED_CODE;
  }

  /** A later run may use more of the program. Saving takes time, so the pause doubles each time, up to a day. */
  private isDue(scripts: ReadonlyMap<string, Script>, now: number): boolean {
    const { entry } = this;
    if (!entry || [...scripts.keys()].some((file) => !entry.code.has(file))) return true;
    return Math.abs(now - entry.savedAt) > Math.min(entry.savedAt - entry.firstSavedAt, DAY_MS);
  }

  private write(entry: Entry): void {
    this.cache.write(this.name, serialize(entry));
  }
}
