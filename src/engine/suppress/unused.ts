import { didYouMean } from "../../support/nearest.js";
import type { RootFinding } from "../findings/merge.js";
import { UNUSED_SUPPRESSION } from "../own-rules.js";
import type { Annotation, Level } from "../result.js";
import { type RuleInfo, ruleOf } from "../rule.js";

export function unusedSuppression(
  location: Annotation,
  rule: string,
  rules: readonly RuleInfo[],
  level: Level,
): RootFinding {
  const isKnown = ruleOf(rule, rules) !== undefined;
  const message =
    rule === ""
      ? "this suppression names no rule and matches nothing"
      : isKnown
        ? `this suppression of ${rule} matches nothing`
        : `this suppression names "${rule}", which is no rule${didYouMean(
            rule,
            rules.map(({ id }) => id),
          )}`;
  const help = isKnown
    ? "remove it, or move it to the line or block of the finding"
    : "write it as: # tfkubelint-ignore: RULE[, RULE] -- reason";
  return {
    rule: UNUSED_SUPPRESSION.id,
    level,
    message,
    help,
    location,
    related: [],
    assumptions: [],
    varFiles: [],
    variant: rule,
  };
}
