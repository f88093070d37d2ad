import path from "node:path";
import { cachedDataVersionTag, deserialize, serialize } from "node:v8";
import type { Script } from "node:vm";
import { defaultCache, type DiskCache } from "../files/disk-cache.js";
import { disk } from "../files/file-system.js";
import { repositoryOf } from "../files/paths.js";
import { MAIN_BUNDLE } from "./launcher.js";

const DAY_MS = 24 * 60 * 60 * 1000;

interface Entry {
  readonly code: Map<string, Buffer>;
  readonly firstSavedAt: number;
  readonly savedAt: number;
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

/** The package's compiled code fits only the Node that built it. For another, the user's cache keeps what V8 compiles. */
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
      const cache = argv.includes("--no-cache") ? undefined : defaultCache(repositoriesOf(argv));
      return cache && new SavedCode(cache);
    } catch {
      return undefined;
    }
  }

  of(file: string): Buffer | undefined {
    return this.entry?.code.get(file);
  }

  /** Call it at the end of a run, when V8 has compiled what the run needed. */
  save(scripts: ReadonlyMap<string, Script>): void {
    // A long run may leave a flag of V8 changed, and the next start would refuse what is saved then.
    if (!this.isDue(scripts) || cachedDataVersionTag() !== this.tag) return;
    const code = new Map(this.entry?.code);
    for (const [file, script] of scripts) code.set(file, script.createCachedData());
    const savedAt = Date.now();
    const entry: Entry = { code, firstSavedAt: this.entry?.firstSavedAt ?? savedAt, savedAt };
    this.cache.write(this.name, serialize(entry));
  }

  /** A later run may use more of the program. Saving takes time, so the pause doubles each time, up to a day. */
  private isDue(scripts: ReadonlyMap<string, Script>): boolean {
    if (!this.entry) return scripts.get(MAIN_BUNDLE)?.cachedDataRejected !== false;
    const { firstSavedAt, savedAt } = this.entry;
    return Math.abs(Date.now() - savedAt) > Math.min(savedAt - firstSavedAt, DAY_MS);
  }
}
