import path from "node:path";
import type { Field } from "../../kubernetes/model/field.js";
import type { KubeObject } from "../../kubernetes/model/object.js";
import type { Owner } from "../../kubernetes/model/owner.js";
import type { Rework } from "../../kubernetes/releases/release.js";
import { asInput, asSent } from "../../kubernetes/sources/kustomize/rework.js";
import { neededItems } from "../../kustomize/errors.js";
import { splitPath } from "../../kustomize/field-specs.js";
import { child, standingAt, mapOf, unknownAt, withChild } from "../../kustomize/nodes.js";
import { documentsInFile } from "../../kustomize/yaml.js";
import { concatenate } from "../../values/concatenate.js";
import { copyWith } from "../../values/copy.js";
import { NULL, string, type Value } from "../../values/value.js";
import { DeclaredRelease, type ReleaseDeclaration, remoteSource, valuesInText } from "../declared-release.js";
import { deployedOrigin, Deployment } from "../deployment.js";
import type { Follower, Job } from "../follower.js";
import { kustomized } from "../kustomized.js";
import { dataOf } from "../registry.js";
import type { Scope } from "../scope.js";
import { targetOf } from "./kustomization.js";
import { filesOf, sourceNamed } from "./sources.js";
import { holderOf } from "./variables.js";
import { switchOf } from "../switch.js";

const LONGEST_RELEASE_NAME = 53;

type Chart = Pick<ReleaseDeclaration, "chartName" | "source" | "values"> & {
  readonly scope: Scope;
  readonly isCompared: boolean;
};

/** The part of a HelmRelease or a HelmChart that names a chart, and the object that has it. */
function chartSpecOf(deployment: Deployment): { spec: Field; user: KubeObject } {
  const { object } = deployment;
  const reference = object.get("spec", "chartRef");
  const chart = reference.get("kind").text === "HelmChart" ? sourceNamed(deployment, reference, object) : undefined;
  return chart ? { spec: chart.get("spec"), user: chart } : { spec: object.get("spec", "chart", "spec"), user: object };
}

function inRegistry(deployment: Deployment): Chart {
  const { spec, object, scope } = deployment;
  const reference = spec.get("chartRef");
  const source = sourceNamed(deployment, reference, object)?.get("spec");
  const url = source?.get("url") ?? reference.with({ kind: "unknown", at: reference.range });
  const [digest, semver, tag] = ["digest", "semver", "tag"]
    .map((name) => source?.get("ref", name))
    .map((one) => (one?.isEmpty ? undefined : one));
  const address = digest ? concatenate([url.value, string("@"), digest.value]) : url.value;
  const version = (digest ? undefined : (semver ?? tag)) ?? url.with(NULL);
  const chartName = {
    chart: reference.get("name").with(copyWith(address, { at: reference.get("name").range })),
    repository: url.with(NULL),
    version: version.text === "latest" ? url.with(NULL) : version,
  };
  return { chartName, source: remoteSource(chartName, ""), values: [], scope, isCompared: true };
}

function chartOf(deployment: Deployment): Chart | undefined {
  const { spec, user } = chartSpecOf(deployment);
  if (spec.isAbsent) return inRegistry(deployment);
  const [reference, chart, version, valuesFiles] = ["sourceRef", "chart", "version", "valuesFiles"].map((name) =>
    spec.get(name),
  ) as [Field, Field, Field, Field];
  if (reference.get("kind").text === "HelmRepository") {
    const repository =
      sourceNamed(deployment, reference, user)?.get("spec", "url") ??
      reference.with({ kind: "unknown", at: reference.range });
    const chartName = { chart, repository, version };
    return {
      chartName,
      source: remoteSource(chartName),
      values: valuesFiles.isEmpty ? [] : [unknownAt(valuesFiles.value)],
      scope: deployment.scope,
      isCompared: true,
    };
  }
  const { checkout } = filesOf(deployment, reference, user);
  if (!checkout)
    return void deployment.attempt.skip("artifact-source", "its chart is in an artifact, and in no git repository");
  const folder = checkout.locate(chart);
  if (folder === undefined) return undefined;
  const { files } = deployment.context.builder;
  const mayBeMissing = switchOf(spec.get("ignoreMissingValuesFiles")) !== false;
  const values = valuesFiles.items().map((name): Value => {
    const file = name.text === undefined ? undefined : files.resolve(files.repository, name.text, name.range);
    if (file === path.join(folder, "values.yaml")) return NULL;
    if (file === undefined || (!files.kind(file) && (mayBeMissing || !checkout.isCertain)))
      return unknownAt(name.value);
    return documentsInFile(files.source(file, name.range), "kubernetes")[0] ?? NULL;
  });
  const source = { kind: "local", path: folder, written: chart.text ?? "" } as const;
  return {
    chartName: { chart, repository: reference.get("name"), version: version.with(NULL) },
    source,
    values,
    scope: checkout.scope,
    isCompared: !checkout.isOtherRevision,
  };
}

/** The values that an entry of `valuesFrom` gives. */
function valuesFrom(deployment: Deployment, reference: Field): Value {
  const holder = holderOf(deployment, reference);
  const text =
    holder && dataOf(holder, deployment.scope).entries.get(reference.get("valuesKey").or("values.yaml").text ?? "");
  const target = reference.get("targetPath");
  if (target.isEmpty) return text && !text.when ? valuesInText(reference.with(text)) : unknownAt(reference.value);
  if (target.text === undefined || /[[=,]/.test(target.text)) return unknownAt(reference.value);
  // Helm's parser of `--set` gives the text its type, so the value is left open.
  const leaf: Value = { kind: "unknown", at: target.range, key: target.range, marks: text?.marks };
  return splitPath(target.text, ".").reduceRight<Value>(
    (inner, step) => copyWith(withChild(mapOf({}), [step], inner), { at: target.range, key: target.range }),
    leaf,
  );
}

function postRendering(deployment: Deployment, owner: Owner, namespace: Field): Rework | undefined {
  const { context, attempt, spec } = deployment;
  const renderers = spec.get("postRenderers");
  if (renderers.isEmpty) return undefined;
  return (chart, sent) =>
    attempt.run(() => {
      const { isWhole, objects } = asInput(chart, sent);
      const patched = neededItems(renderers.value).reduce((reached, renderer) => {
        const settings = mapOf({
          patches: child(renderer, "kustomize", "patches"),
          images: child(renderer, "kustomize", "images"),
        });
        return kustomized(context, attempt, owner, context.builder.files.repository, settings, {
          given: { objects: reached, isWhole },
        }).objects;
      }, objects);
      return asSent(patched, deployedOrigin(owner, false, namespace));
    });
}

function releaseNameOf({ spec, object }: Deployment): Field {
  const [own, target] = [spec.get("releaseName"), spec.get("targetNamespace")];
  if (!own.isEmpty || target.isEmpty) return own.isEmpty ? object.name : own;
  const name = concatenate([target.value, string("-"), object.name.value]);
  // Flux shortens a longer one, with a hash.
  return object.name.with(
    name.kind === "string" && name.value.length > LONGEST_RELEASE_NAME
      ? unknownAt(object.name.value)
      : standingAt(object.name.value, name),
  );
}

function install(deployment: Deployment): void {
  const { context, spec, object } = deployment;
  const chart = chartOf(deployment);
  if (!chart) return;
  const scope = targetOf(deployment, chart.scope);
  const owner = deployment.ownerIn(scope);
  const [from, target] = [spec.get("valuesFrom"), spec.get("targetNamespace")];
  const namespace = target.isEmpty ? object.namespace : target;
  const own = [
    ...from.items().map((reference) => valuesFrom(deployment, reference)),
    from.isComplete ? NULL : unknownAt(from.value),
    spec.get("values").value,
  ];
  const isCompared = chart.isCompared || own.every(({ kind }) => kind === "null");
  const release = new DeclaredRelease(context, {
    ...chart,
    owner,
    root: spec,
    name: releaseNameOf(deployment),
    namespace,
    values: [...chart.values, ...(isCompared ? own : [unknownAt(spec.value)])],
    createsNamespace: switchOf(spec.get("install", "createNamespace")),
    skipsDefinitions: spec.get("install", "crds").text === "Skip" || switchOf(spec.get("install", "skipCRDs")),
    skipsHooks: switchOf(spec.get("install", "disableHooks")),
    rework: postRendering(deployment, owner, namespace),
  });
  context.install(release, scope);
}

export function helmReleaseJob(context: Follower, object: KubeObject, scope: Scope): Job {
  // Flux does not uninstall a release that is suspended.
  const cascades = switchOf(object.get("spec", "suspend")) === false || undefined;
  const deployment = new Deployment(context, object, scope, {
    controller: "Flux",
    prunes: true,
    cascades,
    replaces: false,
  });
  const hasSource = (): boolean => {
    const { spec, user } = chartSpecOf(deployment);
    const reference = spec.isAbsent ? deployment.spec.get("chartRef") : spec.get("sourceRef");
    return sourceNamed(deployment, reference, user) !== undefined;
  };
  return {
    deployment,
    isReady: () =>
      hasSource() &&
      deployment.spec
        .get("valuesFrom")
        .items()
        .every((reference) => holderOf(deployment, reference)),
    run: () => install(deployment),
  };
}
