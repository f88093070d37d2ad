import { type Difference, namesIn, type Step } from "./differences.js";

/** What has changed in the versions of a CustomResourceDefinition. */
export interface VersionChanges {
  readonly versionsAdded: string[];
  readonly versionsRemoved: string[];
  readonly fieldsAdded: string[];
  readonly fieldsRemoved: string[];
  readonly otherChanges: number;
}

/** A whole version, or a place in the schema of one. */
export function isOfVersions({ path }: Difference): boolean {
  return path[0] === "spec" && path[1] === "versions" && (path.length === 3 || path[3] === "schema");
}

/** The field that a place in a schema declares, as `spec.size`. Nothing for any other place. */
function declaredField(path: readonly Step[]): string | undefined {
  const steps = namesIn(path.slice(5));
  const names: string[] = [];
  for (let index = 0; index < steps.length; index += 1) {
    if (steps[index] === "items" && index + 1 < steps.length) continue;
    const name = steps[index] === "properties" ? steps[(index += 1)] : undefined;
    if (name === undefined) return undefined;
    names.push(name);
  }
  return names.join(".") || undefined;
}

export function versionChanges(differences: readonly Difference[]): VersionChanges {
  const own = differences.filter(isOfVersions);
  const versionOf = ({ path: [, , step, more] }: Difference): string | undefined =>
    typeof step === "object" && more === undefined ? step.item : undefined;
  const fieldOf = ({ path }: Difference): string | undefined => declaredField(path);
  const named = (side: "before" | "after", nameOf: (difference: Difference) => string | undefined): string[] => [
    ...new Set(own.flatMap((difference) => (difference[side].isAbsent && nameOf(difference)) || [])),
  ];
  const isListed = (one: Difference): boolean =>
    (one.before.isAbsent || one.after.isAbsent) && (versionOf(one) ?? fieldOf(one)) !== undefined;
  return {
    versionsAdded: named("before", versionOf),
    versionsRemoved: named("after", versionOf),
    fieldsAdded: named("before", fieldOf),
    fieldsRemoved: named("after", fieldOf),
    otherChanges: own.filter((one) => !isListed(one)).length,
  };
}
