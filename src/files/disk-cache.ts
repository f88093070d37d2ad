import fs from "node:fs";
import path from "node:path";
import { fullDigestOf } from "../support/digest.js";
import { buildId } from "../support/version.js";
import { ancestorsOf, isInside, userCacheFolder } from "./paths.js";
import { makeFolders, temporaryFor } from "./write-file.js";

/** docs/cli.md states these. */
export const CACHE_LIMITS = { bytes: 256 * 1024 * 1024, files: 1000, days: 30 } as const;

const DIGEST_LENGTH = 64;
const OUR_NAMES = /^\.?[0-9a-f]{64}\.results(\.[\w-]+\.tmp)?$/;
const DAY_MS = 24 * 60 * 60 * 1000;

/** A link in the repository could be made to lead anywhere, so no step on the way to a cache may be in there. */
export function leadsThrough(repository: string, folder: string): boolean {
  return ancestorsOf(folder).some((step) => fs.existsSync(step) && isInside(repository, fs.realpathSync.native(step)));
}

/** Under a shared home such as /tmp, another user may have made the folder, or be able to write to it. */
function isPrivate(folder: string): boolean {
  const stats = fs.statSync(folder, { throwIfNoEntry: false });
  return !stats || !process.getuid || (stats.uid === process.getuid() && (stats.mode & 0o022) === 0);
}

/** Those above it stay open: downloads are kept there, which an image's builder may fetch for another user. */
export function makePrivateFolder(folder: string): void {
  makeFolders(folder, 0o700);
}

/** The cache in the user's home. Nothing if another user, or one of the repositories, could put files there. */
export function defaultCache(repositories: readonly string[]): DiskCache | undefined {
  try {
    const folder = path.resolve(userCacheFolder("results"));
    const isSafe = isPrivate(folder) && !repositories.some((repository) => leadsThrough(repository, folder));
    return isSafe ? new DiskCache(folder) : undefined;
  } catch {
    return undefined;
  }
}

/**
 * Bytes that are kept between runs, by name. Only the build that wrote them gets them back. No failure is told: a
 * folder that is missing, read-only or full costs time, and changes no result.
 */
export class DiskCache {
  constructor(readonly folder: string) {}

  /** Nothing if the file is missing or damaged, or was written with another `identity`, which is not stored. */
  read(name: string, identity = ""): Buffer | undefined {
    try {
      const file = this.fileOf(name);
      const stats = fs.statSync(file, { throwIfNoEntry: false });
      if (!stats?.isFile() || stats.size > CACHE_LIMITS.bytes) return undefined;
      const bytes = fs.readFileSync(file);
      const body = bytes.subarray(DIGEST_LENGTH);
      if (bytes.toString("latin1", 0, DIGEST_LENGTH) !== sealOf(name, identity, body)) return undefined;
      // The date of a file tells when it was last used.
      if (Date.now() - stats.mtimeMs > DAY_MS) attempt(() => fs.utimesSync(file, new Date(), new Date()));
      return body;
    } catch {
      return undefined;
    }
  }

  /** The file is replaced whole, so of two runs at once the later one wins. */
  write(name: string, body: Uint8Array, identity = ""): void {
    const file = this.fileOf(name);
    const temporary = temporaryFor(file, Math.random().toString(36).slice(2));
    try {
      this.makeFolder();
      // A file that a crash has cut short fails its seal, so there is no need to wait for the disk.
      const bytes = Buffer.concat([Buffer.from(sealOf(name, identity, body)), body]);
      fs.writeFileSync(temporary, bytes, { flag: "wx", mode: 0o600 });
      fs.renameSync(temporary, file);
    } catch {
      attempt(() => fs.unlinkSync(temporary));
    }
    attempt(() => this.evict());
  }

  makeFolder(): void {
    attempt(() => makePrivateFolder(this.folder));
  }

  private fileOf(name: string): string {
    return path.join(this.folder, `${fullDigestOf(name)}.results`);
  }

  /** Those that were used last stay. */
  private evict(): void {
    const names = fs.readdirSync(this.folder).filter((name) => OUR_NAMES.test(name));
    const files = names.flatMap((name) => {
      const file = path.join(this.folder, name);
      const stats = fs.statSync(file, { throwIfNoEntry: false });
      return stats ? [{ file, size: stats.size, usedAt: stats.mtimeMs }] : [];
    });
    let total = 0;
    for (const [index, { file, size, usedAt }] of files.sort((a, b) => b.usedAt - a.usedAt).entries()) {
      const fits = total + size <= CACHE_LIMITS.bytes && index < CACHE_LIMITS.files;
      if (fits && Date.now() - usedAt <= CACHE_LIMITS.days * DAY_MS) total += size;
      else attempt(() => fs.unlinkSync(file));
    }
  }
}

function sealOf(name: string, identity: string, body: Uint8Array): string {
  return fullDigestOf(JSON.stringify([buildId(), process.version, name, identity]), body);
}

function attempt(action: () => void): void {
  try {
    action();
  } catch {
    // The next run tries again.
  }
}
