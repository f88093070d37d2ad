import path from "node:path";
import type { LintOptions } from "../engine/options.js";
import { UsageError } from "../engine/result.js";
import { readersIn, wholeRepository } from "../engine/roots/survey.js";
import { resolvePaths } from "../engine/run/given-paths.js";
import { openGivenPaths } from "../engine/run/project.js";
import { disk } from "../files/file-system.js";
import { ancestorsOf, isInside, relativePath } from "../files/paths.js";
import { RULES } from "../rules/index.js";
import { CONFIG_NAMES, isHclFile } from "../terraform/load/file-names.js";

/** Terraform or git reads a file of such a name, though no run of ours does. */
const OTHER_CODE = /\.tfstate(\.backup)?$|^\.git(ignore|attributes|modules)$/;

function isCode(file: string): boolean {
  const name = path.basename(file);
  return isHclFile(name) || OTHER_CODE.test(name) || CONFIG_NAMES.includes(name);
}

function isOfGit(file: string): boolean {
  const existing = ancestorsOf(file).find((each) => disk.kind(each) === "file" || disk.kind(each) === "directory");
  const paths = [file, existing === undefined ? file : disk.realPath(existing)];
  return paths.some((each) => each.split(path.sep).some((step) => step.toLowerCase() === ".git"));
}

const OUR_JUNIT = /^<\?xml[^>]*>\s*<testsuites name="tfkubelint"/;

function isGitLabEntry(entry: unknown): boolean {
  return typeof entry === "object" && entry !== null && "check_name" in entry && "fingerprint" in entry;
}

/** Whether nothing is lost with the file: it is empty, or a report that we wrote. */
function isReplaceable(file: string): boolean {
  try {
    const text = new TextDecoder().decode(disk.read(file));
    if (text === "" || OUR_JUNIT.test(text)) return true;
    const data = JSON.parse(text) as Record<string, unknown>;
    if (Array.isArray(data)) return data.length > 0 && data.every(isGitLabEntry);
    return "version" in data && ["runs", "entries", "skipped"].some((key) => Array.isArray(data[key]));
  } catch {
    return false;
  }
}

function realPathOf(file: string): string {
  return disk.kind(file) === "file" ? disk.realPath(file) : file;
}

/** Keeps a report or a baseline from taking the place of the code. */
export class OutputFiles {
  /** For `LintOptions.onRead`. Nothing where no file would be replaced. */
  readonly onRead: ((file: string) => void) | undefined;
  /** By real path: the names as they were given. */
  private readonly existing = new Map<string, string>();
  private readonly read = new Set<string>();
  private hasAskedOthers = false;

  /** Throws a `UsageError` for a file whose name shows that it is code. */
  constructor(
    names: readonly (string | undefined)[],
    private readonly options: LintOptions & { readonly cwd: string },
  ) {
    for (const name of names.filter((each) => each !== undefined)) {
      const file = path.resolve(options.cwd, name);
      if (isOfGit(file)) this.refuse(name, "it belongs to git");
      if (isCode(file) || isCode(realPathOf(file))) this.refuse(name, "its name is that of code, settings or a state");
      if (disk.kind(file) === "file") this.existing.set(realPathOf(file), name);
    }
    this.onRead = this.existing.size > 0 ? (file) => void this.read.add(file) : undefined;
  }

  /** Call it after the run, before anything is written. */
  refuseInputs(): void {
    for (const file of this.read) {
      const name = this.existing.get(realPathOf(file));
      if (name !== undefined) this.refuse(name, "this run reads it");
    }
    if (!this.hasAskedOthers) this.refuseInputsOfOthers();
    this.hasAskedOthers = true;
  }

  /** A run reads only what the Kubernetes objects at its paths need. This evaluates every root, whole. */
  private refuseInputsOfOthers(): void {
    if (this.existing.size === 0) return;
    const { repository, cwd } = resolvePaths(this.options);
    const atRisk = [...this.existing].filter(([file]) => isInside(repository, file) && !isReplaceable(file));
    if (atRisk.length === 0) return;
    const readers = readersIn(wholeRepository(openGivenPaths(this.options, RULES)));
    for (const [file, name] of atRisk) {
      const reader = readers.find(({ files }) => files.has(file));
      if (reader) this.refuse(name, `the code in "${relativePath(cwd, reader.folder)}" reads it`);
    }
  }

  private refuse(name: string, reason: string): never {
    throw new UsageError(`${name} is not written, because ${reason}. Name another file for the output`);
  }
}
