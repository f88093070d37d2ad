import { policyNamesIn } from "../../kubernetes/policies/names.js";
import { didYouMean } from "../../support/nearest.js";
import { UsageError } from "../result.js";
import type { RootResult } from "../roots/check.js";
import { rootsOf } from "../roots/root.js";
import { wholeRepository } from "../roots/survey.js";
import { ruleOf } from "../rule.js";
import { isInFolders } from "./given-paths.js";
import type { Project } from "./project.js";

/** The names of the policies that some roots have. Nothing if a root may have more than was seen. */
export function policiesOf(results: readonly RootResult[]): Set<string> | undefined {
  const isWhole = results.length > 0 && results.every(({ policies }) => policies);
  return isWhole ? new Set(results.flatMap(({ policies = [] }) => policies)) : undefined;
}

/** Nothing for the id of a policy that exists, or of a rule. */
export function whyNoPolicy({ settings }: Project, id: string, known: ReadonlySet<string>): string | undefined {
  const prefix = ruleOf(id, settings.rules)?.idPrefix;
  if (prefix === undefined || !id.startsWith(prefix)) return undefined;
  const name = id.slice(prefix.length);
  return known.has(name) ? undefined : `there is no policy "${name}"${didYouMean(name, known)}`;
}

/** Throws a `UsageError` if `--rule` names a policy that no root of the repository has. */
export function checkPolicyIds(project: Project, results: readonly RootResult[]): void {
  const known = policiesOf(results);
  if (!known) return;
  const firstWrong = (): string | undefined =>
    project.onlyRules.flatMap((id) => whyNoPolicy(project, id, known) ?? [])[0];
  if (firstWrong() !== undefined && !isInFolders(project, project.repository))
    for (const { cluster } of rootsOf(wholeRepository(project)))
      for (const name of policyNamesIn(cluster) ?? []) known.add(name);
  const wrong = firstWrong();
  if (wrong !== undefined) throw new UsageError(`--rule: ${wrong}`);
}
