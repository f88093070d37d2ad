import path from "node:path";
import { groupBy } from "../../support/group-by.js";
import { codeDigestOf } from "../baseline/fingerprint.js";
import { likenessOf, type RootFinding } from "../findings/merge.js";

/** What a finding says, and of what code. It holds no line number, so code that only moved gives the same. */
export function contentOf(finding: RootFinding): string {
  const { rule, level, resource, message, gist = message } = finding;
  return JSON.stringify([rule, level, resource, gist, codeDigestOf(finding)]);
}

/** The findings that say the same at the same place count once, however many roots and instances give them. */
function distinct(findings: readonly RootFinding[]): RootFinding[][] {
  return [...groupBy(findings, (finding) => likenessOf(finding) + contentOf(finding)).values()];
}

/**
 * The findings that an earlier commit lacks. They are compared before a report merges them, because a report shows
 * only one of two bad values that are passed to the same place.
 */
export function newFindings(
  now: readonly RootFinding[],
  earlier: readonly RootFinding[],
  isGone: (file: string) => boolean,
): RootFinding[] {
  const filesOf = ({ location, related }: RootFinding): string => [location, ...related].map(({ file }) => file).join();
  let added = distinct(now);
  let unpaired = distinct(earlier).flatMap(([first]) => first ?? []);
  const pairOff = (
    placeOf: (finding: RootFinding) => string,
    mayPair: (file: string) => boolean = () => true,
  ): void => {
    const keyOf = (finding: RootFinding): string => placeOf(finding) + contentOf(finding);
    const candidates = groupBy(unpaired, (finding) => (mayPair(finding.location.file) ? keyOf(finding) : ""));
    added = added.filter(([first]) => !first || !candidates.get(keyOf(first))?.pop());
    unpaired = [...candidates.values()].flat();
  };
  pairOff(likenessOf);
  pairOff(filesOf);
  pairOff(({ location }) => location.file);
  // A block that moved to another file of its module, and then a file or folder that was renamed.
  pairOff(({ location }) => path.posix.dirname(location.file));
  pairOff(() => "", isGone);
  return added.flat();
}
