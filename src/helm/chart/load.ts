import { causeOf, type FileSystem } from "../../files/file-system.js";
import { SealedFileError, unsealed } from "../../files/sealed.js";
import { archiveFiles } from "./archive.js";
import { Chart } from "./chart.js";
import { Allowance, ChartError, type ChartFileSystem, folderFiles } from "./files.js";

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

/** The chart in a folder or a `.tgz`. Links are followed only within `boundary`. Throws a `ChartError` or a `LimitError`. */
export function loadChart(files: ChartFileSystem, location: string, boundary = location): Chart {
  const allowance = new Allowance();
  const own =
    files.kind(location) === "directory"
      ? reading(() => folderFiles(files, location, boundary, allowance))
      : archiveFiles(archiveBytes(files, location), location, allowance);
  return new Chart(own, allowance);
}
