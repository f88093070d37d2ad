import path from "node:path";
import picomatch from "picomatch";
import type { FileSystem } from "../files/file-system.js";
import { LOCK_FILE } from "../terraform/load/file-names.js";
import type { Config } from "./config.js";

/** Why Terragrunt does not copy a file. */
export type Omission = "excluded" | "hidden";

/** Nothing stands for a list that is not known. */
type Globs = readonly string[] | undefined;

/** More wildcards than this could make the matcher backtrack for too long. */
const MOST_WILDCARDS = 6;

function globsIn(config: Config, name: string): Globs {
  const [block] = config.blocks("terraform");
  const value = block && config.argument(block, name);
  if (!value || value.kind === "null") return [];
  if (value.kind !== "list" || value.extent !== "exact") return undefined;
  const globs = value.items.flatMap((item) => (item.kind === "string" ? item.value : []));
  const isUsable =
    globs.length === value.items.length && globs.every((glob) => glob.split(/\*+/).length <= MOST_WILDCARDS);
  return isUsable ? globs.map((glob) => path.posix.join(".", glob).replace(/\/$/, "")) : undefined;
}

/** A deep merge joins the lists. A shallow one keeps only that of the included file, if it has a `terraform` block. */
function mergedGlobs(unit: Config, name: string): Globs {
  let merged = globsIn(unit, name);
  let hasBlock = unit.blocks("terraform").length > 0;
  for (const { config, strategy } of unit.includes.toReversed()) {
    if (!config || strategy === "no_merge" || config.blocks("terraform").length === 0) continue;
    const included = globsIn(config, name);
    merged = strategy === "deep" ? merged && included && [...merged, ...included] : included;
    hasBlock = true;
  }
  return hasBlock || !unit.autoinclude ? merged : globsIn(unit.autoinclude, name);
}

function matcher(globs: readonly string[]): (name: string) => boolean {
  return picomatch([...globs], { dot: true, noextglob: true, nonegate: true });
}

/** What `include_in_copy` and `exclude_from_copy` make of the files under a folder that is copied. */
export class CopyFilter {
  /** Equal for filters that do the same. */
  readonly key: string;
  private readonly included: Globs;
  private readonly excluded: readonly string[];
  private isIncluded: ((name: string) => boolean) | undefined;
  private isExcluded: ((name: string) => boolean) | undefined;

  /** With `keepsHidden`, it is not certain that Terraform runs in a copy at all. */
  constructor(
    unit: Config,
    private readonly files: FileSystem,
    keepsHidden: boolean,
  ) {
    this.included = keepsHidden || !unit.isWhole ? undefined : mergedGlobs(unit, "include_in_copy");
    this.excluded = mergedGlobs(unit, "exclude_from_copy") ?? [];
    this.key = JSON.stringify([this.included, this.excluded]);
  }

  /** `name` is a path from `folder`, with forward slashes. */
  omissionOf(folder: string, name: string): Omission | undefined {
    if (name === ".") return undefined;
    if (this.excludes(folder, name)) return "excluded";
    const isHidden = /(^|\/)\./.test(name) && path.posix.basename(name) !== LOCK_FILE && name !== ".tflint.hcl";
    return isHidden && !this.includes(folder, name) ? "hidden" : undefined;
  }

  /** Terragrunt compares the start of the text, so a match of `old` also leaves out `old.tf`. */
  private excludes(folder: string, name: string): boolean {
    if (this.excluded.length === 0) return false;
    const matches = (this.isExcluded ??= matcher(this.excluded));
    return Array.from({ length: name.length }, (_, end) => name.slice(0, end + 1)).some(
      (start) => matches(start) && this.files.kind(path.join(folder, start)) !== undefined,
    );
  }

  /** A hidden folder is entered if a glob may match something in it. Its files are then judged one by one. */
  private includes(folder: string, name: string): boolean {
    const { included } = this;
    if (!included || included.length === 0) return !included;
    const matches = (this.isIncluded ??= matcher(included.flatMap((glob) => [glob, `${glob}/**`])));
    return matches(name) || this.files.kind(path.join(folder, name)) === "directory";
  }
}
