import path from "node:path";
import type { DirectoryEntry, EntryKind, FileSystem } from "./file-system.js";
import { entryPath } from "./paths.js";

/** In a larger folder, the disk finds a name sooner than we do. */
const MOST_SEARCHED = 300;

/**
 * The same files, for a run that need not see them change. The disk is asked about each path only once, and not at all
 * where the listing of its folder has the answer. Contents are not kept.
 */
export class RememberingFileSystem implements FileSystem {
  private readonly listings = new Map<string, DirectoryEntry[]>();
  private readonly kinds = new Map<string, EntryKind | undefined>();
  private readonly realPaths = new Map<string, string>();

  constructor(private readonly files: FileSystem) {}

  read(file: string): Uint8Array {
    return this.files.read(file);
  }

  list(folder: string): DirectoryEntry[] {
    let entries = this.listings.get(folder);
    if (!entries) this.listings.set(folder, (entries = this.files.list(folder)));
    return entries.slice();
  }

  kind(file: string): EntryKind | undefined {
    const known = this.kinds.get(file);
    if (known || this.kinds.has(file)) return known;
    const kind = this.plainEntry(file)?.kind ?? this.files.kind(file);
    this.kinds.set(file, kind);
    return kind;
  }

  realPath(file: string): string {
    let real = this.realPaths.get(file);
    if (real === undefined) {
      const name = this.plainEntry(file)?.name;
      real = name === undefined ? this.files.realPath(file) : entryPath(this.realPath(path.dirname(file)), name);
      this.realPaths.set(file, real);
    }
    return real;
  }

  /** A name that a listing lacks may still exist, on a disk that ignores case. */
  private plainEntry(file: string): DirectoryEntry | undefined {
    const entries = this.listings.get(path.dirname(file));
    if (!entries || entries.length > MOST_SEARCHED) return undefined;
    const name = path.basename(file);
    return entries.find((entry) => entry.name === name && !entry.isSymlink && !file.endsWith(path.sep));
  }
}
