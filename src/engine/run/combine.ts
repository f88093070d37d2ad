import path from "node:path";
import { relativePath } from "../../files/paths.js";
import { unusedSettings } from "../config/unused-settings.js";
import { locationText } from "../findings/locations.js";
import { mergeFindings, mergeRemarks, type RootFinding } from "../findings/merge.js";
import type { LintOptions } from "../options.js";
import { UNUSED_SUPPRESSION } from "../own-rules.js";
import type { LintResult, Location, Remark } from "../result.js";
import type { RootResult } from "../roots/check.js";
import { unusedSuppression } from "../suppress/unused.js";
import { loadProblems } from "./load-problems.js";
import { unreachedYaml } from "./passed-over.js";
import type { Project } from "./project.js";

/** Without those in files that the config excludes. */
export function includedIn<T extends { location: Location }>({ settings, cwd }: Project, items: readonly T[]): T[] {
  return items.filter(
    ({ location }) => !settings.excludesAnything || !settings.isExcluded(path.resolve(cwd, location.file)),
  );
}

function unusedSuppressions(
  { settings, cwd }: Project,
  results: readonly RootResult[],
  everyResult: readonly RootResult[],
): RootFinding[] {
  const keyOf = ({ location, rule }: RootResult["suppressions"][number]): string => locationText(location) + rule;
  const unused = new Map(results.flatMap(({ suppressions }) => suppressions.map((each) => [keyOf(each), each])));
  for (const { suppressions } of everyResult)
    for (const each of suppressions) if (each.isUsed) unused.delete(keyOf(each));
  return [...unused.values()].flatMap(({ location, rule }) => {
    const { level = UNUSED_SUPPRESSION.level } = settings.rule(UNUSED_SUPPRESSION.id, path.resolve(cwd, location.file));
    return level === "off" ? [] : [unusedSuppression(location, rule, settings.rules, level)];
  });
}

function blocksWithoutInstances(results: readonly RootResult[]): Remark[] {
  const idle = new Map(results.flatMap(({ idleBlocks }) => idleBlocks));
  if (idle.size > 0) for (const { liveBlocks } of results) for (const key of liveBlocks) idle.delete(key);
  return [...idle.values()];
}

/**
 * The findings of some roots, not merged yet, and those that only all roots together show.
 * `everyResult` also has the roots of other configs, for which a comment may be there.
 */
export function findingsOf(project: Project, results: readonly RootResult[], everyResult = results): RootFinding[] {
  const suppressions = unusedSuppressions(project, results, everyResult);
  return [
    ...includedIn(project, [...results.flatMap(({ findings }) => findings), ...suppressions]),
    ...unusedSettings(project, results),
  ];
}

/** One result from some findings, the rest of what the roots gave, and the problems that the project's loader met. */
export async function combineRoots(
  project: Project,
  results: readonly RootResult[],
  findings: readonly RootFinding[],
  options: LintOptions,
  unreached: readonly Remark[] = unreachedYaml(project, results),
): Promise<LintResult> {
  const { cwd, repository } = project;
  // A broken module that only a caller of the given paths uses is mentioned, but does not fail the run.
  const ownModules = new Set([
    ...project.modules,
    ...results.flatMap(({ directory, modules }) => (project.callers.has(directory) ? [] : modules)),
  ]);
  const otherModules = new Set(results.flatMap(({ modules }) => modules).filter((module) => !ownModules.has(module)));
  // A unit's folder may hold no module, and still a file that is broken.
  for (const { directory, modules } of results)
    if (project.callers.has(directory) && !modules.includes(directory)) otherModules.add(directory);
  const configsPassedOver = project.configsPassedOver.map((file) => relativePath(cwd, file));
  const errors = [
    ...(await loadProblems(project, options.confirmSyntaxErrors ?? true)),
    ...includedIn(
      project,
      results.flatMap((result) => result.errors),
    ),
  ];
  const inferred = mergeRemarks(results.flatMap((result) => result.inferred));
  const concernsRun = ({ location }: Remark): boolean =>
    !otherModules.has(path.dirname(path.resolve(cwd, location.file)));
  return {
    findings: mergeFindings(findings),
    errors: mergeRemarks(errors.filter(concernsRun)),
    skipped: mergeRemarks([
      ...project.passedOver,
      ...unreached,
      ...errors.filter((error) => !concernsRun(error)),
      ...includedIn(project, [...blocksWithoutInstances(results), ...results.flatMap(({ skipped }) => skipped)]),
    ]),
    ...(inferred.length > 0 && { inferred }),
    summary: {
      files: new Set(results.flatMap(({ files }) => files)).size,
      modules: new Set(results.flatMap(({ modules }) => modules)).size,
      objects: results.reduce((sum, { objects }) => sum + objects, 0),
      unreadObjects: results.reduce((sum, { unreadObjects }) => sum + unreadObjects, 0),
      suppressed: mergeFindings(results.flatMap(({ suppressed }) => suppressed)).length,
    },
    ...(configsPassedOver.length > 0 && { configsPassedOver }),
    cwd,
    repository,
  };
}
