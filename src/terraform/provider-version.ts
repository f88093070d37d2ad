import path from "node:path";
import type { Attribute, Expression, Reference } from "../hcl/ast.js";
import { attributeOf, expressionsIn, itemOf, literalString, referencesIn } from "../hcl/walk.js";
import { rememberedByText } from "../support/memo.js";
import type { Configuration } from "./instances/configuration.js";
import { LOCK_FILE } from "./load/file-names.js";
import { modulesIn } from "./load/module-tree.js";
import type { Module, ModuleCall } from "./load/module.js";
import { backendsIn } from "./blocks.js";
import { admittedRange, type ReleaseSpan, type Share, shareIn } from "./version-constraint.js";

/** The releases of one provider that a configuration may run with. */
export interface ProviderVersion {
  readonly origin: "option" | "lock file" | "constraints";
  /** Where they are written: the locked version, or each constraint. */
  readonly written: readonly Expression[];
  /** The one release, where there is just one. */
  readonly exact: string | undefined;
  /** A call of a module that could not be read, whose own constraints may allow fewer. */
  readonly unreadCall?: ModuleCall;
  /** The folder only calls downloaded modules and sets up no provider, so code that we do not see calls it. */
  readonly hasUnseenCaller?: boolean;
  /** How many of them lie in the span. "none" too when they cannot be told, so that nothing is reported on a guess. */
  share(span: ReleaseSpan): Share;
  /** Those that are written and keep all releases within the span by themselves. */
  forcing(span: ReleaseSpan): readonly Expression[];
}

function requirementField({ expression }: Attribute, field: "source" | "version"): Expression | undefined {
  if (expression.kind !== "object") return field === "version" ? expression : undefined;
  return itemOf(expression, field);
}

/** `namespace/type` of the provider that has this local name in a module. */
export function providerSource(module: Module, name: string): string {
  const requirement = module.requiredProviders.get(name);
  const source = literalString(requirement && requirementField(requirement, "source")) ?? name;
  return withoutHost(source);
}

/** OpenTofu's own builds of HashiCorp's providers have the same releases. */
const withoutHost: (source: string) => string = rememberedByText((source) => {
  const parts = source.toLowerCase().split("/");
  const namespace = parts.at(-2) ?? "hashicorp";
  return `${namespace === "opentofu" ? "hashicorp" : namespace}/${parts.at(-1)}`;
});

export function constraintsIn(module: Module, source: string): Expression[] {
  if (module.requiredProviders.size + module.providers.size === 0) return [];
  const required = [...module.requiredProviders.values()].filter(({ name }) => providerSource(module, name) === source);
  const blocks = [...module.providers.values()].filter(
    ({ labels }) => providerSource(module, labels[0]?.text ?? "") === source,
  );
  return [
    ...required.map((entry) => requirementField(entry, "version")),
    ...blocks.map((block) => attributeOf(block, "version")),
  ].filter((constraint) => constraint !== undefined);
}

function lockedVersion({ loader, folders }: Configuration, source: string): Expression | undefined {
  const file = folders
    .map((folder) => path.join(folder, LOCK_FILE))
    .findLast((lock) => loader.files.kind(lock) === "file");
  const blocks = file === undefined ? undefined : loader.parsed(file)?.blocks;
  const entry = blocks?.find(({ labels }) => withoutHost(labels[0]?.text ?? "") === source);
  return entry && attributeOf(entry, "version");
}

interface Judgement {
  readonly range: string | undefined;
  readonly shares: Map<string, Share>;
}

/** By the constraints: the roots of a repository mostly have the same ones, and semver is slow. */
const judged = new Map<string, Judgement>();

function judgement(texts: readonly string[]): Judgement {
  const key = JSON.stringify(texts);
  const known = judged.get(key) ?? { range: admittedRange(texts), shares: new Map<string, Share>() };
  judged.set(key, known);
  return known;
}

function versionOf(
  origin: ProviderVersion["origin"],
  written: readonly Expression[],
  texts: readonly string[],
): ProviderVersion {
  const { range, shares } = judgement(texts);
  return {
    origin,
    written,
    exact: range && !range.includes("||") ? / =([\d.]+)/.exec(range)?.[1] : undefined,
    share(span) {
      const bounds = `${span.first} ${span.last} ${span.next}`;
      const share = shares.get(bounds) ?? (range ? shareIn(range, span) : "none");
      shares.set(bounds, share);
      return share;
    },
    forcing: (span) =>
      written.filter((one) => versionOf(origin, [], [literalString(one) ?? "?"]).share(span) === "all"),
  };
}

/** A copy of the provider under another name, as in a private registry, may count its releases in its own way. */
function hasCopyOf(module: Module, source: string): boolean {
  const type = path.posix.basename(source);
  return [...module.requiredProviders.keys()].some((name) => {
    const own = providerSource(module, name);
    return own !== source && (name === type || own.endsWith(`/${type}`));
  });
}

/** Nothing in it is of a root or a finished module: no `terraform` block, no provider, and no use of this one. */
function leavesAllToCaller({ tree, loader }: Configuration, source: string): boolean {
  const type = path.posix.basename(source);
  const saysNothing = ({ files, resources }: Module): boolean =>
    !files.some(({ blocks }) => blocks.some((block) => block.type === "terraform")) &&
    !resources.some((resource) => resource.type.startsWith(`${type}_`));
  return modulesIn(tree).every(
    (module) => module.providers.size === 0 && (loader.isDownloaded(module.directory) || saysNothing(module)),
  );
}

/** A folder without resources, or an inner one that uses variables and declares none, is usually copied into another. */
function isFragment({ tree, repository }: Configuration): boolean {
  const { resources, calls, files, variables, directory } = tree.root.module;
  const isVariable = ({ name }: Reference): boolean => name === "var";
  return (
    resources.length + calls.size === 0 ||
    (directory !== repository &&
      variables.size === 0 &&
      files.flatMap(backendsIn).length === 0 &&
      files.flatMap(expressionsIn).some((one) => referencesIn(one).some(isVariable)))
  );
}

/** From the user's option, else the lock file, else the constraints of the whole module tree. */
export function providerVersion(configuration: Configuration, source: string, option?: string): ProviderVersion {
  if (option !== undefined) return versionOf("option", [], [option]);
  const written = modulesIn(configuration.tree).flatMap((module) => constraintsIn(module, source));
  const texts = written.map((constraint) => literalString(constraint) ?? "?");
  if (modulesIn(configuration.tree).some((module) => hasCopyOf(module, source)))
    return { origin: "constraints", written, exact: undefined, share: () => "none", forcing: () => [] };
  const locked = lockedVersion(configuration, source);
  const release = literalString(locked);
  // A lock that the constraints have outgrown is replaced by the next `init -upgrade`, before any plan.
  if (locked && release && judgement([release, ...texts]).range) return versionOf("lock file", [locked], [release]);
  const version = versionOf("constraints", written, texts);
  const [unreadCall] = configuration.tree.nodes.flatMap(({ module, children }) =>
    [...module.calls.values()].filter(({ name }) => !children.has(name)),
  );
  // The rest of a fragment, or a broken file, may hold a constraint, which can only narrow what the others allow.
  let isPartial: boolean | undefined;
  const share = (span: ReleaseSpan): Share => {
    const known = version.share(span);
    if (known !== "some") return known;
    isPartial ??= !configuration.isWhole || isFragment(configuration);
    return isPartial ? "none" : known;
  };
  return { ...version, share, unreadCall, hasUnseenCaller: leavesAllToCaller(configuration, source) };
}
