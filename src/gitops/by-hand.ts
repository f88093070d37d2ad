import path from "node:path";
import { ancestorsOf, isInside } from "../files/paths.js";
import type { Owner } from "../kubernetes/model/owner.js";
import { Field } from "../kubernetes/model/field.js";
import type { HandStarts } from "../kubernetes/sources/handing-over.js";
import { Attempt } from "../kubernetes/sources/kustomize/attempt.js";
import { builderOf } from "../kubernetes/sources/kustomize/builder.js";
import { asSent } from "../kubernetes/sources/kustomize/rework.js";
import type { RepositoryFiles } from "../kustomize/files.js";
import { child, itemsAt, mapScalars, textAt, unknownAt } from "../kustomize/nodes.js";
import { groupBy } from "../support/group-by.js";
import { mayAppearLater } from "../terraform/missing-files.js";
import { string, type Value } from "../values/value.js";
import { deployedOrigin } from "./deployment.js";
import { Follower, type Surroundings } from "./follower.js";
import { kustomized } from "./kustomized.js";
import { isFixedRevision } from "./repository.js";
import { scopeIn } from "./scope.js";
import { readableDocuments } from "./walk.js";

/** A template leaves these for some program to fill in. An ApplicationSet fills in its own braces. */
function withoutPlaceholders(document: Value): Value {
  const placeholder = textAt(document, "kind") === "ApplicationSet" ? /\$\{|^<.*>$/ : /\$\{|\{\{|^<.*>$|^\$[A-Z_]+$/;
  return mapScalars(document, (text) =>
    text.kind === "string" && placeholder.test(text.value) ? unknownAt(text) : text,
  );
}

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

function apply(follower: Follower, place: string, world: string): void {
  const { builder, configuration, handover } = follower;
  const { files } = builder;
  const [file = place] = files.kind(place) === "directory" ? files.kustomizationsIn(place) : [];
  const name = files.nameOf(place);
  const lifecycle = { mode: "creates", ignored: [], preventsDestroy: false } as const;
  const header = { file: files.source(file, undefined), start: 0, end: 0 };
  const plain: Owner = {
    address: name,
    name,
    header,
    when: [],
    marks: undefined,
    world,
    mode: lifecycle.mode,
    lifecycle,
  };
  const conduct = { controller: "kubectl", prunes: false, cascades: false, replaces: false } as const;
  const owner = { ...plain, deployer: { ...conduct, id: name, declaration: new Field(string(name), plain) } };
  handover.deployers.set(name, owner.deployer);
  const attempt = new Attempt(configuration, handover, owner);
  attempt.run(() => {
    const mayAppear = (missing: string): boolean => mayAppearLater(configuration, missing);
    const objects =
      file === place
        ? readableDocuments(files, file)
            .filter((value) => child(value, "kind"))
            .map((value) => ({ value, tag: undefined }))
        : kustomized(follower, attempt, owner, place, builder.kustomizationIn(place, header), { mayAppear }).objects;
    const sent = asSent(
      objects.map(({ value, tag }) => ({ value: withoutPlaceholders(value), tag })),
      deployedOrigin(owner, false),
    );
    follower.deploy(sent, {
      ...scopeIn(world),
      revision: revisionOf(
        follower,
        objects.map(({ value }) => value),
      ),
    });
  });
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
  { files: candidates, kustomizations, built = [] }: HandStarts,
): Follower[] {
  const { files } = builderOf(surroundings.configuration);
  const users = usersAmong(files, kustomizations);
  const usedByBuilt = usersAmong(files, built);
  const starts = candidates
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
    for (const place of new Set((synced.length > 0 ? synced : open).map((one) => one.place)))
      apply(follower, place, world);
    if (open.length === 0) continue;
    follower.finish();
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
