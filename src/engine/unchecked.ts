import { groupBy } from "../support/group-by.js";
import type { Remark, UncheckedKind } from "./result.js";

interface Reason {
  readonly kind: UncheckedKind;
  /** For a summary: what is counted, what follows the count, and the cure in a few words. */
  readonly noun: string;
  readonly because: string;
  readonly cure: string;
  /** Where an earlier commit had the thing checked, a change that ends this is a warning. */
  readonly isLoss?: true;
  /** The user asked for this, so it is said, and fails no run. */
  readonly isChosen?: true;
}

const GIVE_VARIABLES = "write the value out, or give its variable with --var or --var-file";
/** For a manifest that Terraform downloads, which no variable gives. */
export const KEEP_A_COPY = "keep a copy in the repository, or give a plan with --plan";
const OTHER_TOOL = "check them with another tool";

function release(because: string, cure: string): Reason {
  return { kind: "chart", noun: "Helm release", because, cure, isLoss: true };
}

function chartPart(noun: string, because: string, cure: string): Reason {
  return { kind: "chart-part", noun, because, cure };
}

function build(because: string, cure: string): Reason {
  return { kind: "kustomization", noun: "kustomization", because, cure };
}

function application(because: string, cure: string): Reason {
  return { kind: "gitops", noun: "application", because, cure };
}

/** Every reason why a whole thing is not checked. The ids stand in the JSON report. */
export const REASONS = {
  "not-in-cache": release("without a chart", "--fetch downloads charts"),
  "damaged-cache": release("whose chart in the cache is damaged", "delete it, and run with --fetch"),
  "unknown-source": release("whose chart, repository or version is not known", GIVE_VARIABLES),
  "secret-source": release("whose chart has a secret in its address", "use repository_password"),
  "outside-repository": release("whose chart is outside the repository", "keep the chart in the repository"),
  "repository-alias": release('whose repository is a name from "helm repo add"', "set repository to the URL"),
  "not-found": release("whose chart is not at its path", "correct the path"),
  "unknown-kube-version": release("whose kube_version is not known", GIVE_VARIABLES),
  "sealed-file": release("whose chart is encrypted or kept in Git LFS", "unlock or pull it first"),
  "unreadable-chart": release("whose chart cannot be read", "make its files readable"),
  limit: release("whose chart is past a limit", "make the chart smaller"),
  bug: release("on which tfkubelint failed", "report it as a bug"),
  postrender: { ...chartPart("Helm release", "whose objects a postrender program changes", OTHER_TOOL), isLoss: true },
  "dependency-not-in-cache": { ...chartPart("subchart", "not downloaded", "--fetch downloads charts"), isLoss: true },
  "missing-dependency": { ...chartPart("subchart", "missing", 'run "helm dependency build"'), isLoss: true },
  "unknown-values": chartPart("set", "of Helm values that are not known", GIVE_VARIABLES),
  "unreadable-values": chartPart("set", "of Helm values that cannot be read", "make it plain YAML"),
  "unknown-document": chartPart("chart template", "whose output is not known", GIVE_VARIABLES),
  "failing-template": chartPart("chart template", "failing in a subchart that may be off", GIVE_VARIABLES),
  "unevaluated-function": chartPart("template function", "that we do not evaluate", 'check "helm template" by hand'),
  "chart-policy": chartPart("admission rule", "of a chart that cannot be evaluated", "let the cluster enforce it"),
  "no-schema": {
    kind: "custom-resource",
    noun: "custom resource",
    because: "without a schema",
    cure: 'name the definitions under "crds" in the config',
  },
  "module-not-downloaded": {
    kind: "module",
    noun: "module",
    because: "not downloaded",
    cure: "--fetch downloads modules",
    isLoss: true,
  },
  "module-source": {
    kind: "module",
    noun: "module",
    because: "whose source or version is not written out, or is a path on this machine",
    cure: '"terraform get -update" downloads it',
    isLoss: true,
  },
  "module-missing": {
    kind: "module",
    noun: "module",
    because: "whose source is missing or leads back to itself",
    cure: "correct the source",
    isLoss: true,
  },
  "module-empty": {
    kind: "module",
    noun: "module",
    because: "whose folder holds no Terraform files",
    cure: 'run "git submodule update --init", or correct the source',
    isLoss: true,
  },
  "unit-not-downloaded": {
    kind: "terragrunt-unit",
    noun: "Terragrunt unit",
    because: "whose source is not downloaded",
    cure: "--fetch downloads modules",
    isLoss: true,
  },
  "unit-source": {
    kind: "terragrunt-unit",
    noun: "Terragrunt unit",
    because: "whose source is missing or not known",
    cure: "give it a local source",
    isLoss: true,
  },
  kustomization: build(
    "that nothing here is seen to deploy",
    'check the output of "kustomize build" with another tool',
  ),
  "remote-base": build("with a base on a server", "keep a copy of the base in the repository"),
  "kustomize-plugin": build("whose objects a plugin makes", OTHER_TOOL),
  "outside-source": build("with files outside the repository", "keep its files in the repository"),
  "unknown-build": build("that we cannot build", 'check the output of "kustomize build" with another tool'),
  gitops: application("whose objects a controller that we do not follow deploys", OTHER_TOOL),
  "other-repository": application(
    "whose source is another repository",
    'if it is this one, name its address under "repository-urls" in the config',
  ),
  "artifact-source": application(
    "whose source is an OCI artifact or a bucket",
    'if it holds this repository as it is, name its address under "repository-urls" in the config',
  ),
  "other-revision": application("whose revision may have other files", "lint that revision"),
  "unknown-deployment": application("whose source or path is not known", GIVE_VARIABLES),
  "unreached-yaml": {
    kind: "file",
    noun: "YAML file",
    because: "that nothing here is seen to deploy",
    cure: 'deploy it, or name it under "exclude"',
  },
  "unknown-object": {
    kind: "object",
    noun: "object",
    because: "whose content is not known",
    cure: GIVE_VARIABLES,
    isLoss: true,
  },
  "broken-object": {
    kind: "object",
    noun: "object",
    because: "that could not be read",
    cure: "correct its text, or the file that holds it",
  },
  "list-items": {
    kind: "object",
    noun: "List",
    because: "whose items we do not read",
    cure: "apply each item by itself",
  },
  "other-provider": {
    kind: "object",
    noun: "manifest",
    because: "of a provider that we do not read",
    cure: "check it with another tool",
  },
  "missing-include": {
    kind: "file",
    noun: "Terragrunt include",
    because: "whose file is missing or not known",
    cure: "correct its path",
  },
  "excluded-path": {
    kind: "file",
    noun: "given path",
    because: "that the config excludes",
    cure: 'take it out of "exclude"',
    isChosen: true,
  },
  "encrypted-file": {
    kind: "file",
    noun: "file",
    because: "encrypted or kept in Git LFS",
    cure: "unlock or pull it first",
  },
  "sealed-earlier": {
    kind: "file",
    noun: "file",
    because: "that the earlier commit has encrypted or in Git LFS, so old findings may be shown as new",
    cure: "a baseline accepts them",
  },
  "broken-environment": {
    kind: "file",
    noun: "variable file",
    because: "that looks like an environment and cannot be read",
    cure: 'correct it, or name it under "exclude"',
  },
  "many-environments": {
    kind: "folder",
    noun: "root module",
    because: "with more environments than we infer",
    cure: 'name them under "workspaces" or "environments" in the config',
  },
  "unread-file": { kind: "file", noun: "given file", because: "that no Terraform code reads", cure: "leave it out" },
  "link-outside": {
    kind: "folder",
    noun: "symlink",
    because: "to a folder outside the repository",
    cure: "lint that folder by itself",
  },
  "ignored-folder": {
    kind: "folder",
    noun: "folder",
    because: "that .gitignore names, and git could not be asked about",
    cure: "give it as a path",
  },
  "newer-kubernetes": {
    kind: "kubernetes-version",
    noun: "root module",
    because: "on a Kubernetes that is newer than our data",
    cure: "upgrade tfkubelint",
  },
} as const satisfies Record<string, Reason>;

export type UncheckedReason = keyof typeof REASONS;

export function reasonFor(id: UncheckedReason): Reason {
  return REASONS[id];
}

export function isChosen({ reason }: Remark): boolean {
  return reason !== undefined && reasonFor(reason).isChosen === true;
}

/** What a remark on a whole thing says besides its place. Without `cure`, it gets its reason's. */
export function unchecked(
  reason: UncheckedReason,
  cause: string,
  cure: string = REASONS[reason].cure,
): Omit<Remark, "location"> {
  return { message: `${cause}; ${cure}`, kind: REASONS[reason].kind, reason, cause, cure };
}

const CURED_BY_FETCH: readonly UncheckedReason[] = [
  "not-in-cache",
  "dependency-not-in-cache",
  "module-not-downloaded",
  "unit-not-downloaded",
];
const FETCH_FAILED = "the download failed; standard error says why";

/** A remark whose cure is `--fetch`, for a run that has just tried that. */
export function afterFetch(remark: Remark): Remark {
  const { reason, cause = "" } = remark;
  return reason && CURED_BY_FETCH.includes(reason) ? { ...remark, ...unchecked(reason, cause, FETCH_FAILED) } : remark;
}

export interface UncheckedGroup {
  readonly first: Remark;
  readonly count: number;
  /** As `3 Helm releases without a chart (--fetch downloads charts)`. */
  readonly text: string;
}

/** The things that were not checked, by their reasons. */
export function uncheckedGroups(skipped: readonly Remark[]): UncheckedGroup[] {
  const byReason = groupBy(skipped, ({ reason }) => reason);
  return Object.entries<Reason>(REASONS).flatMap(([id, { noun, because, cure: usualCure }]) => {
    const cureOf = ({ cure }: Remark): string => (cure === FETCH_FAILED || cure === KEEP_A_COPY ? cure : usualCure);
    const byCure = groupBy(byReason.get(id as UncheckedReason) ?? [], cureOf);
    return [...byCure].flatMap(([cure, { 0: first, length: count }]) =>
      first ? { first, count, text: `${count} ${noun}${count === 1 ? "" : "s"} ${because} (${cure})` } : [],
    );
  });
}
