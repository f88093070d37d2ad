import path from "node:path";
import ignore, { type Ignore } from "ignore";
import type { FileSystem } from "../../files/file-system.js";
import { gitFields } from "../../files/git.js";
import { ancestorsOf, isInside, relativePath } from "../../files/paths.js";
import { marksRoot } from "./file-names.js";
import type { Loader } from "./loader.js";

export interface IgnoreFile {
  readonly directory: string;
  readonly rules: IgnoreRules;
}

/** A text that each path which a line matches must hold. It is empty where that is hard to tell. */
function literalIn(line: string): string {
  if (/[[\\]/.test(line)) return "";
  return line.split(/[\s*?/!]/).reduce((longest, part) => (part.length > longest.length ? part : longest));
}

/** Compiling all lines takes longer than linting a module, so only those that could match a path are asked. */
class IgnoreRules {
  private readonly lines: readonly { readonly line: string; readonly literal: string }[];
  private readonly byLines = new Map<string, Ignore>();

  constructor(text: string) {
    const lines = text.split(/\r?\n/).filter((line) => line !== "" && !line.startsWith("#"));
    this.lines = lines.map((line) => ({ line, literal: literalIn(line) }));
  }

  test(file: string): { ignored: boolean; unignored: boolean } {
    let lines = "";
    for (const { line, literal } of this.lines) if (file.includes(literal)) lines += `${line}\n`;
    if (lines === "") return { ignored: false, unignored: false };
    // Git drops a byte order mark only from the file's first line, so no other line may come first.
    const rules = this.byLines.get(lines) ?? ignore({ ignorecase: false, allowRelativePaths: true }).add(`\n${lines}`);
    this.byLines.set(lines, rules);
    return rules.test(file);
  }
}

export function ignoreFileIn(loader: Loader, directory: string): IgnoreFile[] {
  const file = path.join(directory, ".gitignore");
  try {
    if (loader.files.kind(file) !== "file") return [];
    return [{ directory, rules: new IgnoreRules(new TextDecoder().decode(loader.files.read(file))) }];
  } catch (error) {
    loader.noteUnreadable(file, error);
    return [];
  }
}

/** `ignoreFiles` are those above the path, the outermost first. */
export function isIgnored(ignoreFiles: readonly IgnoreFile[], file: string, isDirectory: boolean): boolean {
  for (const { directory, rules } of ignoreFiles.toReversed()) {
    const { ignored, unignored } = rules.test(relativePath(directory, file) + (isDirectory ? "/" : ""));
    if (ignored || unignored) return ignored;
  }
  return false;
}

export function isIgnoredByGit(loader: Loader, repository: string, file: string): boolean {
  const folders = ancestorsOf(path.dirname(file)).filter((folder) => isInside(repository, folder));
  return isIgnored(
    folders.reverse().flatMap((folder) => ignoreFileIn(loader, folder)),
    file,
    false,
  );
}

/** The files that git tracks and that make a folder something to lint, with the folders above. Nothing if git fails. */
export function trackedModulePaths(files: FileSystem, repository: string): Set<string> | undefined {
  const patterns = ["*.tf", "*.tofu", "*.hcl", "*.json"];
  const names =
    files.kind(path.join(repository, ".git")) &&
    gitFields(repository, "ls-files", "-z", "--recurse-submodules", "--", ...patterns);
  if (!names) return undefined;
  const paths = new Set<string>();
  for (const name of names.filter((each) => marksRoot(path.posix.basename(each))))
    for (let file = path.join(repository, name); !paths.has(file); file = path.dirname(file)) paths.add(file);
  return paths;
}
