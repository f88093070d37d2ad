// What lint() gives back: plain data, and the shape of the JSON report. Fields are only ever added.

import type { UncheckedReason } from "./unchecked.js";

export const LEVELS = ["error", "warning", "note"] as const;
export type Level = (typeof LEVELS)[number];

/** Lines and columns count from 1; columns are in UTF-16 units, without a byte order mark, and the end is exclusive. */
export interface Location {
  /** Relative to the working directory, with forward slashes. */
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly endLine: number;
  readonly endColumn: number;
}

export interface Annotation extends Location {
  readonly label?: string;
  /** For a related place: the resource block that uses the text at fault, or the argument that passes the value in. */
  readonly role?: "block" | "argument";
  /** The first line of the place, with secrets masked. Left out when it is very long. */
  readonly excerpt?: string;
}

export interface Edit extends Location {
  readonly text: string;
}

export interface Fix {
  readonly title: string;
  /** It cannot change what a working configuration does. */
  readonly safe: boolean;
  readonly edits: readonly Edit[];
}

export interface Finding {
  readonly rule: string;
  readonly level: Level;
  readonly message: string;
  /** The cure. It may span lines. */
  readonly help: string;
  /** The place to edit. */
  readonly location: Annotation;
  readonly related: readonly Annotation[];
  /** The address of the block in its own module, where the finding is about one. */
  readonly resource?: string;
  /** The variables whose defaults it rests on. A finding with any is a note. */
  readonly assumptions: readonly string[];
  /** The environments' variable files that it occurs with, where a root is linted once for each. */
  readonly varFiles: readonly string[];
  /** The workspaces that it occurs in, where a root is linted once in each. */
  readonly workspaces?: readonly string[];
  /** The folders of the Terragrunt units that it occurs in. */
  readonly units?: readonly string[];
  /** Findings of one rule have one cause if this, their help and their first related place are the same. */
  readonly cause?: string;
  readonly fix?: Fix;
}

/** What a run can know of without being able to check it. */
export const UNCHECKED_KINDS = [
  "chart",
  "custom-resource",
  "module",
  "terragrunt-unit",
  "kustomization",
  "kubernetes-version",
  "chart-part",
  "gitops",
  "object",
  "file",
  "folder",
] as const;
export type UncheckedKind = (typeof UNCHECKED_KINDS)[number];

/** A message about a place that is no finding. */
export interface Remark {
  readonly location: Location;
  readonly message: string;
  /** In `skipped`: set where a whole thing of this kind was not checked, and not just one value. */
  readonly kind?: UncheckedKind;
  /** With `kind`: an id for the cause, and the two parts of the message. */
  readonly reason?: UncheckedReason;
  readonly cause?: string;
  readonly cure?: string;
}

export interface Summary {
  readonly files: number;
  readonly modules: number;
  readonly objects: number;
  /** Resources whose kind could not be told, so that no rule saw them. */
  readonly unreadObjects: number;
  readonly suppressed: number;
}

/** Findings that a baseline accepts. */
export interface BaselineEntry {
  readonly file: string;
  readonly rule: string;
  readonly resource?: string;
  /** A digest of the code at the findings' place. */
  readonly code: string;
  readonly count: number;
}

export interface BaselineOutcome {
  /** How many findings it hid. */
  readonly matched: number;
  /** Its entries under the linted paths that no finding matches now. Their files are relative to the working directory. */
  readonly stale: readonly BaselineEntry[];
}

export interface LintResult {
  readonly findings: readonly Finding[];
  /** Why the job was not done in full: a file that does not parse, a limit, a bug of ours. */
  readonly errors: readonly Remark[];
  /** What could not be seen, and why. */
  readonly skipped: readonly Remark[];
  /** The environments, versions and states that were taken from the code, each with its place. Left out if there are none. */
  readonly inferred?: readonly Remark[];
  readonly summary: Summary;
  /** Present when a baseline was given. */
  readonly baseline?: BaselineOutcome;
  /** Present with `since`: the commit as it was named, and how many findings of the linted roots it has too. */
  readonly since?: { readonly ref: string; readonly matched: number };
  /** The config files in subfolders, which this run did not use. */
  readonly configsPassedOver?: readonly string[];
  /** Absolute: what the files of locations are relative to. */
  readonly cwd: string;
  /** Absolute: the top of the repository. */
  readonly repository: string;
}

/** The run cannot start: a bad option, a bad config file, no Terraform files. The message is for the user. */
export class UsageError extends Error {}
