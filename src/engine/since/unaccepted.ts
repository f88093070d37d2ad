import { unacceptedBy } from "../baseline/apply.js";
import { usableBaseline } from "../baseline/baseline-file.js";
import { locationText } from "../findings/locations.js";
import { mergeFindings, type RootFinding } from "../findings/merge.js";
import type { LintOptions } from "../options.js";
import type { Finding } from "../result.js";
import type { Project } from "../run/project.js";

function placeOf({ rule, location }: Finding): string {
  return `${rule} ${locationText(location)}`;
}

/** Of the findings that the commit has too, those that its baseline accepts and today's does not. */
export function noLongerAccepted(
  alike: readonly RootFinding[],
  now: Project,
  earlier: Project,
  option: LintOptions["baseline"],
): RootFinding[] {
  const before = usableBaseline(earlier, option);
  if (!before) return [];
  const merged = mergeFindings(alike);
  const shownThen = new Set(unacceptedBy(now, merged, before).findings);
  const shownNow = unacceptedBy(now, merged, usableBaseline(now, option) ?? []).findings;
  const places = new Set(shownNow.filter((finding) => !shownThen.has(finding)).map(placeOf));
  return alike.filter((finding) => places.has(placeOf(finding)));
}
