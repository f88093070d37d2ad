import { holdsData, type ObjectChange } from "../../changes/change.js";
import type { Departure, RootChanges } from "../../changes/compare.js";
import { isImported } from "../../terraform/imports.js";
import { comesBefore, defineChangeRule, type HelmRelease, placeOf, type Report, type TerraformObject } from "../api.js";
import { ownerChangesByControllers } from "./owner-change-deployed.js";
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
    : "nothing says which goes first, so it is deleted and made again, or the apply fails";
  return { level: "warning", harm, help };
}

function whereItStays(after: TerraformObject): Verdict | undefined {
  return takesOver(after)
    ? undefined
    : { level: "warning", harm: "it still exists, so the apply fails", help: howToTake(after) };
}

function fromOtherRoot({ isKept }: Departure, after: TerraformObject): Verdict | undefined {
  if (isKept) return whereItStays(after);
  const harm = "the old root deletes it, and until then the new one finds that it exists";
  return { level: "warning", harm, help: `there, let go of it without deleting it; here, ${howToTake(after)}` };
}

function ofReleaseFromOtherRoot({ isKept }: Departure, { instance, options }: HelmRelease): Verdict | undefined {
  const help = "add an import block for it";
  if (!isKept)
    return {
      level: "warning",
      harm: "that root uninstalls it with its objects, before or after this one tries to install it",
      help: `there, let go of it in a removed block with destroy = false; here, ${help}`,
    };
  const isAdopted = isImported(instance) || options.adoptsRelease.text !== "false";
  return isAdopted ? undefined : { level: "warning", harm: "it still exists, so the apply fails", help };
}

function fromOutsideRelease(before: TerraformObject, after: TerraformObject): Verdict | undefined {
  // It may have been labelled for Helm by hand, as upgrade notes tend to ask.
  return takesOver(after, before)
    ? undefined
    : { level: "warning", harm: "it exists without Helm's labels, so the apply fails", help: howToTake(after) };
}

/** The release that has made a namespace on the side, at the earlier commit. */
function makerOf({ releases }: RootChanges, namespace: TerraformObject): HelmRelease | undefined {
  if (namespace.qualifiedKind !== "Namespace" || !namespace.isCreated || namespace.name.text === undefined)
    return undefined;
  return releases.find(
    ({ before, isCertain }) =>
      isCertain &&
      before?.owner.when.length === 0 &&
      before.owner.world === namespace.world &&
      before.options.createsNamespace.text === "true" &&
      before.namespace.text === namespace.name.text,
  )?.before;
}

/** Who had an object that now has another owner, and what comes of that. */
function handoverOf(
  changes: RootChanges,
  change: ObjectChange,
  after: TerraformObject,
): [string, Verdict | undefined] | [] {
  const { before, action, cause } = change;
  if (before && cause === "joins the release") {
    const isDefinition = before.origin.template?.document.isDefinitionFile;
    return [isDefinition ? "the chart's crds folder" : "a hook", fromOutsideRelease(before, after)];
  }
  if (before?.isCreated && cause === "new owner") return [ownerText(before), inOneRoot(change, before, after)];
  if (action !== "add") return [];
  const departure = changes.departureOf?.(after);
  if (departure) return [`the root ${departure.root}`, fromOtherRoot(departure, after)];
  const maker = makerOf(changes, after);
  return maker ? [`the create_namespace of ${maker}`, whereItStays(after)] : [];
}

export default defineChangeRule({
  id: "owner-change",
  summary: "An object that passes to another owner must be let go of, and taken over",
  level: "warning",
  check({ changes, report }) {
    if (changes.deployed.length > 0) for (const one of ownerChangesByControllers(changes)) report(one);
    const arriving = new Set<HelmRelease | undefined>();
    for (const { after, action, isCertain } of changes.releases) {
      const departure = after && action === "add" && isCertain ? changes.departureOf?.(after) : undefined;
      if (!after || !departure) continue;
      arriving.add(after);
      const verdict = ofReleaseFromOtherRoot(departure, after);
      if (!verdict) continue;
      report({
        at: placeOf(after.owner),
        because: [after.name],
        level: verdict.level,
        message: `${after} passes from the root ${departure.root} to ${after.owner.name}: ${verdict.harm}`,
        help: verdict.help,
      });
    }
    for (const change of changes.objects) {
      const { after, isCertain, release } = change;
      // The objects of a release go where it goes.
      if (!after || !isCertain || arriving.has(release?.after)) continue;
      const [from, verdict] = handoverOf(changes, change, after);
      if (!verdict) continue;
      report({
        ...placed({ ...change, release: undefined }),
        because: [after.name],
        level: verdict.level,
        mistake: { name: after.toString() },
        message: `${after} passes from ${from} to ${ownerText(after)}: ${verdict.harm}`,
        help: verdict.help,
      });
    }
  },
});
