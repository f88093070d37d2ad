import { holdsData } from "../../changes/change.js";
import { mayDifferAtUpgrade } from "../../changes/refusals.js";
import { defineChangeRule, type KubeObject, placeOf } from "../api.js";
import { type AnyChange, howItChanges, howToProtect, placed, spelt } from "./wording.js";

const LOSSES = new Map([
  ["PersistentVolumeClaim", "its data goes with it, unless its volume is set to Retain"],
  ["PersistentVolume", "its claim loses it, or the apply waits for ever"],
  ["Namespace", "every object in it goes with it"],
  ["CustomResourceDefinition", "every object of its kind goes with it"],
  ["StatefulSet", "all its pods stop at once"],
]);
const KEEP = "first apply the annotation helm.sh/resource-policy: keep to it";

type Story = [story: string, cure: string];

function storyOfDeployed({ before, after, cause, forcing, isDropped }: AnyChange): Story | undefined {
  const old = before as KubeObject;
  const { name, deployer } = old.owner;
  const keep = howToProtect(old);
  if (cause === "field" && after)
    return [
      `${forcing ? `${spelt(after, forcing)} ${howItChanges(forcing)}` : `${old} changes`}, which ${deployer?.controller} forces, so ${old} is deleted and made again`,
      "undo the change, or make a second object and move over to that",
    ];
  if (cause === "new name" && forcing)
    return [
      `the ${forcing.path.at(-1) === "name" ? "name" : "namespace"} ${howItChanges(forcing)}, so ${deployer?.controller} deletes ${old}`,
      `keep the old one; or ${keep}, and move over`,
    ];
  if (cause === "new release")
    return [
      `Flux installs a release with a new name or namespace anew, so ${old} is deleted`,
      `keep the name and namespace; or ${keep}`,
    ];
  if (!isDropped) return undefined;
  return [
    `${name} no longer ${old.origin.template ? "has" : "reads the file of"} ${old}, so ${deployer?.controller} deletes it`,
    `${old.origin.template ? "set the values that keep it" : "list the file again, or delete the file if this is meant"}; or ${keep}`,
  ];
}

/** What happens and why, and the cure. Nothing where it is deleted on purpose, or another rule says it. */
function storyOf({ before, after, cause, forcing, release }: AnyChange): Story | undefined {
  const old = before as KubeObject;
  const fate = after && cause !== "new name" ? "deleted and made again" : "deleted";
  if (cause === "field" && after && forcing)
    return [
      `${spelt(after, forcing)} ${howItChanges(forcing)}, so ${old} is ${fate}`,
      "undo the change or add it to ignore_changes; or make a second object in a block of its own, and move over to that",
    ];
  if (cause === "force_new") return [`with force_new, this change has ${old} ${fate}`, "remove force_new"];
  if (cause === "new name" && forcing)
    return [
      `the ${forcing.path.at(-1) === "name" ? "name" : "namespace"} ${howItChanges(forcing)}, so ${old} is ${fate}`,
      `keep the old one; or ${old.origin.template ? KEEP : "make the new object in a block of its own"}, and move over`,
    ];
  if (cause === "left the chart")
    return [`${release?.after} no longer has ${old}, so Helm deletes it`, `set the values that keep it; or ${KEEP}`];
  if (cause === "left the release")
    return [
      `${old} moves ${after?.origin.template?.document.isDefinitionFile ? "to the crds folder" : "into a hook"}, which is no part of ${release?.after}, so Helm deletes it`,
      KEEP,
    ];
  if (cause === "new release" && release?.cause === "new name")
    return [
      `a release with a new name or namespace is installed anew, so ${old} is ${fate}`,
      `keep the name and namespace; or ${KEEP}`,
    ];
  if (cause === "shifted count" || (cause === "new release" && release?.cause === "shifted count"))
    return [
      `${old} gets another index of its count, so it is ${fate}`,
      "use for_each, with a moved block from each index to its key",
    ];
  return undefined;
}

export default defineChangeRule({
  id: "data-loss",
  summary:
    "A change must not replace a claim, volume, namespace, definition or StatefulSet, or delete one as a side effect",
  level: "error",
  check({ changes, report }) {
    const all: AnyChange[] = [...changes.objects, ...changes.deployed];
    for (const change of all) {
      const { before, after, action, isCertain, isKept, forcing, cause } = change;
      if (
        !before?.isCreated ||
        !holdsData(before) ||
        !isCertain ||
        isKept ||
        (action !== "replace" && action !== "delete")
      )
        continue;
      const [story, help] = (before.owner.deployer ? storyOfDeployed(change) : storyOf(change)) ?? [];
      // Then the plan fails, and nothing is lost.
      const isProtected =
        (change.release?.after ?? after)?.owner.lifecycle.preventsDestroy &&
        (!before.origin.template || cause === "new release");
      if (story === undefined || help === undefined || isProtected || mayDifferAtUpgrade(before)) continue;
      const hasNewClaims =
        before.kind === "StatefulSet" && cause === "new name" && !before.get("spec", "volumeClaimTemplates").isEmpty;
      const isOfCount = after && cause === "shifted count";
      report({
        ...(isOfCount ? { at: placeOf(after.owner), because: [after.name] } : placed(change, forcing?.after)),
        mistake: { name: isOfCount ? "" : before.toString() },
        message: `${story}: ${hasNewClaims ? "its pods start again on new, empty claims" : LOSSES.get(before.kind)}`,
        help,
      });
    }
  },
});
