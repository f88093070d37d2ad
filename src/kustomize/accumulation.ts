import type { Range } from "../files/source.js";
import type { Value } from "../values/value.js";
import type { Configuration } from "./configuration.js";
import type { BuildGap } from "./errors.js";
import type { Resource } from "./resource.js";

/** A patch with a target that selects nothing. Kustomize says nothing of it. */
export interface IdlePatch {
  readonly target: Value;
  /** The names of the objects of the target's kind. */
  readonly names: readonly string[];
  readonly kinds: readonly string[];
}

/** What a kustomization has gathered so far. */
export interface Accumulation {
  resources: readonly Resource[];
  configuration: Configuration;
  /** No base or kustomization has given one yet. */
  isUnconfigured: boolean;
  variables: readonly Value[];
  /** With one of these there may be more resources, so it is no failure that one is not found. */
  gaps: readonly BuildGap[];
  idlePatches: readonly IdlePatch[];
  /** The targets that have selected something. */
  usedTargets: readonly Range[];
  /** What went into Secrets, before it was encoded. */
  secrets: readonly Value[];
}

/** What one step of a kustomization works with. */
export interface Step {
  readonly state: Accumulation;
  /** The place of whatever has no better one. */
  readonly at: Range;
  /** The absolute path of a file that the kustomization names. */
  locate(name: Value): string;
  documents(name: Value, dialect: "kustomize" | "kubernetes"): readonly Value[];
  /** Counts work against the limit of one build. */
  spend(steps: number): void;
}

export function changeEach({ state, spend }: Step, change: (resource: Resource) => Resource | undefined): void {
  spend(state.resources.length);
  state.resources = state.resources.flatMap((resource) => change(resource) ?? []);
}
