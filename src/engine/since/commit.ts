import { createHash } from "node:crypto";
import { readlinkSync } from "node:fs";
import path from "node:path";
import { disk, type FileSystem } from "../../files/file-system.js";
import { git, gitFields, withoutFilters } from "../../files/git.js";
import { UsageError } from "../result.js";
import { type EarlierEntry, EarlierFiles } from "./earlier-files.js";

const SYMLINK_MODE = "120000";
const SUBMODULE_MODE = "160000";
const SHA1_LENGTH = 40;

/** A commit, told by how it differs from the working tree. */
export interface Commit {
  /** Absolute: the files that differ, that are new, or that are gone. */
  readonly changed: readonly string[];
  /** The files as they are in the commit. What git ignores, such as downloaded modules, is as it is now. */
  readonly files: FileSystem;
}

function idOf(repository: string, ref: string): string {
  const answer = (...args: string[]): string | undefined =>
    git(repository, "rev-parse", ...args)
      ?.toString()
      .trim();
  const id = answer("--verify", "--quiet", "--end-of-options", `${ref}^{commit}`);
  if (id) return id;
  if (!git(repository, "--version")) throw new UsageError("to compare with a commit takes git, which cannot be run");
  const isShallow = answer("--is-shallow-repository");
  if (isShallow === undefined)
    throw new UsageError(`to compare with a commit takes a git repository, and git finds none at ${repository}`);
  if (!answer("--verify", "--quiet", "HEAD")) throw new UsageError("this repository has no commit yet to compare with");
  throw new UsageError(
    isShallow === "true"
      ? `${ref}: this clone is shallow, and does not have that commit. Run "git fetch --unshallow", ` +
          "or set fetch-depth: 0 for actions/checkout, or GIT_DEPTH: 0 in GitLab"
      : `${ref}: git knows no such commit. If it is a branch of the remote, fetch it and write origin/NAME`,
  );
}

type Difference = readonly [file: string, earlier: EarlierEntry];

/** Without the submodule's earlier commit, all that is in it counts as new. */
function inSubmodule(folder: string, id: string): Difference[] {
  const hasCommit = disk.kind(path.join(folder, ".git")) && git(folder, "cat-file", "-e", `${id}^{commit}`);
  return hasCommit ? differences(folder, id) : [[folder, { kind: "absent" }]];
}

function fieldsOf(repository: string, command: readonly string[], options: readonly string[] = []): string[] {
  const output = gitFields(repository, ...options, ...command);
  if (!output) throw new UsageError(`"git ${command[0]}" fails in ${repository}`);
  return output;
}

/** One path of a commit, as git lists it. */
interface TreeEntry {
  readonly file: string;
  readonly mode: string;
  readonly object: string;
}

function treeOf(repository: string, id: string): TreeEntry[] {
  return fieldsOf(repository, ["ls-tree", "-r", "-z", "--full-tree", id]).map((line) => {
    const tab = line.indexOf("\t");
    const [mode = "", , object = ""] = line.slice(0, tab).split(" ");
    return { file: path.resolve(repository, line.slice(tab + 1)), mode, object };
  });
}

/** With `core.autocrlf`, git stores other line ends than the working tree has. They would change every heredoc. */
function asCheckedOut(repository: string, file: string, blob: Buffer): Buffer {
  if (blob.includes("\r") || disk.kind(file) !== "file" || !Buffer.from(disk.read(file)).includes("\r\n")) return blob;
  const hash = (option: string): string | undefined =>
    git(repository, ...withoutFilters(repository), "hash-object", option, "--", file)?.toString();
  const isConverted = hash("--filters") !== hash("--no-filters");
  return isConverted ? Buffer.from(blob.toString("latin1").replaceAll("\n", "\r\n"), "latin1") : blob;
}

function restored(repository: string, { file, mode, object }: TreeEntry): Difference[] {
  if (mode === SUBMODULE_MODE) return inSubmodule(file, object);
  let bytes: Buffer | undefined;
  const read = (): Buffer => {
    if (bytes) return bytes;
    const blob = git(repository, "cat-file", "blob", object);
    if (!blob) throw new Error("this clone lacks its earlier content");
    return (bytes = mode === SYMLINK_MODE ? blob : asCheckedOut(repository, file, blob));
  };
  return [[file, { kind: mode === SYMLINK_MODE ? "link" : "file", read }]];
}

function isOnDisk({ file, mode, object }: TreeEntry): boolean {
  try {
    const bytes = mode === SYMLINK_MODE ? Buffer.from(readlinkSync(file)) : disk.read(file);
    const hash = createHash(object.length === SHA1_LENGTH ? "sha1" : "sha256");
    return hash.update(`blob ${bytes.length}\0`).update(bytes).digest("hex") === object;
  } catch {
    return false;
  }
}

/** Git does not look at a file that is marked assume-unchanged or skip-worktree. A sparse checkout lacks the latter. */
function unwatchedFiles(repository: string): string[] {
  return fieldsOf(repository, ["ls-files", "-z", "-v"]).flatMap((line) => {
    if (!/^[a-zS]/.test(line)) return [];
    const file = path.resolve(repository, line.slice(2));
    return /^s/i.test(line) && !disk.kind(file) ? [] : file;
  });
}

/** What the commit has at each path where the working tree has something else. */
function differences(repository: string, id: string, edited: ReadonlySet<string> = new Set()): Difference[] {
  const untracked = fieldsOf(repository, ["ls-files", "-z", "--others", "--exclude-standard"]);
  const found = untracked.map((file): Difference => [path.resolve(repository, file), { kind: "absent" }]);
  // Git would look into a submodule with that one's filters, so each is compared by a call of its own.
  const options = ["--raw", "-z", "--no-abbrev", "--no-renames", "--no-relative", "--ignore-submodules=dirty"];
  const raw = fieldsOf(repository, ["diff", ...options, id, "--"], withoutFilters(repository));
  const changed = new Set<string>();
  for (let index = 0; index < raw.length; index += 2) {
    const file = path.resolve(repository, raw[index + 1] ?? "");
    if (raw[index]?.endsWith(" A")) found.push([file, { kind: "absent" }]);
    else changed.add(file);
  }
  const unwatched = new Set(unwatchedFiles(repository));
  const mayDiffer = (entry: TreeEntry): boolean =>
    entry.mode === SUBMODULE_MODE
      ? disk.kind(path.join(entry.file, ".git")) !== undefined
      : unwatched.has(entry.file) && !isOnDisk(entry);
  const differing = treeOf(repository, id).filter(
    (entry) => changed.has(entry.file) || edited.has(entry.file) || mayDiffer(entry),
  );
  return [...found, ...differing.flatMap((entry) => restored(repository, entry))];
}

/** `edited` are files that may differ although git does not see it yet. Throws a `UsageError` that says what to do if git does not have the commit. */
export function readCommit(repository: string, ref: string, edited?: ReadonlySet<string>): Commit {
  const entries = new Map(differences(repository, idOf(repository, ref), edited));
  return { changed: [...entries.keys()], files: new EarlierFiles(entries) };
}
