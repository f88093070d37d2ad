import type { ResourceInstance } from "../../terraform/instances/resource-instance.js";
import { copyWith } from "../../values/copy.js";
import { NULL, type Value } from "../../values/value.js";
import { groupOf, isBuiltInGroup } from "../api/kinds.js";
import { fieldIn } from "./resource-owner.js";
import { withSides } from "../typed/scalars.js";

/** What a cloud puts in kube-system, and people then adjust. */
const PREINSTALLED_KINDS = new Set(["ConfigMap", "DaemonSet", "Deployment", "Service", "ServiceAccount"]);
/** A patch must name its object and cannot write a status. So these fields are certainly absent if it leaves them out. */
const NEVER_INHERITED = { top: ["apiVersion", "kind", "status"], metadata: ["name", "generateName", "namespace"] };

function opened(value: Value, mergesLists: boolean, closed: readonly string[] = []): Value {
  if (value.kind === "list") {
    return mergesLists
      ? copyWith(value, { extent: "open", items: value.items.map((item) => opened(item, mergesLists)) })
      : value;
  }
  if (value.kind !== "object") return withSides(value, (side) => opened(side, mergesLists, closed));
  const entries = new Map<string, Value>();
  for (const [name, member] of value.entries) {
    const isMetadata = name === "metadata" && closed === NEVER_INHERITED.top;
    entries.set(name, opened(member, mergesLists, isMetadata ? NEVER_INHERITED.metadata : []));
  }
  if (value.extent !== "open") for (const name of closed) if (!entries.has(name)) entries.set(name, NULL);
  return copyWith(value, { extent: "open", symbol: undefined, entries });
}

/**
 * A `kubectl_manifest` can add to an object that is already there, such as a cloud's own DaemonSet.
 * What such a manifest leaves out is then unknown, and not missing, for every rule.
 */
export function openIfPatch(manifest: Value, instance: ResourceInstance): Value {
  if (manifest.kind !== "object") return withSides(manifest, (side) => openIfPatch(side, instance));
  const root = fieldIn(instance, manifest);
  const kind = root.get("kind").text ?? "";
  const isSharing = ["force_conflicts", "apply_only"].some(
    (name) => fieldIn(instance).get(name).or("false").text !== "false",
  );
  const isPreinstalled = root.get("metadata", "namespace").text === "kube-system" && PREINSTALLED_KINDS.has(kind);
  // People set these switches on whole definitions, which are too large for a client-side apply.
  if (kind === "CustomResourceDefinition" || !(isSharing || isPreinstalled)) return manifest;
  // The lists of an Ingress, and by default those of a custom kind, are replaced whole.
  const mergesLists = kind !== "Ingress" && isBuiltInGroup(groupOf(root.get("apiVersion").text ?? ""));
  return opened(manifest, mergesLists, NEVER_INHERITED.top);
}
