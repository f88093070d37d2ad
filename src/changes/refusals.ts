import { definedSchema } from "../kubernetes/custom/definitions.js";
import type { Field } from "../kubernetes/model/field.js";
import type { Cluster } from "../kubernetes/model/cluster.js";
import type { KubeObject } from "../kubernetes/model/object.js";
import { dependsOnUpgrade } from "../helm/reads/release-fields.js";
import type { Change } from "./change.js";
import type { Difference } from "./differences.js";
import { fixedField } from "./immutable.js";
import { isSteady } from "./sides.js";
import { type BrokenTransition, brokenTransitions } from "./transition-rules.js";

/** Why the API server refuses an update. */
export type Refusal =
  | { readonly kind: "fixed field"; readonly field: string; readonly difference: Difference }
  | { readonly kind: "stored version"; readonly version: string; readonly at: Field }
  | ({ readonly kind: "rule" } & BrokenTransition);

/** A name with the release's revision in it is the usual way to get a new Job at each upgrade. */
export function mayDifferAtUpgrade({ origin: { template }, kind }: KubeObject): boolean {
  const tree = template?.chart.tree;
  return (
    tree !== undefined && dependsOnUpgrade(tree, template?.document.template ?? "", kind === "Job" || kind === "Pod")
  );
}

/** Objects are still stored in it, so it cannot go in the same step in which another takes its place. */
function droppedVersion(before: KubeObject, after: KubeObject): Refusal[] {
  const versions = after.get("spec", "versions");
  const stored = before
    .get("spec", "versions")
    .items()
    .find((one) => one.get("storage").text === "true")
    ?.get("name").text;
  const isGone =
    stored !== undefined &&
    versions.isComplete &&
    versions.items().length > 0 &&
    versions.items().every((one) => one.get("name").compare(stored) === "different");
  return isGone ? [{ kind: "stored version", version: stored, at: versions }] : [];
}

export function refusalsOf(
  cluster: Cluster,
  { before, after, action, cause, differences, isCertain }: Change<KubeObject>,
): Refusal[] {
  if (
    !before ||
    !after ||
    action !== "update" ||
    cause ||
    !isCertain ||
    !isSteady(after.name.value) ||
    after.name.isAbsent
  )
    return [];
  const byField = new Map<string, Refusal>();
  for (const difference of differences) {
    const field = fixedField(before, after, difference);
    if (field && !byField.has(field)) byField.set(field, { kind: "fixed field", field, difference });
  }
  const schema = before.apiVersion === after.apiVersion ? definedSchema(cluster, after) : undefined;
  const refusals = [
    ...byField.values(),
    ...(after.qualifiedKind === "CustomResourceDefinition" && differences.length > 0
      ? droppedVersion(before, after)
      : []),
    ...(schema && after.owner.lifecycle.ignored.length === 0 ? brokenTransitions(before, after, schema) : []).map(
      (broken): Refusal => ({ kind: "rule", ...broken }),
    ),
  ];
  return refusals.length > 0 && mayDifferAtUpgrade(after) ? [] : refusals;
}
