import path from "node:path";
import picomatch from "picomatch";
import type { FileSystem } from "../../files/file-system.js";
import { relativePath, userCacheFolder } from "../../files/paths.js";
import { defaultChartCache } from "../../kubernetes/releases/chart-cache.js";
import type { FiledSources } from "../../kubernetes/sources/filed.js";
import type { Assignment } from "../../terraform/instances/inputs.js";
import { type Environment, nameOfFile } from "../environments/environment.js";
import { hasLayers, layeredEnvironments } from "../environments/layers.js";
import type { LintOptions } from "../options.js";
import { type Level, UsageError } from "../result.js";
import { type RuleInfo, ruleOf } from "../rule.js";
import type { ConfigFile, RuleSetting, Section } from "./config-file.js";

const NOT_SET = {};

/** How one root module is linted. */
export interface RootSettings {
  readonly kubernetesVersion: string | undefined;
  /** The `3` of `1.34.3`. Only charts can ask for it. */
  readonly kubernetesPatch?: string;
  /** Without `kubernetesVersion`: the oldest that the cluster may be. */
  readonly oldestKubernetes?: string;
  readonly providerVersion: string | undefined;
  readonly helmProviderVersion: string | undefined;
  readonly filed: FiledSources;
}

const RELEASE = /^v?\d{1,4}\.\d{1,4}\.\d{1,4}$/;

function glob(patterns: readonly string[]): (file: string) => boolean {
  return patterns.length === 0 ? () => false : picomatch([...patterns], { dot: true });
}

/** A glob that matches a folder also matches everything in it. */
export function pathGlob(patterns: readonly string[]): (file: string) => boolean {
  return glob(
    patterns
      .map((pattern) => pattern.replace(/^\.?\/|\/$/g, ""))
      .flatMap((pattern) => (pattern === "." || pattern === "" ? [".", "**"] : [pattern, `${pattern}/**`])),
  );
}

function checked(name: string, value: string | undefined, pattern: RegExp, example: string): string | undefined {
  if (value !== undefined && !pattern.test(value))
    throw new UsageError(`the ${name} version must look like ${example}, not "${value}"`);
  return value;
}

export function chartCacheOf({ chartCache }: LintOptions, cwd: string): string {
  return path.resolve(cwd, chartCache ?? defaultChartCache());
}

/** No config file can move it either. */
export function moduleCacheOf({ moduleCache }: LintOptions, cwd: string): string {
  return path.resolve(cwd, moduleCache ?? (process.env.TFKUBELINT_MODULE_CACHE || userCacheFolder("modules")));
}

/** The config file with its overrides applied by path. Options win over it. */
export class Settings {
  private readonly given: readonly Assignment[];
  private knownChartCache: string | undefined;
  private readonly owners = new Map<string, string>();
  private readonly excluded: (file: string) => boolean;
  private readonly overrides: readonly { readonly section: Section; readonly matches: (file: string) => boolean }[];

  constructor(
    readonly file: ConfigFile,
    /** Every rule that a config or a comment may name. */
    readonly rules: readonly RuleInfo[],
    private readonly options: LintOptions,
    private readonly files: FileSystem,
    private readonly cwd: string,
  ) {
    checked("Kubernetes", options.kubernetesVersion, /^v?1\.\d{1,3}(\.\d+)?$/, "1.33");
    checked("provider", options.providerVersion, RELEASE, "2.38.0");
    checked("Helm provider", options.helmProviderVersion, RELEASE, "3.1.2");
    const odd = options.workspaces?.find((name) => !/^[^\s/]+$/.test(name));
    if (odd !== undefined) throw new UsageError(`a workspace must have a name like prod, not "${odd}"`);
    this.given = [
      ...(options.varFiles ?? []).map((varFile) => ({ varFile })),
      ...Object.entries(options.variables ?? {}).map(([name, value]) => ({ name, value })),
      ...(options.inputs ?? []),
    ].map((input) => {
      if (!("varFile" in input)) return input;
      const varFile = path.resolve(cwd, input.varFile);
      if (!files.kind(varFile)) throw new UsageError(`${input.varFile}: the variable file does not exist`);
      return { varFile };
    });
    this.excluded = pathGlob(file.config.exclude ?? []);
    this.overrides = (file.config.overrides ?? []).map((section) => ({ section, matches: pathGlob(section.paths) }));
  }

  /** No config file can move it, so linted code cannot make a run write elsewhere. */
  get chartCache(): string {
    return (this.knownChartCache ??= chartCacheOf(this.options, this.cwd));
  }

  get hasGivenInputs(): boolean {
    return this.given.length > 0;
  }

  get hasGivenWorkspaces(): boolean {
    return Boolean(this.options.workspaces?.length);
  }

  get givenFiles(): string[] {
    return this.given.flatMap((input) => ("varFile" in input ? input.varFile : []));
  }

  /** The names that `--var` sets. */
  get givenVariables(): string[] {
    return this.given.flatMap((input) => ("name" in input ? input.name : []));
  }

  get excludesAnything(): boolean {
    return this.file.config.exclude !== undefined;
  }

  isExcluded(file: string): boolean {
    return this.excludesAnything && this.excluded(relativePath(this.file.directory, file));
  }

  /** The level and options of a rule at a path. The level is undefined where the config sets none. */
  rule(id: string, file: string): { readonly level?: Level | "off" } {
    const sections = this.sectionsFor(file).filter(({ rules }) => rules);
    if (sections.length === 0) return NOT_SET;
    const owner = this.owners.get(id) ?? ruleOf(id, this.rules)?.id ?? id;
    this.owners.set(id, owner);
    const asObject = (setting: RuleSetting = {}): object =>
      typeof setting === "string" ? { level: setting } : setting;
    return sections.reduce<object>(
      (merged, { rules }) => ({ ...merged, ...asObject(rules?.[owner]), ...asObject(rules?.[id]) }),
      {},
    );
  }

  forRoot(directory: string): RootSettings {
    const { options, file } = this;
    const section = this.mergedSection(directory);
    const absolute = (names: readonly string[] = []): string[] =>
      names.map((name) => path.resolve(file.directory, name));
    const kubernetes = /(1\.\d+)(?:\.(\d+))?/.exec(options.kubernetesVersion ?? section["kubernetes-version"] ?? "");
    return {
      kubernetesVersion: kubernetes?.[1],
      kubernetesPatch: kubernetes?.[2],
      providerVersion: options.providerVersion ?? section["provider-version"],
      helmProviderVersion: options.helmProviderVersion ?? section["helm-provider-version"],
      filed: { crds: absolute(file.config.crds), policies: absolute(file.config.policies) },
    };
  }

  get repositoryUrls(): readonly string[] {
    return this.file.config["repository-urls"] ?? [];
  }

  /** The workspaces that the flags or the config name. Nothing if they are left to be inferred. */
  workspaces(directory: string): readonly string[] | undefined {
    const names = this.hasGivenWorkspaces ? this.options.workspaces : this.mergedSection(directory).workspaces;
    return names && [...new Set(names)];
  }

  /** The variable files that each make a root of their own in a folder. Nothing if they are left to be inferred. */
  environments(directory: string, files = this.files): Environment[] | undefined {
    const all = this.mergedSection(directory).environments?.flatMap((pattern) =>
      this.matching(directory, pattern, files),
    );
    return all && [...new Map(all.map((one) => [one.varFiles.join("\0"), one])).values()];
  }

  /** The config's files for all environments. */
  sharedFiles(directory: string, files = this.files): string[] {
    return (this.mergedSection(directory)["var-files"] ?? [])
      .map((name) => path.resolve(directory, name))
      .filter((file) => files.kind(file));
  }

  /** In rising precedence. An environment wins over files that all environments share, but not over a `--var`. */
  inputs(directory: string, environment: Environment | undefined, files = this.files): Assignment[] {
    const assigned = (names: readonly string[] = []): Assignment[] => names.map((varFile) => ({ varFile }));
    const inputs = [...assigned(this.sharedFiles(directory, files)), ...this.given];
    const firstVariable = inputs.findIndex((input) => "name" in input);
    return inputs.toSpliced(firstVariable < 0 ? inputs.length : firstVariable, 0, ...assigned(environment?.varFiles));
  }

  /** The environments that one entry of `environments` gives a root. */
  matching(directory: string, pattern: string, files = this.files): Environment[] {
    const whole = path.resolve(directory, pattern);
    const folder = path.dirname(whole);
    const matches = glob([path.basename(whole)]);
    const found = (files.kind(folder) === "directory" ? files.list(folder) : [])
      .filter(({ name, kind }) => kind === "file" && matches(name))
      .map(({ name }) => path.join(folder, name))
      .sort();
    // A file or folder may really be named ENV.
    if (hasLayers(pattern) && !found.some((file) => hasLayers(relativePath(directory, file))))
      return layeredEnvironments(files, directory, pattern);
    return found.map((file) => ({ name: nameOfFile(file), varFiles: [file] }));
  }

  private mergedSection(directory: string): Section {
    return this.sectionsFor(directory).reduce((merged, later) => ({ ...merged, ...later }));
  }

  private sectionsFor(file: string): Section[] {
    const applying = this.overrides.filter(({ matches }) => matches(relativePath(this.file.directory, file)));
    return [this.file.config, ...applying.map(({ section }) => section)];
  }
}
