import { relativePath } from "../../files/paths.js";
import { contains, type Range } from "../../files/source.js";
import { NEWEST_KUBERNETES } from "../../kubernetes/api/kinds.js";
import { minorOf } from "../../kubernetes/api/versions.js";
import { definitionFor } from "../../kubernetes/custom/definitions.js";
import { shippedSchema } from "../../kubernetes/custom/shipped.js";
import type { Unread } from "../../kubernetes/model/cluster.js";
import { handoverIn } from "../../kubernetes/model/handover.js";
import type { KubeObject } from "../../kubernetes/model/object.js";
import type { Owner } from "../../kubernetes/model/owner.js";
import { policiesIn, POLICY_PREFIX } from "../../kubernetes/policies/policies.js";
import { isAmongLimits, isWholeChart, uncheckedParts } from "../../kubernetes/releases/unchecked.js";
import { unevaluatedPolicies } from "../../kubernetes/policies/unevaluated.js";
import type { TerraformCluster } from "../../kubernetes/sources/terraform.js";
import type { Skip } from "../../terraform/evaluate/run.js";
import type { ResourceInstance } from "../../terraform/instances/resource-instance.js";
import { startOf } from "../../terraform/load/loader.js";
import { type ModuleNode, modulesIn, type UnresolvedCall } from "../../terraform/load/module-tree.js";
import { isLocalSource } from "../../terraform/load/module.js";
import { remoteOf } from "../../terraform/load/resolver.js";
import { sealedFilesIn } from "../../terraform/sealed-files.js";
import { locationOf } from "../findings/locations.js";
import type { Remark } from "../result.js";
import { KEEP_A_COPY, unchecked, type UncheckedReason } from "../unchecked.js";
import { downloadBehind } from "./downloaded-text.js";
import { atOwnPlaces } from "./in-downloads.js";
import { mayMatter } from "./missing-modules.js";
import type { Root } from "./root.js";
import { UNIT } from "./survey.js";
import { stackIn } from "./units.js";

/** A remark that still points into a file. */
export interface Notice extends Omit<Remark, "location"> {
  readonly at: Range;
  /** The `address` or `block` of the `OutwardValue` that it is about. */
  readonly subject?: string;
  readonly instance?: ResourceInstance;
  /** Outside any resource: the module that it is in. */
  readonly node?: ModuleNode;
  /** The id of the findings that may be missing. It does not count where those are off. */
  readonly lacks?: string;
  /** It seems to have nothing to do with Kubernetes, so it is listed and not counted. */
  readonly isMinor?: boolean;
}

const OTHER_MANIFESTS = /^k8s_manifest$/;

/** Resources that have a controller deploy objects, and that we do not follow. */
const DEPLOYING_TYPES = /^azurerm_\w+_flux_configuration$/;

function about({ address, instance }: Owner): Pick<Notice, "subject" | "instance"> {
  return { subject: address, instance };
}

/** A controller's owner has many files, so each of its objects is a subject of its own. */
export function subjectOf(object: KubeObject): string {
  const { owner, origin, namespace } = object;
  return owner.deployer && !origin.template ? `${owner.address} ${namespace.text} ${object}` : owner.address;
}

function charts({ cluster, unit, directory }: Root): Notice[] {
  // Each unit of one module is a release of its own.
  const inUnit = unit?.sourceAt ? ` (in unit ${relativePath(cluster.configuration.repository, directory)})` : "";
  return uncheckedParts(cluster.whole)
    .filter((part) => !isAmongLimits(part))
    .map((part) => {
      const { owner } = part.release;
      const thing = isWholeChart(part) ? `the chart of ${owner.name}` : `a part of ${owner.name}`;
      return {
        ...unchecked(part.code, `${thing} is not checked: ${part.cause}${inUnit}`, part.cure),
        ...about(owner),
        at: owner.header,
      };
    });
}

function customResources({ cluster: { whole: cluster } }: Root): Notice[] {
  const hasSchema = (object: KubeObject): boolean =>
    (definitionFor(cluster, object) ?? shippedSchema(object.apiVersion ?? "", object.kind)) !== undefined;
  return [...cluster.objects()]
    .filter((object) => object.origin.isManifest && !object.isBuiltIn && !hasSchema(object))
    .map((object) => ({
      ...unchecked(
        "no-schema",
        `the fields of this ${object.kind} (${object.apiVersion ?? "an unknown apiVersion"}) are not checked: its definition is not known`,
      ),
      ...about(object.owner),
      subject: subjectOf(object),
      at: object.get("kind").range,
    }));
}

function handedOver({ configuration }: TerraformCluster): Notice[] {
  const blocks = modulesIn(configuration.tree)
    .flatMap(({ resources }) => resources)
    .filter(({ type, mode }) => mode === "resource" && DEPLOYING_TYPES.test(type))
    .map(({ block, address }) => ({
      ...unchecked("gitops", `the objects that ${address} deploys are not checked`),
      at: block.header,
      subject: address,
    }));
  const gaps = handoverIn(configuration)?.gaps ?? [];
  return [
    ...blocks,
    ...gaps.map(({ reason, cause, at, owner }) => ({ ...unchecked(reason, cause), ...about(owner), at })),
  ];
}

function otherManifests(cluster: TerraformCluster): Notice[] {
  const blocks = modulesIn(cluster.configuration.tree)
    .flatMap(({ resources }) => resources)
    .filter(({ mode, type }) => mode === "resource" && OTHER_MANIFESTS.test(type))
    .map(({ address, block }) => ({
      ...unchecked("other-provider", `the manifest of ${address} is not checked`),
      at: block.header,
      subject: address,
    }));
  const lists = [...cluster.objects()].filter(isList).map(({ kind, owner }) => ({
    ...unchecked("list-items", `the items of the ${kind} in ${owner.name} are not checked`),
    ...about(owner),
    at: owner.header,
  }));
  return [...blocks, ...lists];
}

function isList({ kind, root }: KubeObject): boolean {
  return kind.endsWith("List") && !root.get("items").isEmpty;
}

function missingIncludes({ unit }: Root): Notice[] {
  if (!unit || unit.whyNotChecked) return [];
  const cause = "what this include gives is not checked: its file is missing, or its path is not known";
  return unit.config.includes
    .filter(({ config }) => !config)
    .map(({ block }) => ({ ...unchecked("missing-include", cause), at: block.header }));
}

/** A team's own policy must hold, so one that cannot be evaluated makes the run incomplete. A chart's is only counted. */
function policies({ whole: cluster }: TerraformCluster, areOfCharts: boolean): Notice[] {
  return unevaluatedPolicies(cluster)
    .filter(({ isFromChart }) => isFromChart === areOfCharts)
    .map(({ policy, at, cause, cure }) => {
      const lacks = POLICY_PREFIX + policy;
      const gap = unchecked("chart-policy", `the policy ${policy} is not evaluated: ${cause}`, cure);
      return areOfCharts ? { ...gap, at, lacks } : { message: gap.message, at, lacks };
    });
}

function newerKubernetes({ cluster, settings: { kubernetesVersion = NEWEST_KUBERNETES } }: Root): Notice[] {
  const [first] = cluster.whole.all;
  if (!first || minorOf(kubernetesVersion) <= minorOf(NEWEST_KUBERNETES)) return [];
  const message = `Kubernetes ${kubernetesVersion} is newer than our data (${NEWEST_KUBERNETES}), so a kind, field or value that we do not know is not checked`;
  return [{ ...unchecked("newer-kubernetes", message), at: first.origin.header }];
}

function units({ unit, directory, cluster: { configuration } }: Root): Notice[] {
  const message = "this part of the stack is not checked: only a unit with a local source and a known path is expanded";
  if (!unit)
    return (
      stackIn(configuration, directory)?.unexpanded.map((at) => ({ ...unchecked("unit-source", message), at })) ?? []
    );
  if (!unit.whyNotChecked) return [];
  const { source } = unit;
  const gap = unchecked(
    source.kind === "not downloaded" && source.remote && source.miss?.kind !== "no folder"
      ? "unit-not-downloaded"
      : "unit-source",
    `the unit ${relativePath(configuration.repository, directory)} is not checked: ${unit.whyNotChecked}`,
  );
  return [{ ...gap, at: unit.sourceAt ?? unit.start, subject: UNIT }];
}

function whyUnresolved({ call, miss }: UnresolvedCall): UncheckedReason {
  if (isLocalSource(call.source) || miss?.kind === "no folder") return "module-missing";
  return remoteOf(call) ? "module-not-downloaded" : "module-source";
}

function modules({ configuration }: TerraformCluster): Notice[] {
  const { nodes, skips } = configuration.tree;
  const names = new Map(
    nodes.flatMap(({ module }) => [...module.calls.values()]).map(({ block, name }) => [block.header, name]),
  );
  return skips
    .filter(({ isLimit }) => !isLimit)
    .map(({ at, reason, isEmpty, unresolved }) => {
      const why = isEmpty ? "module-empty" : unresolved ? whyUnresolved(unresolved) : "module-missing";
      const isMinor = why === "module-not-downloaded" && unresolved && !mayMatter(unresolved, configuration);
      return { ...unchecked(why, reason), at, subject: `module.${names.get(at)}`, node: unresolved?.node, isMinor };
    });
}

function unreadObjects({ whole: { unread }, configuration: { run } }: TerraformCluster): Notice[] {
  const isBroken = ({ resource, config }: ResourceInstance): boolean =>
    ![...config.entries.values()].some((value) => value.kind === "unknown" && (value.symbol ?? value.parts)) &&
    [...run.faults.map(({ usedAt }) => usedAt), ...run.skips.map(({ at }) => at)].some((at) =>
      contains(resource.block, at),
    );
  const gapOf = ({ owner: { name, instance }, reason }: Unread): Omit<Remark, "location"> => {
    if (instance && isBroken(instance)) return unchecked("broken-object", `${name} is not checked: ${reason}`);
    const download = instance && downloadBehind(instance);
    return download
      ? unchecked("unknown-object", `${name} is not checked: Terraform downloads it with ${download}`, KEEP_A_COPY)
      : unchecked("unknown-object", `${name} is not checked: ${reason}`);
  };
  return unread.map((one) => ({ ...gapOf(one), ...about(one.owner), at: one.owner.header }));
}

function sealedFiles({ cluster: { configuration }, unit }: Root): Notice[] {
  return sealedFilesIn(configuration, unit).map(({ file, at, cause, cure }) => {
    const name = file === undefined ? "a file" : relativePath(configuration.repository, file);
    // Many roots may read one file, and it counts once.
    return {
      ...unchecked("encrypted-file", `${name} is not checked: it ${cause}`, cure),
      at: file ? startOf(file) : at,
    };
  });
}

/** What could not be checked in a root. Ask after the rules have run, as they evaluate more of it. */
export function notCheckedIn(root: Root): { limits: Notice[]; skips: Notice[] } {
  const { cluster } = root;
  const { tree, run } = cluster.configuration;
  const wholeThings = [
    ...charts(root),
    ...customResources(root),
    ...handedOver(cluster),
    ...otherManifests(cluster),
    ...units(root),
    ...missingIncludes(root),
    ...modules(cluster),
    ...unreadObjects(cluster),
    ...policies(cluster, true),
    ...sealedFiles(root),
    ...newerKubernetes(root),
    ...root.inference.skips,
  ];
  const skips = [...run.skips, ...(root.unit?.skips ?? [])];
  const noticesOf = (some: readonly Skip[], isPastLimit: boolean): Notice[] =>
    some.filter(({ isLimit }) => isLimit === isPastLimit).map(({ at, reason }) => ({ at, message: reason }));
  return {
    limits: atOwnPlaces(root, [
      ...noticesOf([...tree.skips, ...skips], true),
      ...(handoverIn(cluster.configuration)?.limits ?? []),
      ...policiesIn(cluster.whole).problems,
      ...policies(cluster, false),
    ]),
    skips: atOwnPlaces(root, [
      ...wholeThings,
      ...(cluster.whole.all.some(({ isBuiltIn }) => !isBuiltIn) ? cluster.filed("crds").problems : []),
      ...noticesOf(skips, false),
      ...modulesIn(tree).flatMap(({ repeated }) =>
        [...repeated].map(([address, at]) => ({ at, message: `${address} is declared twice` })),
      ),
    ]),
  };
}

export function remarkOf({ at, message, kind, reason, cause, cure, isMinor }: Notice, cwd: string): Remark {
  if (isMinor)
    return { location: locationOf(at, cwd), message: `${cause}, and seems to have no part in Kubernetes objects` };
  return { location: locationOf(at, cwd), message, kind, reason, cause, cure };
}

/** What was taken from the code in the place of a setting. It holds only paths, versions and the names of workspaces. */
export function inferredIn({ inference, states }: Root, cwd: string): Remark[] {
  return [...inference.notices, ...states.notices].map((notice) => remarkOf(notice, cwd));
}
