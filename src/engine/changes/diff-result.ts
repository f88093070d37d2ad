// What diff() gives back: plain data, and the shape of its JSON. Fields are only ever added.

import type { Action } from "../../changes/change.js";
import type { Finding, Location, Remark } from "../result.js";
import type { Plain } from "../snapshot/fields.js";

export interface FieldDiff {
  /** As `spec.containers[web].image`. A list's item stands by its key, or else by its position. */
  readonly path: string;
  /** A side that lacks the field is left out. Both are left out for a secret, and for a new order. */
  readonly before?: Plain;
  readonly after?: Plain;
  readonly change: "added" | "removed" | "changed" | "reordered" | "secret changed";
  /** Otherwise a side is not known, and the two may be equal. */
  readonly isCertain: boolean;
  /** The line in the working tree that causes it. */
  readonly location?: Location;
}

export interface DefinitionDiff {
  readonly versionsAdded: readonly string[];
  readonly versionsRemoved: readonly string[];
  readonly fieldsAdded: readonly string[];
  readonly fieldsRemoved: readonly string[];
  /** How many other places in its schemas differ, such as descriptions. */
  readonly otherChanges: number;
}

export interface ObjectDiff {
  readonly action: Action;
  /** Why, where that is more than the fields say. */
  readonly reason?: string;
  /** `Helm release` for a release itself. */
  readonly kind: string;
  readonly namespace?: string;
  readonly name: string;
  /** Its owner, in the working tree if it is there. */
  readonly address: string;
  readonly location?: Location;
  readonly root: string;
  /** The name of its variable file or workspace, as `prod`. */
  readonly environment?: string;
  readonly varFile?: string;
  readonly workspace?: string;
  /** Otherwise it depends on something that is not known whether this happens. */
  readonly isCertain: boolean;
  /** To delete it loses data. */
  readonly holdsData: boolean;
  readonly fields: readonly FieldDiff[];
  /** For a CustomResourceDefinition, in the place of the fields of its versions. */
  readonly definition?: DefinitionDiff;
}

export interface DiffResult {
  /** The commit, as it was named. */
  readonly ref: string;
  readonly changes: readonly ObjectDiff[];
  /** Of the rules on changes. */
  readonly findings: readonly Finding[];
  readonly notCompared: readonly Remark[];
  readonly errors: readonly Remark[];
  /** Absolute: what the files of locations are relative to, and the top of the repository. */
  readonly cwd: string;
  readonly repository: string;
}
