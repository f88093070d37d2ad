import path from "node:path";
import { disk } from "../files/file-system.js";
import { git } from "../files/git.js";
import { overlay } from "../files/memory-file-system.js";
import { ancestorsOf } from "../files/paths.js";
import { Loader } from "../terraform/load/loader.js";

function repeatedIn(folder: string, texts: ReadonlyMap<string, string>): number {
  return new Loader(overlay(texts, disk)).module(folder).repeated.size;
}

/**
 * Whether an open file that is not on the disk was moved or deleted, and is no new one. After a restart the server has
 * not seen it go. But then the last commit has it, or the file that it became declares the same blocks.
 */
export function isOldTab(file: string, text: string): boolean {
  if (text.trim() === "") return false;
  const folder = path.dirname(file);
  if (repeatedIn(folder, new Map([[file, text]])) > repeatedIn(folder, new Map())) return true;
  const existing = ancestorsOf(folder).find((each) => disk.kind(each) === "directory") ?? folder;
  const name = path.relative(existing, file).replaceAll(path.sep, "/");
  return git(existing, "cat-file", "-e", `HEAD:./${name}`) !== undefined;
}
