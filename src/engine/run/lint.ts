import { readBaseline } from "../baseline/baseline-file.js";
import type { LintOptions } from "../options.js";
import { OWN_RULES } from "../own-rules.js";
import type { LintResult } from "../result.js";
import type { Rule } from "../rule.js";
import { lintSince } from "../since/lint-since.js";
import { combineRoots, findingsOf } from "./combine.js";
import { openProject } from "./project.js";
import { lintRoots } from "./schedule.js";
import { shown } from "./shown.js";
import type { StartThreads } from "./threads.js";

export function ruleIdsOf(rules: readonly Rule[]): string[] {
  return [...rules, ...OWN_RULES].map(({ id }) => id);
}

export async function lintProject(
  options: LintOptions,
  rules: readonly Rule[],
  startThreads?: StartThreads,
): Promise<LintResult> {
  const ruleIds = ruleIdsOf(rules);
  const project = openProject(options, ruleIds);
  const baseline = readBaseline(project, options.baseline);
  if (options.since !== undefined) {
    const { result, inBoth } = await lintSince(project, options.since, options, { rules, ruleIds, startThreads });
    return shown(project, result, baseline, options, inBoth);
  }
  const results = (await lintRoots(project, rules, options, { startThreads })).map(({ value }) => value.result);
  const result = await combineRoots(project, results, findingsOf(project, results, ruleIds), options);
  return shown(project, result, baseline, options);
}
