import type { Field } from "../kubernetes/model/field.js";
import type { KubeObject } from "../kubernetes/model/object.js";
import type { Owner } from "../kubernetes/model/owner.js";
import type { HelmRelease } from "../kubernetes/sources/helm/helm-release.js";
import type { TerraformObject } from "../kubernetes/sources/terraform.js";
import type { ResourceInstance } from "../terraform/instances/resource-instance.js";
import type { Address } from "./addresses.js";
import type { Difference } from "./differences.js";

/**
 * What an apply does to an object or release.
 * - leave: it stays in the cluster, and this root no longer manages it;
 * - skip: the code has changed it, and the cluster will not get that change.
 */
export type Action = "add" | "update" | "replace" | "delete" | "leave" | "skip";

/** Why it is more than a plain update, or less. */
export type Cause =
  | "field"
  | "force_new"
  | "new name"
  | "new release"
  | "new address"
  | "shifted count"
  | "new owner"
  | "hook"
  | "left the chart"
  | "left the release"
  | "joins the release"
  | "same chart version"
  | "crds folder"
  | "pruned"
  | "not pruned"
  | "owner deleted"
  | "left alone";

export interface Change<T> {
  readonly before: T | undefined;
  readonly after: T | undefined;
  readonly action: Action;
  readonly cause?: Cause;
  /** Without those that `ignore_changes` covers. */
  readonly differences: readonly Difference[];
  /** For the causes "field" and "new name": the difference that forces the replacement. */
  readonly forcing?: Difference;
  /** The address that it has in the state, after `moved` blocks. */
  readonly stateAddress?: Address;
  /** A `removed` block, `apply_only` or Helm's resource policy keeps its old owner from deleting it. */
  readonly isKept?: boolean;
  /** Both sides are seen well enough to be sure that this happens. */
  readonly isCertain: boolean;
}

export interface ReleaseChange extends Change<HelmRelease> {
  /** Any argument differs, if only in a comment of its values. Otherwise Terraform plans nothing. */
  readonly isPlanned: boolean;
  /** The line of the new side that most likely brings a change to its objects about. */
  readonly culprit: Field | undefined;
}

export interface ObjectChange extends Change<TerraformObject> {
  /** The release that it was in, if it was in one. */
  readonly release?: ReleaseChange;
}

/** What Argo CD, Flux, Talos or a person with kubectl does to an object. */
export interface DeployedChange extends Change<KubeObject> {
  /** Its file is still there, so it was not deleted on purpose. */
  readonly isDropped?: boolean;
  /** The owner that stands for the old one in the working tree: itself, or the nearest of those that deployed it. */
  readonly heir?: Owner;
}

/** An owner whose objects could not be compared. */
export interface Uncompared {
  readonly thing: { readonly instance?: ResourceInstance; readonly owner: Owner };
  readonly isEarlier: boolean;
  readonly cause: string;
}

export function subjectOf<T>({ before, after }: Change<T>): T {
  return (after ?? before) as T;
}

const HOLDS_DATA = new Set([
  "PersistentVolumeClaim",
  "PersistentVolume",
  "Namespace",
  "CustomResourceDefinition",
  "StatefulSet",
]);

/** To delete it loses data, or all that is in it. */
export function holdsData({ qualifiedKind }: KubeObject): boolean {
  return HOLDS_DATA.has(qualifiedKind);
}
