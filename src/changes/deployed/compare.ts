import type { KubeObject } from "../../kubernetes/model/object.js";
import type { Deployer, Owner } from "../../kubernetes/model/owner.js";
import { layoutOf } from "../../kubernetes/model/parts.js";
import type { Release } from "../../kubernetes/releases/release.js";
import type { ResourceInstance } from "../../terraform/instances/resource-instance.js";
import type { Address } from "../addresses.js";
import type { DeployedChange, ObjectChange } from "../change.js";
import { type Difference, differencesOf } from "../differences.js";
import { type Pair, paired } from "../match.js";
import { certainRenamings, identityInCluster, roleInChart, withSecretsHidden } from "../objects.js";
import { refusalsOf } from "../refusals.js";
import type { Sides } from "../sides.js";
import { asksToStay, isForced, isHook, isInstalledByHelm, isLeftAlone, mayBeHeldBack } from "./conduct.js";
import { type ReleasePair, releasePairs } from "./releases.js";
import { Removals } from "./removal.js";
import { DeployedSide, idOf, lineOf, PINNED } from "./side.js";

type Fate = Partial<DeployedChange> & Pick<DeployedChange, "action">;

const fileOf = ({ root, origin }: KubeObject): string | undefined =>
  origin.template?.document.template ?? root.value.at?.file.path;
const conditionsOf = ({ root, owner }: KubeObject): string =>
  [...(root.value.when ?? []), ...owner.when].map(({ subject, holds }) => `${holds} ${subject}`).join();

/** The same owner and name; then the same name; then the same owner, file and kind. */
const LIKENESSES = [
  (object: KubeObject) => identityInCluster(object)?.concat(idOf(object)),
  (object: KubeObject) => identityInCluster(object)?.concat(object.world),
  (object: KubeObject) => `${idOf(object)} ${fileOf(object)} ${object.qualifiedKind}`,
];

/** The field by which the object is certainly another one now. */
function renaming(before: KubeObject, after: KubeObject): Difference | undefined {
  return certainRenamings(before, after).find((difference) => !difference.after.isAbsent);
}

/** What the controllers do to their objects when the earlier commit gives way to the working tree. */
class DeployedChanges {
  private readonly before: DeployedSide;
  private readonly after: DeployedSide;
  private readonly releases: ReadonlyMap<Release | undefined, ReleasePair>;
  private readonly removals: Removals;
  private readonly owners = new Map<string | undefined, Owner>();

  constructor(
    private readonly sides: Sides,
    terraform: readonly ObjectChange[],
  ) {
    const addressOf = (instance: ResourceInstance): Address => sides.addressOf({ instance });
    [this.before, this.after] = [new DeployedSide(sides.before, addressOf), new DeployedSide(sides.after, addressOf)];
    this.releases = releasePairs(this.before, this.after);
    this.removals = new Removals(this.before, this.after, terraform);
    for (const { owner } of [...this.after.objects, ...this.after.releases])
      for (const one of lineOf(owner)) this.owners.set(one.deployer?.id ?? one.address, one);
  }

  all(): DeployedChange[] {
    for (const release of this.after.releases) {
      const cause = release.chart?.isSeenInFull ? undefined : this.after.whyUnseen(release.owner);
      // With no chart on either side, there is no object that would show it.
      if (cause && !this.releases.get(release)?.hasSameInputs) this.noteUncompared(release.owner, cause);
    }
    const [olds = [], news = []] = [this.before, this.after].map(({ objects }) =>
      objects.filter((object) => !this.releaseOf(object)?.isAsBefore),
    );
    return paired(olds, news, LIKENESSES).flatMap((pair) => this.changesOf(pair));
  }

  private releaseOf({ origin }: KubeObject): ReleasePair | undefined {
    return this.releases.get(origin.template?.chart.release);
  }

  private noteUncompared(owner: Owner, cause: string, isEarlier = false): [] {
    this.sides.uncompared.push({ thing: { owner: this.owners.get(owner.deployer?.id) ?? owner }, isEarlier, cause });
    return [];
  }

  private changesOf({ before, after, isAmbiguous }: Pair<KubeObject>): DeployedChange[] {
    if (!before || !after) return before ? this.removed(before) : this.added(after as KubeObject);
    const forcing = renaming(before, after);
    const isPruned = (): boolean => !this.after.whyUnseen(before.owner) && this.removals.of(before).action === "delete";
    if (forcing && (isAmbiguous || !isPruned())) return [...this.removed(before), ...this.added(after)];
    const differences = differencesOf(withSecretsHidden(before), withSecretsHidden(after), layoutOf(after));
    const release = this.releaseOf(before);
    const isCertain = !isAmbiguous && release?.isCertain !== false && conditionsOf(before) === conditionsOf(after);
    const change = { before, after, action: "update", differences, forcing, isCertain } as const;
    const fate = this.fateOf(change, before, after);
    if (!fate) return [];
    if (this.before.isPinned(before.owner) || this.after.isPinned(after.owner))
      return this.noteUncompared(after.owner, PINNED);
    const isHeld = mayBeHeldBack(after, after.owner.deployer as Deployer) || before.root.value.when !== undefined;
    return [{ ...change, ...fate, isCertain: isCertain && !isHeld && fate.isCertain !== false }];
  }

  /** Nothing for an object that stays as it is. */
  private fateOf(change: DeployedChange, before: KubeObject, after: KubeObject): Fate | undefined {
    const [release, deployer] = [this.releaseOf(before), after.owner.deployer as Deployer];
    if (idOf(before) !== idOf(after)) {
      const { action, isCertain } = this.removals.of(before);
      const mayGo = action === "delete" && !this.after.whyUnseen(before.owner) && !isHook(before);
      if (mayGo) return { action: "replace", cause: "new owner", isCertain };
    }
    if (release?.isReinstalled && !asksToStay(before, deployer, "Delete"))
      return { action: "replace", cause: "new release" };
    if (change.differences.length === 0 && !change.forcing) return undefined;
    if (release?.isStale) return { action: "skip", cause: "same chart version" };
    if (change.forcing) return { action: "replace", cause: "new name", isCertain: this.removals.of(before).isCertain };
    if (isHook(after)) return { action: "update", cause: "hook" };
    if (isLeftAlone(after)) return { action: "skip", cause: "left alone" };
    if (isInstalledByHelm(after) && roleInChart(after) === "definition") {
      const policy = deployer.declaration.get("spec", "upgrade", "crds");
      if (policy.or("").compare("CreateReplace") === "different") return { action: "skip", cause: "crds folder" };
    }
    const forces = isForced(after, deployer);
    const [refusal] = forces === false ? [] : refusalsOf(this.sides.after.cluster.whole, change);
    if (!refusal) return { action: "update" };
    const forcing = "difference" in refusal ? refusal.difference : undefined;
    return { action: "replace", cause: "field", forcing, isCertain: forces === true };
  }

  private added(after: KubeObject): DeployedChange[] {
    if (this.after.isPinned(after.owner)) return this.noteUncompared(after.owner, PINNED);
    const cause = this.before.whyUnseen(after.owner);
    if (cause) return this.noteUncompared(after.owner, cause, true);
    const release = this.releaseOf(after);
    const isCertain = conditionsOf(after) === "" && release?.isCertain !== false;
    const fate = release?.isStale ? ({ action: "skip", cause: "same chart version" } as const) : undefined;
    return [{ before: undefined, after, action: "add", ...fate, differences: [], isCertain }];
  }

  private removed(before: KubeObject): DeployedChange[] {
    const { owner, origin } = before;
    const cause = this.before.isPinned(owner) ? PINNED : this.after.whyUnseen(owner);
    if (cause) return this.noteUncompared(owner, cause);
    const release = this.releaseOf(before);
    const fate: Fate = release?.isStale ? { action: "skip", cause: "same chart version" } : this.removals.of(before);
    const heir = lineOf(owner)
      .map((one) => this.owners.get(one.deployer?.id ?? one.address))
      .find(Boolean);
    const isHeld = mayBeHeldBack(before, this.after.deployerOf(owner) ?? (owner.deployer as Deployer));
    const isCertain = fate.isCertain !== false && conditionsOf(before) === "" && release?.isCertain !== false;
    const isDropped = origin.template ? release !== undefined : this.isDropped(before);
    return [
      {
        before,
        after: undefined,
        ...fate,
        differences: [],
        heir,
        isDropped,
        isCertain: isCertain && (!isHeld || fate.action === "leave"),
      },
    ];
  }

  /** Its deployer and its file are both still there, but the deployer no longer reads the file. */
  private isDropped(before: KubeObject): boolean {
    const file = fileOf(before);
    if (file === undefined || !this.after.deployerOf(before.owner) || !this.after.hasFile(file)) return false;
    return !this.after.reads(file);
  }
}

export function deployedChanges(sides: Sides, terraform: readonly ObjectChange[]): DeployedChange[] {
  return new DeployedChanges(sides, terraform).all();
}
