import { addressText } from "../../changes/addresses.js";
import {
  type Cause,
  type Change,
  holdsData,
  type DeployedChange,
  type ObjectChange,
  type ReleaseChange,
  subjectOf,
  type Uncompared,
} from "../../changes/change.js";
import { isOfVersions, versionChanges } from "../../changes/definitions.js";
import { type Difference, shownPath, pathText } from "../../changes/differences.js";
import { relativePath } from "../../files/paths.js";
import { contains, type Range } from "../../files/source.js";
import type { Field } from "../../kubernetes/model/field.js";
import type { KubeObject } from "../../kubernetes/model/object.js";
import type { HelmRelease } from "../../kubernetes/sources/helm/helm-release.js";
import { groupBy } from "../../support/group-by.js";
import { startOf } from "../../terraform/load/loader.js";
import { MASK, sketch } from "../../values/describe.js";
import { originOf } from "../../values/value.js";
import { namesOf } from "../environments/environment.js";
import { locationOf } from "../findings/locations.js";
import type { Location, Remark } from "../result.js";
import type { Project } from "../run/project.js";
import { maskOf, withoutCredentials } from "../secrets/mask.js";
import { fieldSnapshot, maskedKey, type Masking, maskingIn, type Plain, plainOf } from "../snapshot/fields.js";
import type { FieldDiff, ObjectDiff } from "./diff-result.js";
import { masked, type RootPair } from "./root-pair.js";

const REASONS: Readonly<Record<Cause, string>> = {
  field: "a field forces it",
  force_new: "force_new is set",
  "new name": "it has a new name",
  "new release": "its release is installed anew",
  "new address": "it has a new address, and no moved block",
  "shifted count": "it has another index of its count",
  "new owner": "it has another owner",
  hook: "a hook, which Helm makes anew",
  "left the chart": "its chart no longer has it",
  "left the release": "it is now a hook or in the crds folder, and no part of its release",
  "joins the release": "it was a hook or in the crds folder, and no part of its release",
  "same chart version": "the chart's version and values are the same",
  "crds folder": "Helm never upgrades the crds folder",
  pruned: "its owner prunes it",
  "not pruned": "its owner does not prune it",
  "owner deleted": "it goes with its owner",
  "left alone": "an annotation tells Flux to leave it alone",
};

/** Only the version of a downloaded chart has changed, so that is the cause of every change to its objects. */
function isOnlyBumped(release: ReleaseChange | undefined): boolean {
  const { differences = [], after } = release ?? {};
  return (
    differences.length > 0 && differences.every(({ path }) => path[0] === "version") && !after?.chart?.isEditable()
  );
}

/** A root's changes as plain data, with the secrets of both sides taken out. */
class Description {
  constructor(
    private readonly project: Project,
    private readonly pair: RootPair,
  ) {}

  ofObject(change: DeployedChange & Pick<ObjectChange, "release">): ObjectDiff {
    const object = subjectOf(change);
    const isDefinition = object.qualifiedKind === "CustomResourceDefinition";
    const shown = change.differences.filter(
      (one) =>
        !(isDefinition && isOfVersions(one)) && !(change.cause === "new name" && one.path.join() === "metadata,name"),
    );
    const culprit = change.release?.culprit?.range ?? change.after?.owner.header;
    const cause = isOnlyBumped(change.release) ? this.place(culprit, change.after) : undefined;
    const fields = shown.map((difference) => this.field(difference, change.after, culprit));
    const common = this.common(change, object.kind, object.isNamespaced === false ? undefined : object.namespace);
    return {
      ...common,
      holdsData: holdsData(change.before ?? object),
      location: cause ?? common.location,
      fields: cause ? fields.map((field) => ({ ...field, location: cause })) : fields,
      definition:
        isDefinition && shown.length < change.differences.length ? versionChanges(change.differences) : undefined,
    };
  }

  ofRelease(change: ReleaseChange): ObjectDiff {
    const { after, differences } = change;
    return {
      ...this.common(change, "Helm release", subjectOf(change).namespace),
      holdsData: false,
      fields: differences.map((difference) => this.field(difference, after, after?.owner.header, true)),
    };
  }

  /** A place in the working tree that the user can edit. */
  place(range: Range | undefined, thing: Uncompared["thing"] | undefined): Location | undefined {
    const calls = thing?.owner.instance?.module.callers.map(({ call }) => call.block.header) ?? [];
    const own = [range, ...calls].find((one) => one && !this.project.loader.isDownloaded(one.file.path));
    return own && locationOf(own, this.project.cwd);
  }

  private common(
    change: Change<KubeObject | HelmRelease> & Pick<DeployedChange, "heir"> & Pick<ObjectChange, "release">,
    kind: string,
    namespace: Field | undefined,
  ): Omit<ObjectDiff, "fields" | "holdsData"> {
    const { before, after, action, cause, forcing, stateAddress, isCertain } = change;
    const { directory, environment } = this.pair.root;
    const { varFiles, workspaces } = namesOf(environment, this.project.cwd);
    const { name, owner } = subjectOf(change);
    const holder = after ?? change.release?.after ?? (change.heir && { owner: change.heir });
    const oldKind = before && "kind" in before && before.kind !== kind ? `the ${before.kind} ` : "";
    const wasNamed =
      cause === "new name" &&
      before &&
      `it was ${oldKind}${this.text(before.namespace) ? `${this.text(before.namespace)}/` : ""}${this.text(before.name)}`;
    const oldAddress = stateAddress ? addressText(stateAddress) : before?.owner.deployer && before.owner.address;
    const wasAt =
      oldAddress && (cause === "new address" || cause === "new owner") && `${REASONS[cause]}; it was at ${oldAddress}`;
    const forcedBy = cause === "field" && forcing && `${this.path(forcing)} forces it`;
    const reason = wasNamed || wasAt || forcedBy;
    return {
      action,
      // `masked` skips every field named `reason`, so this one is masked here.
      reason: reason ? masked(this.pair, reason) : cause && REASONS[cause],
      kind,
      namespace: (namespace && this.text(namespace)) || undefined,
      name: this.text(name) || owner.name,
      address: owner.address,
      location: this.place(holder?.owner.header, holder),
      root: relativePath(this.project.cwd, directory),
      environment: environment?.name,
      varFile: varFiles[0],
      workspace: workspaces?.[0],
      isCertain,
    };
  }

  private text({ value, marks, isAbsent }: Field): string {
    return isAbsent ? "" : marks?.sensitive ? MASK : sketch(value);
  }

  private masking(field: Field, isOfRelease: boolean): Masking {
    const { root, before } = this.pair;
    const hide: Masking = (text, source) =>
      maskOf(before).inValue(maskOf(root.cluster).inValue(withoutCredentials(text), source), source);
    return isOfRelease ? hide : maskingIn(field, hide);
  }

  private plain(field: Field, isOfRelease: boolean): Plain | undefined {
    const { value, marks, isAbsent } = field;
    return isAbsent
      ? undefined
      : plainOf(fieldSnapshot(value, this.masking(field, isOfRelease), marks?.sensitive), "text");
  }

  private path(difference: Difference, isOfRelease = false): string {
    const side = difference.after.isAbsent ? difference.before : difference.after;
    const hide = this.masking(side, isOfRelease);
    let member: Field | undefined = side;
    const steps = shownPath(difference)
      .toReversed()
      .map((step) => {
        const value = member?.value;
        member = member?.parent;
        return typeof step === "string" && value ? maskedKey(step, value, hide) : step;
      });
    return pathText(steps.reverse());
  }

  /** Where a new value was first written. For a chart's own text, it is `culprit`, the change to its release. */
  private causeOf(
    after: Field,
    thing: KubeObject | HelmRelease | undefined,
    culprit: Range | undefined,
  ): Range | undefined {
    const chart = thing && "origin" in thing ? thing.origin.template?.chart : undefined;
    const written = after.value.at && (originOf(after.value).at ?? after.value.at);
    const placesOfRelease = chart ? [chart.at.range, chart.release.owner.header] : [];
    if (chart && (!written || placesOfRelease.some((range) => contains(range, after.range)))) return culprit;
    return written && !this.project.loader.isDownloaded(written.file.path) ? written : after.range;
  }

  private field(
    difference: Difference,
    thing: KubeObject | HelmRelease | undefined,
    culprit: Range | undefined,
    isOfRelease = false,
  ): FieldDiff {
    const { before, after, isCertain, isOfOrder } = difference;
    const location = this.place(this.causeOf(after, thing, culprit), thing);
    const common = { path: this.path(difference, isOfRelease), isCertain, location };
    if (isOfOrder) return { ...common, change: "reordered" };
    const [old, now] = [before, after].map((side) => this.plain(side, isOfRelease));
    if (old === undefined || now === undefined)
      return { ...common, change: old === undefined ? "added" : "removed", before: old, after: now };
    // If one side is secret, the other would give it away.
    const isSecret = old === MASK || now === MASK || (isCertain && JSON.stringify(old) === JSON.stringify(now));
    return isSecret
      ? { ...common, change: "secret changed" }
      : { ...common, change: "changed", before: old, after: now };
  }
}

/** A module that is not at hand leaves no trace in the working tree when its call is deleted. */
function goneCalls({ cwd }: Project, { before, root }: RootPair): Remark[] {
  const { tree } = root.cluster.configuration;
  return before.configuration.tree.skips.flatMap(({ unresolved }) => {
    if (!unresolved) return [];
    const { node, call } = unresolved;
    if (tree.nodes.some(({ key, module }) => key === node.key && module.calls.has(call.name))) return [];
    return {
      location: locationOf(startOf(root.directory), cwd),
      message: `module "${call.name}" is not compared: its call is gone, and at the earlier commit it is not at hand; --fetch downloads modules`,
    };
  });
}

export function describePair(project: Project, pair: RootPair): { changes: ObjectDiff[]; notCompared: Remark[] } {
  const { releases, uncompared } = pair.changes;
  const objects = [...pair.changes.objects, ...pair.changes.deployed];
  const changedReleases = releases.filter(({ action, isPlanned }) => action !== "update" || isPlanned);
  const gone = goneCalls(project, pair);
  if (objects.length + changedReleases.length + uncompared.length === 0) return { changes: [], notCompared: gone };
  const description = new Description(project, pair);
  const start = locationOf(startOf(pair.root.directory), project.cwd);
  const instances = new Map(pair.root.cluster.instances.map((instance) => [instance.address, instance]));
  const notCompared = [
    ...groupBy(uncompared, ({ thing, cause }) => `${thing.owner.address} ${cause}`).values(),
  ].flatMap(([first]) => {
    if (!first) return [];
    const { thing, cause, isEarlier } = first;
    const own = instances.get(thing.owner.address);
    const location = own
      ? description.place(own.resource.block.header, thing.instance === own ? thing : undefined)
      : thing.owner.deployer && project.loader.files.kind(thing.owner.header.file.path)
        ? description.place(thing.owner.header, thing)
        : undefined;
    return {
      location: location ?? start,
      message: `${thing.owner.address} is not compared: ${isEarlier ? "at the earlier commit, " : ""}${cause}`,
    };
  });
  const changes = [
    ...objects.map((one) => description.ofObject(one)),
    ...changedReleases.map((one) => description.ofRelease(one)),
  ];
  return masked(pair, { changes, notCompared: [...notCompared, ...gone] });
}
