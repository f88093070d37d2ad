import { createHash } from "node:crypto";
import path from "node:path";
import { ABSENT } from "../../files/absence.js";
import type { FileSystem } from "../../files/file-system.js";
import { safeName, userCacheFolder } from "../../files/paths.js";
import { compareVersions, parseVersion, satisfies } from "../../helm/versions.js";
import { isArchiveName, type RemoteChart } from "./remote-chart.js";

// The layout is documented, so that a team can fill the cache by hand: HOST/PATH/NAME-VERSION.tgz.

export function defaultChartCache(): string {
  return process.env.TFKUBELINT_CHART_CACHE || userCacheFolder("charts");
}

export function cacheFolderOf(cache: string, { repository, name }: RemoteChart): string {
  const parts = `${repository.replace(/^.*?:\/\//, "")}/${name}`.split("/").slice(0, -1);
  return path.join(cache, ...parts.filter(Boolean).map(safeName));
}

function baseName({ name }: RemoteChart): string {
  return safeName(path.posix.basename(name));
}

/** The file of a chart that its address alone names. A query may choose the chart, and may also hold a token. */
function fixedName(chart: RemoteChart): string | undefined {
  const name = baseName(chart);
  if (chart.digest) return `${name}_${safeName(chart.digest)}.tgz`;
  if (chart.kind !== "archive") return undefined;
  if (chart.query) return `${name}_${createHash("sha256").update(chart.query).digest("hex").slice(0, 12)}.tgz`;
  return isArchiveName(name) ? name : `${name}.tgz`;
}

/** The name in the cache of a download, which turned out to have this version. */
export function cacheNameOf(chart: RemoteChart, version: string): string {
  const found = parseVersion(version);
  // A tag or an index may give a chart another version than its Chart.yaml does.
  const isOther = found && parseVersion(chart.version) && !satisfies(found, chart.version);
  return fixedName(chart) ?? `${baseName(chart)}${safeName(`-${isOther ? chart.version : version}.tgz`)}`;
}

/** Where a repository's answer is kept that it does not have the chart. */
export function absenceFileOf(cache: string, chart: RemoteChart): string {
  const version = encodeURIComponent(chart.version).replaceAll("*", "%2A");
  return path.join(cacheFolderOf(cache, chart), `${baseName(chart)}@${version}${ABSENT}`);
}

/** The archive that Helm would pick, of those in the cache: the newest that meets the version. */
export function cachedArchive(files: FileSystem, cache: string, chart: RemoteChart): string | undefined {
  const folder = cacheFolderOf(cache, chart);
  if (files.kind(folder) !== "directory") return undefined;
  const name = baseName(chart);
  const fixed = fixedName(chart);
  if (fixed !== undefined) {
    // Nobody who fills the cache by hand works out the digest of a query.
    const names = chart.query && isArchiveName(name) ? [fixed, name] : [fixed];
    return names.map((file) => path.join(folder, file)).find((file) => files.kind(file) === "file");
  }
  const archives = files.list(folder).filter((entry) => entry.kind === "file" && entry.name.endsWith(".tgz"));
  const [newest] = archives
    .filter((entry) => entry.name.startsWith(`${name}-`))
    .flatMap(({ name: file }) => {
      const version = parseVersion(file.slice(name.length + 1, -".tgz".length));
      return version && satisfies(version, chart.version || "*") ? [{ file, version }] : [];
    })
    .sort((a, b) => compareVersions(b.version, a.version));
  return newest && path.join(folder, newest.file);
}
