import { type Finding, LEVELS, type Remark } from "../result.js";
import { compareLocations, locationText } from "./locations.js";

/** A finding of one root. Instances and roots that fail alike give one finding in the result. */
export interface RootFinding extends Finding {
  /** Tells it from other findings of its rule at its place. */
  readonly variant?: string;
  /** The message without what changes while the mistake stays: a chart's version, a template's line. */
  readonly gist?: string;
  /** The value at its place is masked, so two findings of different values may look the same. */
  readonly isOfSecret?: true;
}

/** Findings for which this is the same are shown as one. */
export function likenessOf({ rule, location, related, variant = "" }: RootFinding): string {
  const passedAt = related.filter(({ role }) => role === "argument").map(locationText);
  return [rule, locationText(location), variant, ...passedAt].join("\n");
}

function combine(kept: Finding, other: Finding): Finding {
  const graver = LEVELS.indexOf(other.level) < LEVELS.indexOf(kept.level) ? other : kept;
  // One edit serves all instances, or there is no fix.
  const fix = JSON.stringify(kept.fix) === JSON.stringify(other.fix) ? kept.fix : undefined;
  const both = (key: "units" | "workspaces"): string[] | undefined =>
    (kept[key] ?? other[key]) && [...new Set([...(kept[key] ?? []), ...(other[key] ?? [])])];
  return {
    ...graver,
    fix,
    units: both("units"),
    workspaces: both("workspaces"),
    varFiles: [...new Set([...kept.varFiles, ...other.varFiles])],
  };
}

function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

/** One finding for all that fail alike, in the order of files and lines. */
export function mergeFindings(findings: readonly RootFinding[]): Finding[] {
  const merged = new Map<string, Finding>();
  for (const own of findings) {
    const likeness = likenessOf(own);
    const finding = { ...own };
    delete finding.variant;
    delete finding.gist;
    delete finding.isOfSecret;
    const kept = merged.get(likeness);
    merged.set(likeness, kept ? combine(kept, finding) : finding);
  }
  return [...merged.values()].sort(
    (a, b) =>
      compareLocations(a.location, b.location) || compareText(a.rule, b.rule) || compareText(a.message, b.message),
  );
}

export function mergeRemarks(remarks: readonly Remark[]): Remark[] {
  const unique = new Map(remarks.map((remark) => [locationText(remark.location) + remark.message, remark]));
  return [...unique.values()].sort(
    (a, b) => compareLocations(a.location, b.location) || compareText(a.message, b.message),
  );
}
