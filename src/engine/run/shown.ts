import { didYouMean } from "../../support/nearest.js";
import { applyBaseline } from "../baseline/apply.js";
import type { LintOptions } from "../options.js";
import { UNUSED_SUPPRESSION } from "../own-rules.js";
import { type BaselineEntry, type Finding, type LintResult, type Remark, UsageError } from "../result.js";
import { type Rule, type RuleInfo, ruleOf } from "../rule.js";
import { afterFetch, isChosen, uncheckedGroups } from "../unchecked.js";
import type { Project } from "./project.js";

/** Throws a `UsageError` for an id that is no rule. What follows a rule's prefix comes from the user's files, so any is accepted. */
export function checkRuleIds({ rules = [] }: LintOptions, all: readonly RuleInfo[]): void {
  const wrong = rules.find((id) => !ruleOf(id, all));
  if (wrong !== undefined)
    throw new UsageError(
      `"${wrong}" is not a rule${didYouMean(
        wrong,
        all.map(({ id }) => id),
      )}`,
    );
}

/** The rules that must run to give the findings of those that were asked for. */
export function rulesToRun(all: readonly Rule[], { onlyRules: wanted }: Project): readonly Rule[] {
  // Only all rules together can tell that a suppression matches nothing.
  if (wanted.length === 0 || wanted.includes(UNUSED_SUPPRESSION.id)) return all;
  return all.filter((rule) => wanted.some((id) => ruleOf(id, [rule])));
}

function uncheckedAsErrors({ skipped }: LintResult): Remark[] {
  return uncheckedGroups(skipped.filter((remark) => !isChosen(remark))).map(({ first, text }) => ({
    ...first,
    message: `fail-on-unchecked is set, and this was not checked: ${text}`,
  }));
}

/**
 * What is left of a result after the baseline, `rules` and `quiet`. `inBoth` has the findings that `--since` left out:
 * they use up their entries of the baseline, so that those cannot hide a new finding.
 */
export function shown(
  project: Project,
  whole: LintResult,
  baseline: readonly BaselineEntry[] | undefined,
  { rules = [], quiet, hasFetched, failOnUnchecked = project.settings.file.config["fail-on-unchecked"] }: LintOptions,
  inBoth: readonly Finding[] = [],
): LintResult {
  const result = hasFetched ? { ...whole, skipped: whole.skipped.map(afterFetch) } : whole;
  const isAsked = ({ rule }: { rule: string }): boolean =>
    rules.length === 0 || rules.includes(rule) || rules.includes(ruleOf(rule, project.settings.rules)?.id ?? rule);
  const asked = result.findings.filter(isAsked);
  const applied =
    baseline && applyBaseline(project, { ...result, findings: [...inBoth, ...asked] }, baseline.filter(isAsked));
  const unaccepted = new Set(applied?.findings ?? asked);
  const left = asked.filter((finding) => unaccepted.has(finding));
  // A run that leaves findings out cannot tell that an entry matches none.
  const stale = result.since ? [] : (applied?.baseline?.stale ?? []);
  return {
    ...result,
    findings: quiet ? left.filter(({ level }) => level === "error") : left,
    errors: [...result.errors, ...(failOnUnchecked ? uncheckedAsErrors(result) : [])],
    ...(applied && { baseline: { matched: asked.length - left.length, stale } }),
  };
}
