import path from "node:path";
import { UsageError } from "../engine/result.js";
import { disk } from "../files/file-system.js";
import { CONFIG_NAMES, isHclFile } from "../terraform/load/file-names.js";

/** Terraform or git reads a file of such a name, though no run of ours does. */
const OTHER_CODE = /\.tfstate(\.backup)?$|^\.git(ignore|attributes|modules)$/;

function isCode(file: string): boolean {
  const name = path.basename(file);
  return isHclFile(name) || OTHER_CODE.test(name) || CONFIG_NAMES.includes(name);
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

  /** Throws a `UsageError` for a file whose name shows that it is code. */
  constructor(names: readonly (string | undefined)[], cwd: string) {
    for (const name of names.filter((each) => each !== undefined)) {
      const file = path.resolve(cwd, name);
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
  }

  private refuse(name: string, reason: string): never {
    throw new UsageError(`${name} is not written, because ${reason}. Name another file for the output`);
  }
}
