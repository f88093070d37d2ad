import type { Field } from "../kubernetes/model/field.js";
import type { KubeObject } from "../kubernetes/model/object.js";
import { layoutOf } from "../kubernetes/model/parts.js";
import { roleOf } from "../kubernetes/releases/hooks.js";
import type { TerraformObject } from "../kubernetes/sources/terraform.js";
import { spelledPath } from "../kubernetes/typed/schema.js";
import { isImported } from "../terraform/imports.js";
import type { ResourceInstance } from "../terraform/instances/resource-instance.js";
import type { ProviderVersion } from "../terraform/provider-version.js";
import { withCredentialsMarked } from "../values/credentials.js";
import { addressOfInstance } from "./addresses.js";
import type { ObjectChange, ReleaseChange } from "./change.js";
import { type Difference, differencesOf, namesIn } from "./differences.js";
import { type Pair, paired } from "./match.js";
import { isAsBefore, mayUpgradeUnseen } from "./releases.js";
import { forcesReplacement, isLeftAsItIs } from "./replacements.js";
import { nameKey, type Sides } from "./sides.js";

type Fate = Pick<ObjectChange, "action" | "cause" | "forcing">;

export function identityInCluster(object: KubeObject): string | undefined {
  const key = nameKey(object.name, object.isNamespaced === false ? undefined : object.namespace);
  return key && `${object.qualifiedKind} ${key}`;
}

/** The changes to an object's name or namespace that certainly make it another object. */
export function certainRenamings(before: KubeObject, after: KubeObject): Difference[] {
  const names = before.isNamespaced === false ? (["name"] as const) : (["name", "namespace"] as const);
  return names
    .flatMap((name) => differencesOf(before[name], after[name]).map((one) => ({ ...one, path: ["metadata", name] })))
    .filter((difference) => difference.isCertain && !difference.before.isAbsent);
}

/** Helm makes a hook anew for each run, and installs what is in `crds` only once. Neither is part of the release. */
export function roleInChart({ origin: { template } }: KubeObject): "hook" | "definition" | undefined {
  if (template?.document.isDefinitionFile) return "definition";
  return template && roleOf(template.chart, template.document) !== "object" ? "hook" : undefined;
}

export function isKeptByHelm(object: KubeObject): boolean {
  const policy = object.get("metadata", "annotations", "helm.sh/resource-policy");
  return (
    object.origin.template !== undefined &&
    (roleInChart(object) !== undefined || policy.or("").compare("keep") !== "different")
  );
}

/** The provider deletes nothing for such a `kubectl_manifest`. */
function isOnlyApplied(object: TerraformObject): boolean {
  return object.argument("apply_only").or("false").text !== "false";
}

/** Whether a hook is certainly there after an install. */
function outlastsInstall(hook: TerraformObject): boolean {
  const annotation = (name: string): Field => hook.get("metadata", "annotations", `helm.sh/${name}`);
  const policy = annotation("hook-delete-policy").or("").text;
  return /(pre|post)-install/.test(annotation("hook").text ?? "") && policy?.includes("hook-succeeded") === false;
}

/** For an object that moves into or out of the release's own manifest, while the chart still has it. */
function fateOfNewRole(before: TerraformObject, after: TerraformObject): Fate | undefined {
  const [was, is] = [before, after].map(roleInChart);
  const isInDoubt = ({ origin: { template } }: TerraformObject): boolean =>
    template !== undefined && roleOf(template.chart, template.document) === "unknown";
  if (was === is || (was && is) || [before, after].some(isInDoubt)) return undefined;
  if (!was) return { action: isKeptByHelm(before) ? "leave" : "delete", cause: "left the release" };
  return was === "definition" || outlastsInstall(before) ? { action: "update", cause: "joins the release" } : undefined;
}

function isIgnored({ schema, owner, origin }: TerraformObject, { path }: Difference): boolean {
  if (origin.template) return false;
  const names = schema ? spelledPath(schema, namesIn(path)) : namesIn(path);
  const words = names.flatMap((name) => name.match(/[A-Za-z_][\w-]*/g) ?? []);
  // An entry for a part of what has changed may cover all that matters in it.
  return owner.lifecycle.ignored.some((steps) =>
    steps.slice(0, words.length).every((step, index) => step === "*" || step === words[index]),
  );
}

export function withSecretsHidden({ root, kind }: KubeObject): Field {
  return kind === "CustomResourceDefinition" ? root : root.with(withCredentialsMarked(root.value));
}

/** Whether it exists depends on a value that is not known. */
function mayBeAbsent({ root }: TerraformObject): boolean {
  return root.value.when !== undefined;
}

export class ObjectChanges {
  private readonly releases = new Map<ResourceInstance, ReleaseChange>();

  constructor(
    private readonly sides: Sides,
    releases: readonly ReleaseChange[],
    private readonly provider: ProviderVersion,
  ) {
    for (const change of releases)
      for (const release of [change.before, change.after]) if (release) this.releases.set(release.instance, change);
  }

  /** Those that change. */
  all(): ObjectChange[] {
    const { before, after } = this.sides;
    const isCompared = ({ instance, origin }: TerraformObject): boolean => {
      const release = this.releases.get(instance);
      return !origin.template || (release !== undefined && !isAsBefore(release));
    };
    const part = ({ origin, qualifiedKind }: TerraformObject): string =>
      origin.template ? `${origin.template.document.template} ${qualifiedKind}` : "";
    const [olds = [], news = []] = [before, after].map(({ cluster }) => cluster.objects().filter(isCompared));
    return paired(olds, news, this.sides.likenesses(identityInCluster, part)).flatMap((pair) => this.changesOf(pair));
  }

  private changesOf({ before, after, isAmbiguous }: Pair<TerraformObject>): ObjectChange[] {
    if (!before || !after) return this.alone(before, after);
    const isRenamed = before.qualifiedKind !== after.qualifiedKind || this.renaming(before, after) !== undefined;
    // Of many objects of one template, it cannot be told which has become which.
    if (isRenamed && isAmbiguous) return [...this.alone(before, undefined), ...this.alone(undefined, after)];
    const differences = differencesOf(withSecretsHidden(before), withSecretsHidden(after), layoutOf(after)).filter(
      (difference) =>
        !isIgnored(after, difference) &&
        !(after.schema && isLeftAsItIs(after.schema, difference)) &&
        // It may be written on one side, and come from the release on the other.
        (difference.path.join() !== "metadata,namespace" ||
          differencesOf(before.namespace, after.namespace).length > 0),
    );
    const release = this.releases.get(before.instance);
    const mayBeElsewhere = !after.origin.template && this.sides.noteDoubts(before, after);
    const fate = this.fateOf(before, after, differences, isRenamed);
    if (!fate) return [];
    const isCertain =
      !isAmbiguous &&
      !mayBeElsewhere &&
      (fate.cause !== "force_new" || after.argument("force_new").text !== undefined) &&
      ![before, after].some(mayBeAbsent) &&
      release?.isCertain !== false &&
      (release?.after?.instance === after.instance || this.sides.existTogether(before, after));
    const isKept = this.isKept(before);
    return [
      { before, after, ...fate, differences, release, isKept, isCertain, stateAddress: this.sides.addressOf(before) },
    ];
  }

  private isKept(old: TerraformObject): boolean {
    return isKeptByHelm(old) || isOnlyApplied(old) || this.sides.isForgotten(old);
  }

  /** The field by which the object is certainly another one now. */
  private renaming(before: TerraformObject, after: TerraformObject): Difference | undefined {
    return certainRenamings(before, after).find((difference) => !isIgnored(after, difference));
  }

  /** Nothing for an object that stays as it is. */
  private fateOf(
    before: TerraformObject,
    after: TerraformObject,
    differences: readonly Difference[],
    isRenamed: boolean,
  ): Fate | undefined {
    const release = this.releases.get(before.instance);
    const isInOneRelease = release !== undefined && release.after?.instance === after.instance;
    if (isInOneRelease) return this.fateInRelease(release, before, after, differences, isRenamed);
    if (before.origin.template ?? after.origin.template)
      return { action: this.isKept(before) ? "update" : "replace", cause: "new owner" };
    if (isRenamed) return { action: "replace", cause: "new name", forcing: this.renaming(before, after) };
    const move = this.sides.moveOf(before, after);
    const isTakenOver =
      (isOnlyApplied(before) || this.sides.isForgotten(before)) && after.origin.whenItExists !== "fails";
    if (move && !isTakenOver) return { action: "replace", cause: move };
    if (differences.length === 0) return undefined;
    // An import starts from what the cluster has, of which the old code tells little.
    if (isImported(after.instance) && this.sides.isForgotten(before)) return { action: "update", cause: "new owner" };
    const forcing = this.forcing(before, after, differences);
    if (forcing) return { action: "replace", cause: "field", forcing };
    return after.argument("force_new").or("false").text === "false" || isOnlyApplied(before)
      ? { action: "update" }
      : { action: "replace", cause: "force_new" };
  }

  private forcing(
    before: TerraformObject,
    after: TerraformObject,
    differences: readonly Difference[],
  ): Difference | undefined {
    const certain = differences.filter(({ isCertain }) => isCertain);
    if (after.schema) return certain.find(forcesReplacement(before, after.schema, this.provider));
    return after.origin.demandsExactCopy ? certain.find(({ path }) => path[0] === "apiVersion") : undefined;
  }

  private fateInRelease(
    release: ReleaseChange,
    before: TerraformObject,
    after: TerraformObject,
    differences: readonly Difference[],
    isRenamed: boolean,
  ): Fate | undefined {
    const role = roleInChart(after);
    const isReinstalled = release.action === "replace" && !release.isKept;
    const ofNewRole = isReinstalled || isRenamed ? undefined : fateOfNewRole(before, after);
    if (differences.length === 0 && !isRenamed && !ofNewRole && (!isReinstalled || role === "definition"))
      return undefined;
    if (!release.isPlanned && release.after && !mayUpgradeUnseen(release.after))
      return { action: "skip", cause: "same chart version" };
    if (ofNewRole) return ofNewRole;
    if (role === "definition") return { action: "skip", cause: "crds folder" };
    if (role === "hook") return { action: "update", cause: "hook" };
    if (isReinstalled) return { action: "replace", cause: "new release" };
    return isRenamed
      ? { action: "replace", cause: "new name", forcing: this.renaming(before, after) }
      : { action: "update" };
  }

  private alone(before: TerraformObject | undefined, after: TerraformObject | undefined): ObjectChange[] {
    const object = (before ?? after) as TerraformObject;
    const release = this.releases.get(object.instance);
    const staying = release?.before && release.after;
    // The release may have a new address, at which it is the other side that must be seen.
    const other = staying && (before ? release.after : release.before);
    const cause = other && (before ? this.sides.after : this.sides.before).whyUnseen(addressOfInstance(other.instance));
    if (cause) {
      this.sides.uncompared.push({ thing: object, isEarlier: !before, cause });
      return [];
    }
    const stateAddress = before && this.sides.addressOf(before);
    const change: ObjectChange | undefined = staying
      ? { before, after, action: "add", differences: [], stateAddress, isCertain: true }
      : this.sides.alone(before, after);
    if (!change) return [];
    const isCertain = !mayBeAbsent(object) && (staying ? release.isCertain : change.isCertain);
    const isKept = before !== undefined && (change.isKept === true || isKeptByHelm(before) || isOnlyApplied(before));
    const common = { ...change, release, isKept, isCertain };
    if (staying && !release.isPlanned && !mayUpgradeUnseen(staying))
      return [{ ...common, action: "skip", cause: "same chart version" }];
    if (staying && after && roleInChart(after) === "definition" && release.action !== "replace")
      return [{ ...common, action: "skip", cause: "crds folder" }];
    if (!before) return [common];
    return [
      {
        ...common,
        action: isKept ? "leave" : "delete",
        cause: !staying ? undefined : release.action === "replace" ? "new release" : "left the chart",
      },
    ];
  }
}
