import path from "node:path";
import type { DirectoryEntry, FileSystem } from "../files/file-system.js";
import { isInside, relativePath } from "../files/paths.js";
import type { CopiedFiles } from "../terraform/instances/wrapper.js";
import { isConfigurationFile } from "../terraform/load/file-names.js";
import type { CopyFilter, Omission } from "./copy-filter.js";
import { CACHE } from "./source.js";

/** Why a file of the repository is not there when Terraform runs. */
export type Absence = Omission | "removed" | "outside";

export interface CopyLayout {
  /** The folder that is copied whole: the part of a local source before `//`. Nothing if there is no telling. */
  readonly top: string | undefined;
  /** A hook may bring in what lies outside `top`. */
  readonly hasHooks: boolean;
  readonly module: string;
  /** The folder whose files are copied over the module's. */
  readonly unit: string;
  /** The folder that holds the cache. Nothing if `download_dir` moves it. */
  readonly cacheParent: string | undefined;
  /** Paths from the module that `generate` blocks write, and that they delete. */
  readonly generated: ReadonlySet<string>;
  readonly removed: ReadonlySet<string>;
}

/** Such a path is not copied, and still it is there when Terraform runs. */
function isMadeByInit(file: string): boolean {
  return [".terraform", CACHE].some((folder) => file.includes(path.sep + folder + path.sep));
}

/** The folder in `.terragrunt-cache` where Terraform runs, in terms of the files that it is copied from. */
export class WorkingCopy implements CopiedFiles {
  readonly files: FileSystem;

  constructor(
    private readonly disk: FileSystem,
    private readonly layout: CopyLayout,
    private readonly filter: CopyFilter,
  ) {
    this.files = {
      list: (folder) => this.list(folder),
      read: (file) => disk.read(this.originOf(file)),
      kind: (file) => (this.has(this.originOf(file)) ? disk.kind(this.originOf(file)) : undefined),
      realPath: (file) => disk.realPath(this.originOf(file)),
    };
  }

  has(file: string): boolean {
    return this.omissionOf(file) === undefined;
  }

  overlayOf(file: string): string | undefined {
    const { module, unit } = this.layout;
    if (unit === module || !isInside(module, file)) return undefined;
    const own = path.join(unit, path.relative(module, file));
    return this.disk.kind(own) && this.has(own) ? own : undefined;
  }

  originOf(file: string): string {
    const own = this.overlayOf(file);
    const wins = own !== undefined && (this.disk.kind(own) === "file" || !this.disk.kind(file) || !this.has(file));
    return wins ? own : file;
  }

  generatesIn(folder: string): boolean {
    const { module, unit, generated } = this.layout;
    // A chart may share its folder with the module, and reads none of Terraform's own files.
    const names = [...generated].filter(
      (name) => !isConfigurationFile(path.posix.basename(name)) && !name.includes(".tfvars"),
    );
    return names.some((name) => [module, unit].some((base) => isInside(folder, path.join(base, name))));
  }

  keyOf(folder: string): string {
    const { top, module, removed } = this.layout;
    return JSON.stringify([top, module, this.filter.key, [...removed], this.overlayOf(folder)]);
  }

  locate(written: string): string | undefined {
    const { module, generated, cacheParent, unit } = this.layout;
    const file = path.resolve(module, written);
    if (generated.has(relativePath(module, file))) return undefined;
    if (path.isAbsolute(written)) return this.originOf(file);
    const beyond = this.leavesCopy(written) ? this.beyondCache(written) : undefined;
    if (beyond !== undefined) return beyond;
    if (cacheParent === undefined && this.leavesCopy(written)) return undefined;
    // No file is there, and no rule takes a file in the cache for misspelt.
    return this.absenceOf(written) ? path.join(unit, CACHE, path.basename(file)) : this.originOf(file);
  }

  /** Nothing for a path that Terraform finds, and for one that leads nowhere in the repository either. */
  absenceOf(written: string): Absence | undefined {
    const { module, generated, cacheParent } = this.layout;
    const file = path.resolve(module, written);
    if (path.isAbsolute(written) || generated.has(relativePath(module, file))) return undefined;
    if (this.leavesCopy(written))
      return cacheParent !== undefined && this.disk.kind(file) && !this.beyondCache(written) ? "outside" : undefined;
    const own =
      module !== this.layout.unit && isInside(module, file)
        ? path.join(this.layout.unit, path.relative(module, file))
        : file;
    const absences = [own, file].filter((one) => this.disk.kind(one)).map((one) => this.omissionOf(one));
    return absences.includes(undefined) ? undefined : absences[0];
  }

  private leavesCopy(written: string): boolean {
    const { top, module, hasHooks } = this.layout;
    if (top === undefined || hasHooks || isMadeByInit(path.resolve(module, written))) return false;
    return /^\.\.(\/|$)/.test(path.posix.join(relativePath(top, module), written));
  }

  /** The copy lies two folders deep in the cache, and enough `..` lead from there back into the repository. */
  private beyondCache(written: string): string | undefined {
    const { top, module, cacheParent } = this.layout;
    if (top === undefined || cacheParent === undefined) return undefined;
    const cache = path.join(cacheParent, CACHE);
    const file = path.resolve(cache, "unit", "source", path.relative(top, module), written);
    return !isInside(cache, file) && this.disk.kind(file) ? file : undefined;
  }

  private omissionOf(file: string): Absence | undefined {
    const { top, module, unit, removed } = this.layout;
    const isOfUnit = isInside(unit, file) && !(isInside(module, file) && isInside(unit, module));
    if (isInside(isOfUnit ? unit : module, file) && removed.has(relativePath(isOfUnit ? unit : module, file)))
      return "removed";
    const folder = isOfUnit ? unit : top;
    if (folder === undefined || !isInside(folder, file) || isMadeByInit(file + path.sep)) return undefined;
    return this.filter.omissionOf(folder, relativePath(folder, file));
  }

  private list(folder: string): DirectoryEntry[] {
    const folders = new Set([this.originOf(folder), this.overlayOf(folder) ?? []].flat());
    const entries = [...folders].flatMap((one) =>
      this.disk.list(one).filter(({ name }) => this.has(path.join(one, name))),
    );
    return [...new Map(entries.map((entry) => [entry.name, entry])).values()];
  }
}
