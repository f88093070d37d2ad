import { identityOf } from "../kubernetes/model/cluster.js";
import type { Field } from "../kubernetes/model/field.js";
import type { KubeObject } from "../kubernetes/model/object.js";
import { PLAIN_LIFECYCLE, type Conduct, type Deployer, type Owner } from "../kubernetes/model/owner.js";
import { type Origin, plainOrigin } from "../kubernetes/origins/origin.js";
import { Attempt } from "../kubernetes/sources/kustomize/attempt.js";
import { copyWith } from "../values/copy.js";
import { sketch } from "../values/describe.js";
import type { Follower } from "./follower.js";
import type { Scope } from "./scope.js";

function mayIgnore(deployer: KubeObject, kind: string): boolean {
  const ignored = deployer.get("spec", "ignoreDifferences");
  const kinds = ignored.items().map((entry) => entry.get("kind").or("*"));
  return !ignored.isComplete || kinds.some((one) => one.text === "*" || one.compare(kind) !== "different");
}

/** One Application, Kustomization or HelmRelease, while it is followed. */
export class Deployment {
  readonly declaration: Field;
  readonly spec: Field;
  readonly attempt: Attempt;
  readonly deployer: Deployer;
  /** An ApplicationSet makes it only if a selector finds something for it, so its folder need not exist. */
  mayBeUnselected = false;

  constructor(
    readonly context: Follower,
    readonly object: KubeObject,
    readonly scope: Scope,
    conduct: Conduct,
    sender = object.owner,
  ) {
    const identity = identityOf(object.name, object.namespace) ?? `${sender.address} ${sketch(object.name.value)}`;
    const id = `${scope.world} ${object.kind} ${identity}`;
    this.deployer = { ...conduct, id, declaration: object.root, sender, mayIgnore: (kind) => mayIgnore(object, kind) };
    context.handover.deployers.set(id, this.deployer);
    this.declaration = object.root;
    this.spec = object.get("spec");
    this.attempt = new Attempt(context.configuration, context.handover, this.ownerIn(scope));
  }

  /** It as the owner of objects in some world. */
  ownerIn({ world }: Scope, condition?: Field): Owner {
    const { object, declaration, deployer } = this;
    const { name, namespace, kind } = object;
    const isNamed = name.text !== undefined && !name.marks?.sensitive;
    const steps = [
      kind,
      ...[namespace, name]
        .filter(({ isAbsent }) => !isAbsent)
        .map((part) => (part.marks?.sensitive ? "…" : sketch(part.value))),
    ];
    return {
      address: steps.join("/"),
      name: isNamed ? object.toString() : `the ${kind} of ${object.owner.name}`,
      header: name.range,
      when: (condition ?? declaration).when,
      marks: object.owner.marks,
      world,
      mode: PLAIN_LIFECYCLE.mode,
      lifecycle: PLAIN_LIFECYCLE,
      deployer,
    };
  }
}

/** How a controller sends an object. One without a namespace gets `namespace`, or goes to a place that is not known. */
export function deployedOrigin(owner: Owner, isServerSide: boolean, namespace?: Field): Origin {
  return plainOrigin(owner, {
    isManifest: true,
    isAppliedServerSide: isServerSide,
    // A controller takes over what is there. `overwritten-object` says where that does harm.
    whenItExists: "shares",
    dropsUnknownField: () => !isServerSide,
    namespaceOf(written) {
      if (!written.isEmpty) return written;
      if (!namespace || namespace.isEmpty) return written.with({ kind: "unknown" });
      return written.with(copyWith(namespace.value, { marks: namespace.marks, key: undefined }));
    },
  });
}
