import path from "node:path";
import { Field } from "../kubernetes/model/field.js";
import type { Owner } from "../kubernetes/model/owner.js";
import { objectsOfChart } from "../kubernetes/releases/chart-objects.js";
import type { Attempt } from "../kubernetes/sources/kustomize/attempt.js";
import { asInput } from "../kubernetes/sources/kustomize/rework.js";
import type { Build, BuildOptions, ChartRequest, Rendered } from "../kustomize/build.js";
import { neededItems, neededText } from "../kustomize/errors.js";
import { child, isBlank, textAt } from "../kustomize/nodes.js";
import { NULL, type ObjectValue, type Value } from "../values/value.js";
import { DeclaredRelease, remoteSource } from "./declared-release.js";
import type { Follower } from "./follower.js";
import { switchOf } from "./switch.js";

function valuesOf({ entry, step }: ChartRequest): Value[] {
  const read = (name: Value | undefined): Value =>
    name && !isBlank(name) ? (step.documents(name, "kubernetes")[0] ?? NULL) : NULL;
  const [file, inline] = [read(child(entry, "valuesFile")), child(entry, "valuesInline") ?? NULL];
  const merge = textAt(entry, "valuesMerge");
  const first = merge === "merge" ? [inline, file] : merge === "replace" && inline !== NULL ? [inline] : [file, inline];
  return [...first, ...neededItems(child(entry, "additionalValuesFiles")).map(read)];
}

/** The objects of an entry of `helmCharts`. A chart under the kustomization's own folder wins over its repository. */
function inflate(context: Follower, owner: Owner, request: ChartRequest): Rendered {
  const { files } = context.builder;
  const root = new Field(request.entry, owner);
  const chartName = { chart: root.get("name"), repository: root.get("repo"), version: root.get("version") };
  const [name = "", repository, version] = Object.values(chartName).map(({ value }: Field) => neededText(value));
  const folder = files.resolve(
    request.home,
    path.join(repository && version ? `${name}-${version}` : "", name),
    chartName.chart.range,
  );
  if (!repository && !files.kind(folder)) throw files.missing(folder, chartName.chart.range);
  const namespace = root.get("namespace");
  const includesDefinitions = switchOf(root.get("includeCRDs"));
  const release = new DeclaredRelease(context, {
    owner,
    root,
    name: root.get("releaseName").or("release-name"),
    namespace: namespace.isEmpty ? namespace.with(request.namespace ?? { kind: "unknown" }) : namespace,
    chartName,
    source: files.kind(folder) ? { kind: "local", path: folder, written: name } : remoteSource(chartName),
    values: valuesOf(request),
    createsNamespace: false,
    skipsDefinitions: includesDefinitions === undefined ? undefined : !includesDefinitions,
    skipsHooks: switchOf(root.get("skipHooks")),
  });
  context.allReleases.push(release);
  return release.chart ? asInput(release.chart, objectsOfChart(release.chart)) : { objects: [], isWhole: false };
}

/** Builds a kustomization for a controller. Whether Argo CD may read outside a folder is its operator's choice, so it may. */
export function kustomized(
  context: Follower,
  attempt: Attempt,
  owner: Owner,
  folder: string,
  kustomization: ObjectValue,
  more?: Partial<BuildOptions>,
): Build {
  const options = {
    at: owner.header,
    isRootOnly: false,
    inflate: (request: ChartRequest) => inflate(context, owner, request),
    ...more,
  };
  return attempt.noted(context.builder.build(folder, kustomization, options));
}
