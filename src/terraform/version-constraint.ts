import intersects from "semver/ranges/intersects.js";
import minVersion from "semver/ranges/min-version.js";
import subset from "semver/ranges/subset.js";

const TERM = /^(=|!=|>=|<=|>|<|~>)?\s*v?(\d{1,9})(?:\.(\d{1,9}))?(?:\.(\d{1,9}))?(?:[-+][\w.+-]+)?$/;
// Each exclusion doubles the alternatives; leaving some out only admits more releases.
const MOST_EXCLUSIONS = 4;

/** The releases that have something: from `first`, if it came later, up to `last`. `next` is the release after that. */
export interface ReleaseSpan {
  readonly first?: string;
  readonly last?: string;
  readonly next?: string;
}

export type Share = "all" | "some" | "none";

/** Terraform's version constraints as one semver range; nothing if one does not parse or they admit no release. */
export function admittedRange(constraints: readonly string[]): string | undefined {
  let alternatives = [">=0.0.0"];
  for (const term of constraints.flatMap((constraint) => constraint.split(",")).map((text) => text.trim())) {
    if (term === "") continue;
    const match = TERM.exec(term);
    if (!match) return undefined;
    const [, operator = "=", major, minor, patch] = match;
    const version = [major, minor, patch].map((part) => Number(part ?? 0)).join(".");
    let options = [operator + version];
    if (operator === "!=") options = alternatives.length < 2 ** MOST_EXCLUSIONS ? [`<${version}`, `>${version}`] : [""];
    else if (operator === "~>") {
      options = [
        `>=${version} <${patch === undefined ? `${Number(major) + 1}.0` : `${Number(major)}.${Number(minor) + 1}`}.0`,
      ];
    }
    alternatives = alternatives.flatMap((range) => options.map((option) => `${range} ${option}`.trim()));
  }
  const possible = alternatives.filter((range) => minVersion(range) !== null);
  return possible.length > 0 ? possible.join(" || ") : undefined;
}

/** How many of the releases in a range lie in a span. */
export function shareIn(range: string, { first = "0.0.0", last, next }: ReleaseSpan): Share {
  if (!intersects(range, `>=${first}${last ? ` <=${last}` : next ? ` <${next}` : ""}`)) return "none";
  // semver takes no range to lie within one that has no bounds.
  const isUnbounded = first === "0.0.0" && !next;
  return isUnbounded || subset(range, `>=${first}${next ? ` <${next}` : ""}`) ? "all" : "some";
}
