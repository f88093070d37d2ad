import { readBaseline } from "../baseline/baseline-file.js";
import type { LintOptions } from "../options.js";
import type { LintResult } from "../result.js";
import { LINT } from "../roots/tasks.js";
import type { Rule } from "../rule.js";
import { lintSince } from "../since/lint-since.js";
import { combineRoots, findingsOf } from "./combine.js";
import { checkPolicyIds } from "./policy-names.js";
import { openForOnePass } from "./project.js";
import { workOnRoots } from "./schedule.js";
import { shown } from "./shown.js";
import type { StartThreads } from "./threads.js";

export async function lintProject(
  options: LintOptions,
  rules: readonly Rule[],
  startThreads?: StartThreads,
): Promise<LintResult> {
  const project = openForOnePass(options, rules);
  const baseline = readBaseline(project, options.baseline);
  if (options.since !== undefined) {
    const { result, inBoth } = await lintSince(project, options.since, options, rules, startThreads);
    return shown(project, result, baseline, options, inBoth);
  }
  const results = (await workOnRoots(project, LINT, rules, options, { startThreads })).map(({ value }) => value.result);
  checkPolicyIds(project, results);
  const result = await combineRoots(project, results, findingsOf(project, results), options);
  return shown(project, result, baseline, options);
}
