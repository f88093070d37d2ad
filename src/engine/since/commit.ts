import path from "node:path";
import { disk, type FileSystem } from "../../files/file-system.js";
import { git, gitFields } from "../../files/git.js";
import { UsageError } from "../result.js";
import { type EarlierEntry, EarlierFiles } from "./earlier-files.js";

const SYMLINK_MODE = "120000";
const SUBMODULE_MODE = "160000";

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
  if (!git(repository, "--version")) throw new UsageError("--since needs git, which cannot be run");
  const isShallow = answer("--is-shallow-repository");
  if (isShallow === undefined)
    throw new UsageError(`--since needs a git repository, and git finds none at ${repository}`);
  throw new UsageError(
    isShallow === "true"
      ? `--since ${ref}: this clone is shallow, and does not have that commit. Run "git fetch --unshallow", ` +
          "or set fetch-depth: 0 for actions/checkout, or GIT_DEPTH: 0 in GitLab"
      : `--since ${ref}: git knows no such commit. If it is a branch of the remote, fetch it and write origin/NAME`,
  );
}

type Difference = readonly [file: string, earlier: EarlierEntry];

/** Without the submodule's earlier commit, all that is in it counts as new. */
function inSubmodule(folder: string, id: string): Difference[] {
  const hasCommit = disk.kind(path.join(folder, ".git")) && git(folder, "cat-file", "-e", `${id}^{commit}`);
  return hasCommit ? differences(folder, id) : [[folder, { kind: "absent" }]];
}

/** What the commit has at each path where the working tree has something else. */
function differences(repository: string, id: string): Difference[] {
  const fields = (...args: string[]): string[] => {
    const output = gitFields(repository, ...args);
    if (!output) throw new UsageError(`--since: "git ${args[0]}" fails in ${repository}`);
    return output;
  };
  const blobOf = (blob: string): Buffer => {
    const bytes = git(repository, "cat-file", "blob", blob);
    if (!bytes) throw new Error("this clone lacks its earlier content");
    return bytes;
  };
  const untracked = fields("ls-files", "-z", "--others", "--exclude-standard");
  const found = untracked.map((file): Difference => [path.resolve(repository, file), { kind: "absent" }]);
  const options = ["--raw", "-z", "--no-abbrev", "--no-renames", "--no-relative", "--ignore-submodules=none"];
  const raw = fields("diff", ...options, id, "--");
  for (let index = 0; index < raw.length; index += 2) {
    const [mode, , blob = "", , status] = raw[index]?.slice(1).split(" ") ?? [];
    const file = path.resolve(repository, raw[index + 1] ?? "");
    let bytes: Buffer | undefined;
    const read = (): Buffer => (bytes ??= blobOf(blob));
    if (status === "A") found.push([file, { kind: "absent" }]);
    else if (mode === SUBMODULE_MODE) for (const inner of inSubmodule(file, blob)) found.push(inner);
    else found.push([file, { kind: mode === SYMLINK_MODE ? "link" : "file", read }]);
  }
  return found;
}

/** Throws a `UsageError` that says what to do if git does not have the commit. */
export function readCommit(repository: string, ref: string): Commit {
  const entries = new Map(differences(repository, idOf(repository, ref)));
  return { changed: [...entries.keys()], files: new EarlierFiles(entries) };
}
