import { relativePath } from "../files/paths.js";
import { type Notation, type Plain, toPlain } from "../kubernetes/model/plain.js";
import type { HelmRelease } from "../kubernetes/releases/release.js";
import type { ResourceInstance } from "../terraform/instances/resource-instance.js";
import { withCredentialsMarked } from "../values/credentials.js";
import { MASK } from "../values/describe.js";
import { assumedNames, deepMarks } from "../values/marks.js";
import type { Value } from "../values/value.js";
import { locationOf } from "./findings/locations.js";
import { mergeRemarks } from "./findings/merge.js";
import type { Location, Remark } from "./result.js";
import { notCheckedIn, remarkOf } from "./roots/not-checked.js";
import { type Root, rootsOf } from "./roots/root.js";
import { isGiven, isInFolders } from "./run/given-paths.js";
import { loadProblems } from "./run/load-problems.js";
import type { Project } from "./run/project.js";
import { SecretMask } from "./secrets/mask.js";

export interface RenderedSource {
  /** The instance's address in its root module. */
  readonly address: string;
  /** The root module's folder. */
  readonly root: string;
  readonly varFile?: string;
  readonly location: Location;
  /** Whether it exists depends on something that is not known. */
  readonly conditional: boolean;
  /** The variables whose defaults stand in it. */
  readonly assumptions: readonly string[];
}

export interface RenderedObject extends RenderedSource {
  readonly manifest: Plain;
  /** For an object of a Helm release: the file of the chart that gives it. */
  readonly template?: string;
}

export interface RenderedRelease extends RenderedSource {
  readonly release: Plain;
}

export interface RenderResult {
  readonly objects: readonly RenderedObject[];
  readonly releases: readonly RenderedRelease[];
  readonly errors: readonly Remark[];
  readonly skipped: readonly Remark[];
}

function sourceOf(instance: ResourceInstance, value: Value, root: Root, cwd: string): RenderedSource {
  return {
    address: instance.address,
    root: relativePath(cwd, root.directory),
    varFile: root.environment && relativePath(cwd, root.environment),
    location: locationOf(instance.resource.block.header, cwd),
    conditional: instance.placement.when.length > 0 || value.when !== undefined,
    assumptions: assumedNames(deepMarks(value)?.assumed),
  };
}

function withoutPassword(url: Plain): Plain {
  return JSON.parse(JSON.stringify(url).replace(/(?<=:\/\/)[^/"]*@/, `${MASK}@`)) as Plain;
}

function plainRelease(
  { name, namespace, root, createsNamespace, settings, documents }: HelmRelease,
  notation: Notation,
): Plain {
  const plain = (value: Value, isSensitive?: boolean): Plain =>
    toPlain(withCredentialsMarked(value), isSensitive, notation);
  return {
    name: plain(name.value),
    namespace: plain(namespace.value),
    chart: withoutPassword(plain(root.get("chart").value)),
    repository: withoutPassword(plain(root.get("repository").value)),
    version: plain(root.get("version").value),
    createNamespace:
      createsNamespace.text === undefined ? plain(createsNamespace.value) : createsNamespace.text === "true",
    set: settings.map((setting) => ({
      name: plain(setting.name.value),
      value: plain(setting.value.value, /sensitive|wo/.test(setting.argument) || setting.value.marks?.sensitive),
    })),
    values: documents.map(({ value, marks }) => plain(value, marks?.sensitive)),
  };
}

export async function renderProject(project: Project, notation: Notation = "text"): Promise<RenderResult> {
  const { cwd } = project;
  const result = {
    objects: [] as RenderedObject[],
    releases: [] as RenderedRelease[],
    errors: [] as Remark[],
    skipped: [] as Remark[],
  };
  for (const root of rootsOf(project)) {
    const mask = new SecretMask(root.cluster);
    const isWanted = ({ instance }: { instance: ResourceInstance }): boolean =>
      isInFolders(project, root.directory) || isGiven(project, instance.resource.block.file.path);
    for (const {
      instance,
      kind,
      origin,
      root: { value },
    } of [...root.cluster.objects()].filter(isWanted)) {
      result.objects.push({
        ...mask.inResult(sourceOf(instance, value, root, cwd)),
        manifest: mask.inManifest(
          toPlain(kind === "CustomResourceDefinition" ? value : withCredentialsMarked(value), false, notation),
        ),
        template: origin.template?.document.template,
      });
    }
    for (const release of root.cluster.releases.filter(isWanted)) {
      result.releases.push({
        ...mask.inResult(sourceOf(release.instance, release.root.value, root, cwd)),
        release: mask.inManifest(plainRelease(release, notation)),
      });
    }
    const { limits, skips } = notCheckedIn(root);
    for (const notice of limits) result.errors.push(mask.inResult(remarkOf(notice, cwd)));
    // An object is rendered whether or not its fields can be checked.
    for (const notice of skips.filter(({ kind }) => kind !== "custom-resource" && kind !== "kubernetes-version"))
      result.skipped.push(mask.inResult(remarkOf(notice, cwd)));
  }
  return {
    ...result,
    errors: mergeRemarks([...(await loadProblems(project, true)), ...result.errors]),
    skipped: mergeRemarks(result.skipped),
  };
}
