import path from "node:path";
import { isKubernetesResource } from "../../kubernetes/sources/terraform.js";
import { isVariableFile } from "../../terraform/load/file-names.js";
import { startOf } from "../../terraform/load/loader.js";
import type { Module } from "../../terraform/load/module.js";
import { readBaseline } from "../baseline/baseline-file.js";
import { Recorder } from "../cache/recorder.js";
import { locationOf } from "../findings/locations.js";
import { mergeRemarks } from "../findings/merge.js";
import type { LintOptions } from "../options.js";
import type { Remark } from "../result.js";
import { keyOfRoot, type RootDefinition } from "../roots/definition.js";
import { LINT } from "../roots/tasks.js";
import type { Rule } from "../rule.js";
import { combineRoots, includedIn } from "../run/combine.js";
import { loadProblems } from "../run/load-problems.js";
import { unreachedYaml } from "../run/passed-over.js";
import { openForOnePass, type Project } from "../run/project.js";
import { type WorkedRoot, workOnRoots } from "../run/schedule.js";
import { shown } from "../run/shown.js";
import type { StartThreads } from "../run/threads.js";
import { type EarlierSide, haveSameConfig, openEarlier } from "../since/earlier-side.js";
import { isChanged } from "../since/unchecked-changes.js";
import { compareWithCommit } from "./compare-with-commit.js";
import { describePair } from "./describe-pair.js";
import type { DiffResult, ObjectDiff } from "./diff-result.js";
import { environmentAt } from "./root-pair.js";

/** What makes objects that we cannot list. */
const UNSEEN_KINDS = new Set(["module", "terragrunt-unit", "kustomization", "gitops", "object", "file", "folder"]);

/** The roots that would read something else at the commit. */
function reachedAmong(linted: readonly WorkedRoot[], now: Project, earlier: Project | undefined): WorkedRoot[] {
  if (!earlier || !haveSameConfig(earlier, now)) return [...linted];
  const recorder = new Recorder(earlier);
  // No root reads a variable file that is gone.
  const hadOtherInputs = (root: RootDefinition): boolean =>
    !root.byHand &&
    JSON.stringify(earlier.settings.inputs(root.directory, environmentAt(earlier, root))) !==
      JSON.stringify(root.inputs);
  return linted.filter(
    ({ definition, basis }) => !basis || hadOtherInputs(definition) || !recorder.stillHolds(definition, basis),
  );
}

function mayMakeObjects({ resources, calls, files }: Module): boolean {
  return resources.some(isKubernetesResource) || calls.size > 0 || files.length === 0;
}

/** No root reads the variable file of an environment that is gone, so none shows what it had. */
function goneEnvironments({ loader, modules, cwd }: Project, { changed }: EarlierSide): Remark[] {
  const isOfEnvironment = (file: string): boolean => {
    const folder = modules
      .filter((one) => file.startsWith(one + path.sep))
      .sort()
      .at(-1);
    const isAlwaysRead = path.dirname(file) === folder && /^(terraform|.*\.auto)\.tfvars/.test(path.basename(file));
    return folder !== undefined && !isAlwaysRead && mayMakeObjects(loader.module(folder));
  };
  return changed
    .filter((file) => isVariableFile(file) && !loader.files.kind(file) && isOfEnvironment(file))
    .map((file) => ({
      location: locationOf(startOf(file), cwd),
      message:
        "this file is gone. If it was an environment, its objects stay in the cluster until someone destroys them",
    }));
}

/** Nobody applies a root that is gone, so its objects stay. If it was a module, the diff of its callers has its objects. */
function goneFolders(now: Project, { project: earlier }: EarlierSide, stillRead: ReadonlySet<string>): Remark[] {
  const present = new Set(now.modules);
  return (earlier?.modules ?? [])
    .filter((folder) => !present.has(folder) && !stillRead.has(folder))
    .filter((folder) => mayMakeObjects((earlier as Project).loader.module(folder)))
    .map((folder) => ({
      location: locationOf(startOf(folder), now.cwd),
      message: "this folder is gone. If it was a root, its objects stay in the cluster until someone destroys them",
    }));
}

/** The objects that the working tree adds, updates, replaces or deletes, against the commit in `since`. */
export async function diffProject(
  options: LintOptions,
  rules: readonly Rule[],
  startThreads?: StartThreads,
): Promise<DiffResult> {
  const { since: ref = "HEAD" } = options;
  const project = openForOnePass(options, rules);
  const baseline = readBaseline(project, options.baseline);
  const side = openEarlier(project, ref, options, rules);
  // A lint tells what each root reads, and the cache has that for all that have not changed.
  const linted =
    side.changed.length > 0 || options.fileSystem
      ? await workOnRoots(project, LINT, rules, options, { startThreads, records: true })
      : [];
  const reached = reachedAmong(linted, project, side.project);
  // A root with inferred environments is described in each of those, where more of it is known.
  const general = new Set(
    reached.flatMap(({ definition, value }) => (value.environments.length > 0 ? keyOfRoot(definition) : [])),
  );
  const changes: ObjectDiff[] = [];
  const notCompared: Remark[] = [];
  const earlierModules = new Set<string>();
  const found = compareWithCommit(
    project,
    side.project,
    reached.map(({ definition }) => definition),
    rules,
    (pair) => {
      for (const { module } of pair.before.configuration.tree.nodes) earlierModules.add(module.directory);
      if (general.has(keyOfRoot(pair.root))) return;
      const described = describePair(project, pair);
      for (const change of described.changes) changes.push(change);
      notCompared.push(...described.notCompared);
    },
  );

  const results = reached.map(({ value }) => value.result);
  const broken = new Set(reached.flatMap(({ brokenFiles = [] }) => brokenFiles));
  for (const file of project.loader.problems.keys()) if (!broken.has(file)) project.loader.problems.delete(file);
  const combined = await combineRoots(
    project,
    results,
    includedIn(project, found.findings),
    options,
    unreachedYaml(
      project,
      linted.map(({ value }) => value.result),
    ),
  );
  const { findings } = shown(project, combined, baseline, { ...options, failOnUnchecked: false });
  const changedFolders = new Set(side.changed.map((file) => path.dirname(file)));
  const isInChange = (remark: Remark): boolean =>
    isChanged(project, side, remark) ||
    (remark.kind === "module" && changedFolders.has(path.dirname(path.resolve(project.cwd, remark.location.file))));
  const earlierProblems = side.project ? await loadProblems(side.project, false) : [];
  return {
    ref,
    changes,
    findings,
    notCompared: mergeRemarks([
      ...notCompared,
      ...combined.skipped.filter((remark) => UNSEEN_KINDS.has(remark.kind ?? "") && isInChange(remark)),
      ...earlierProblems.map(({ location, message }) => ({
        location,
        message: `at ${ref}, ${message}; compare with a commit in which this file parses`,
      })),
      ...goneFolders(project, side, earlierModules),
      ...goneEnvironments(project, side),
    ]),
    errors: mergeRemarks([...combined.errors, ...found.errors]),
    cwd: project.cwd,
    repository: project.repository,
  };
}
