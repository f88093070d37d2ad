import path from "node:path";
import { attributeOf, itemOf } from "../../hcl/walk.js";
import type { Field } from "../../kubernetes/model/field.js";
import { KubeObject } from "../../kubernetes/model/object.js";
import type { Owner } from "../../kubernetes/model/owner.js";
import { plainOrigin } from "../../kubernetes/origins/origin.js";
import type { Release } from "../../kubernetes/releases/release.js";
import { Attempt } from "../../kubernetes/sources/kustomize/attempt.js";
import { fieldIn, ownerOf } from "../../kubernetes/sources/resource-owner.js";
import type { RepositoryFiles } from "../../kustomize/files.js";
import { standingAt, mapOf, textAt } from "../../kustomize/nodes.js";
import { settledValue } from "../../terraform/evaluate/evaluate.js";
import type { ResourceInstance } from "../../terraform/instances/resource-instance.js";
import { copyWith } from "../../values/copy.js";
import { marked } from "../../values/marks.js";
import { bool, list, string, type Value } from "../../values/value.js";
import { Deployment } from "../deployment.js";
import type { Follower, Job } from "../follower.js";
import { apart, type Scope, scopeIn } from "../scope.js";
import { readableDocuments, walk } from "../walk.js";
import { kustomizationJob } from "./kustomization.js";

/** The source and path that Flux syncs a cluster from first. */
interface Sync {
  readonly owner: Owner;
  readonly kind: string;
  readonly name: Value;
  readonly namespace: Value;
  readonly url: Value;
  readonly revision: Value;
  readonly path: Field;
  /** For the objects that the operator makes. */
  readonly patches?: readonly Value[];
}

/** The folders that fit a path such as `clusters/${var.name}`, each with what the variable then is. */
function clusterFolders(
  { builder: { files } }: Follower,
  { value }: Field,
): [path: string, symbol: string, name: string][] {
  const [start, hole, end, more] = value.kind === "unknown" ? (value.parts ?? []) : [];
  const [prefix, suffix = ""] = [textAt(start), textAt(end)];
  if (!prefix?.endsWith("/") || hole?.kind !== "unknown" || !hole.symbol || more || (end && !suffix.startsWith("/")))
    return [];
  const { symbol } = hole;
  const top = files.resolve(files.repository, prefix, value.at);
  const names =
    files.kind(top) === "directory"
      ? files.system
          .list(top)
          .map(({ name }) => name)
          .sort()
      : [];
  const folderOf = (name: string): string => path.resolve(top, name + suffix);
  const fitting = names.filter((name) => files.kind(folderOf(name)) === "directory");
  const named = new Set(fitting.flatMap((name) => pathsNamedIn(files, folderOf(name))));
  // A folder that the Kustomizations of another one name is a part of that cluster.
  return fitting.filter((name) => !named.has(folderOf(name))).map((name) => [prefix + name + suffix, symbol, name]);
}

/** The other folders that the Kustomizations in a folder deploy. */
function pathsNamedIn(files: RepositoryFiles, folder: string): string[] {
  const documents = walk(files, folder, () => true)
    .filter((file) => /\.ya?ml$/.test(file) && files.kind(file) === "file")
    .flatMap((file) => readableDocuments(files, file));
  return documents
    .flatMap((document) => (textAt(document, "kind") === "Kustomization" && textAt(document, "spec", "path")) || [])
    .map((name) => path.join(files.repository, name, "."))
    .filter((named) => named !== folder);
}

function startSync(context: Follower, sync: Sync, scope: Scope): void {
  const { owner, name, namespace, kind } = sync;
  const metadata = mapOf({ name: standingAt(sync.path.value, name), namespace });
  const objectOf = (value: Value, world: string): KubeObject =>
    new KubeObject(plainOrigin(inWorld(owner, world), {}), copyWith(value, { at: owner.header }));
  const start = (written: Value, own: Scope): void => {
    const source = mapOf({
      apiVersion: "source.toolkit.fluxcd.io/v1",
      kind,
      metadata,
      spec: mapOf({ url: sync.url, ref: mapOf({ name: sync.revision }) }),
    });
    const spec = mapOf({ path: written, prune: bool(true), sourceRef: mapOf({ kind, name }) });
    const plain = mapOf({ apiVersion: "kustomize.toolkit.fluxcd.io/v1", kind: "Kustomization", metadata, spec });
    const patches = list((sync.patches ?? []).filter((patch) => textAt(patch, "target", "kind") === "Kustomization"));
    const options = { at: owner.header, isRootOnly: false, given: { objects: [{ value: plain }], isWhole: false } };
    const [patched] = context.builder.build(context.builder.files.repository, mapOf({ patches }), options).objects;
    context.registry.add(objectOf(source, own.world));
    context.schedule(kustomizationJob(context, objectOf(patched?.value ?? plain, own.world), own, true));
  };
  const folders = clusterFolders(context, sync.path);
  if (folders.length === 0) start(marked(sync.path.value, sync.path.marks), scope);
  for (const [folder, symbol, text] of folders) {
    // Each cluster can read what Terraform makes, and no two of them meet.
    const { world } = folders.length > 1 ? apart(scope, folder) : scope;
    start(standingAt(sync.path.value, string(folder)), {
      ...scope,
      world,
      visible: [...new Set([world, ...scope.visible])],
      bindings: new Map([[symbol, text]]),
    });
  }
}

/** A resource's owner has getters, which a spread would lose. */
function inWorld(owner: Owner, world: string): Owner {
  const { address, name, header, when, marks, mode, lifecycle, instance, deployer } = owner;
  return { address, name, header, when, marks, mode, lifecycle, instance, deployer, world };
}

/** `flux_bootstrap_git` has its repository in the provider's settings. */
export function startBootstrap(context: Follower, instance: ResourceInstance): void {
  const { block, module } = instance.provider;
  const git = block && attributeOf(block, "git");
  const setting = (name: string, fallback: Value): Value => {
    const expression = git?.kind === "object" ? itemOf(git, name) : undefined;
    return (expression && settledValue(expression, module.scope)) ?? fallback;
  };
  const [owner, config] = [ownerOf(instance), fieldIn(instance)];
  const namespace = config.get("namespace").or("flux-system").value;
  const [url, revision] = [setting("url", { kind: "unknown" }), setting("branch", string(""))];
  const sync = {
    owner,
    kind: "GitRepository",
    name: namespace,
    namespace,
    url,
    revision,
    path: config.get("path").or("./"),
  };
  new Attempt(context.configuration, context.handover, owner).run(() => startSync(context, sync, scopeIn(owner.world)));
}

function operatorSync(owner: Owner, namespace: Field, setting: (name: string) => Field, patches: Field): Sync {
  const [name, kind] = [setting("name"), setting("kind").or("GitRepository").text ?? "GitRepository"];
  return {
    owner,
    kind,
    name: name.isEmpty ? namespace.value : name.value,
    namespace: namespace.value,
    url: marked(setting("url").value, setting("url").marks),
    revision: marked(setting("ref").value, setting("ref").marks),
    path: setting("path").or("./"),
    patches: patches.items().map(({ value }) => value),
  };
}

export function fluxInstanceJob(context: Follower, object: KubeObject, scope: Scope): Job {
  const sync = object.get("spec", "sync");
  const namespace = object.namespace.or("flux-system");
  return {
    deployment: new Deployment(context, object, scope, {
      controller: "Flux",
      prunes: true,
      cascades: undefined,
      replaces: false,
    }),
    run: () =>
      sync.isAbsent ||
      startSync(
        context,
        operatorSync(object.owner, namespace, (name) => sync.get(name), object.get("spec", "kustomize", "patches")),
        scope,
      ),
  };
}

/** The values of the operator's chart `flux-instance` say enough, where that chart is not at hand. */
export function startInstanceChart(context: Follower, release: Release): void {
  const { owner, namespace } = release;
  const setting = (name: string): Field => release.chartValue(`instance.sync.${name}`);
  if (setting("url").isAbsent) return;
  const sync = operatorSync(owner, namespace, setting, release.chartValue("instance.kustomize.patches"));
  new Attempt(context.configuration, context.handover, owner).run(() => startSync(context, sync, scopeIn(owner.world)));
}
