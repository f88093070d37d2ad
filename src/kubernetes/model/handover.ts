import { type Range, startKey } from "../../files/source.js";
import type { GapReason } from "../../kustomize/errors.js";
import type { Configuration } from "../../terraform/instances/configuration.js";
import type { Value } from "../../values/value.js";
import type { Field } from "./field.js";
import type { Deployer, Owner } from "./owner.js";

/** A mistake that shows while kustomize, Argo CD or Flux is followed, before there is an object to judge. */
export interface HandoverFault {
  readonly kind: "missing path" | "failure" | "idle patch" | "unset variable";
  readonly at: Field | { readonly range: Range };
  readonly message: string;
  readonly help: string;
  readonly isMinor?: boolean;
  readonly related?: readonly { readonly at: { readonly range: Range }; readonly label: string }[];
  readonly because?: readonly Field[];
}

/** Something that is handed over, and could not be followed. */
export interface HandoverGap {
  readonly reason:
    GapReason | "gitops" | "other-repository" | "artifact-source" | "unknown-deployment" | "other-revision";
  readonly at: Range;
  readonly cause: string;
  readonly owner: Owner;
}

/** What following the hand-overs of one root has met, besides objects. */
export class Handover {
  readonly faults: HandoverFault[] = [];
  readonly gaps: HandoverGap[] = [];
  readonly limits: { readonly at: Range; readonly message: string }[] = [];
  /** What went into generated Secrets. */
  readonly secrets = new Set<Value>();
  /** The hashes in generated names, each with its input. */
  readonly hashes = new Map<string, string>();
  /** The places of the patches' targets that select something in some build. */
  readonly usedTargets = new Set<string>();
  /** All that were followed, by their ids, also those that deploy nothing. */
  readonly deployers = new Map<string, Deployer>();
  /** For the id of a deployer: why it may have objects that we do not see. */
  readonly unseen = new Map<string, string>();
  /** The ids of those that read another revision than the one that names them. */
  readonly pinned = new Set<string>();

  /** Something deploys nothing, or not all that it should. */
  get hasFailures(): boolean {
    return this.faults.some(({ kind }) => kind === "failure" || kind === "missing path");
  }

  absorb(other: Handover): void {
    for (const fault of other.faults) this.faults.push(fault);
    for (const gap of other.gaps) this.gaps.push(gap);
    for (const limit of other.limits) this.limits.push(limit);
    for (const secret of other.secrets) this.secrets.add(secret);
    for (const [hash, input] of other.hashes) this.hashes.set(hash, input);
    for (const target of other.usedTargets) this.usedTargets.add(target);
    for (const [id, deployer] of other.deployers) this.deployers.set(id, deployer);
    for (const [id, cause] of other.unseen) this.unseen.set(id, cause);
    for (const id of other.pinned) this.pinned.add(id);
  }

  /** Overlays share patches, and one that serves any of them is not idle. */
  faultsOf(kind: HandoverFault["kind"]): HandoverFault[] {
    return this.faults.filter(
      (fault) => fault.kind === kind && (kind !== "idle patch" || !this.usedTargets.has(startKey(fault.at.range))),
    );
  }
}

const byConfiguration = new WeakMap<Configuration, Handover>();

export function handoverOf(configuration: Configuration): Handover {
  const handover = byConfiguration.get(configuration) ?? new Handover();
  byConfiguration.set(configuration, handover);
  return handover;
}

/** Nothing for a root that hands nothing over. */
export function handoverIn(configuration: Configuration): Handover | undefined {
  return byConfiguration.get(configuration);
}
