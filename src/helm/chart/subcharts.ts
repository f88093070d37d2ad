import { archiveFiles } from "./archive.js";
import { type Allowance, ChartError, type ChartFile, type ChartFiles } from "./files.js";
import type { Memo } from "./memo.js";

function unpacked(name: string, file: ChartFile, allowance: Allowance, memo: Memo | undefined): ChartFiles {
  try {
    return archiveFiles(() => file.read(), file.path, allowance, memo?.ofSubchart(name));
  } catch (error) {
    if (!(error instanceof ChartError)) throw error;
    throw new ChartError(`in charts/${name}, ${error.message}`, error.at, error.isOurs);
  }
}

/** The files of each chart in the `charts` folder. Helm takes all there for a chart, unless it starts with `_` or `.`. */
export function subchartFiles(files: ChartFiles, allowance: Allowance, memo?: Memo): Map<string, ChartFiles> {
  const folders = new Map<string, Map<string, ChartFile>>();
  const archives = new Map<string, ChartFiles>();
  for (const [name, file] of files) {
    const [, top, inner] = /^charts\/([^/_.][^/]*)(?:\/(.*))?$/.exec(name) ?? [];
    if (top === undefined || name.endsWith(".prov")) continue;
    const isPackaged = top.endsWith(".tgz");
    if (isPackaged && inner === undefined) archives.set(top, unpacked(top, file, allowance, memo));
    else if (isPackaged) throw new ChartError(`charts/${top} is a folder, and has the name of an archive`);
    else if (inner === undefined) throw new ChartError(`charts/${top} is no chart, and all in that folder must be one`);
    else folders.set(top, (folders.get(top) ?? new Map<string, ChartFile>()).set(inner, file));
  }
  return new Map([...folders, ...archives]);
}
