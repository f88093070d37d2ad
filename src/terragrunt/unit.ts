import path from "node:path";
import type { Range, SourceFile } from "../files/source.js";
import type { ParsedFile } from "../hcl/ast.js";
import { attributeOf, expressionsIn, referencesIn } from "../hcl/walk.js";
import type { CertainFault } from "../terraform/evaluate/input-faults.js";
import type { Run, Skip } from "../terraform/evaluate/run.js";
import { Configuration, type ConfigurationOptions } from "../terraform/instances/configuration.js";
import { Once } from "../terraform/instances/once.js";
import type { Wrapper } from "../terraform/instances/wrapper.js";
import { isConfigurationFile } from "../terraform/load/file-names.js";
import { loadModuleTree } from "../terraform/load/module-tree.js";
import { Module } from "../terraform/load/module.js";
import { object, type Value } from "../values/value.js";
import { ExtraArguments } from "./arguments.js";
import { Config } from "./config.js";
import { type Host, type UnitAddress, UnitContext } from "./context.js";
import { CopyFilter } from "./copy-filter.js";
import { type Generated, generatedFiles } from "./generate.js";
import { mergeInputs } from "./merge.js";
import { dependencyOutput } from "./outputs.js";
import { runsInCache } from "./run-place.js";
import { copiedFolder, initialisedCopy, type Source, sourceOf } from "./source.js";
import { autoincludeOf, blockOfUnit, valuesOf } from "./stacks.js";
import { WorkingCopy } from "./working-copy.js";
import { isChangedInCopy, workingModule } from "./working-module.js";

const NOT_CHECKED: Partial<Record<Source["kind"], string>> = {
  "not downloaded": "its source is not downloaded",
  archive: "its source is an archive",
  unknown: "its source is not known before Terragrunt runs",
  missing: "the folder of its source is missing",
};

/** A Terragrunt unit: a module, with the inputs and the files that Terragrunt gives it. Each part is worked out on first use. */
export class Unit implements Wrapper {
  readonly folder: string;
  readonly files: ReadonlyMap<string, ParsedFile>;
  readonly filesRead: Set<SourceFile>;
  readonly config: Config;
  /** The first line of its file. */
  readonly start: Range;
  private readonly context: UnitContext;
  private readonly parts = new Map<string, unknown>();

  constructor(
    private readonly host: Host,
    readonly address: UnitAddress,
  ) {
    const context: UnitContext = new UnitContext(host, address, (directory, name) =>
      dependencyOutput(host, address, directory, name, (other) =>
        context.isFile(other.file) ? new Unit(host, other).configuration().root : undefined,
      ),
    );
    const origin = blockOfUnit(context);
    const values = new Once<{ value: Value | undefined }>();
    context.values = () => values.get("", () => ({ value: valuesOf(context, origin) }))?.value;
    const file = { path: address.file, text: "" };
    const problems = [{ file, start: 0, end: 0, message: "" }];
    const parsed = context.parsed(address.file) ?? { file, attributes: [], blocks: [], comments: [], problems };
    this.context = context;
    this.config = new Config(context, parsed, path.join(address.directory, path.basename(address.file)));
    this.config.autoinclude = autoincludeOf(this.config, origin);
    this.start = { file: parsed.file, start: 0, end: 0 };
    this.folder = path.dirname(address.file);
    ({ files: this.files, filesRead: this.filesRead } = context);
  }

  get source(): Source {
    return this.part("source", () => {
      const source = sourceOf(this.config);
      // A file that could not be read may name a source.
      const mayHaveOther = source.kind === "own files" && !this.config.isWhole && !this.hasTerraformFiles(this.folder);
      return mayHaveOther ? { kind: "unknown" } : source;
    });
  }

  get sourceAt(): Range | undefined {
    return this.source.at;
  }

  get inputs(): Value {
    return this.part("inputs", () => {
      const { inputs, scope } = this.config;
      const { environment } = this.arguments;
      if (environment.size === 0) return inputs;
      return scope.run.settle(this.start, () =>
        mergeInputs(inputs, object(environment), "shallow", this.start, scope.run),
      );
    });
  }

  get arguments(): ExtraArguments {
    return this.part(
      "arguments",
      () => new ExtraArguments(this.config, [this.folder, this.source.folder ?? this.folder]),
    );
  }

  get generatedPaths(): ReadonlySet<string> {
    return this.part("generated paths", () => new Set(this.generated.files.map((file) => file.path)));
  }

  /** Nothing if that depends on the release of Terragrunt, and the repository does not name one. */
  get runsInCache(): boolean | undefined {
    return this.part("runs in cache", () => this.source.kind !== "own files" || runsInCache(this.config, this.folder));
  }

  get copy(): WorkingCopy {
    return this.part("copy", () => {
      const { config, folder: unit, source, runsInCache: isCopied } = this;
      const module = source.folder ?? unit;
      const own = source.kind === "own files" && isCopied !== false ? unit : undefined;
      const movesCache = config.merged.some(({ parsed }) => attributeOf(parsed, "download_dir"));
      const layout = {
        top: source.kind === "local" ? copiedFolder(config, module) : own,
        hasHooks: this.runsHooks,
        module,
        unit,
        cacheParent: movesCache ? undefined : this.address.directory,
        generated: this.generatedPaths,
        removed: new Set(this.generated.removed),
      };
      const filter = new CopyFilter(config, this.host.loader.files, isCopied !== true || this.runsHooks);
      return new WorkingCopy(this.host.loader.files, layout, filter);
    });
  }

  get runsHooks(): boolean {
    return this.config.merged.some((config) =>
      config.blocks("terraform").some(({ blocks }) => blocks.some(({ type }) => /^(before|after)_hook$/.test(type))),
    );
  }

  /** A unit with its own files is a root like any other, whose variables a pipeline may well set. */
  get isOnlyCaller(): boolean {
    return this.source.folder !== this.folder && !this.runsHooks;
  }

  /** Its files may be meant to be copied elsewhere by a stack, or it may never be run. */
  get mayNotRunHere(): boolean {
    const { config } = this;
    const readsValues = expressionsIn(config.parsed).some((expression) =>
      referencesIn(expression).some(({ name }) => name === "values"),
    );
    const isLeftOut = config.merged.some((each) => attributeOf(each.parsed, "skip") ?? each.blocks("exclude")[0]);
    return isLeftOut || !config.isWhole || (readsValues && !this.context.values());
  }

  /** Why there is no module to lint. */
  get whyNotChecked(): string | undefined {
    const { kind, folder, at } = this.source;
    if (!this.config.isWhole && !at && folder === undefined) return "one of its files is missing or does not parse";
    if (this.source.kind === "not downloaded" && this.source.miss?.kind === "no folder")
      return "the download of its source has no such folder";
    if (folder === undefined) return NOT_CHECKED[kind];
    return at && !this.hasTerraformFiles(folder) && this.module.files.length === 0
      ? "its source holds no Terraform files"
      : undefined;
  }

  /** What could not be seen in its files. Ask after its module has been evaluated. */
  get skips(): Skip[] {
    return this.context.runs.flatMap(({ skips }) => skips);
  }

  get runs(): readonly Run[] {
    return this.context.runs;
  }

  get faults(): CertainFault[] {
    void this.inputs;
    return this.mayNotRunHere ? [] : this.context.runs.flatMap(({ faults }) => faults);
  }

  get module(): Module {
    return this.part("module", () => {
      const { folder } = this.source;
      if (folder === undefined) return new Module(this.folder, [], false);
      return this.moduleIn(folder, folder);
    });
  }

  configuration(options: Partial<ConfigurationOptions> = {}): Configuration {
    const { loader, repository, providers } = this.host;
    const { module, config, source } = this;
    const copy = module.calls.size > 0 && source.kind !== "downloaded" ? initialisedCopy(config) : undefined;
    const root = module.directory;
    const cached = source.kind === "downloaded" ? source.cached : undefined;
    const called = (folder: string): Module =>
      isChangedInCopy(loader, root, folder, this.copy, this.generated)
        ? this.part(`module in ${folder}`, () => this.moduleIn(root, folder))
        : loader.module(folder);
    const tree = loadModuleTree(loader, copy ?? root, {
      cache: this.host.moduleCache,
      module,
      cached,
      moduleIn: called,
    });
    return new Configuration(loader, tree, { assignments: [], repository, providers, ...options, wrapper: this });
  }

  /** Every file that decides what its module is given. */
  filesUsed(): string[] {
    const { assignments } = this.arguments;
    void [this.inputs, this.generated];
    return [
      ...this.files.keys(),
      ...[...this.filesRead].map((source) => source.path),
      ...assignments.flatMap((assignment) => ("varFile" in assignment ? assignment.varFile : [])),
    ];
  }

  private get generated(): Generated {
    return this.part("generated", () => generatedFiles(this.config));
  }

  private moduleIn(root: string, folder: string): Module {
    return workingModule(this.host.loader, { root, folder }, this.copy, this.generated, this.config.scope.run);
  }

  private hasTerraformFiles(folder: string): boolean {
    return [...this.host.loader.fileNames(folder).keys()].some(isConfigurationFile);
  }

  private part<T>(name: string, compute: () => T): T {
    if (!this.parts.has(name)) this.parts.set(name, compute());
    return this.parts.get(name) as T;
  }
}
