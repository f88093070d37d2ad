import type { DeployedChange, ObjectChange } from "../../changes/change.js";
import { isInstalledByHelm } from "../../changes/deployed/conduct.js";
import { type Difference, namesIn, pathText, shownPath } from "../../changes/differences.js";
import { spelledPath } from "../../kubernetes/typed/schema.js";
import { MASK } from "../../values/describe.js";
import { type Field, type KubeObject, type Place, placeOf, type Report } from "../api.js";

/** A change by Terraform or by a controller. */
export type AnyChange = DeployedChange & Pick<ObjectChange, "release">;

/** A path as the user writes it. */
export function spelt({ schema }: KubeObject, place: Difference | readonly string[]): string {
  const path = "path" in place ? shownPath(place) : place;
  return schema ? spelledPath(schema, namesIn(path)).join(".") : pathText(path);
}

/** As `changes from "a" to "b"`. */
export function howItChanges({ before, after, isOfOrder }: Difference): string {
  const isScalar = ({ value }: Field): boolean => value.kind !== "list" && value.kind !== "object";
  if (isOfOrder) return "gets another order";
  if (before.isAbsent) return isScalar(after) ? `is now set to ${after}` : "is added";
  if (after.isAbsent) return "is removed";
  const isHidden = [before, after].some((field) => field.toString() === MASK);
  return isHidden || !isScalar(before) || !isScalar(after) ? "changes" : `changes from ${before} to ${after}`;
}

/**
 * Where a change is reported: at a field that the user wrote, or else at what has changed in its release. A downloaded
 * chart's own text counts too, since it is the user's change that brings it to the cluster.
 */
export function placed(
  { after, before, release, heir }: AnyChange,
  field?: Field,
): Pick<Report, "at" | "because" | "chart" | "isCausedByCluster"> {
  const object = (after ?? before) as KubeObject;
  const own = after?.origin.template?.chart.release ?? release?.after;
  const because = field ? [field] : [];
  if (!own) return { at: field ?? placeOf(heir ?? object.owner) };
  const isUsers = field?.isWritten === true && field.range !== own.chart?.at.range && field.range !== own.owner.header;
  const at: Field | Place = isUsers
    ? field
    : ((release?.after === own ? release.culprit : undefined) ?? placeOf(own.owner));
  return { at, because, chart: own.chart };
}

/** How to have a controller spare an object that leaves its files, or whose Application is deleted. */
export function howToProtect(object: KubeObject): string {
  const annotation = isInstalledByHelm(object)
    ? "helm.sh/resource-policy: keep"
    : object.owner.deployer?.controller === "Flux"
      ? "kustomize.toolkit.fluxcd.io/prune: disabled"
      : "argocd.argoproj.io/sync-options: Prune=false,Delete=false";
  return `first deploy the annotation ${annotation} on it`;
}
