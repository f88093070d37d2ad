import type { DiskCache } from "../../files/disk-cache.js";
import { causeOf, type FileSystem } from "../../files/file-system.js";
import { SealedFileError, unsealed } from "../../files/sealed.js";
import { fullDigestOf } from "../../support/digest.js";
import { archiveFiles } from "./archive.js";
import { Chart } from "./chart.js";
import { Allowance, ChartError, type ChartFileSystem, folderFiles } from "./files.js";
import { ArchiveMemo, Memo } from "./memo.js";

function reading<T>(read: () => T): T {
  try {
    return read();
  } catch (error) {
    if (error instanceof SealedFileError || (error instanceof Error && "code" in error))
      throw new ChartError(`it cannot be read: ${causeOf(error)}`, undefined, true, { cause: error });
    throw error;
  }
}

export function archiveBytes(files: FileSystem, archive: string): Uint8Array {
  return reading(() => unsealed(files.read(archive)));
}

/** With a `cache`, what it yields whatever the values is kept there. Throws a `ChartError` or a `LimitError`. */
export function loadArchive(bytes: Uint8Array, archive: string, cache?: DiskCache): Chart {
  const allowance = new Allowance();
  const memo = cache && new Memo(new ArchiveMemo(cache, fullDigestOf(bytes)));
  return new Chart(
    archiveFiles(() => bytes, archive, allowance, memo),
    allowance,
    memo,
  );
}

/** The chart in a folder or a `.tgz`. Links are followed only within `boundary`. Throws a `ChartError` or a `LimitError`. */
export function loadChart(files: ChartFileSystem, location: string, boundary = location): Chart {
  if (files.kind(location) !== "directory") return loadArchive(archiveBytes(files, location), location);
  const allowance = new Allowance();
  return new Chart(
    reading(() => folderFiles(files, location, boundary, allowance)),
    allowance,
  );
}
