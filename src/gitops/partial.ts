import { Field } from "../kubernetes/model/field.js";
import { toldToFlux } from "../kubernetes/model/flux-switches.js";
import type { Origin } from "../kubernetes/origins/origin.js";
import { child, itemsAt, mapMembers, textAt, withChild } from "../kustomize/nodes.js";
import { copyWith } from "../values/copy.js";
import type { Value } from "../values/value.js";

/** No whole object lacks all of these, even by mistake. */
const ESSENTIALS: Readonly<Record<string, readonly (readonly string[])[]>> = {
  "v1 Service": [["ports"], ["selector"]],
  ...Object.fromEntries(
    ["Deployment", "StatefulSet", "DaemonSet"].map((kind) => [
      `apps/v1 ${kind}`,
      [["selector"], ["template", "metadata", "labels"]],
    ]),
  ),
};

function opened(value: Value): Value {
  const inner = mapMembers(value, opened);
  return inner.kind === "object" || inner.kind === "list" ? copyWith(inner, { extent: "open" }) : inner;
}

function isPartial(origin: Origin, value: Value): boolean {
  const {
    isAppliedServerSide,
    owner: { deployer },
  } = origin;
  const tellsFlux = (key: string, ...words: string[]): boolean =>
    toldToFlux(new Field(value, origin), key).some((text) => words.includes(text ?? ""));
  const annotation = (key: string): string => textAt(value, "metadata", "annotations", key) ?? "";
  const isOfArgo = deployer?.controller === "Argo CD";
  const options = isOfArgo
    ? [
        ...annotation("argocd.argoproj.io/sync-options").split(/\s*,\s*/),
        ...itemsAt(deployer.declaration.value, "spec", "syncPolicy", "syncOptions").map((option) => textAt(option)),
      ]
    : [];
  const isLeftToOthers = isOfArgo
    ? annotation("argocd.argoproj.io/hook") === "Skip"
    : isAppliedServerSide && (tellsFlux("ssa", "merge", "ignore") || tellsFlux("reconcile", "disabled"));
  if (isLeftToOthers) return true;
  if (!isAppliedServerSide && !options.includes("ServerSideApply=true")) return false;
  const essentials = ESSENTIALS[`${textAt(value, "apiVersion")} ${textAt(value, "kind")}`];
  return options.includes("Validate=false") || essentials?.every((path) => !child(value, "spec", ...path)) === true;
}

/** A server-side apply may send only some fields of an object that is there already. The others are then unknown. */
export function asApplied(origin: Origin, value: Value): Value {
  // Nothing could be followed from an Application or a source that may have any other field.
  const isFollowed = /(argoproj|fluxcd(\.controlplane)?)\.io\//.test(textAt(value, "apiVersion") ?? "");
  if (origin.template || value.kind !== "object" || isFollowed || !isPartial(origin, value)) return value;
  // An absent namespace must stay absent, since the controller fills it in.
  return withChild(mapMembers(value, opened), ["metadata"], child(value, "metadata"));
}
