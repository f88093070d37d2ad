import path from "node:path";
import type { DiskCache } from "../../files/disk-cache.js";
import { isInside } from "../../files/paths.js";
import type { Chart } from "../../helm/chart/chart.js";
import { ChartError, type ChartFileSystem } from "../../helm/chart/files.js";
import { archiveBytes, loadArchive, loadChart } from "../../helm/chart/load.js";
import type { Dependency } from "../../helm/chart/metadata.js";
import { type ChartNode, treeOf } from "../../helm/chart/tree.js";
import { LimitError } from "../../support/limits.js";
import type { CopiedFiles } from "../../terraform/instances/wrapper.js";
import type { Loader } from "../../terraform/load/loader.js";
import { cachedArchive } from "./chart-cache.js";
import { type RemoteChart, remoteChart } from "./remote-chart.js";

/** What it takes to see inside charts. */
export interface ChartSettings {
  /** The folder of downloaded charts. */
  readonly cache: string;
  /** Where to keep what an archive yields, unless the cache of results is off. */
  readonly memos?: DiskCache;
  /** Local charts are read only under this folder. */
  readonly repository: string;
  /** The target, as `1.34`, and its patch release, as far as the user has given them. */
  readonly kubernetes: string | undefined;
  readonly kubernetesPatch?: string;
}

/** A folder or an archive. With `copy`, it is as Terragrunt has copied it. */
export interface ChartLocation {
  readonly path: string;
  readonly copy?: CopiedFiles;
}

/** How many charts stay parsed, so that memory does not grow with the repository. */
const KEPT_CHARTS = 16;

const loadedByRun = new WeakMap<Loader, Map<string, ChartNode | Error>>();

/** An editor starts a new run at each edit. An archive stays parsed for as long as its bytes are the same. */
const archives = new Map<string, { readonly bytes: Uint8Array; readonly tree: ChartNode }>();

function filesAt({ files }: Loader, copy: CopiedFiles | undefined): ChartFileSystem {
  return copy ? { ...copy.files, originOf: (file) => copy.originOf(file) } : files;
}

/** The folder that a chart's links and dependencies may not leave. A downloaded module may lie outside the repository. */
function topOf(loader: Loader, chart: string, { repository }: ChartSettings): string {
  return loader.downloadsAround(chart) ?? repository;
}

export function remoteDependency({ repository, name, version }: Dependency): RemoteChart | undefined {
  return remoteChart(repository, name, version);
}

/** What `helm dependency update` would bring, if it is in the repository or the cache. */
function dependencyOf(
  loader: Loader,
  { path: parent, copy }: ChartLocation,
  dependency: Dependency,
  settings: ChartSettings,
): Chart | undefined {
  const remote = remoteDependency(dependency);
  if (remote) {
    const archive = cachedArchive(loader.files, settings.cache, remote);
    return archive === undefined ? undefined : loadChart(loader.files, archive);
  }
  const files = filesAt(loader, copy);
  const top = topOf(loader, parent, settings);
  const folder = path.resolve(parent, dependency.repository.replace(/^file:\/\//, ""));
  const isThere = dependency.repository.startsWith("file://") && files.kind(folder) === "directory";
  return isThere && isInside(top, files.realPath(folder)) ? loadChart(files, folder, top) : undefined;
}

/** Gets a value from a map that keeps those that were used last. */
function remembered<T>(map: Map<string, T>, key: string, make: () => T): T {
  const value = map.get(key) ?? make();
  map.delete(key);
  map.set(key, value);
  for (const oldest of map.keys()) if (map.size > KEPT_CHARTS) map.delete(oldest);
  return value;
}

function load(loader: Loader, at: ChartLocation, settings: ChartSettings): ChartNode {
  const { path: location, copy } = at;
  const files = filesAt(loader, copy);
  const find = (dependency: Dependency): Chart | undefined => dependencyOf(loader, at, dependency, settings);
  if (files.kind(location) === "directory")
    return treeOf(loadChart(files, location, topOf(loader, location, settings)), find);
  const bytes = archiveBytes(files, location);
  // A run without the cache must not write to that of an earlier run.
  const key = `${location}\0${settings.memos?.folder ?? ""}`;
  if (Buffer.compare(archives.get(key)?.bytes ?? bytes, bytes) !== 0) archives.delete(key);
  return remembered(archives, key, () => ({ bytes, tree: treeOf(loadArchive(bytes, location, settings.memos)) })).tree;
}

/** The chart at a path, read once for all releases of a run. Throws a `ChartError` or a `LimitError`. */
export function chartAt(loader: Loader, location: ChartLocation, settings: ChartSettings): ChartNode {
  const loaded = loadedByRun.get(loader) ?? new Map<string, ChartNode | Error>();
  loadedByRun.set(loader, loaded);
  const tree = remembered(loaded, location.path + (location.copy?.keyOf(location.path) ?? ""), () => {
    try {
      return load(loader, location, settings);
    } catch (error) {
      if (error instanceof ChartError || error instanceof LimitError) return error;
      throw error;
    }
  });
  if (tree instanceof Error) throw tree;
  return tree;
}
