import fs from "node:fs";
import { LimitError, LIMITS } from "../support/limits.js";
import type { SourceFile } from "./source.js";

export type EntryKind = "file" | "directory" | "other";

export interface DirectoryEntry {
  readonly name: string;
  /** What a symlink leads to; "other" when it leads nowhere. */
  readonly kind: EntryKind;
  readonly isSymlink: boolean;
}

/** All that the linter asks of a disk. Paths are absolute. `read`, `list` and `realPath` throw when they cannot. */
export interface FileSystem {
  read(path: string): Uint8Array;
  list(directory: string): DirectoryEntry[];
  kind(path: string): EntryKind | undefined;
  realPath(path: string): string;
}

function kindOf(entry: fs.Stats | fs.Dirent): EntryKind {
  return entry.isFile() ? "file" : entry.isDirectory() ? "directory" : "other";
}

export const disk: FileSystem = {
  read(path) {
    // Reading a FIFO or a device would never end.
    const stats = fs.statSync(path);
    if (!stats.isFile()) throw new Error("it is not a regular file");
    if (stats.size > LIMITS.fileBytes) throw new LimitError("its size in bytes", LIMITS.fileBytes);
    return fs.readFileSync(path);
  },
  list: (directory) =>
    fs.readdirSync(directory, { withFileTypes: true }).map((entry) => ({
      name: entry.name,
      kind: entry.isSymbolicLink() ? (disk.kind(`${directory}/${entry.name}`) ?? "other") : kindOf(entry),
      isSymlink: entry.isSymbolicLink(),
    })),
  kind(path) {
    try {
      const stats = fs.statSync(path, { throwIfNoEntry: false });
      return stats && kindOf(stats);
    } catch {
      return undefined;
    }
  },
  realPath: (path) => fs.realpathSync.native(path),
};

/** The same files, read in another way. A file system may be an instance of a class, so it is not spread. */
export function withRead(files: FileSystem, read: FileSystem["read"]): FileSystem {
  return {
    read,
    list: (directory) => files.list(directory),
    kind: (path) => files.kind(path),
    realPath: (path) => files.realPath(path),
  };
}

/** The same files, with a call for each one that is read. */
export function tellingReads(files: FileSystem, onRead: ((path: string) => void) | undefined): FileSystem {
  return onRead ? withRead(files, (path) => (onRead(path), files.read(path))) : files;
}

const utf8 = new TextDecoder("utf-8", { fatal: true });

/** Throws, with a cause that `causeOf` puts in words, when the file cannot be read as UTF-8. */
export function readSource(files: FileSystem, path: string): SourceFile {
  return sourceOf(path, files.read(path));
}

export function sourceOf(path: string, bytes: Uint8Array): SourceFile {
  return { path, text: utf8.decode(bytes) };
}

const CAUSES = new Map([
  ["ENOENT", "it does not exist"],
  ["EACCES", "permission is denied"],
  ["EPERM", "the operation is not permitted"],
  ["EROFS", "the file system is read-only"],
  ["EDQUOT", "the disk quota is used up"],
  ["EIO", "the disk reports an input/output error"],
  ["ELOOP", "its symlinks form a loop"],
  ["ENOSPC", "the disk is full"],
  ["EISDIR", "it is a folder"],
  ["ENOTDIR", "a part of its path is not a folder"],
  [
    "ERR_ENCODING_INVALID_ENCODED_DATA",
    "its encoding is not UTF-8 (UTF-16, perhaps, or it is binary); save it as UTF-8",
  ],
]);

/** Why a file operation failed, in a user's words. */
export function causeOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  return CAUSES.get((error as NodeJS.ErrnoException).code ?? "") ?? error.message;
}
