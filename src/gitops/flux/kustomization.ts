import path from "node:path";
import type { Field } from "../../kubernetes/model/field.js";
import { Handover } from "../../kubernetes/model/handover.js";
import { KubeObject } from "../../kubernetes/model/object.js";
import type { Sent } from "../../kubernetes/releases/chart-objects.js";
import { Attempt } from "../../kubernetes/sources/kustomize/attempt.js";
import { asSent } from "../../kubernetes/sources/kustomize/rework.js";
import type { BuildOptions, Given } from "../../kustomize/build.js";
import { BuildFailure, neededItems, neededText } from "../../kustomize/errors.js";
import { entriesAt, standingAt, mapOf, unknownAt, withChild } from "../../kustomize/nodes.js";
import { ENCRYPTED } from "../../kustomize/yaml.js";
import { list, type ObjectValue, string, type Value } from "../../values/value.js";
import { deployedOrigin, Deployment } from "../deployment.js";
import { withAdded, withNamedEntries, withSettings } from "../edits.js";
import type { Follower, Job } from "../follower.js";
import { kustomized } from "../kustomized.js";
import { apart, type Scope } from "../scope.js";
import { scannedResources } from "./scan.js";
import { filesOf } from "./sources.js";
import { holderOf, substituted } from "./variables.js";
import { switchOf } from "../switch.js";

/** With a `kubeConfig`, the objects go to another cluster. */
export function targetOf({ spec, object }: Deployment, scope: Scope): Scope {
  const config = spec.get("kubeConfig");
  const name = config.get("secretRef", "name");
  return config.isAbsent
    ? scope
    : apart(scope, name.text === undefined ? object.toString() : `${object.namespace} ${name}`);
}

/** What Flux writes to the folder before it builds. */
function kustomizationOf({ context: { builder }, spec }: Deployment, folder: string, ignored: string): ObjectValue {
  const { files } = builder;
  const written = spec.get("path");
  const each = (name: string): readonly Value[] => neededItems(spec.get(name).value);
  const scanned = (): ObjectValue =>
    mapOf({
      resources: list(scannedResources(files, folder, ignored).map((name) => standingAt(written.value, string(name)))),
    });
  const mayBeMissing = switchOf(spec.get("ignoreMissingComponents")) !== false;
  const components = each("components").filter(
    (name) => !mayBeMissing || files.kind(path.resolve(folder, neededText(name))),
  );
  const own =
    files.kustomizationsIn(folder).length > 0 ? builder.kustomizationIn(folder, written.range, true) : scanned();
  const named = withSettings(own, {
    namespace: spec.get("targetNamespace"),
    namePrefix: spec.get("namePrefix"),
    nameSuffix: spec.get("nameSuffix"),
  });
  return withNamedEntries(
    withAdded(withAdded(named, "patches", each("patches")), "components", components),
    "images",
    each("images"),
  );
}

function withCommonMetadata({ value, tag }: Given, metadata: Field): Given {
  let reached = value;
  for (const map of ["labels", "annotations"]) {
    const added = metadata.get(map);
    if (added.isAbsent) continue;
    if (added.value.kind !== "object" || !added.isComplete)
      reached = withChild(reached, ["metadata", map], unknownAt(added.value));
    for (const [key, text] of entriesAt(added.value)) reached = withChild(reached, ["metadata", map, key], text);
  }
  return { value: reached, tag };
}

/** What Flux refuses to apply, though the build works. */
function checkApplied({ spec, attempt }: Deployment, sent: readonly Sent[], isWritten: boolean): void {
  for (const object of sent.map(({ origin, value }) => new KubeObject(origin, value))) {
    const isEncrypted =
      object.qualifiedKind === "Secret" &&
      ["data", "stringData"].some((map) =>
        object
          .get(map)
          .entries()
          .some(([, { value }]) => value.kind === "unknown" && value.reason === ENCRYPTED),
      );
    if (isEncrypted && isWritten && spec.get("decryption").isAbsent)
      attempt.fail(
        new BuildFailure(
          `${object} is encrypted by SOPS, and ${attempt.owner.name} does not decrypt`,
          object.name.range,
          "give the Kustomization decryption.provider: sops",
        ),
      );
    if (object.isNamespaced && object.get("metadata", "namespace").isEmpty)
      attempt.fail(
        new BuildFailure(
          `${object} has no namespace, and Flux gives it none`,
          object.name.range,
          "set metadata.namespace, namespace in kustomization.yaml, or targetNamespace",
        ),
      );
  }
}

/** `flux bootstrap` writes these files, so they may be missing or empty here. */
function bootstrapOptions({ context, object }: Deployment, folder: string): Partial<BuildOptions> {
  const { files } = context.builder;
  const own = path.join(folder, object.namespace.text ?? "flux-system");
  const unwritten = ["gotk-components.yaml", "gotk-sync.yaml"]
    .map((name) => path.join(own, name))
    .filter((file) => !files.kind(file) || !files.source(file, undefined).text.includes("kind:"));
  const written = new Map(
    [...unwritten, ...(files.kind(own) ? [] : [own])].map((file) => [file, { objects: [], isWhole: false }]),
  );
  return { written };
}

function build(
  deployment: Deployment,
  attempt: Attempt,
  isImplied: boolean,
): { objects: readonly Given[]; scope: Scope; isCompared: boolean } | undefined {
  const { context, spec } = deployment;
  const { checkout, ignored } = filesOf(deployment, spec.get("sourceRef"));
  if (!checkout) return void attempt.skip("artifact-source", "its source is an artifact, and no git repository");
  const folder = checkout.locate(spec.get("path"));
  if (folder === undefined) return undefined;
  attempt.evidence = [spec.get("path")];
  attempt.mayBlame = (at) => checkout.mayBlame(at);
  if (context.builder.files.kind(folder) !== "directory")
    throw new BuildFailure(
      `${context.builder.files.nameOf(folder)} is a file, and Flux needs a folder`,
      spec.get("path").range,
      "name its folder",
    );
  const scope = targetOf(deployment, checkout.scope);
  const options = { inflate: undefined, ...(isImplied ? bootstrapOptions(deployment, folder) : {}) };
  const { objects } = kustomized(
    context,
    attempt,
    deployment.ownerIn(scope),
    folder,
    kustomizationOf(deployment, folder, ignored),
    options,
  );
  return { objects, scope, isCompared: !checkout.isOtherRevision };
}

function cascades(spec: Field): boolean | undefined {
  const policy = spec.get("deletionPolicy").or("MirrorPrune").text;
  if (policy === undefined || switchOf(spec.get("suspend")) !== false) return undefined;
  return policy === "MirrorPrune" ? switchOf(spec.get("prune")) : policy !== "Orphan";
}

/** `isImplied`: Flux's bootstrap or its operator makes the Kustomization, and no file need have it. */
export function kustomizationJob(context: Follower, object: KubeObject, scope: Scope, isImplied = false): Job {
  const spec = object.get("spec");
  const deployment = new Deployment(context, object, scope, {
    controller: "Flux",
    prunes: switchOf(spec.get("prune")),
    cascades: cascades(spec),
    replaces: switchOf(spec.get("force")),
  });
  const holders = (): Field[] => spec.get("postBuild", "substituteFrom").items();
  return {
    deployment,
    isReady: () =>
      filesOf(deployment, spec.get("sourceRef")).isFound &&
      holders().every((reference) => holderOf(deployment, reference)),
    run() {
      // The folder may hold the Kustomization itself, and then that one counts, with its patches and variables.
      const trial = isImplied
        ? new Attempt(context.configuration, new Handover(), deployment.attempt.owner)
        : undefined;
      const tried = trial?.run(() => build(deployment, trial, true));
      const origin = deployedOrigin(deployment.ownerIn(scope), true);
      const written = tried?.objects.map(({ value }) => new KubeObject(origin, value)) ?? [];
      const itself = written.find(
        (one) => one.qualifiedKind === object.qualifiedKind && one.name.compare(object.name) === "same",
      );
      if (itself) {
        for (const source of written.filter(({ kind }) => kind === "GitRepository")) context.registry.add(source);
        return context.meet(itself, scope);
      }
      const built = build(deployment, deployment.attempt, isImplied);
      if (!built) return;
      const objects = substituted(deployment, built.objects, built.isCompared).map((one) =>
        withCommonMetadata(one, spec.get("commonMetadata")),
      );
      const sent = asSent(objects, deployedOrigin(deployment.ownerIn(built.scope), true));
      if (built.isCompared) checkApplied(deployment, sent, !isImplied);
      context.deploy(sent, built.scope);
    },
  };
}
