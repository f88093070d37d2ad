import path from "node:path";
import type { Absence } from "../../files/absence.js";
import { isInside, relativePath } from "../../files/paths.js";
import { remoteDependency } from "../../kubernetes/releases/chart-store.js";
import type { RemoteChart } from "../../kubernetes/releases/remote-chart.js";
import { type CacheMiss, remoteOf } from "../../terraform/load/resolver.js";
import { nearestPath } from "../../terraform/missing-files.js";
import { describeModule, moduleName, type RemoteModule } from "../../terraform/remote/address.js";
import { attributeOf, defineTerraformRule, type ReleaseChart, type Report, type TerraformContext } from "../api.js";

type Words = Pick<Report, "message" | "help" | "level">;

/** The answer is the one that the last `--fetch` got, and a later one may differ. */
function wordsFor(message: string, { lacks, nearest, mayBeHidden }: Absence, cure?: string): Words {
  const guess = nearest === undefined ? `correct the ${lacks}` : `the nearest that exists is "${nearest}"`;
  const again = mayBeHidden ? "if it is there, log in and" : "if it has been published since,";
  return {
    message,
    help: `${cure ?? guess}; ${again} run with --fetch again`,
    level: mayBeHidden ? "warning" : "error",
  };
}

function aboutChart({ kind, repository, name, version }: RemoteChart, absence: Absence): Words {
  if (absence.lacks === "version") return wordsFor(`${repository} has no version "${version}" of ${name}`, absence);
  if (kind !== "registry" || absence.nearest !== repository)
    return wordsFor(`${repository} has no chart "${name}"`, absence);
  const message = `there is no chart at ${repository}/${name}: Helm adds the chart's name to the repository`;
  return wordsFor(message, absence, `take "/${name}" off the repository`);
}

function chartReports(chart: ReleaseChart): Report[] {
  const { source, chartName } = chart.release;
  const because = [chart.at, chartName.repository, chartName.version];
  const ofDependencies = (chart.tree?.chart.isLoose ? chart.tree.missing : []).flatMap((dependency) => {
    const remote = remoteDependency(dependency);
    const absence = remote && chart.absenceOf(remote);
    const words = absence && aboutChart(remote, absence);
    const mistake = { name: dependency.name };
    return words
      ? { ...words, at: chart.at, mistake, message: `the chart has a dependency, and ${words.message}` }
      : [];
  });
  const absence = source.kind === "remote" && !chart.tree && chart.absenceOf(source.chart);
  if (!absence) return ofDependencies;
  const isDoubled = absence.nearest === source.chart.repository;
  const field = absence.lacks === "version" ? chartName.version : isDoubled ? chartName.repository : chart.at;
  return [{ ...aboutChart(source.chart, absence), at: field.isEmpty ? chart.at : field, because }];
}

function aboutModule({ cluster }: TerraformContext, module: RemoteModule, miss: CacheMiss): Words | undefined {
  if (miss.kind === "no folder") {
    const { folder, unpinned } = miss.package;
    const meant = isInside(folder, miss.directory) && nearestPath(cluster.loader.files, miss.directory, "directory");
    const depth = path.posix.normalize(module.folder).split("/").filter(Boolean).length;
    return {
      message: `${describeModule(module)} has no folder "${module.folder}"${unpinned ? ` (${unpinned} was read)` : ""}`,
      help: meant
        ? `did you mean "${relativePath(folder, meant).split("/").slice(-depth).join("/")}"?`
        : 'correct the part after "//", or the version',
      level: unpinned ? "warning" : "error",
    };
  }
  if (!miss.absence) return undefined;
  const [name, { kind, version }] = [moduleName(module), module];
  const lack = kind === "git" ? `has no tag or branch "${version}"` : `has no version that fits "${version}"`;
  return wordsFor(
    miss.absence.lacks === "name" ? `the registry has no module ${name}` : `${name} ${lack}`,
    miss.absence,
  );
}

export default defineTerraformRule({
  id: "remote-not-found",
  summary: "A chart or module must exist in its repository, in the version that is asked for",
  level: "error",
  check(context) {
    const { cluster, unit, report } = context;
    for (const chart of cluster.charts) for (const found of chartReports(chart)) report(found);
    for (const { unresolved } of cluster.configuration.tree.skips) {
      const module = unresolved?.miss && remoteOf(unresolved.call);
      const words = module && unresolved.miss && aboutModule(context, module, unresolved.miss);
      if (!words) continue;
      const { call, node, miss } = unresolved;
      const isOfVersion = miss?.kind === "not cached" && miss.absence?.lacks === "version";
      const range = (isOfVersion ? attributeOf(call.block, "version") : undefined) ?? attributeOf(call.block, "source");
      report({ ...words, at: { range: range ?? call.block.header, node } });
    }
    const source = unit?.source;
    if (source?.kind !== "not downloaded" || !source.remote || !source.miss || unit?.mayNotRunHere) return;
    const words = aboutModule(context, source.remote, source.miss);
    if (words) report({ ...words, at: { range: source.at } });
  },
});
