import { literalString } from "../../hcl/walk.js";
import type { ProviderVersion } from "../../terraform/provider-version.js";
import { admittedRange } from "../../terraform/version-constraint.js";
import type { Level, ReleaseSpan, Report, RuleFix } from "../api.js";
import { severityOf } from "./release-severity.js";

/** What a fault of older provider releases means for a configuration. */
export interface Exposure {
  readonly level: Level;
  /** For a message: "provider 2.23.0", or "a provider before 2.25.0 (which no version constraint here rules out)". */
  readonly releases: string;
  /** The constraint that rules it out, as advice. */
  readonly upgrade: string;
  readonly related: NonNullable<Report["related"]>;
  readonly fix: RuleFix | undefined;
}

function raised(constraint: string, fixed: string): string {
  if (/^\s*=?\s*[\d.]+\s*$/.test(constraint)) return fixed;
  if (/^\s*~>\s*\d+\.\d+\.\d+\s*$/.test(constraint)) return `~> ${fixed}`;
  const [major, minor] = fixed.split(".");
  if (/^\s*~>\s*[\d.]+\s*$/.test(constraint)) return `~> ${major}.${minor}`;
  const upperBounds = constraint
    .split(",")
    .map((term) => term.trim())
    .filter((term) => /^[<!]/.test(term) && admittedRange([term, `>= ${fixed}`]));
  const nextMajor = `${Number(major) + 1}.0.0`;
  const admitsNextMajor = (terms: readonly string[]): boolean =>
    admittedRange([...terms, `>= ${nextMajor}`]) !== undefined;
  const keptOut = admitsNextMajor(upperBounds) && !admitsNextMajor([constraint]) ? [`< ${nextMajor}`] : [];
  return [`>= ${fixed}`, ...upperBounds, ...keptOut].join(", ");
}

function raiseConstraints({ origin, written }: ProviderVersion, fixed: string): RuleFix | undefined {
  if (origin !== "constraints") return undefined;
  const inTheWay = written.filter((constraint) => !admittedRange([literalString(constraint) ?? "", `>= ${fixed}`]));
  const edits = (inTheWay.length > 0 ? inTheWay : written.slice(0, 1)).map((range) => ({
    range,
    text: `"${raised(literalString(range) ?? "", fixed)}"`,
  }));
  return edits.length > 0 ? { title: `Require provider ${fixed}`, safe: false, edits } : undefined;
}

/** Nothing if no allowed release of the Kubernetes provider has the fault. */
export function exposureTo(version: ProviderVersion, span: ReleaseSpan): Exposure | undefined {
  const share = version.share(span);
  const { next: fixed = "" } = span;
  if (share === "none") return undefined;
  const isLocked = version.origin === "lock file";
  const { level, aside } = severityOf(version, share);
  return {
    level,
    releases: version.exact ? `provider ${version.exact}` : `a provider before ${fixed}${aside}`,
    upgrade: `require version = ">= ${fixed}" of the Kubernetes provider${isLocked ? " and run terraform init -upgrade" : ""}`,
    related: version.written
      .slice(0, 3)
      .map((range) => ({ at: { range }, label: isLocked ? "the locked release" : "the provider's constraint" })),
    fix: raiseConstraints(version, fixed),
  };
}
