import path from "node:path";
import { groupBy } from "../../support/group-by.js";
import type { BaselineEntry, Finding, LintResult } from "../result.js";
import { isGiven } from "../run/given-paths.js";
import type { Project } from "../run/project.js";
import { codeDigestOf } from "./fingerprint.js";

type OpenEntry = Omit<BaselineEntry, "count"> & { count: number };

/** Returns the findings that no entry matches, and counts down the entries that do. Files match if `scopeOf` is equal. */
function unmatched(
  findings: readonly Finding[],
  entries: readonly OpenEntry[],
  scopeOf: (file: string) => string,
  comparesCode = true,
): Finding[] {
  const keyOf = ({ file, rule, resource, code }: Omit<BaselineEntry, "count">): string =>
    JSON.stringify([scopeOf(file), rule, resource, comparesCode && code]);
  const byKey = groupBy(entries, keyOf);
  return findings.filter((finding) => {
    const key = keyOf({ ...finding, file: finding.location.file, code: codeDigestOf(finding) });
    const entry = byKey.get(key)?.find(({ count }) => count > 0);
    if (entry) entry.count -= 1;
    return !entry;
  });
}

/** The findings that a baseline does not accept, and its entries with what is left of their counts. */
export function unacceptedBy(
  { loader, cwd }: Project,
  all: readonly Finding[],
  baseline: readonly BaselineEntry[],
): { findings: Finding[]; entries: BaselineEntry[] } {
  const isGone = ({ file }: BaselineEntry): boolean => loader.files.kind(path.resolve(cwd, file)) === undefined;
  const entries = baseline.map((entry): OpenEntry => ({ ...entry }));
  let findings = unmatched(all, entries, (file) => file);
  // A block that moved to another file of its module, and then a file or folder that was renamed.
  findings = unmatched(findings, entries, path.posix.dirname);
  findings = unmatched(
    findings,
    entries.filter((entry) => entry.count > 0 && isGone(entry)),
    () => "",
  );
  // A later release may mask more of a line than the one that wrote the baseline, which changes the line's digest.
  const masked = new Set(findings.filter(({ location }) => location.excerpt?.includes("***")));
  const stillNew = new Set(unmatched([...masked], entries, (file) => file, false));
  return { findings: findings.filter((finding) => !masked.has(finding) || stillNew.has(finding)), entries };
}

/** Leaves out the findings that a baseline accepts, and lists the entries that accept nothing now. */
export function applyBaseline(project: Project, result: LintResult, baseline: readonly BaselineEntry[]): LintResult {
  const isLinted = ({ file }: BaselineEntry): boolean => isGiven(project, path.resolve(project.cwd, file));
  const { findings, entries } = unacceptedBy(project, result.findings, baseline);
  // After an error, a finding may be missing only because its file was not linted.
  const stale = result.errors.length > 0 ? [] : entries.filter((entry) => entry.count > 0 && isLinted(entry));
  return { ...result, findings, baseline: { matched: result.findings.length - findings.length, stale } };
}
