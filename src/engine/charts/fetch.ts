import { ChartError } from "../../helm/chart/files.js";
import { type Download, FetchError, pullChart } from "../../helm/fetch.js";
import { cachedArchive, cacheFolderOf, cacheNameOf } from "../../kubernetes/releases/chart-cache.js";
import { chartAt, remoteDependency } from "../../kubernetes/releases/chart-store.js";
import { describeRemote, type RemoteChart } from "../../kubernetes/releases/remote-chart.js";
import type { HelmRelease } from "../../kubernetes/sources/helm/helm-release.js";
import { LimitError } from "../../support/limits.js";
import { chartSettingsOf, type Root, rootsOf } from "../roots/root.js";
import type { Project } from "../run/project.js";

const DOWNLOADS_AT_ONCE = 4;

/** A release's own chart, or what its local chart depends on and lacks. */
function neededBy(project: Project, root: Root, { source }: HelmRelease): RemoteChart[] {
  if (source.kind !== "local") return source.kind === "remote" ? [source.chart] : [];
  try {
    const { missing } = chartAt(project.loader, source, chartSettingsOf(project, root));
    return missing.flatMap((dependency) => remoteDependency(dependency) ?? []);
  } catch (error) {
    // The lint reports it.
    if (error instanceof ChartError || error instanceof LimitError) return [];
    throw error;
  }
}

function requestFor({ kind, repository, name, version, digest, query }: RemoteChart): Download {
  if (kind === "repository") return { reference: name, repository: repository + query, version };
  return { reference: `${repository}/${name}${digest ? `@${digest}` : query}`, repository: undefined, version };
}

function download(chart: RemoteChart, cache: string): Promise<void> {
  return pullChart(requestFor(chart), cacheFolderOf(cache, chart), (version) => cacheNameOf(chart, version));
}

/** Downloads the charts that a project needs and the cache lacks. `tell` gets one line for each that fails. */
export async function fetchCharts(project: Project, tell: (line: string) => void): Promise<void> {
  const cache = project.settings.chartCache;
  const wanted = new Map<string, RemoteChart>();
  for (const root of rootsOf(project, { seesCharts: false })) {
    for (const release of root.cluster.allReleases) {
      for (const chart of neededBy(project, root, release)) wanted.set(JSON.stringify(chart), chart);
    }
  }
  const queue = [...wanted.values()].filter((chart) => !cachedArchive(project.loader.files, cache, chart));
  const failures = new Set<string>();
  const work = async (): Promise<void> => {
    for (let chart = queue.shift(); chart; chart = queue.shift()) {
      try {
        await download(chart, cache);
      } catch (error) {
        if (!(error instanceof FetchError)) throw error;
        if (error.isHelmMissing) queue.length = 0;
        failures.add(
          error.isHelmMissing ? error.message : `${describeRemote(chart)} could not be downloaded: ${error.message}`,
        );
      }
    }
  };
  await Promise.all(Array.from({ length: DOWNLOADS_AT_ONCE }, work));
  for (const line of [...failures].sort()) tell(line);
}
