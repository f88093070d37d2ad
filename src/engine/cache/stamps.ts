import fs from "node:fs";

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
