import { fieldIn, ownerOf } from "../kubernetes/sources/resource-owner.js";
import type { ResourceInstance } from "../terraform/instances/resource-instance.js";
import type { Uncompared } from "./change.js";
import { differencesOf } from "./differences.js";
import { paired } from "./match.js";
import type { Side } from "./side.js";
import type { Sides } from "./sides.js";

/** Resources such as `kubernetes_labels`, and manifests of which nothing is known. */
function withoutObjects({ cluster }: Side): ResourceInstance[] {
  return cluster.instances.filter(
    (instance) =>
      instance.resource.mode === "resource" &&
      instance.resource.type !== "helm_release" &&
      cluster.objectsOf(instance).length === 0,
  );
}

/** The resources that change, and have no object that would show it. */
export function unlistedChanges(sides: Sides): Uncompared[] {
  const pairs = paired(withoutObjects(sides.before), withoutObjects(sides.after), [
    (instance) => sides.entryOf({ instance }),
  ]);
  return pairs.flatMap(({ before, after }) => {
    if (before && after && differencesOf(fieldIn(before), fieldIn(after)).length === 0) return [];
    const instance = (after ?? before) as ResourceInstance;
    const [other, address] = [after ? sides.before : sides.after, sides.addressOf({ instance })];
    // Where the other side has objects, those tell.
    if (!(before && after) && (other.has(address) || other.whyUnseen(address))) return [];
    const what = !before ? "it is new" : !after ? "it is gone" : "its arguments change";
    const thing = { instance, owner: ownerOf(instance) };
    return { thing, isEarlier: false, cause: `${what}, and it sends no whole object that we can see` };
  });
}
