import { relativePath } from "../../files/paths.js";
import { startKey } from "../../files/source.js";
import { nodesOf } from "../../helm/chart/tree.js";
import { type Cluster, isKubernetesResource } from "../../kubernetes/model/cluster.js";
import { modulesIn } from "../../terraform/load/module-tree.js";
import type { LabelledRange } from "../findings/draft.js";
import { locationOf } from "../findings/locations.js";
import type { RootFinding } from "../findings/merge.js";
import { UNCHECKED_CHANGE } from "../own-rules.js";
import type { Annotation, Remark } from "../result.js";
import { owningRule, type Rule } from "../rule.js";
import type { Project } from "../run/project.js";
import { SecretMask } from "../secrets/mask.js";
import { Suppressions } from "../suppress/suppressions.js";
import { neededUnseen } from "../suppress/unseen.js";
import { notCheckedIn, type Notice, remarkOf } from "./not-checked.js";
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
  /** The blocks that have instances here, and those that have none, by a key of each. Another root may give them some. */
  readonly liveBlocks: readonly string[];
  readonly idleBlocks: readonly (readonly [key: string, remark: Remark])[];
  readonly files: readonly string[];
  readonly modules: readonly string[];
  /** With `--var`: the variables that the root module declares, if all of them are known. */
  readonly variables?: readonly string[];
  readonly objects: number;
  readonly unreadObjects: number;
}

function gistOf(message: string, { charts }: Cluster): string | undefined {
  const versions = charts.flatMap(({ tree }) => (tree ? nodesOf(tree).map(({ chart }) => ` ${chart.version}`) : []));
  if (versions.length === 0) return undefined;
  const longestFirst = versions.sort((a, b) => b.length - a.length);
  const gist = longestFirst.reduce((text, version) => text.replaceAll(version, ""), message);
  return gist.replace(/(?<=\.(ya?ml|tpl|txt)):\d+/g, "");
}

export function lintRoot(project: Project, root: Root, rules: readonly Rule[]): RootResult {
  const { cwd, settings } = project;
  const { cluster } = root;
  const { drafts, bugs } = runRules(project, root, rules);
  const { limits, skips } = notCheckedIn(root);
  const suppressions = new Suppressions(cluster.configuration);
  let builtMask: SecretMask | undefined;
  const mask = (): SecretMask => (builtMask ??= new SecretMask(cluster));
  const annotate = ({ range, label, role }: LabelledRange): Annotation => ({
    ...locationOf(range, cwd),
    label,
    excerpt: mask().excerptOf(range),
    role,
  });
  // What is said of a module holds its name alone, and in many roots there is nothing else to mask.
  const remarks = (notices: readonly Notice[]): Remark[] =>
    notices.map((notice) =>
      notice.kind === "module" ? remarkOf(notice, cwd) : mask().inResult(remarkOf(notice, cwd)),
    );

  const findings: RootFinding[] = [];
  const suppressed: RootFinding[] = [];
  for (const draft of drafts) {
    const { rule, message, help, main, related, resource, assumptions, fix, variant, cause } = draft;
    const { level = draft.level } = settings.rule(rule, main.range.file.path);
    if (level === "off") continue;
    const showsSecret = fix?.edits.some(({ text }) => mask().inText(text) !== text);
    const edits = fix?.edits.map(({ range, text }) => ({ ...locationOf(range, cwd), text })) ?? [];
    (suppressions.suppresses(draft) ? suppressed : findings).push(
      mask().inResult({
        rule,
        level: assumptions.length > 0 ? "note" : level,
        message,
        help,
        location: annotate(main),
        related: related.map(annotate),
        resource,
        variant,
        gist: gistOf(message, cluster),
        cause,
        assumptions,
        units: root.unit && [relativePath(cwd, root.directory)],
        varFiles: root.environment ? [relativePath(cwd, root.environment)] : [],
        fix: fix && !showsSecret ? { ...fix, edits } : undefined,
      }),
    );
  }
  const modules = modulesIn(cluster.configuration.tree);
  const rootModule = cluster.configuration.tree.root.module;
  const mayBeNeeded = neededUnseen(cluster, skips, bugs.length + limits.length > 0);
  // It cannot be told whether a rule that is off would have needed it. An empty id stands for every rule.
  const isOff = (id: string, file: string): boolean =>
    rules.some(
      (rule) => (id === "" || owningRule(id) === rule.id) && settings.rule(id || rule.id, file).level === "off",
    );
  const live = new Set(cluster.instances.map(({ resource }) => resource));
  // Past a limit, a block may have no instances only because they were not worked out.
  const idle = (limits.length > 0 ? [] : modules)
    .flatMap(({ resources }) => resources)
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
    suppressions: suppressions.uses().map(({ comment, scope, rule, isUsed }) => ({
      location: annotate({ range: comment, label: undefined }),
      rule,
      isUsed: isUsed || rule === UNCHECKED_CHANGE.id || mayBeNeeded(scope) || isOff(rule, comment.file.path),
    })),
    errors: remarks([...limits, ...bugs]),
    skipped: remarks(skips),
    files: [...modules.flatMap(({ files }) => files.map(({ file }) => file.path)), ...(root.unit?.files.keys() ?? [])],
    modules: modules.flatMap(({ directory, files }) => (files.length > 0 ? directory : [])),
    variables:
      settings.hasGivenInputs && rootModule.isWhole && !root.unit?.whyNotChecked
        ? [...rootModule.variables.keys()]
        : undefined,
    objects: cluster.all.length,
    unreadObjects: cluster.unread.length,
  };
}
