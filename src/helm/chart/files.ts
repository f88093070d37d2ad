import path from "node:path";
import { causeOf, type FileSystem } from "../../files/file-system.js";
import { isInside } from "../../files/paths.js";
import { unsealed } from "../../files/sealed.js";
import type { Range } from "../../files/source.js";
import { LimitError, LIMITS } from "../../support/limits.js";
import { ignoreFault, ignoreTest } from "./helmignore.js";

/** A chart may share its folder with a module. No template reads these, and they can be huge. */
const TOOL_FOLDERS = new Set([".git", ".terraform", ".terragrunt-cache"]);

/** Helm cannot load the chart. With `isOurs`, only we cannot: the chart may be fine. */
export class ChartError extends Error {
  /** The folder or archive that was named holds no Chart.yaml. */
  isNoChart = false;

  constructor(
    message: string,
    readonly at?: Range,
    readonly isOurs = false,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** Where a chart's folder is put together from several, `originOf` gives the path that a user knows a file by. */
export interface ChartFileSystem extends FileSystem {
  originOf?(file: string): string;
}

export interface ChartFile {
  /** On disk, or the archive's path with the name inside it. */
  readonly path: string;
  /** It lies on disk, and not in an archive. */
  readonly isLoose: boolean;
  read(): Uint8Array;
  isLargerThan(bytes: number): boolean;
}

/** By their names inside the chart, with forward slashes. */
export type ChartFiles = ReadonlyMap<string, ChartFile>;

export function tooLarge(): LimitError {
  return new LimitError("the unpacked size of a chart in bytes", LIMITS.chartBytes);
}

/** Counts a chart's files and bytes, with those of its subcharts, against the limits. */
export class Allowance {
  bytesLeft: number = LIMITS.chartBytes;
  private files = 0;

  addFile(): void {
    if (++this.files > LIMITS.chartFiles) throw new LimitError("the number of files in a chart", LIMITS.chartFiles);
  }

  addBytes(count: number): void {
    if ((this.bytesLeft -= count) < 0) throw tooLarge();
  }
}

function sizeOf(files: FileSystem, file: string): number {
  try {
    return files.read(file).length;
  } catch (error) {
    // Whether a file can be read depends on who runs Helm.
    return error instanceof LimitError ? Infinity : 0;
  }
}

function looseFile(files: ChartFileSystem, file: string, allowance: Allowance): ChartFile {
  let bytes: Uint8Array | undefined;
  const read = (): Uint8Array => {
    if (bytes) return bytes;
    try {
      bytes = unsealed(files.read(file));
    } catch (error) {
      throw new ChartError(`${path.basename(file)} cannot be read: ${causeOf(error)}`, undefined, true, {
        cause: error,
      });
    }
    allowance.addBytes(bytes.length);
    return bytes;
  };
  let size: number | undefined;
  const isLargerThan = (most: number): boolean => (size ??= bytes?.length ?? sizeOf(files, file)) > most;
  return { path: files.originOf?.(file) ?? file, isLoose: true, read, isLargerThan };
}

/** The files of a chart's folder. Each is read when it is needed. Links are followed only within `boundary`. */
export function folderFiles(
  files: ChartFileSystem,
  folder: string,
  boundary: string,
  allowance: Allowance,
): ChartFiles {
  const found = new Map<string, ChartFile>();
  const rules = path.join(folder, ".helmignore");
  const source = {
    path: files.originOf?.(rules) ?? rules,
    text: files.kind(rules) === "file" ? new TextDecoder().decode(files.read(rules)) : "",
  };
  const fault = ignoreFault(source);
  if (fault) throw new ChartError(`in its .helmignore, ${fault.problem}`, fault.at);
  const isIgnored = ignoreTest(source.text);
  if (isIgnored("Chart.yaml", false))
    throw new ChartError('its .helmignore hides Chart.yaml; note that there "!name" ignores everything else');
  const isAllowed = (link: string): boolean =>
    [boundary, folder].some((area) => isInside(files.realPath(area), files.realPath(link)));
  const visit = (directory: string, prefix: string): void => {
    for (const { name, kind, isSymlink } of files.list(directory)) {
      const file = directory + path.sep + name;
      // Helm follows a link before it asks whether it is ignored.
      if (kind === "other" && isSymlink && files.kind(file) === undefined)
        throw new ChartError(`${prefix}${name} is a link that leads nowhere`);
      if (TOOL_FOLDERS.has(name) || isIgnored(prefix + name, kind === "directory")) continue;
      if (kind === "other") throw new ChartError(`${prefix}${name} is neither a file nor a folder`);
      allowance.addFile();
      if (isSymlink && !isAllowed(file))
        throw new ChartError(`${prefix}${name} is a link to a place outside the repository`, undefined, true);
      if (kind === "directory") visit(file, `${prefix}${name}/`);
      else found.set(prefix + name, looseFile(files, file, allowance));
    }
  };
  visit(folder, "");
  return found;
}
