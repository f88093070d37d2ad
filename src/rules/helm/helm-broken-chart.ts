import { defineRule, type ProviderVersions, type ReleaseChart, type Report } from "../api.js";
import { brokenFrom } from "../shared/breaking-release.js";
import { codeOf, failureReport, templateOf } from "./chart-failures.js";

/** Helm 3.17.3 brought the limit, and provider 3.1.0 is the first that is built on it. */
const LARGEST_FILE = { bytes: 5 * 1024 * 1024, from: "3.1.0" };

function oversizedFile(chart: ReleaseChart, versions: ProviderVersions): Report | undefined {
  const name = chart.tree?.chart.fileLargerThan(LARGEST_FILE.bytes);
  const broken = name && brokenFrom(versions.helm, LARGEST_FILE.from);
  if (!broken) return undefined;
  return {
    ...broken,
    at: chart.at,
    chart,
    message: `${name} in ${chart} is larger than 5 MiB, so the chart does not load on Helm provider ${broken.releases}`,
    help: chart.isEditable()
      ? "name the file in .helmignore, or split it"
      : 'use a version of the chart with smaller files, or require version = "< 3.1.0" of the Helm provider',
  };
}

function cannotLoad(chart: ReleaseChart): Report | undefined {
  const { fault, tree, release } = chart;
  // A folder that merely has the name of a remote chart is not meant as a chart. `helm-chart-source` reports it.
  if (release.source.kind === "local" && release.source.hides && !tree) return undefined;
  if (tree?.chart.isLibrary) {
    return {
      at: chart.at,
      chart,
      message: `${chart} is a library chart, which cannot be installed`,
      help: "install a chart that depends on it",
    };
  }
  if (!fault) return undefined;
  return {
    at: fault.at && chart.holds(fault.at) ? { range: fault.at, instance: release.owner.instance } : chart.at,
    chart,
    message: `Helm cannot load ${chart}: ${fault.message}`,
    help: fault.isNoChart
      ? "name the folder that holds Chart.yaml"
      : "correct the chart; helm lint shows the same fault",
  };
}

function missingDependencies(chart: ReleaseChart): Report[] {
  const { tree, release } = chart;
  if (!tree || !chart.isEditable() || release.options.updatesDependencies.text !== "false") return [];
  const { dependencies, subcharts } = tree.chart;
  const missing = dependencies.filter(({ name }) => !subcharts.some((subchart) => subchart.name === name));
  return missing.map(({ name, at }) => ({
    at: chart.at,
    chart,
    mistake: { name },
    // A step before the apply may download it.
    level: "warning",
    message: `${chart} depends on ${name}, which is not in its charts folder`,
    related: at ? [{ at: { range: at }, label: "the dependency" }] : [],
    help: "set dependency_update = true, or run helm dependency build before each apply",
  }));
}

export default defineRule({
  id: "helm-broken-chart",
  summary: "A chart must load, and its templates must parse and run",
  level: "error",
  check({ cluster, terraform, report }) {
    for (const chart of cluster.charts) {
      for (const found of [
        cannotLoad(chart),
        terraform && oversizedFile(chart, terraform.versions),
        ...missingDependencies(chart),
      ])
        if (found) report(found);
      for (const failure of chart.rendering?.failures ?? []) {
        if (failure.kind === "refusal" || failure.culprit) continue;
        const code = failure.kind === "yaml" ? undefined : codeOf(failure);
        const problem = failure.kind === "yaml" ? `does not give valid YAML: ${failure.message}` : failure.message;
        const message = `${chart} cannot be rendered: ${code ? `${code} in ` : ""}${templateOf(failure)} ${problem}`;
        const help = failure.mismatch?.isMissing
          ? "set the value that the template reads there"
          : "correct the template; helm template shows the same fault";
        report(failureReport(chart, failure, message, help));
      }
    }
  },
});
