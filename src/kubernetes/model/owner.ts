import type { Marks } from "../../values/value.js";
import type { Field, FieldOwner } from "./field.js";

export interface Lifecycle {
  /** "adopts": it changes an object that something else makes. "reads": it only looks one up. */
  readonly mode: "creates" | "adopts" | "reads";
  /** The paths of the fields that it leaves to others. A step `*` stands for any, and an empty path for all. */
  readonly ignored: readonly (readonly string[])[];
  readonly preventsDestroy: boolean;
}

/** What a controller does with the objects of one Application, Kustomization or HelmRelease. */
export interface Conduct {
  readonly controller: "Argo CD" | "Flux" | "Talos" | "kubectl";
  /** It deletes by itself what leaves its files. Nothing if that is not known. */
  readonly prunes: boolean | undefined;
  /** Its objects go when it is deleted itself. Nothing if that is not known. */
  readonly cascades: boolean | undefined;
  /** It deletes an object and makes it again where the server refuses a change. */
  readonly replaces: boolean | undefined;
}

/** What applies objects in Terraform's place. */
export interface Deployer extends Conduct {
  /** The same at every commit, and for no other deployer of the root. */
  readonly id: string;
  /** The Application, Kustomization or HelmRelease. */
  readonly declaration: Field;
  /** The owner that puts the declaration into the cluster. */
  readonly sender?: Owner;
  /** Whether its `ignoreDifferences` may cover objects of a kind. */
  mayIgnore(kind: string): boolean;
}

/** What sends objects to a cluster, or installs a release there: a Terraform resource, for one. */
export interface Owner extends FieldOwner {
  /** No other owner of the root has it: `module.web.kubernetes_service_v1.this[0]`. */
  readonly address: string;
  /** For a message: what the user wrote, as `kubernetes_service_v1.this`. */
  readonly name: string;
  /** Owners in different worlds may talk to different clusters. */
  readonly world: string;
  /** The defaults and secrets that decide whether it exists. */
  readonly marks: Marks | undefined;
  readonly mode: Lifecycle["mode"];
  readonly lifecycle: Lifecycle;
  readonly deployer?: Deployer;
}

/** Of an owner that makes its objects and has no `lifecycle` block. */
export const PLAIN_LIFECYCLE: Lifecycle = { mode: "creates", ignored: [], preventsDestroy: false };

/** An owner with that lifecycle, which exists whatever the inputs are. */
export function plainOwner(identity: Pick<Owner, "address" | "name" | "header" | "world">): Owner {
  return { ...identity, when: [], marks: undefined, mode: PLAIN_LIFECYCLE.mode, lifecycle: PLAIN_LIFECYCLE };
}

/** Of what applies objects once, and never deletes one. */
export const ONLY_APPLIES: Pick<Deployer, "prunes" | "cascades" | "replaces" | "mayIgnore"> = {
  prunes: false,
  cascades: false,
  replaces: false,
  mayIgnore: () => false,
};
