// The part of owner-change in which Argo CD or Flux is the old owner, the new one, or both.
import { holdsData } from "../../changes/change.js";
import type { RootChanges } from "../../changes/compare.js";
import { identityInCluster } from "../../changes/objects.js";
import { isImported } from "../../terraform/imports.js";
import { groupBy, type KubeObject, placeOf, type Report } from "../api.js";
import { type AnyChange, howToProtect } from "./wording.js";

interface Passage {
  readonly before: KubeObject;
  readonly after: KubeObject;
  /** Otherwise the old owner leaves it in the cluster. */
  readonly isDeleted: boolean;
}

function keyOf(object: KubeObject | undefined): string | undefined {
  return object?.isCreated ? identityInCluster(object)?.concat(object.world) : undefined;
}

/** The objects that one list of changes gives up and the other adds. */
function passages(givers: readonly AnyChange[], takers: readonly AnyChange[]): Passage[] {
  const arrivals = groupBy(takers, ({ action, after, isCertain }) =>
    action === "add" && isCertain ? keyOf(after) : undefined,
  );
  return givers.flatMap(({ before, after, action, isCertain }) => {
    const key = keyOf(before);
    const arrived = key === undefined ? undefined : arrivals.get(key)?.[0]?.after;
    return before && !after && isCertain && arrived ? { before, after: arrived, isDeleted: action === "delete" } : [];
  });
}

function verdictOn({ before, after, isDeleted }: Passage): Pick<Report, "level" | "message" | "help"> | undefined {
  const { instance } = after.owner;
  if (!isDeleted) {
    if (!instance || after.origin.whenItExists !== "fails" || isImported(instance)) return undefined;
    const help = after.origin.template ? "set take_ownership = true on the release" : "add an import block for it";
    return { level: "warning", message: "it still exists, so the apply fails", help };
  }
  if (!before.owner.deployer)
    return {
      level: "warning",
      message: `Terraform deletes it, before or after ${after.owner.deployer?.controller} has taken it`,
      help: "let go of it in a removed block with destroy = false",
    };
  return {
    // What holds no data is soon made again.
    level: holdsData(before) || instance ? "warning" : "note",
    message: "its old owner may delete it before the new one has taken it",
    help: howToProtect(before),
  };
}

/** One report for all that pass between two owners. It names an object that holds data, if there is one. */
export function ownerChangesByControllers({ objects, deployed }: RootChanges): Report[] {
  const amongControllers = deployed.flatMap(({ before, after, cause, isCertain }) =>
    before && after && isCertain && cause === "new owner" ? { before, after, isDeleted: true } : [],
  );
  const all = [...amongControllers, ...passages(objects, deployed), ...passages(deployed, objects)].filter(verdictOn);
  const groups = groupBy(all, ({ before, after }) => `${before.owner.address} ${after.owner.address}`);
  return [...groups.values()].flatMap((group) => {
    const passage = group.find(({ before }) => holdsData(before)) ?? group[0];
    const verdict = passage && verdictOn(passage);
    if (!passage || !verdict) return [];
    const { before, after } = passage;
    const others =
      group.length > 1 ? `, as ${group.length - 1} more ${group.length > 2 ? "objects do" : "object does"}` : "";
    return {
      ...verdict,
      at: placeOf(after.owner),
      mistake: { name: before.owner.address },
      message: `${after} passes from ${before.owner.name} to ${after.owner.name}${others}, and ${verdict.message}`,
    };
  });
}
