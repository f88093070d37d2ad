import { holdsData, type ObjectChange } from "../../changes/change.js";
import type { Departure } from "../../changes/compare.js";
import { isImported } from "../../terraform/imports.js";
import { comesBefore, defineChangeRule, type Report, type TerraformObject } from "../api.js";
import { placed } from "./wording.js";

type Verdict = Pick<Report, "level" | "help"> & { readonly harm: string };

function ownerText({ origin, owner }: TerraformObject): string {
  return origin.template?.chart.release.toString() ?? owner.name;
}

/** Helm takes an object whose annotation names the release. */
function takesOver(after: TerraformObject, before?: TerraformObject): boolean {
  const release = after.origin.template?.chart.release;
  const named = before?.get("metadata", "annotations", "meta.helm.sh/release-name");
  const isPrepared = release !== undefined && named?.isAbsent === false && named.compare(release.name) !== "different";
  return isPrepared || after.origin.whenItExists !== "fails" || (!release && isImported(after.instance));
}

function howToTake({ origin }: TerraformObject): string {
  return origin.template ? "set take_ownership = true on the release" : "add an import block for it";
}

function howToKeep({ origin }: TerraformObject): string {
  return origin.template
    ? "first apply the annotation helm.sh/resource-policy: keep to it"
    : "let go of it in a removed block with destroy = false";
}

function inOneRoot(
  { isKept, release }: ObjectChange,
  before: TerraformObject,
  after: TerraformObject,
): Verdict | undefined {
  if (isKept) {
    return takesOver(after, before)
      ? undefined
      : { level: "error", harm: "it still exists, so the apply fails", help: howToTake(after) };
  }
  const help = `${howToKeep(before)}, and ${howToTake(after)}`;
  if (release?.after && comesBefore(release.after.owner, after.owner) && !isImported(after.instance))
    return holdsData(before) ? { level: "error", harm: "it is deleted and made again, empty", help } : undefined;
  const harm = takesOver(after, before)
    ? "its old owner may delete it after the new one has taken it"
    : "nothing says which goes first: it is deleted and made again, or the apply fails";
  return { level: "warning", harm, help };
}

function fromOtherRoot({ isKept }: Departure, after: TerraformObject): Verdict | undefined {
  if (isKept)
    return takesOver(after)
      ? undefined
      : { level: "warning", harm: "it still exists, so the apply fails", help: howToTake(after) };
  const harm = "that root deletes it, and until then this one finds that it exists";
  return { level: "warning", harm, help: `there, let go of it without deleting it; here, ${howToTake(after)}` };
}

export default defineChangeRule({
  id: "owner-change",
  summary: "An object that passes to another owner must be let go of, and taken over",
  level: "warning",
  check({ changes, report }) {
    for (const change of changes.objects) {
      const { before, after, action, cause, isCertain } = change;
      if (!after || !isCertain) continue;
      const departure = action === "add" ? changes.departureOf?.(after) : undefined;
      const isHandedOver = before?.isCreated && action === "replace" && cause === "new owner";
      const verdict = departure
        ? fromOtherRoot(departure, after)
        : isHandedOver
          ? inOneRoot(change, before, after)
          : undefined;
      if (!verdict) continue;
      const from = departure ? `the root ${departure.root}` : before && ownerText(before);
      report({
        ...placed({ ...change, release: undefined }),
        because: [after.name],
        level: verdict.level,
        mistake: { name: after.toString() },
        message: `${after} passes from ${from} to ${ownerText(after)}, and ${verdict.harm}`,
        help: verdict.help,
      });
    }
  },
});
