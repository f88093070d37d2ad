import path from "node:path";
import { ancestorsOf, isInside } from "../files/paths.js";
import { ONLY_APPLIES, plainOwner, type Owner } from "../kubernetes/model/owner.js";
import { Field } from "../kubernetes/model/field.js";
import type { HandStarts } from "../kubernetes/sources/handing-over.js";
import { Attempt } from "../kubernetes/sources/kustomize/attempt.js";
import { builderOf } from "../kubernetes/sources/kustomize/builder.js";
import { asSent } from "../kubernetes/sources/kustomize/rework.js";
import type { RepositoryFiles } from "../kustomize/files.js";
import { child, itemsAt, textAt } from "../kustomize/nodes.js";
import { groupBy } from "../support/group-by.js";
import { mayAppearLater } from "../terraform/missing-files.js";
import { string, type Value } from "../values/value.js";
import { deployedOrigin } from "./deployment.js";
import { Follower, type Surroundings } from "./follower.js";
import { kustomized } from "./kustomized.js";
import { holdsPlaceholder, isInTemplate, withoutPlaceholders } from "./placeholders.js";
import { isFixedRevision } from "./repository.js";
import { scopeIn } from "./scope.js";
import { readableDocuments } from "./walk.js";

/** `flux bootstrap` writes these. */
const BOOTSTRAP_FILES = /(^|\/)flux-system(\/gotk-(components|sync)\.yaml)?$/;

/** For each file and folder that a kustomization names: the folders of those that do. */
function usersAmong(files: RepositoryFiles, kustomizations: readonly string[]): Map<string, string[]> {
  const uses = kustomizations.flatMap((file) => {
    const [kustomization] = readableDocuments(files, file);
    const names = ["resources", "bases", "components", "patchesStrategicMerge", "patches"].flatMap((list) =>
      itemsAt(kustomization, list),
    );
    const user = path.dirname(file);
    return names
      .flatMap((name) => textAt(name) ?? textAt(name, "path") ?? [])
      .map((name) => ({ used: path.resolve(user, name), user }));
  });
  return new Map([...groupBy(uses, ({ used }) => used)].map(([used, all]) => [used, all.map(({ user }) => user)]));
}

/** What a person applies to get a file into the cluster: the outermost kustomizations that use it, or else the file. */
function outermost(place: string, users: ReadonlyMap<string, readonly string[]>): string[] {
  const reached = new Set([place]);
  for (const one of reached) for (const user of users.get(one) ?? []) reached.add(user);
  return [...reached].filter((one) => !users.has(one));
}

/** The folders that the Flux Kustomizations in a file deploy, but for the top one. Of a path with a variable, the part before. */
function foldersDeployedBy(files: RepositoryFiles, file: string): string[] {
  return readableDocuments(files, file)
    .filter(isFluxKustomization)
    .map((document) => (textAt(document, "spec", "path") ?? "").replace(/[^/]*\$\{.*/s, ""))
    .map((name) => path.resolve(files.repository, name.replace(/^\/+/, "")))
    .filter((folder) => folder !== files.repository);
}

function isFluxKustomization(document: Value): boolean {
  return textAt(document, "apiVersion")?.startsWith("kustomize.toolkit.fluxcd.io/") === true;
}

/**
 * A Flux Kustomization in a folder that another one deploys gets its namespace, variables and patches from that one.
 * If it is not reached from there, it is switched off or cannot be followed, and nobody applies it as it is written.
 */
function withoutParts(files: RepositoryFiles, candidates: readonly string[], reached: readonly string[]): string[] {
  const parts = new Set(candidates.filter((file) => readableDocuments(files, file).some(isFluxKustomization)));
  const deployed = new Map(
    [...parts, ...(parts.size > 0 ? reached : [])].map((file) => [file, foldersDeployedBy(files, file)]),
  );
  const deployers = groupBy(
    [...deployed].flatMap(([file, folders]) => folders.map((folder) => ({ file, folder }))),
    ({ folder }) => folder,
  );
  const isPart = (file: string): boolean =>
    ancestorsOf(file)
      .flatMap((folder) => deployers.get(folder) ?? [])
      .some((other) => other.file !== file && !deployed.get(file)?.some((folder) => isInside(folder, other.file)));
  return candidates.filter((file) => !parts.has(file) || !isPart(file));
}

/** By Flux's custom, all in `clusters/NAME` is for one cluster. Any other start may be for a cluster of its own. */
function clusterOf(files: RepositoryFiles, place: string): string {
  const folder = ancestorsOf(place).findLast(
    (one) => path.basename(path.dirname(one)) === "clusters" && isInside(files.repository, path.dirname(one)),
  );
  return folder ?? place;
}

/** The branch that a start reads. It is taken to be the one that is checked out, unless it is a tag or a commit. */
function revisionOf(follower: Follower, documents: readonly Value[]): string {
  const [written = ""] = documents.flatMap(
    (one) => textAt(one, "spec", "source", "targetRevision") ?? textAt(one, "spec", "ref", "branch") ?? [],
  );
  return isFixedRevision(written) ? "" : follower.repository.revisionOf(written);
}

function apply(follower: Follower, place: string, world: string): Owner {
  const { builder, configuration, handover } = follower;
  const { files } = builder;
  const [file = place] = files.kind(place) === "directory" ? files.kustomizationsIn(place) : [];
  const name = files.nameOf(place);
  const header = { file: files.source(file, undefined), start: 0, end: 0 };
  const plain = plainOwner({ address: name, name, header, world });
  const conduct = { ...ONLY_APPLIES, controller: "kubectl" } as const;
  const owner = { ...plain, deployer: { ...conduct, id: name, declaration: new Field(string(name), plain) } };
  handover.deployers.set(name, owner.deployer);
  const attempt = new Attempt(configuration, handover, owner);
  attempt.mayAppear = (missing) => mayAppearLater(configuration, missing);
  attempt.run(() => {
    const mayAppear = (missing: string): boolean =>
      BOOTSTRAP_FILES.test(files.nameOf(missing)) || mayAppearLater(configuration, missing);
    const objects =
      file === place
        ? readableDocuments(files, file)
            .filter((value) => child(value, "kind"))
            .map((value) => ({ value, tag: undefined }))
        : kustomized(follower, attempt, owner, place, builder.kustomizationIn(place, header), { mayAppear }).objects;
    const filled = objects.map(({ value, tag }) => ({ value: withoutPlaceholders(value), tag }));
    follower.isTemplate ||= filled.some(({ value }, index) => value !== objects[index]?.value);
    follower.deploy(asSent(filled, deployedOrigin(owner, false)), {
      ...scopeIn(world),
      revision: revisionOf(
        follower,
        objects.map(({ value }) => value),
      ),
    });
  });
  return owner;
}

/** A template does not build until some program has filled it in. */
function excuseTemplates({ handover: { faults, gaps }, builder }: Follower, owner: Owner): void {
  for (const fault of faults.splice(0)) {
    const { kind, at } = fault;
    if (!(kind === "failure" ? isInTemplate(at.range) : kind === "missing path" && holdsPlaceholder(at.range))) {
      faults.push(fault);
      continue;
    }
    const cause = `${builder.files.nameOf(at.range.file.path)} is not checked: it is a template that is not filled in`;
    gaps.push({ reason: "unknown-build", at: at.range, cause, owner });
  }
}

function filesReachedBy({ all }: Follower, world: string): Set<string> {
  return new Set(
    all.flatMap(({ root, owner }) =>
      owner.deployer?.controller === "kubectl" && owner.world === world ? [] : (root.value.at?.file.path ?? []),
    ),
  );
}

/** Follows the Applications and Kustomizations that nothing else deploys, as people apply the first one by hand. */
export function followByHand(
  surroundings: Surroundings,
  { files: candidates, kustomizations, built = [], reached = [] }: HandStarts,
): Follower[] {
  const { files } = builderOf(surroundings.configuration);
  const users = usersAmong(files, kustomizations);
  const usedByBuilt = usersAmong(files, built);
  const starts = withoutParts(files, candidates, reached)
    .flatMap((file) => outermost(file, users).map((place) => ({ file, place })))
    .filter(({ place }) => !usedByBuilt.has(place));
  const isComponent = (place: string): boolean =>
    files.kustomizationsIn(place).some((file) => textAt(readableDocuments(files, file)[0], "kind") === "Component");
  const groups = groupBy(
    starts.filter(({ place }) => !isComponent(place)),
    ({ place }) => clusterOf(files, place),
  );
  const followed = new Map<Follower, readonly string[]>();
  const reachedBy = new Map<string, Follower>();
  for (const [folder, group] of [...groups].sort(([a], [b]) => a.split(path.sep).length - b.split(path.sep).length)) {
    const open = group.filter(({ file }) => !reachedBy.has(file));
    const world = files.nameOf(folder);
    // The bootstrap's own Kustomization leads to all others of its cluster.
    const synced = open.filter(({ file }) => path.basename(file) === "gotk-sync.yaml");
    const follower = new Follower(surroundings);
    const places = new Set((synced.length > 0 ? synced : open).map(({ place }) => place));
    const [owner] = [...places].map((place) => apply(follower, place, world));
    if (!owner) continue;
    excuseTemplates(follower.finish(), owner);
    for (const file of filesReachedBy(follower, world)) reachedBy.set(file, follower);
    followed.set(
      follower,
      open.map(({ file }) => file),
    );
  }
  // One that was followed first may turn out to be deployed by a later one.
  return [...followed].flatMap(([follower, own]) =>
    own.every((file) => (reachedBy.get(file) ?? follower) !== follower) ? [] : follower,
  );
}
