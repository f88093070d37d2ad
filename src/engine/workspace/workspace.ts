import path from "node:path";
import { KUSTOMIZATION_NAMES } from "../../files/kustomization-names.js";
import { disk, tellingReads } from "../../files/file-system.js";
import { ancestorsOf, isInside } from "../../files/paths.js";
import { groupBy } from "../../support/group-by.js";
import { CONFIG_NAMES, marksRoot } from "../../terraform/load/file-names.js";
import { Loader, type ParseCache } from "../../terraform/load/loader.js";
import { baselinePath, readBaseline } from "../baseline/baseline-file.js";
import { ConfigError } from "../config/config-file.js";
import { chartCacheOf, moduleCacheOf, type Settings } from "../config/settings.js";
import { mergeFindings, mergeRemarks } from "../findings/merge.js";
import { FixChooser } from "../fix/choose-fixes.js";
import type { LintOptions } from "../options.js";
import { UNUSED_SUPPRESSION } from "../own-rules.js";
import type { Fix, LintResult } from "../result.js";
import { isYamlFile, kindOfYaml, rootsByHand } from "../roots/by-hand.js";
import { likelyChildren } from "../roots/callers.js";
import { inEnvironments, type RootDefinition, rootsIn } from "../roots/definition.js";
import { queueOf, type RootQueue } from "../roots/queue.js";
import { evaluateRoot, type Root } from "../roots/root.js";
import { type DetachedOutcome, LINT, outcomeOf } from "../roots/tasks.js";
import type { Rule } from "../rule.js";
import { combineRoots, findingsOf } from "../run/combine.js";
import { isInFolders, resolvePaths } from "../run/given-paths.js";
import { openProject, type Project } from "../run/project.js";
import { shown } from "../run/shown.js";
import { type StateIndex, stateIndexOf, type States } from "../states/state-index.js";
import { ChartCacheWatch } from "./chart-cache-watch.js";
import type { Head } from "./head.js";
import { mostTellingFirst } from "./most-telling.js";
import { NearestConfigs } from "./nearest-config.js";
import { type Recorded, RecordedValues, RecordingFileSystem } from "./recording.js";

interface KeyedRoot {
  readonly definition: RootDefinition;
  readonly key: string;
  /** The folder that gives the root. For a unit of a stack, that is the stack's. */
  readonly folder: string;
  /** In an inferred environment: the key of the root that it was inferred for. */
  readonly inferredFor?: string;
}

/** A root as it was in the last complete result. */
interface LintedRoot extends KeyedRoot {
  readonly last: Recorded<DetachedOutcome>;
}

/** For so long `preview` starts on further roots. */
const PREVIEW_MS = 15;

function settled(roots: readonly LintedRoot[]): LintedRoot[] {
  return [...groupBy(roots, ({ key, inferredFor }) => inferredFor ?? key).values()].flatMap((family) => {
    const [general, ...inferred] = family.toSorted((a, b) => Number(!b.inferredFor) - Number(!a.inferredFor));
    if (!general || general.inferredFor || inferred.length === 0) return family;
    const results = LINT.settle(
      general.last.value.result,
      inferred.map(({ last }) => last.value.result),
    );
    return [general, ...inferred].map(({ last, ...root }, index) => ({
      ...root,
      last: { ...last, value: { ...last.value, result: results[index] ?? last.value.result } },
    }));
  });
}

/** A project that is linted again and again. It is told what changed, and lints only the roots that read that. */
export class Workspace {
  private readonly files: RecordingFileSystem;
  private readonly options: LintOptions & { readonly cache: ParseCache };
  private readonly children: RecordedValues<readonly string[]>;
  private readonly definitions: RecordedValues<readonly KeyedRoot[]>;
  private readonly outcomes: RecordedValues<DetachedOutcome>;
  private readonly charts: ChartCacheWatch;
  private opened: Project | undefined;
  private configs: NearestConfigs | undefined;
  /** The baselines that the last result asked for. */
  private readonly baselines = new Set<string | undefined>();
  private states: StateIndex | undefined;
  /** The keys of the roots that have asked who writes a state. */
  private readonly stateReaders = new Set<string>();
  private roots: LintedRoot[] = [];

  constructor(
    options: LintOptions,
    private readonly rules: readonly Rule[],
    /** Each root gets the config nearest to it, where a run has one for all. */
    private readonly usesNearestConfigs = false,
    /** With it, the rules on changes run too. */
    private readonly head?: Head,
  ) {
    this.charts = new ChartCacheWatch(
      chartCacheOf(options, options.cwd ?? "."),
      moduleCacheOf(options, options.cwd ?? "."),
    );
    const files = tellingReads(options.fileSystem ?? disk, options.onRead);
    this.files = new RecordingFileSystem(files, (file) => this.charts.note(file));
    // Half-typed files are common here, and the user would feel the wait for HashiCorp's parser.
    this.options = {
      confirmSyntaxErrors: false,
      ...options,
      fileSystem: this.files,
      cache: options.cache ?? new Map(),
    };
    this.children = new RecordedValues(this.files);
    this.definitions = new RecordedValues(this.files);
    this.outcomes = new RecordedValues(this.files);
  }

  /** A file's text changed. Tells whether the result may have. */
  edited(file: string): boolean {
    this.head?.noteEdit(file);
    const name = path.basename(file);
    if (CONFIG_NAMES.includes(name) || this.isGiven(this.options.config, file)) {
      this.definitions.clear();
      this.outcomes.clear();
      return this.close();
    }
    if (name === ".gitignore" || KUSTOMIZATION_NAMES.includes(name) || this.changesStarts(file)) {
      this.forget(file);
      return this.close();
    }
    // A module that is not part of the project may now call one that is.
    if (marksRoot(name) && this.opened?.modules.includes(path.dirname(file)) === false) {
      this.forget(file);
      return this.close();
    }
    const movesState = marksRoot(name) && this.states?.renew(path.dirname(file)) === true;
    if (movesState) this.forgetStateReaders();
    return this.forget(file) || movesState || this.opened === undefined || this.baselines.has(file);
  }

  /** A file or folder came or went. Tells whether the result may have changed. */
  addedOrRemoved(file: string): boolean {
    const under = this.pathsRead.filter((read) => isInside(file, read));
    const affectsModules = marksRoot(path.basename(file)) || under.length > 0 || this.files.kind(file) === "directory";
    let hasChanged = this.edited(file);
    for (const read of [...under, ...ancestorsOf(file)]) hasChanged = this.forget(read) || hasChanged;
    if (this.files.kind(file) === undefined) this.options.cache.delete(file);
    // A config may have failed for want of this file.
    return affectsModules || this.configs?.mistakes.length ? this.close() : hasChanged;
  }

  /** Looks whether charts or modules have come to their caches or left them, and for a new commit. Tells whether the result may have changed. */
  pollOutside(): boolean {
    if (this.head?.hasMoved()) {
      this.outcomes.clear();
      return true;
    }
    const folders = this.charts.changed();
    const reads = folders.length > 0 ? this.pathsRead : [];
    return reads.filter((read) => folders.some((folder) => isInside(folder, read)) && this.forget(read)).length > 0;
  }

  /**
   * A quick answer for some edited files, from only a few of the roots that read them. Its findings are true, but
   * some may be missing. Nothing if `lint` will be as quick.
   */
  async preview(files: readonly string[]): Promise<LintResult | undefined> {
    const isFresh = ({ key }: KeyedRoot): boolean => this.outcomes.known(key) !== undefined;
    const readers = this.roots.length > 0 ? this.lastReadersOf(files) : this.rootsBeside(files);
    if (readers.length === 0) return undefined;
    const end = performance.now() + PREVIEW_MS;
    for (const root of readers.filter((each) => !isFresh(each))) {
      this.outcomeOf(root);
      if (performance.now() > end) break;
    }
    if (this.roots.length > 0 && this.roots.every(isFresh)) return undefined;
    const linted = readers.filter(isFresh).map((root) => ({ ...root, last: this.outcomeOf(root) }));
    // A comment may be there for a root that has not been linted yet.
    const isWhole = this.roots.length > 0 && readers.every(isFresh);
    const result = await this.resultOf(linted);
    return isWhole
      ? result
      : { ...result, findings: result.findings.filter(({ rule }) => rule !== UNUSED_SUPPRESSION.id) };
  }

  /** Rejects as `lint` does. `pause` is awaited after each root, and must reject if a file has changed meanwhile. */
  async lint(pause?: () => Promise<void>): Promise<LintResult> {
    const queue = this.queue();
    const roots: LintedRoot[] = [];
    for (const directory of queue) {
      const pending = [...this.rootsIn(directory)];
      for (let root = pending.shift(); root; root = pending.shift()) {
        const isKnown = this.outcomes.known(root.key) !== undefined;
        const last = this.outcomeOf(root);
        roots.push({ ...root, last });
        queue.cover(last.value);
        pending.unshift(...this.inEnvironments(root, last.value));
        if (pause && !isKnown) await pause();
      }
    }
    for (const definition of rootsByHand(this.project, queue)) {
      const root = { definition, folder: definition.directory, key: JSON.stringify(definition) };
      roots.push({ ...root, last: this.outcomeOf(root) });
    }
    this.roots = roots;
    return this.resultOf(roots);
  }

  /** Those of some fixes that pass their trial as safe ones. */
  safeAmong(fixes: readonly Fix[]): Fix[] {
    return new FixChooser(this.fresh(), this.rules, false).choose(fixes);
  }

  /** The roots that a Terraform file was last linted under, evaluated one at a time. */
  *rootsWith(file: string): Generator<Root> {
    for (const root of this.roots)
      if (this.outcomeOf(root).value.result.files.includes(file))
        yield evaluateRoot(this.fresh(this.settingsFor(root.folder)), root.definition);
  }

  /** The folders of the repository, outside the given ones, where a change matters: for a config, a caller or a child. */
  foldersOutside(): string[] {
    const given = resolvePaths(this.options);
    const { repository, commonFolder } = given;
    if (given.folders.includes(repository)) return [];
    const folders = new Set([...ancestorsOf(commonFolder), ...this.pathsRead.map((file) => path.dirname(file))]);
    return [...folders].filter((folder) => isInside(repository, folder) && !isInFolders(given, folder));
  }

  /** Whether a file has become one that people may apply by hand, or is one no longer. */
  private changesStarts(file: string): boolean {
    if (!this.opened || !isYamlFile(file)) return false;
    return this.opened.yaml.starts.includes(file) !== (kindOfYaml(this.files, file) === "start");
  }

  private childrenOf(module: string): readonly string[] {
    return this.children.get(module, () => likelyChildren(this.fresh(), module)).value;
  }

  private queue(): RootQueue {
    return queueOf(this.project, (module) => this.childrenOf(module));
  }

  /** Nothing for a folder that is not linted. */
  private settingsFor(folder: string): Settings | undefined {
    if (!this.usesNearestConfigs) return this.project.settings;
    return (this.configs ??= new NearestConfigs(this.project, this.options)).settingsFor(folder);
  }

  private lastReadersOf(files: readonly string[]): KeyedRoot[] {
    const readers = this.roots.filter(({ last }) => files.some((file) => last.paths.has(file)));
    return mostTellingFirst(readers, ({ last }) => last.value.result, files, this.project.cwd);
  }

  /** Before the first result, it is not known who reads a file. But a module that nothing calls is a root. */
  private rootsBeside(files: readonly string[]): KeyedRoot[] {
    const folders = new Set(files.map((file) => path.dirname(file)));
    const [uncalled = []] = folders.size > 0 ? this.queue().rounds() : [];
    return uncalled.filter((folder) => folders.has(folder)).flatMap((folder) => this.rootsIn(folder));
  }

  /** The roots of one config, with its exclusions and its baseline. */
  private async resultUnder(
    settings: Settings,
    own: readonly LintedRoot[],
    all: readonly LintedRoot[],
  ): Promise<LintResult> {
    const project = this.fresh(settings);
    const outcomes = own.map(({ last }) => last.value);
    for (const { problems } of [this.project.loader, ...outcomes])
      for (const [file, problem] of problems) project.loader.problems.set(file, problem);
    const results = outcomes.map(({ result }) => result);
    const findings = findingsOf(
      project,
      results,
      all.map(({ last }) => last.value.result),
    );
    const result = await combineRoots(project, results, findings, this.options);
    this.baselines.add(baselinePath(project, this.options.baseline));
    try {
      return shown(project, result, readBaseline(project, this.options.baseline), this.options);
    } catch (error) {
      if (!(error instanceof ConfigError) || !this.usesNearestConfigs) throw error;
      // All findings are more use than none.
      return { ...result, errors: [...result.errors, ...error.mistakes] };
    }
  }

  private async resultOf(linted: readonly LintedRoot[]): Promise<LintResult> {
    const roots = settled(linted);
    const { settings } = this.project;
    const bySettings = groupBy(roots, ({ folder }) => this.settingsFor(folder) ?? settings);
    const main = await this.resultUnder(settings, bySettings.get(settings) ?? [], roots);
    const all = [main];
    for (const [other, own] of bySettings) if (other !== settings) all.push(await this.resultUnder(other, own, roots));
    const errors = mergeRemarks([...all.flatMap((result) => result.errors), ...(this.configs?.mistakes ?? [])]);
    if (all.length === 1) return { ...main, errors };
    // Roots of several configs may share a module. Its findings are merged already, so those that differ stay apart.
    const findings = all.flatMap((result) =>
      result.findings.map((finding) => ({ ...finding, variant: finding.message })),
    );
    return {
      ...main,
      findings: mergeFindings(findings),
      errors,
      skipped: mergeRemarks(all.flatMap(({ skipped }) => skipped)),
    };
  }

  private get pathsRead(): string[] {
    return [...this.outcomes.paths, ...this.definitions.paths, ...this.children.paths];
  }

  /** Tells whether a root depended on the path. */
  private forget(file: string): boolean {
    return [this.children, this.definitions, this.outcomes].map((values) => values.forget(file)).includes(true);
  }

  private get project(): Project {
    return (this.opened ??= openProject(this.options, this.rules));
  }

  /** The project with a loader that has read nothing, so that every file that a root needs is recorded. */
  private fresh(settings = this.project.settings): Project {
    return { ...this.project, settings, loader: new Loader(this.files, this.options.cache), states: this.statesFor() };
  }

  /** The modules will be searched for again, and the settings read. */
  private close(): true {
    this.opened = this.configs = this.states = undefined;
    this.forgetStateReaders();
    this.roots = [];
    return true;
  }

  private isGiven(option: string | false | undefined, file: string): boolean {
    return typeof option === "string" && path.resolve(this.options.cwd ?? ".", option) === file;
  }

  private rootsIn(folder: string): readonly KeyedRoot[] {
    const settings = this.settingsFor(folder);
    if (!settings) return [];
    return this.definitions.get(folder, () =>
      rootsIn(this.fresh(settings), folder).map((definition) => ({
        definition,
        folder,
        key: JSON.stringify(definition),
      })),
    ).value;
  }

  private inEnvironments({ definition, folder, key }: KeyedRoot, { environments }: DetachedOutcome): KeyedRoot[] {
    const settings = this.settingsFor(folder) ?? this.project.settings;
    return inEnvironments({ settings }, definition, environments).map((one) => ({
      definition: one,
      folder,
      key: JSON.stringify(one),
      inferredFor: key,
    }));
  }

  /** A root rests on who writes a state, and not on every file that is searched for that. */
  private statesFor(reader?: string): States {
    return {
      writersOf: (name) => {
        if (reader !== undefined) this.stateReaders.add(reader);
        return this.files.record(() => (this.states ??= stateIndexOf(this.project)).writersOf(name)).value;
      },
    };
  }

  private forgetStateReaders(): void {
    for (const key of this.stateReaders) this.outcomes.drop(key);
    this.stateReaders.clear();
  }

  private outcomeOf({ definition, folder, key }: KeyedRoot): Recorded<DetachedOutcome> {
    const settings = this.settingsFor(folder);
    return this.outcomes.get(key, () => {
      const project = { ...this.fresh(settings), states: this.statesFor(key) };
      const task = this.head?.task((file) => this.files.hasSeen(file)) ?? LINT;
      return { ...outcomeOf(project, definition, task, this.rules), problems: project.loader.problems };
    });
  }
}
