import { startKey } from "../../files/source.js";
import { handoverIn } from "../../kubernetes/model/handover.js";
import { policyNamesIn } from "../../kubernetes/policies/names.js";
import { isKubernetesResource } from "../../kubernetes/sources/terraform.js";
import { modulesIn } from "../../terraform/load/module-tree.js";
import { locationOf, locationText } from "../findings/locations.js";
import type { RootFinding } from "../findings/merge.js";
import { UNCHECKED_CHANGE } from "../own-rules.js";
import type { Annotation, Remark } from "../result.js";
import { type Rule, ruleOf } from "../rule.js";
import type { Project } from "../run/project.js";
import { maskOf } from "../secrets/mask.js";
import { Suppressions } from "../suppress/suppressions.js";
import { neededUnseen } from "../suppress/unseen.js";
import { yamlFilesReadBy } from "./by-hand.js";
import { annotationOf, findingsFrom } from "./findings.js";
import { inferredIn, notCheckedIn, type Notice, remarkOf } from "./not-checked.js";
import type { Root } from "./root.js";
import { runRules } from "./run-rules.js";

/** What one root gave, as plain data that holds on to no syntax tree. */
export interface RootResult {
  readonly directory: string;
  readonly findings: readonly RootFinding[];
  readonly suppressed: readonly RootFinding[];
  readonly suppressions: readonly { readonly location: Annotation; readonly rule: string; readonly isUsed: boolean }[];
  readonly errors: readonly Remark[];
  readonly skipped: readonly Remark[];
  readonly inferred: readonly Remark[];
  /** Where environments are inferred for it: the address of each live block, and the block that each place in `skipped` is about. */
  readonly blocks?: { readonly addresses: ReadonlyMap<string, string>; readonly ofSkips: ReadonlyMap<string, string> };
  /** What is known of the cluster's version. */
  readonly kubernetes: string;
  /** Its environment has variable files, which override `terraform.tfvars`. */
  readonly hasVariableFiles: boolean;
  /** The blocks that have instances here, and those that have none, by a key of each. Another root may give them some. */
  readonly liveBlocks: readonly string[];
  readonly idleBlocks: readonly (readonly [key: string, remark: Remark])[];
  readonly files: readonly string[];
  readonly modules: readonly string[];
  readonly yamlFiles: readonly string[];
  /** Argo CD, Flux or kustomize deploys something for it. */
  readonly handsOver: boolean;
  /** With `--var`: the variables that the root module declares, if all of them are known. */
  readonly variables?: readonly string[];
  /** The names of its admission policies, if all of them are known. */
  readonly policies?: readonly string[];
  readonly objects: number;
  readonly unreadObjects: number;
}

function mayHideObjects({ kind }: Notice): boolean {
  return kind !== undefined && kind !== "custom-resource" && kind !== "kubernetes-version";
}

function blocksOf(notices: readonly Notice[], cwd: string): Map<string, string> {
  return new Map(
    notices.flatMap(({ at, instance }) =>
      instance ? [[locationText(locationOf(at, cwd)), startKey(instance.resource.block)]] : [],
    ),
  );
}

export function lintRoot(project: Project, root: Root, rules: readonly Rule[]): RootResult {
  const { cwd, settings } = project;
  const { cluster } = root;
  const { drafts, bugs } = runRules(project, root, rules);
  const { limits, skips } = notCheckedIn(root);
  const suppressions = new Suppressions(cluster.files);
  // A notice about a module holds only its name. Many roots have no other notice, and then need no search for secrets.
  const remarks = (notices: readonly Notice[]): Remark[] =>
    notices
      .filter(({ lacks }) => !lacks || settings.rule(lacks, root.directory).level !== "off")
      .map((notice) =>
        notice.kind === "module" ? remarkOf(notice, cwd) : maskOf(cluster).inResult(remarkOf(notice, cwd)),
      );

  const { findings, suppressed } = findingsFrom(project, root, drafts, suppressions);
  const modules = modulesIn(cluster.configuration.tree);
  const rootModule = cluster.configuration.tree.root.module;
  const mayBeNeeded = neededUnseen(cluster, skips, bugs.length + limits.length > 0);
  // It cannot be told whether a rule that is off would have needed it. An empty id stands for every rule.
  const isOff = (id: string, file: string): boolean =>
    rules.some((rule) => (id === "" || ruleOf(id, [rule])) && settings.rule(id || rule.id, file).level === "off");
  const isForChanges = (id: string): boolean => id === UNCHECKED_CHANGE.id || ruleOf(id, rules)?.isOnChanges === true;
  const live = new Set(cluster.instances.map(({ resource }) => resource));
  // Past a limit, a block may have no instances only because they were not worked out.
  const idle = (limits.length > 0 ? [] : modules)
    .flatMap(({ directory, resources }) => (cluster.loader.isDownloaded(directory) ? [] : resources))
    .filter((resource) => !live.has(resource) && isKubernetesResource(resource));
  return {
    directory: root.directory,
    liveBlocks: [...live].map(({ block }) => startKey(block)),
    idleBlocks: idle.map((resource) => [
      startKey(resource.block),
      {
        location: locationOf(resource.block.header, cwd),
        message: `${resource.address} is switched off wherever it is used, so it is not linted`,
      },
    ]),
    findings,
    suppressed,
    suppressions: suppressions.uses(cluster.loader).map(({ comment, scope, rule, isUsed }) => ({
      location: annotationOf({ range: comment, label: undefined }, cluster, cwd),
      rule,
      isUsed: isUsed || isForChanges(rule) || mayBeNeeded(scope) || isOff(rule, comment.file.path),
    })),
    errors: remarks([...limits, ...bugs]),
    skipped: remarks(skips),
    inferred: inferredIn(root, cwd),
    blocks:
      root.inference.environments.length > 0
        ? {
            addresses: new Map([...live].map(({ block, address }) => [startKey(block), address])),
            ofSkips: blocksOf(skips, cwd),
          }
        : undefined,
    kubernetes: [root.settings.kubernetesVersion, root.settings.oldestKubernetes].join(),
    hasVariableFiles: Boolean(root.environment?.varFiles.length),
    files: [...modules.flatMap(({ files }) => files.map(({ file }) => file.path)), ...(root.unit?.files.keys() ?? [])],
    modules: modules.flatMap(({ directory, files }) => (files.length > 0 ? directory : [])),
    yamlFiles: yamlFilesReadBy(cluster.configuration),
    handsOver: handoverIn(cluster.configuration) !== undefined,
    variables:
      settings.hasGivenInputs && rootModule.isWhole && !root.unit?.whyNotChecked
        ? [...rootModule.variables.keys()]
        : undefined,
    policies:
      cluster.isWhole && limits.length === 0 && !skips.some(mayHideObjects) ? policyNamesIn(cluster.whole) : undefined,
    objects: cluster.whole.all.length,
    unreadObjects: cluster.whole.unread.length,
  };
}
