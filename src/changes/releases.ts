import type { Field } from "../kubernetes/model/field.js";
import type { Release } from "../kubernetes/releases/release.js";
import { isPinned } from "../kubernetes/releases/remote-chart.js";
import type { HelmRelease } from "../kubernetes/sources/helm/helm-release.js";
import { hasReplaceTrigger } from "../terraform/blocks.js";
import { withCredentialsMarked } from "../values/credentials.js";
import { object } from "../values/value.js";
import type { ReleaseChange } from "./change.js";
import { type Difference, differencesOf, essenceOf, namesIn } from "./differences.js";
import { paired } from "./match.js";
import { isSteady, nameKey, type Sides } from "./sides.js";

function summaryOf({ root, summary }: HelmRelease): Field {
  return root.with(withCredentialsMarked(object(new Map(Object.entries(summary)))));
}

function isIgnored({ owner }: HelmRelease, { path }: Difference): boolean {
  return owner.lifecycle.ignored.some(([first]) => first === undefined || first === path[0]);
}

/** The argument to blame: a new name, namespace, version or chart, or else the only one that has changed. */
function culpritOf(now: HelmRelease, differences: readonly Difference[]): Field | undefined {
  const of = (name: string): Difference | undefined => differences.find(({ path }) => path[0] === name);
  const only = differences.length === 1 ? differences[0] : undefined;
  const { after } = of("name") ?? of("namespace") ?? of("version") ?? of("chart") ?? only ?? {};
  const field = after?.isWritten ? after : after?.parent;
  return field?.value.at ? now.root.with(field.value) : undefined;
}

/** With no version or a range, the cluster has what was newest at some apply, and we have what is newest now. */
export function floats({ source }: Release): boolean {
  return source.kind === "remote" && !isPinned(source.chart);
}

function changeOf(
  sides: Sides,
  before: HelmRelease,
  after: HelmRelease,
  isAmbiguous: boolean,
): ReleaseChange | undefined {
  const mayBeElsewhere = sides.noteDoubts(before, after);
  const written = differencesOf(before.root, after.root);
  const planned = written.filter((difference) => !isIgnored(after, difference));
  if (planned.length < written.length && planned.length > 0) {
    const cause = "ignore_changes holds back a part of its change";
    return void sides.uncompared.push({ thing: after, isEarlier: false, cause });
  }
  const differences = planned.length > 0 ? differencesOf(summaryOf(before), summaryOf(after)) : [];
  const renamed = differences.find(({ path }) => /^(name|namespace)$/.test(namesIn(path).join()));
  const move = renamed ? undefined : sides.moveOf(before, after);
  const [oldVersion, newVersion] = [before, after].map(({ chart }) => chart?.tree?.chart.version);
  const isBumped = oldVersion !== newVersion && after.root.get("version").isAbsent;
  return {
    before,
    after,
    action: renamed?.isCertain || move ? "replace" : "update",
    cause: renamed?.isCertain ? "new name" : move,
    differences,
    forcing: renamed,
    stateAddress: sides.addressOf(before),
    isKept: sides.isForgotten(before),
    isPlanned: planned.length > 0 || isBumped || move !== undefined,
    culprit: culpritOf(after, differences),
    isCertain:
      !isAmbiguous &&
      !mayBeElsewhere &&
      (oldVersion === newVersion || renamed !== undefined || move !== undefined || ![before, after].some(floats)) &&
      renamed?.isCertain !== false &&
      sides.existTogether(before, after) &&
      (written.length === 0 || planned.length > 0),
  };
}

/** Whether Terraform may upgrade a release although its arguments read as before. */
export function mayUpgradeUnseen({ root, instance }: HelmRelease): boolean {
  const provider = instance.provider.block;
  // With this experiment, the provider renders the chart when it plans.
  const rendersAtPlan = [
    ...(provider?.attributes.map(({ name }) => name) ?? []),
    ...(provider?.blocks.map(({ type }) => type) ?? []),
  ].includes("experiments");
  return hasReplaceTrigger(instance.resource.block) || rendersAtPlan || !isSteady(root.value);
}

/** Every release of either side, changed or not. One that cannot be compared is left out. */
export function releaseChanges(sides: Sides): ReleaseChange[] {
  const identity = ({ name, namespace }: HelmRelease): string | undefined => nameKey(name, namespace);
  const likenesses = sides.likenesses(identity, () => "");
  return paired(sides.before.cluster.releases, sides.after.cluster.releases, likenesses).flatMap(
    ({ before, after, isAmbiguous }) => {
      if (before && after) return changeOf(sides, before, after, isAmbiguous) ?? [];
      const change = sides.alone(before, after);
      return change ? { ...change, isPlanned: true, culprit: undefined } : [];
    },
  );
}

/** The very same chart with the same arguments gives the same objects, which then need not be compared. */
export function isAsBefore({ before, after, isPlanned }: ReleaseChange): boolean {
  const [old, now] = [before?.chart, after?.chart];
  return (
    !isPlanned &&
    old?.tree === now?.tree &&
    old?.target?.kubernetes === now?.target?.kubernetes &&
    before !== undefined &&
    after !== undefined &&
    essenceOf(before.root.value) === essenceOf(after.root.value)
  );
}
