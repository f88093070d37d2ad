import type { Field } from "./field.js";
import type { KubeObject } from "./object.js";
import type { Deployer } from "./owner.js";

/** Flux takes these from labels too, in any case. */
export function toldToFlux(object: Field | KubeObject, key: string): (string | undefined)[] {
  return ["annotations", "labels"].map((holder) =>
    object.get("metadata", holder, `kustomize.toolkit.fluxcd.io/${key}`).or("").text?.toLowerCase(),
  );
}

/** An unknown may be anything. */
export function tellsFlux(object: KubeObject, key: string, ...values: string[]): boolean {
  return toldToFlux(object, key).some((text) => text === undefined || values.includes(text));
}

export function stopsFluxUpdates(object: KubeObject): boolean {
  return tellsFlux(object, "reconcile", "disabled") || tellsFlux(object, "ssa", "ignore", "ifnotpresent");
}

export function mayBeSuspended({ declaration }: Deployer): boolean {
  return declaration.get("spec", "suspend").or("false").text !== "false";
}
