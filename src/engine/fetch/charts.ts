import { keepAbsence } from "../../files/absence.js";
import { ChartError } from "../../helm/chart/files.js";
import { type Download, pullChart } from "../../helm/fetch.js";
import { whyAbsent, withoutDoubledName } from "../../helm/why-absent.js";
import { absenceFileOf, cachedArchive, cacheFolderOf, cacheNameOf } from "../../kubernetes/releases/chart-cache.js";
import { chartAt, remoteDependency } from "../../kubernetes/releases/chart-store.js";
import type { Release } from "../../kubernetes/releases/release.js";
import { describeRemote, type RemoteChart } from "../../kubernetes/releases/remote-chart.js";
import { FetchError } from "../../support/fetch-error.js";
import { LimitError } from "../../support/limits.js";
import { chartSettingsOf, type Root } from "../roots/root.js";
import type { Project } from "../run/project.js";
import type { Job } from "./downloads.js";

/** A release's own chart, or what its local chart depends on and lacks. */
function neededBy(project: Project, root: Root, { source }: Release): RemoteChart[] {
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

async function download(chart: RemoteChart, cache: string): Promise<void> {
  const request = requestFor(chart);
  try {
    await pullChart(request, cacheFolderOf(cache, chart), (version) => cacheNameOf(chart, version));
    keepAbsence(absenceFileOf(cache, chart), undefined);
  } catch (error) {
    if (!(error instanceof FetchError) || error.isProgramMissing) throw error;
    const absence = await whyAbsent(request, error.message);
    keepAbsence(absenceFileOf(cache, chart), absence);
    // Some registries refuse the login for a name that they do not have. That is no finding, but the hint helps.
    const shorter = !absence && /\b40[13]\b/.test(error.message) && (await withoutDoubledName(request));
    throw shorter ? new FetchError(`${error.message}; ${shorter} exists, and Helm adds the chart's name`) : error;
  }
}

/** The downloads for the charts that a root needs and the cache lacks. */
export function missingCharts(project: Project, root: Root): Job[] {
  const cache = project.settings.chartCache;
  return root.cluster.whole.allReleases
    .flatMap((release) => neededBy(project, root, release))
    .filter((chart) => !cachedArchive(project.loader.files, cache, chart))
    .map((chart) => ({
      key: JSON.stringify(chart),
      program: "helm",
      name: describeRemote(chart),
      run: () => download(chart, cache),
    }));
}
