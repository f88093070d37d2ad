import fs from "node:fs";
import path from "node:path";
import { type DirectoryEntry, disk, type EntryKind, type FileSystem } from "../../files/file-system.js";
import { ancestorsOf } from "../../files/paths.js";
import { groupBy } from "../../support/group-by.js";

/** What a commit has at a path. The content of a link is its target. */
export type EarlierEntry =
  { readonly kind: "absent" } | { readonly kind: "file" | "link"; readonly read: () => Buffer };

/** As many as Linux follows. */
const MOST_LINKS = 40;

function fail(code: string): never {
  throw Object.assign(new Error(code), { code });
}

/** The disk as it was at a commit. Links are followed step by step, since any step may have changed. */
export class EarlierFiles implements FileSystem {
  /** The folders above what the commit has and the disk lacks, or has in another form. */
  private readonly restored: ReadonlySet<string>;
  /** The folders above any difference. Git has no empty folders, so one that holds only new files was not there. */
  private readonly touched: ReadonlySet<string>;
  private readonly byFolder: ReadonlyMap<string, readonly string[]>;
  private readonly realFolders = new Map<string, string>();

  constructor(private readonly entries: ReadonlyMap<string, EarlierEntry>) {
    const above = (files: readonly string[]): Set<string> =>
      new Set([...new Set(files.map((file) => path.dirname(file)))].flatMap(ancestorsOf));
    const kept = [...entries].flatMap(([file, { kind }]) => (kind === "absent" ? [] : file));
    this.restored = above(kept);
    this.touched = above([...entries.keys()]);
    const named = [...kept, ...this.restored].filter((file) => path.dirname(file) !== file);
    this.byFolder = groupBy(named, (file) => path.dirname(file));
  }

  read(file: string): Uint8Array {
    const real = this.realPath(file);
    const entry = this.entries.get(real);
    return entry?.kind === "file" ? entry.read() : disk.read(real);
  }

  kind(file: string): EntryKind | undefined {
    try {
      const real = this.realPath(file);
      return this.restored.has(real) ? "directory" : this.entries.has(real) ? "file" : disk.kind(real);
    } catch {
      return undefined;
    }
  }

  list(directory: string): DirectoryEntry[] {
    const real = this.realPath(directory);
    const isOnDisk = !this.restored.has(real) || fs.lstatSync(real, { throwIfNoEntry: false })?.isDirectory();
    const now = isOnDisk ? disk.list(real) : [];
    if (!this.touched.has(real) && !now.some(({ isSymlink }) => isSymlink)) return now;
    const files = new Set([...now.map(({ name }) => path.join(real, name)), ...(this.byFolder.get(real) ?? [])]);
    return [...files]
      .sort()
      .map((file) => ({ file, own: this.ownKind(file) }))
      .filter(({ own }) => own !== undefined)
      .map(({ file, own }) => ({
        name: path.basename(file),
        kind: this.kind(file) ?? "other",
        isSymlink: own === "link",
      }));
  }

  realPath(file: string, links = 0): string {
    const folder = path.dirname(file);
    if (folder === file) return file;
    const realFolder = this.realFolders.get(folder) ?? this.realPath(folder, links);
    this.realFolders.set(folder, realFolder);
    const step = path.join(realFolder, path.basename(file));
    const own = this.ownKind(step) ?? fail("ENOENT");
    if (own !== "link") return step;
    if (links >= MOST_LINKS) fail("ELOOP");
    const entry = this.entries.get(step);
    const target = entry?.kind === "link" ? entry.read().toString() : fs.readlinkSync(step);
    return this.realPath(path.resolve(realFolder, target), links + 1);
  }

  /** Of a path whose folder is real, without following it. */
  private ownKind(file: string): "link" | "no link" | undefined {
    if (this.restored.has(file)) return "no link";
    const entry = this.entries.get(file);
    if (entry) return entry.kind === "absent" ? undefined : entry.kind === "link" ? "link" : "no link";
    // The disk has a file or a link where the commit has this one's folder.
    if (this.entries.has(path.dirname(file))) return undefined;
    const stats = fs.lstatSync(file, { throwIfNoEntry: false });
    if (!stats) return undefined;
    if (stats.isSymbolicLink()) return "link";
    const isNew = this.touched.has(file) && !fs.readdirSync(file).some((name) => this.ownKind(path.join(file, name)));
    return isNew ? undefined : "no link";
  }
}
