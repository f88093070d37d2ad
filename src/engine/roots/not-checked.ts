import { relativePath } from "../../files/paths.js";
import type { Range } from "../../files/source.js";
import { NEWEST_KUBERNETES } from "../../kubernetes/api/kinds.js";
import { minorOf } from "../../kubernetes/api/versions.js";
import { definitionFor } from "../../kubernetes/custom/definitions.js";
import { shippedSchema } from "../../kubernetes/custom/shipped.js";
import type { Cluster } from "../../kubernetes/model/cluster.js";
import type { KubeObject } from "../../kubernetes/model/object.js";
import { policiesIn } from "../../kubernetes/policies/policies.js";
import { isAmongLimits, isWholeChart, uncheckedParts } from "../../kubernetes/releases/unchecked.js";
import { unevaluatedPolicies } from "../../kubernetes/policies/unevaluated.js";
import { filedDocuments } from "../../kubernetes/sources/filed.js";
import type { Skip } from "../../terraform/evaluate/run.js";
import { modulesIn } from "../../terraform/load/module-tree.js";
import { locationOf } from "../findings/locations.js";
import type { Remark, UncheckedKind } from "../result.js";
import type { Root } from "./root.js";
import { stackIn } from "./units.js";

/** A remark that still points into a file. */
export interface Notice {
  readonly at: Range;
  readonly message: string;
  readonly kind?: UncheckedKind;
}

const KUSTOMIZATIONS = /^kustomization_(build|overlay)$|^(kubectl_kustomize_documents|kustomization)$/;

function charts(cluster: Cluster): Notice[] {
  return uncheckedParts(cluster).flatMap((part): Notice[] => {
    const { block, address } = part.release.instance.resource;
    const [at, reason] = [block.header, `${part.cause}; ${part.cure}`];
    if (isAmongLimits(part) || part.code === "unknown-values") return [];
    if (!isWholeChart(part)) return [{ at, message: `in the chart of ${address}, ${reason}` }];
    return [{ at, message: `the chart of ${address} is not checked: ${reason}`, kind: "chart" }];
  });
}

function customResources({ cluster }: Root): Notice[] {
  const hasSchema = (object: KubeObject): boolean =>
    (definitionFor(cluster, object) ?? shippedSchema(object.apiVersion ?? "", object.kind)) !== undefined;
  return [...cluster.objects()]
    .filter((object) => object.origin.isManifest && !object.isBuiltIn && !hasSchema(object))
    .map(({ root, kind, apiVersion = "an unknown apiVersion" }) => ({
      at: root.get("kind").range,
      message: `the fields of this ${kind} (${apiVersion}) are not checked: name its definition under "crds" in the config`,
      kind: "custom-resource",
    }));
}

function kustomizations({ configuration }: Cluster): Notice[] {
  return modulesIn(configuration.tree)
    .flatMap(({ resources }) => resources.filter(({ type }) => KUSTOMIZATIONS.test(type)))
    .map(({ block, address }) => ({
      at: block.header,
      message: `the objects that Kustomize builds for ${address} are not checked`,
      kind: "kustomization",
    }));
}

function policies(cluster: Cluster): Notice[] {
  return unevaluatedPolicies(cluster)
    .filter(({ isFromChart }) => !isFromChart)
    .map(({ policy, at, cause, cure }) => ({
      at,
      message: `the policy ${policy} is not evaluated: ${cause}; ${cure}`,
    }));
}

function newerKubernetes({ cluster, settings: { kubernetesVersion = NEWEST_KUBERNETES } }: Root): Notice[] {
  const [first] = cluster.all;
  if (!first || minorOf(kubernetesVersion) <= minorOf(NEWEST_KUBERNETES)) return [];
  const message = `Kubernetes ${kubernetesVersion} is newer than our data (${NEWEST_KUBERNETES}), so a kind, field or value that we do not know is not reported`;
  return [{ at: first.origin.header, message, kind: "kubernetes-version" }];
}

function units({ unit, directory, cluster: { configuration } }: Root): Notice[] {
  const kind = "terragrunt-unit";
  const message = "this part of the stack is not checked: only a unit with a local source and a known path is expanded";
  if (!unit) return stackIn(configuration, directory)?.unexpanded.map((at) => ({ at, message, kind })) ?? [];
  const reason = unit.whyNotChecked;
  return reason
    ? [
        {
          at: unit.sourceAt ?? unit.start,
          message: `the unit ${relativePath(configuration.repository, directory)} is not checked: ${reason}`,
          kind,
        },
      ]
    : [];
}

/** What could not be checked in a root. Ask after the rules have run, as they evaluate more of it. */
export function notCheckedIn(root: Root): { limits: Notice[]; skips: Notice[] } {
  const { cluster } = root;
  const { tree, run, loader } = cluster.configuration;
  // Each unit of one module is a release of its own.
  const inUnit = root.unit?.sourceAt
    ? ` (in unit ${relativePath(cluster.configuration.repository, root.directory)})`
    : "";
  const wholeThings = [
    ...charts(cluster).map((notice) => ({ ...notice, message: notice.message + inUnit })),
    ...customResources(root),
    ...kustomizations(cluster),
    ...units(root),
    ...newerKubernetes(root),
  ];
  const skips = [...run.skips, ...(root.unit?.skips ?? [])];
  const noticesOf = (some: readonly Skip[], isPastLimit: boolean, kind?: UncheckedKind): Notice[] =>
    some.filter(({ isLimit }) => isLimit === isPastLimit).map(({ at, reason }) => ({ at, message: reason, kind }));
  return {
    limits: [...noticesOf([...tree.skips, ...skips], true), ...policiesIn(cluster).problems, ...policies(cluster)],
    skips: [
      ...wholeThings,
      ...(cluster.all.some(({ isBuiltIn }) => !isBuiltIn) ? filedDocuments(loader, cluster.filed.crds).problems : []),
      ...cluster.unread.map(({ instance: { resource }, reason }) => ({
        at: resource.block.header,
        message: `${resource.address} could not be read: ${reason}`,
      })),
      ...noticesOf(tree.skips, false, "module"),
      ...noticesOf(skips, false),
      ...modulesIn(tree).flatMap(({ repeated }) =>
        [...repeated].map(([address, at]) => ({ at, message: `${address} is declared twice` })),
      ),
    ],
  };
}

export function remarkOf({ at, message, kind }: Notice, cwd: string): Remark {
  return { location: locationOf(at, cwd), message, kind };
}
