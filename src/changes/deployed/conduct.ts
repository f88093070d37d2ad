// What an object's own labels and annotations tell Argo CD and Flux to do with it.
import type { Field } from "../../kubernetes/model/field.js";
import { mayBeSuspended, stopsFluxUpdates, tellsFlux, toldToFlux } from "../../kubernetes/model/flux-switches.js";
import type { KubeObject } from "../../kubernetes/model/object.js";
import type { Deployer } from "../../kubernetes/model/owner.js";
import { isKeptByHelm, roleInChart } from "../objects.js";

/** The object's own value of a sync option, or else its Application's. */
function syncOption(object: KubeObject, { declaration }: Deployer, name: string): string | undefined {
  const own = object.get("metadata", "annotations", "argocd.argoproj.io/sync-options").or("").text;
  if (own === undefined) return undefined;
  const shared = declaration.get("spec", "syncPolicy", "syncOptions").items();
  const options = [...own.split(","), ...shared.map(({ text }) => text ?? "")].map((one) => one.trim().split("="));
  return options.find(([key]) => key === name)?.[1] ?? "";
}

function isOfArgo({ controller }: Deployer): boolean {
  return controller === "Argo CD";
}

export function isHelmRelease(deployer: Deployer | undefined): boolean {
  return deployer?.declaration.get("kind").text === "HelmRelease";
}

/** Flux has Helm itself install a chart. Argo CD only renders one, and applies the result. */
export function isInstalledByHelm({ owner: { deployer }, origin }: KubeObject): boolean {
  return origin.template !== undefined && isHelmRelease(deployer);
}

export function isHook(object: KubeObject): boolean {
  const { deployer } = object.owner;
  const annotation = (name: string): Field => object.get("metadata", "annotations", name);
  if (!deployer || !isOfArgo(deployer)) return isInstalledByHelm(object) && roleInChart(object) === "hook";
  return !annotation("argocd.argoproj.io/hook").isAbsent || !annotation("helm.sh/hook").isAbsent;
}

/** Flux does not update it. */
export function isLeftAlone(object: KubeObject): boolean {
  return object.owner.deployer?.controller === "Flux" && !isInstalledByHelm(object) && stopsFluxUpdates(object);
}

/** Whether it asks to stay when it leaves the files of its deployer, or when that is deleted. */
export function asksToStay(object: KubeObject, deployer: Deployer, occasion: "Prune" | "Delete"): boolean {
  if (isInstalledByHelm(object)) return isKeptByHelm(object);
  if (!isOfArgo(deployer))
    return (
      tellsFlux(object, "prune", "disabled") ||
      tellsFlux(object, "reconcile", "disabled") ||
      tellsFlux(object, "ssa", "ignore")
    );
  const policy = object.get("metadata", "annotations", "helm.sh/resource-policy");
  // Argo CD never deletes a definition along with an Application.
  const isSpared = occasion === "Delete" && (!policy.isAbsent || object.qualifiedKind === "CustomResourceDefinition");
  return isSpared || isHook(object) || !["", "true"].includes(syncOption(object, deployer, occasion) ?? "?");
}

/** It is deleted and made again where the server refuses a change. Nothing if that is not known. */
export function isForced(object: KubeObject, deployer: Deployer): boolean | undefined {
  if (isOfArgo(deployer)) return deployer.replaces || syncOption(object, deployer, "Force") === "true";
  if (deployer.controller !== "Flux" || isInstalledByHelm(object)) return false;
  const told = toldToFlux(object, "force");
  if (deployer.replaces || told.includes("enabled")) return true;
  return told.includes(undefined) ? undefined : deployer.replaces;
}

/** Whether a change to it may be held back: by a suspension, by `ignoreDifferences`, or by Talos, which only makes what is missing. */
export function mayBeHeldBack({ kind }: KubeObject, deployer: Deployer): boolean {
  return deployer.controller === "Talos" || mayBeSuspended(deployer) || deployer.mayIgnore(kind);
}
