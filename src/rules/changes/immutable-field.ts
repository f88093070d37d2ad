import { type Refusal, refusalsOf } from "../../changes/refusals.js";
import { defineChangeRule, type KubeObject, type Report } from "../api.js";
import { type AnyChange, howItChanges, placed, spelt } from "./wording.js";

const CURES = new Map([
  [
    "StatefulSet",
    "delete the StatefulSet with kubectl delete --cascade=orphan just before the apply, which keeps its pods and claims; the claims that exist do not change",
  ],
  ["PersistentVolumeClaim", "make a claim with another name, and copy the data over"],
  ["PersistentVolume", "make a volume with another name, and copy the data over"],
  ["Job", "give the Job a new name with each change, or make it a Helm hook"],
  ["ConfigMap", "give it a new name with each change"],
  ["Secret", "give it a new name"],
  ["CustomResourceDefinition", "make a new kind: to delete a definition deletes all its objects"],
]);

function cureFor({ kind }: KubeObject): string {
  return `undo the change, or ${CURES.get(kind) ?? `delete the ${kind} just before the apply, or give it a new name`}`;
}

function mayBeGone({ before }: AnyChange): boolean {
  return before?.kind === "Job" && !before.get("spec", "ttlSecondsAfterFinished").isAbsent;
}

function reportOf(change: AnyChange, object: KubeObject, refusal: Refusal): Report {
  const controller = object.owner.deployer?.controller ?? "kubectl";
  const outcome = `so ${controller === "kubectl" ? "the apply fails" : `${controller} cannot apply it`}${object.schema ? " or never settles" : ""}${mayBeGone(change) ? " if the Job has not removed itself by then" : ""}`;
  if (refusal.kind === "stored version")
    return {
      ...placed(change, refusal.at),
      message: `${object} drops the version ${refusal.version}, in which its objects are stored, ${outcome}`,
      help: `first apply it with both versions, store the objects in the new one, and take ${refusal.version} out of status.storedVersions`,
    };
  if (refusal.kind === "rule")
    return {
      ...placed(change, refusal.at),
      message: `the definition of ${object} refuses this change to ${refusal.at.path.join(".") || "it"} (${refusal.rule.message ?? refusal.rule.rule}), ${outcome}`,
      help: cureFor(object),
    };
  const { difference, field } = refusal;
  const [whole, own] = [spelt(object, field.split(".")), spelt(object, difference)];
  return {
    ...placed(change, difference.after),
    message: `${own} of ${object} ${howItChanges(difference)}, but ${whole === own ? "it" : whole} cannot change, ${outcome}`,
    help: cureFor(object),
  };
}

function isBlocked({ action, after, before, isCertain, cause }: AnyChange): boolean {
  const isOfItsBlock = cause === "field" || cause === "new name" || cause === "force_new";
  return (
    action === "replace" &&
    isCertain &&
    isOfItsBlock &&
    !before?.origin.template &&
    after?.owner.lifecycle.preventsDestroy === true
  );
}

export default defineChangeRule({
  id: "immutable-field",
  summary: "A change must not touch a field that cannot change",
  level: "error",
  check({ cluster, changes, report }) {
    for (const change of [...changes.objects, ...changes.deployed]) {
      const { after: object, forcing } = change;
      if (!object) continue;
      for (const [index, refusal] of refusalsOf(cluster.whole, change).entries())
        report({
          ...reportOf(change, object, refusal),
          level: mayBeGone(change) ? "note" : "error",
          mistake: { name: `${object} ${index}` },
        });
      if (!isBlocked(change)) continue;
      report({
        ...placed(change, forcing?.after),
        message: `${forcing ? `${spelt(object, forcing)} of ${object} ${howItChanges(forcing)}` : `${object} changes`}, which replaces it, so prevent_destroy fails the plan`,
        help: "undo the change, or make the new object in a block of its own",
      });
    }
  },
});
