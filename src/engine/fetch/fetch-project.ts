import { Loader } from "../../terraform/load/loader.js";
import { keyOfRoot, type RootDefinition } from "../roots/definition.js";
import { evaluateRoot, type Root, rootsOf, withEnvironments } from "../roots/root.js";
import type { Project } from "../run/project.js";
import { missingCharts } from "./charts.js";
import type { Downloads, Job } from "./downloads.js";
import { missingModules } from "./modules.js";

const WITHOUT_CHARTS = { seesCharts: false };

function* evaluatedAgain(project: Project, definitions: readonly RootDefinition[]): Generator<Root> {
  for (const definition of definitions) {
    yield* withEnvironments(project, [definition], WITHOUT_CHARTS);
    project.loader.release(() => false);
  }
}

/** Whether one of its charts may make Applications or HelmReleases, which name further charts. */
function mayHideReleases({ cluster }: Root): boolean {
  return cluster.whole.releases.some(
    ({ source, chartName }) =>
      cluster.whole !== cluster || source.kind === "local" || /argo|flux/.test(chartName.chart.text ?? ""),
  );
}

/** Renders the charts of some roots, and downloads those that their objects name, until no further one shows. */
async function fetchNamedByCharts(
  given: Project,
  roots: readonly RootDefinition[],
  downloads: Downloads,
): Promise<void> {
  for (let open = roots; open.length > 0;) {
    const project = { ...given, loader: new Loader(given.loader.files) };
    const lacking = open
      .map((root) => ({
        root,
        jobs: missingCharts(project, evaluateRoot(project, root)).filter((job) => downloads.isNew(job)),
      }))
      .filter(({ jobs }) => jobs.length > 0);
    await downloads.run(lacking.flatMap(({ jobs }) => jobs));
    open = lacking.map(({ root }) => root);
  }
}

/** Downloads the modules and charts that a project lacks, until those show no further ones. */
export async function fetchProject(given: Project, downloads: Downloads): Promise<void> {
  let open: RootDefinition[] | undefined;
  const withCharts = new Map<string, RootDefinition>();
  for (let hasNewModules = true; hasNewModules;) {
    // A loader remembers what was missing.
    const project = { ...given, loader: new Loader(given.loader.files) };
    const roots = open ? evaluatedAgain(project, open) : rootsOf(project, WITHOUT_CHARTS);
    const jobs: Job[] = [];
    [open, hasNewModules] = [[], false];
    for (const root of roots) {
      const modules = missingModules(project, root).filter((job) => downloads.isNew(job));
      // A module may still turn a release off, or give it another version.
      jobs.push(...(modules.length > 0 ? modules : missingCharts(project, root)));
      if (mayHideReleases(root)) withCharts.set(keyOfRoot(root), root.definition);
      hasNewModules ||= modules.length > 0;
      // The module of another root may give the output that names a chart here.
      const isOpen = modules.length > 0 || root.cluster.allReleases.some(({ source }) => source.kind === "unknown");
      // An inferred environment comes again with its root.
      if (isOpen && !root.environment?.isInferred) open.push(root.definition);
    }
    await downloads.run(jobs);
  }
  await fetchNamedByCharts(given, [...withCharts.values()], downloads);
}
