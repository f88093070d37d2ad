import os from "node:os";
import path from "node:path";
import type { FileSystem } from "./file-system.js";

export function isInside(directory: string, file: string): boolean {
  return file === directory || file.startsWith(directory.endsWith(path.sep) ? directory : directory + path.sep);
}

/** As `path.join` for a normal path and a name from its listing, in a fraction of the time. */
export function entryPath(directory: string, name: string): string {
  return directory.endsWith(path.sep) ? directory + name : directory + path.sep + name;
}

/** With forward slashes, whatever the platform. */
export function relativePath(from: string, to: string): string {
  // Nearly every path is a normal one under `from`, and this is asked for each file.
  const isBelow = to.startsWith(from) && to[from.length] === path.sep;
  return (isBelow ? to.slice(from.length + 1) : path.relative(from, to)).replaceAll(path.sep, "/") || ".";
}

/** A folder and those above it, nearest first. */
export function ancestorsOf(directory: string): string[] {
  const folders = [directory];
  for (let parent = path.dirname(directory); parent !== folders.at(-1); parent = path.dirname(parent))
    folders.push(parent);
  return folders;
}

/** The top of the git checkout; without one, the working directory if the folder is in it, or else the folder. */
export function repositoryOf(files: FileSystem, directory: string, cwd: string): string {
  const top = ancestorsOf(directory).find((folder) => files.kind(path.join(folder, ".git")) !== undefined);
  return top ?? (isInside(cwd, directory) ? cwd : directory);
}

/** A container may run as a user who has no home. Docker gives such a user the top folder. */
function homeFolder(): string {
  try {
    return os.homedir() || path.sep;
  } catch {
    return path.sep;
  }
}

/** One of our folders among the user's caches. */
export function userCacheFolder(name: string): string {
  return path.join(process.env.XDG_CACHE_HOME || path.join(homeFolder(), ".cache"), "tfkubelint", name);
}

/** As one step of a path in a cache, so that no name in a configuration can lead out of it. */
export function safeName(name: string): string {
  return name.replace(/[^\w.+-]|^\./g, "_");
}
