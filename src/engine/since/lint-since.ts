import path from "node:path";
import { Recorder } from "../cache/recorder.js";
import { compareWithCommit } from "../changes/compare-with-commit.js";
import { mergeFindings, mergeRemarks, type RootFinding } from "../findings/merge.js";
import type { LintOptions } from "../options.js";
import type { Finding, LintResult } from "../result.js";
import type { RootResult } from "../roots/check.js";
import { LINT } from "../roots/tasks.js";
import type { Rule } from "../rule.js";
import { combineRoots, findingsOf, includedIn } from "../run/combine.js";
import { unreachedYaml } from "../run/passed-over.js";
import { checkPolicyIds } from "../run/policy-names.js";
import type { Project } from "../run/project.js";
import { type WorkedRoot, workOnRoots } from "../run/schedule.js";
import { rulesToRun } from "../run/shown.js";
import type { StartThreads } from "../run/threads.js";
import { haveSameConfig, openEarlier } from "./earlier-side.js";
import { newFindings } from "./new-findings.js";
import { newInRoots } from "./new-in-roots.js";
import { withOtherSecrets } from "./other-secrets.js";
import { noLongerAccepted } from "./unaccepted.js";
import { isChanged, uncheckedChanges } from "./unchecked-changes.js";

/** The roots of the commit. One that finds there all that it has read in the working tree is not linted again. */
async function lintEarlier(
  earlier: Project,
  now: Project,
  linted: readonly WorkedRoot[],
  rules: readonly Rule[],
): Promise<{ roots: WorkedRoot[]; unchanged: Set<WorkedRoot> }> {
  const hasSameConfig = haveSameConfig(earlier, now);
  const byDefinition = new Map(linted.map((root) => [JSON.stringify(root.definition), root]));
  const recorder = new Recorder(earlier);
  const unchanged = new Set<WorkedRoot>();
  const roots = await workOnRoots(
    earlier,
    LINT,
    rules,
    {},
    {
      recall(definition) {
        const same = hasSameConfig ? byDefinition.get(JSON.stringify(definition)) : undefined;
        if (!same?.basis || !recorder.stillHolds(definition, same.basis)) return undefined;
        unchanged.add(same);
        return { ...same, value: same.unsettled ?? same.value };
      },
    },
  );
  return { roots, unchanged };
}

/** What the roots that a change reaches gave, with only the findings that a commit lacks. */
export async function lintSince(
  project: Project,
  ref: string,
  options: LintOptions,
  rules: readonly Rule[],
  startThreads: StartThreads | undefined,
): Promise<{ result: LintResult; inBoth: Finding[] }> {
  const { loader, cwd } = project;
  const side = openEarlier(project, ref, options, rules);
  const linted = await workOnRoots(project, LINT, rules, options, { startThreads, records: true });
  const earlier = side.project && (await lintEarlier(side.project, project, linted, rules));
  const reached = linted.filter((root) => !earlier?.unchanged.has(root));
  const resultsOf = (roots: readonly WorkedRoot[]): RootResult[] => roots.map(({ value }) => value.result);

  checkPolicyIds(project, resultsOf(linted));
  const all = findingsOf(project, resultsOf(linted));
  const old = side.project && earlier ? findingsOf(side.project, resultsOf(earlier.roots)) : [];
  const isGone = (file: string): boolean => !loader.files.kind(path.resolve(cwd, file));
  const added = new Set(newFindings(all, old, isGone));
  if (side.project && earlier) {
    const alike = (): RootFinding[] => all.filter((finding) => !added.has(finding));
    for (const finding of newInRoots(alike(), old, earlier.roots, cwd, isGone)) added.add(finding);
    for (const finding of withOtherSecrets(alike(), project, reached, side.project, earlier.roots, rules))
      added.add(finding);
    for (const finding of noLongerAccepted(alike(), project, side.project, options.baseline)) added.add(finding);
  }

  // A broken file that only unchanged roots read is no fault of this change.
  const stillMatter = new Set(reached.flatMap(({ brokenFiles = [] }) => brokenFiles));
  for (const { brokenFiles = [] } of earlier?.unchanged ?? [])
    for (const file of brokenFiles) if (!stillMatter.has(file)) loader.problems.delete(file);
  const unreached = unreachedYaml(project, resultsOf(linted)).filter((remark) => isChanged(project, side, remark));
  const unchecked = uncheckedChanges(
    { ...project, passedOver: [...project.passedOver, ...unreached] },
    reached,
    side,
    earlier?.roots ?? [],
    added,
    options,
  );
  const passedOver = project.passedOver.filter((remark) => remark.kind === "file" || isChanged(project, side, remark));
  const hasChangeRules = rulesToRun(rules, project).some(({ isOnChanges }) => isOnChanges);
  const compared = hasChangeRules ? reached.map(({ definition }) => definition) : [];
  const onChanges = side.project && compareWithCommit(project, side.project, compared, rules);
  const findings = [...added, ...unchecked.findings, ...includedIn(project, onChanges?.findings ?? [])];
  const combined = await combineRoots({ ...project, passedOver }, resultsOf(reached), findings, options, unreached);
  const matched = mergeFindings(reached.flatMap(({ value }) => value.result.findings).filter((one) => !added.has(one)));
  return {
    result: {
      ...combined,
      errors: mergeRemarks([...combined.errors, ...(onChanges?.errors ?? [])]),
      summary: {
        ...combined.summary,
        suppressed: combined.summary.suppressed + mergeFindings(onChanges?.suppressed ?? []).length,
      },
      skipped: mergeRemarks([...combined.skipped, ...unchecked.skipped]),
      since: { ref, matched: matched.length },
    },
    inBoth: mergeFindings(all.filter((finding) => !added.has(finding))),
  };
}
