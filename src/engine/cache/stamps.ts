import fs from "node:fs";
import { type FileSystem, withRead } from "../../files/file-system.js";

/** Some disks round dates to two seconds, so a file that is younger may change again and keep its date. */
const SETTLED_MS = 2500;

/**
 * What the disk tells of files without their being read. As in git, a file with the same stamp has the same content: no
 * program can set the date of the last change to a file's status.
 */
export class Stamps {
  private readonly known = new Map<string, string | undefined>();
  private readonly settledAt = Date.now() - SETTLED_MS;

  /** Nothing for a file that is missing, or that has changed since just before this object was made. */
  of(file: string): string | undefined {
    if (!this.known.has(file)) this.known.set(file, this.take(file));
    return this.known.get(file);
  }

  /**
   * The same files. One loses its stamp if it cannot be read, or if its path has led to another file meanwhile, as when a
   * link is replaced: neither changes a date, and the stamp would stand for what the file does not hold.
   */
  guarding(files: FileSystem): FileSystem {
    return withRead(files, (file) => {
      const before = this.of(file);
      this.known.set(file, undefined);
      const bytes = files.read(file);
      if (before !== undefined && before === this.take(file)) this.known.set(file, before);
      return bytes;
    });
  }

  private take(file: string): string | undefined {
    try {
      const { dev, ino, size, mtimeMs, ctimeMs } = fs.statSync(file);
      // A disk that keeps no such date tells nothing.
      const isSettled = ctimeMs > 0 && Math.max(ctimeMs, mtimeMs) < this.settledAt;
      return isSettled ? `${dev}/${ino}/${size}/${mtimeMs}/${ctimeMs}` : undefined;
    } catch {
      return undefined;
    }
  }
}
