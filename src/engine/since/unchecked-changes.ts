import path from "node:path";
import { isInside } from "../../files/paths.js";
import { textOf } from "../../files/source.js";
import { handoverIn } from "../../kubernetes/model/handover.js";
import type { Value } from "../../values/value.js";
import { keyOfRoot } from "../roots/definition.js";
import { toPlain } from "../snapshot/fields.js";
import { symbolOf } from "../../values/symbols.js";
import { locationOf } from "../findings/locations.js";
import type { RootFinding } from "../findings/merge.js";
import type { LintOptions } from "../options.js";
import { UNCHECKED_CHANGE } from "../own-rules.js";
import type { Annotation, Remark } from "../result.js";
import { notCheckedIn, type Notice, remarkOf, subjectOf } from "../roots/not-checked.js";
import { evaluateRoot, type Root } from "../roots/root.js";
import { UNIT, valuesOfRoot } from "../roots/survey.js";
import type { Project } from "../run/project.js";
import type { WorkedRoot } from "../run/schedule.js";
import { maskOf } from "../secrets/mask.js";
import { Suppressions } from "../suppress/suppressions.js";
import { afterFetch, isChosen, reasonFor, unchecked } from "../unchecked.js";
import type { EarlierSide } from "./earlier-side.js";

/** `toPlain` masks secrets, and so would miss a change to one. It serves only where a part is not known. */
function comparable(value: Value): unknown {
  return symbolOf(value) ?? toPlain(value);
}

/** One root at one commit. */
class Side {
  readonly notices: readonly Notice[];
  /** By subject: all that it is given. It may hold secrets, and is only compared. */
  private readonly states = new Map<string, string>();

  constructor(readonly root: Root) {
    const { cluster, unit } = root;
    const add = (subject: string, state: unknown): void =>
      void this.states.set(subject, (this.states.get(subject) ?? "") + JSON.stringify(state));
    this.notices = notCheckedIn(root).skips.filter(({ subject }) => subject !== undefined);
    for (const { module } of cluster.configuration.tree.nodes)
      for (const name of module.calls.keys()) add(`module.${name}`, "");
    if (unit) add(UNIT, unit.source.at && textOf(unit.source.at));
    for (const { address, block, value } of valuesOfRoot(root))
      for (const subject of new Set([address, block])) add(subject, comparable(value));
    // The templates of a local chart are an input too.
    for (const { release, rendering } of cluster.charts)
      add(
        release.owner.address,
        rendering?.documents.map(({ value }) => toPlain(value)),
      );
    const { whole, configuration } = cluster;
    const deployed = [...whole.objects(), ...whole.releases, ...(handoverIn(configuration)?.gaps ?? [])];
    for (const { address, deployer } of new Map(deployed.map(({ owner }) => [owner.address, owner])).values())
      if (deployer) add(address, comparable(deployer.declaration.value));
    for (const object of whole.objects())
      if (object.owner.deployer && !object.origin.template) add(subjectOf(object), comparable(object.root.value));
    // Its values and its version may come from other objects and files.
    for (const { owner, documents, chartName } of whole.releases)
      if (owner.deployer)
        add(
          owner.address,
          [...documents, chartName.version].map(({ value }) => comparable(value)),
        );
  }

  stateOf({ subject = "" }: Notice): string | undefined {
    return this.states.get(subject);
  }

  /** Whether it has the thing that a notice of the other side is about, and has checked it. */
  hasChecked(notice: Notice): boolean {
    const covers = ({ subject, kind, reason }: Notice): boolean =>
      subject === notice.subject &&
      (kind === "chart-part" ? reason === notice.reason : kind === "chart" || kind === notice.kind);
    return this.stateOf(notice) !== undefined && !this.notices.some(covers);
  }
}

function findingOf(
  { settings, cwd }: Project,
  remark: Remark,
  location: Annotation,
  lostSince?: string,
): RootFinding[] {
  const file = path.resolve(cwd, location.file);
  const { level = lostSince === undefined ? "note" : "warning" } = settings.rule(UNCHECKED_CHANGE.id, file);
  const message = `${lostSince === undefined ? "this has changed, and" : `this was checked at ${lostSince}, and now`} ${remark.cause}`;
  const common = { related: [], assumptions: [], varFiles: [], variant: remark.reason };
  return level === "off"
    ? []
    : [{ rule: UNCHECKED_CHANGE.id, level, message, help: remark.cure ?? "", location, ...common }];
}

function inRoot(
  project: Project,
  { ref, hasFetched }: { ref: string; hasFetched?: boolean },
  shown: readonly Remark[],
  now: Side,
  before: Side | undefined,
  added: ReadonlySet<RootFinding>,
): RootFinding[] {
  const { cluster } = now.root;
  const [mask, suppressions] = [maskOf(cluster), new Suppressions(cluster.files)];
  const isShown = ({ location: { file, line } }: Remark): boolean =>
    shown.some(({ location }) => location.file === file && location.line === line);
  return now.notices.flatMap((notice) => {
    const { at, reason, instance } = notice;
    const masked = mask.inResult(remarkOf(notice, project.cwd));
    const remark = hasFetched ? afterFetch(masked) : masked;
    const isLost = reason !== undefined && reasonFor(reason).isLoss === true && before?.hasChecked(notice) === true;
    if (!isShown(remark) || (!isLost && before?.stateOf(notice) === now.stateOf(notice))) return [];
    // Its own finding says more.
    if (reason === "broken-object" || reason === "not-found") {
      if ([...added].some(({ resource }) => resource === instance?.resource.address)) return [];
    }
    const calls = instance?.module.callers.map(({ call }) => call.block.header) ?? [];
    const anchors = [at, instance?.resource.block.header ?? at, ...calls];
    if (suppressions.suppresses({ rule: UNCHECKED_CHANGE.id, anchors })) return [];
    // A downloaded module is not in the repository, so the finding goes on its call.
    const place =
      [at, ...calls].find(({ file }) => !cluster.loader.isDownloaded(file.path)) ?? now.root.unit?.sourceAt ?? at;
    const location = { ...locationOf(place, project.cwd), excerpt: mask.excerptOf(place) };
    return findingOf(project, remark, location, isLost ? ref : undefined);
  });
}

/** Where the commit's chart is not at hand, its findings are not known, and all of today's look new. */
function uncomparedCharts(
  project: Project,
  ref: string,
  now: Side,
  before: Side,
  added: ReadonlySet<RootFinding>,
): Remark[] {
  const blamed = new Set([...added].map(({ resource }) => resource));
  return before.notices.flatMap((notice) => {
    const release = now.root.cluster.releases.find(({ instance }) => instance.address === notice.subject);
    const { address, block } = release?.instance.resource ?? {};
    if (notice.reason !== "not-in-cache" || !block || !blamed.has(address) || !now.hasChecked(notice)) return [];
    const message = `the chart that ${address} has at ${ref} is not checked, so its old findings may be shown as new`;
    return { ...unchecked("not-in-cache", message), location: locationOf(block.header, project.cwd) };
  });
}

/** The commit holds a file in its sealed form, though the checkout has it open. No filter is run to open it. */
function uncomparedFiles(ref: string, now: readonly Remark[], before: readonly Remark[]): Remark[] {
  const sealedIn = (remarks: readonly Remark[]): Remark[] =>
    remarks.filter(({ reason }) => reason === "encrypted-file");
  const stillSealed = new Set(sealedIn(now).map(({ location }) => location.file));
  const cause = `this file is encrypted or kept in Git LFS at ${ref}, so old findings may be shown as new`;
  return sealedIn(before)
    .filter(({ location }) => !stillSealed.has(location.file))
    .map(({ location }) => ({ ...unchecked("sealed-earlier", cause), location }));
}

/** Whether a change reaches something that no root reads. A kustomization stands for its folder. */
export function isChanged({ cwd }: Project, { changed }: EarlierSide, { location, kind }: Remark): boolean {
  const file = path.resolve(cwd, location.file);
  return changed.some((other) => isInside(kind === "kustomization" ? path.dirname(file) : file, other));
}

/** A finding for each changed thing that was not checked, since no other finding can tell of a mistake in it. */
export function uncheckedChanges(
  project: Project,
  reached: readonly WorkedRoot[],
  earlier: EarlierSide,
  earlierRoots: readonly WorkedRoot[],
  added: ReadonlySet<RootFinding>,
  { hasFetched }: LintOptions,
): { findings: RootFinding[]; skipped: Remark[] } {
  const keyOf = ({ definition }: WorkedRoot): string => keyOfRoot({ ...definition, module: "" });
  const byKey = new Map(earlierRoots.map((root) => [keyOf(root), root]));
  const uncheckedOf = (root: WorkedRoot | undefined): Remark[] =>
    root?.value.result.skipped.filter(
      ({ kind, location }) => kind && !project.settings.isExcluded(path.resolve(project.cwd, location.file)),
    ) ?? [];
  const files = [...project.passedOver, ...reached.flatMap(uncheckedOf).filter(({ kind }) => kind === "file")];
  const findings = files
    .filter((remark) => !isChosen(remark) && isChanged(project, earlier, remark))
    .flatMap((remark) => findingOf(project, remark, { ...remark.location, excerpt: "" }));
  const skipped: Remark[] = [];
  for (const root of reached) {
    const old = byKey.get(keyOf(root));
    const shown = uncheckedOf(root);
    if (shown.length + uncheckedOf(old).length === 0) continue;
    if (root.value.result.findings.some((finding) => added.has(finding)))
      skipped.push(...uncomparedFiles(earlier.ref, shown, uncheckedOf(old)));
    const now = new Side(evaluateRoot(project, root.definition));
    const before = old && earlier.project && new Side(evaluateRoot(earlier.project, old.definition));
    findings.push(...inRoot(project, { ref: earlier.ref, hasFetched }, shown, now, before, added));
    if (before) skipped.push(...uncomparedCharts(project, earlier.ref, now, before, added));
    for (const side of [project, earlier.project]) side?.loader.release(() => false);
  }
  return { findings, skipped };
}
