import { Loader } from "../../terraform/load/loader.js";
import type { RootDefinition } from "../roots/definition.js";
import { type Root, rootsOf, withEnvironments } from "../roots/root.js";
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

/** Downloads the modules and charts that a project lacks, until those show no further ones. */
export async function fetchProject(given: Project, downloads: Downloads): Promise<void> {
  let open: RootDefinition[] | undefined;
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
      hasNewModules ||= modules.length > 0;
      // The module of another root may give the output that names a chart here.
      const isOpen = modules.length > 0 || root.cluster.allReleases.some(({ source }) => source.kind === "unknown");
      // An inferred environment comes again with its root.
      if (isOpen && !root.environment?.isInferred) open.push(root.definition);
    }
    await downloads.run(jobs);
  }
}
