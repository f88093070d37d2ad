import { sketch } from "../../values/describe.js";
import { locationOf, locationText } from "../findings/locations.js";
import type { RootFinding } from "../findings/merge.js";
import { evaluateRoot } from "../roots/root.js";
import { runRules } from "../roots/run-rules.js";
import type { Rule } from "../rule.js";
import type { Project } from "../run/project.js";
import type { WorkedRoot } from "../run/schedule.js";
import { rulesToRun } from "../run/shown.js";

/** What the rules find in a root: each place, and a text that holds the value in the open and is only compared. */
function valuesAtFault(project: Project, root: WorkedRoot, rules: readonly Rule[]): { place: string; text: string }[] {
  const { drafts } = runRules(project, evaluateRoot(project, root.definition), rulesToRun(rules, project));
  project.loader.release(() => false);
  return drafts.flatMap(({ rule, resource, main, scalar }) =>
    scalar
      ? {
          place: rule + locationText(locationOf(main.range, project.cwd)),
          text: JSON.stringify([rule, resource, sketch(scalar)]),
        }
      : [],
  );
}

/**
 * Of the findings that look as they do in the commit, those whose masked value is another one. A stored digest would
 * let a secret be guessed, so the roots are evaluated again and their values are compared in memory.
 */
export function withOtherSecrets(
  alike: readonly RootFinding[],
  now: Project,
  reached: readonly WorkedRoot[],
  earlier: Project,
  earlierRoots: readonly WorkedRoot[],
  rules: readonly Rule[],
): RootFinding[] {
  const masked = new Set(alike.filter(({ isOfSecret }) => isOfSecret));
  const maskedIn = ({ value }: WorkedRoot): RootFinding[] => value.result.findings.filter((one) => masked.has(one));
  const kindOf = ({ rule, resource }: RootFinding): string => `${rule} ${resource}`;
  const kinds = new Set(reached.flatMap(maskedIn).map(kindOf));
  const old = new Set(
    earlierRoots
      .filter(({ value }) => value.result.findings.some((finding) => kinds.has(kindOf(finding))))
      .flatMap((root) => valuesAtFault(earlier, root, rules).map(({ text }) => text)),
  );
  return reached.flatMap((root) => {
    const findings = maskedIn(root);
    if (findings.length === 0) return [];
    const places = new Set(valuesAtFault(now, root, rules).flatMap(({ place, text }) => (old.has(text) ? [] : place)));
    return findings.filter(({ rule, location }) => places.has(rule + locationText(location)));
  });
}
