import path from "node:path";
import type { Block, Body, ParsedFile, Reference } from "../hcl/ast.js";
import { attributeOf } from "../hcl/walk.js";
import { LimitError, LIMITS } from "../support/limits.js";
import { settledValue } from "../terraform/evaluate/evaluate.js";
import { type FileAccess, Run } from "../terraform/evaluate/run.js";
import type { Resolved, Scope } from "../terraform/evaluate/scope.js";
import { fileAccess } from "../terraform/instances/file-access.js";
import { stepName } from "../terraform/instances/names.js";
import { cycleAt, Once } from "../terraform/instances/once.js";
import { symbolic } from "../values/symbols.js";
import { EvaluationError, object, string, unknown, type Value } from "../values/value.js";
import type { UnitContext } from "./context.js";
import { resolveDependency } from "./dependencies.js";
import { callTerragruntFunction } from "./functions.js";
import { mergeInputs } from "./merge.js";

export interface Include {
  /** Empty for a block without a label. */
  readonly name: string;
  readonly block: Block;
  readonly strategy: "shallow" | "deep" | "no_merge";
  /** Nothing if the file cannot be told or read. */
  readonly config: Config | undefined;
}

/** A block, with the file that gives its expressions their meaning. */
export interface PlacedBlock {
  readonly config: Config;
  readonly block: Block;
}

const NO_INPUTS = object(new Map());

/** One Terragrunt file, as one unit sees it. Everything in it is evaluated on first use. */
export class Config {
  readonly scope: Scope;
  /** For a unit's own file: what its stack merges over it. */
  autoinclude: Config | undefined;
  private readonly values = new Once<Value>();
  private readonly includeLists = new Once<readonly Include[]>();

  constructor(
    readonly context: UnitContext,
    readonly parsed: ParsedFile,
    /** The file's path as Terragrunt has it: symlinks are not resolved. */
    readonly file: string,
    /** The file that includes this one. */
    readonly includer?: Config,
    /** For an `autoinclude` block: its stack file, which gives all names but `dependency` their meaning. */
    private readonly stack?: Config,
  ) {
    const { loader, repository } = context.host;
    const folder = path.dirname(file);
    const base = fileAccess(loader, folder, repository, context.filesRead);
    const access: FileAccess = {
      ...base,
      resolvePath: (name) => base.resolvePath(name.startsWith("~") ? name : context.onDisk(path.resolve(folder, name))),
    };
    const run = new Run(access, (name, args) => callTerragruntFunction(name, args, stack ?? this));
    context.runs.push(run);
    this.scope = { run, resolve: (reference) => this.resolve(reference) };
  }

  /** What `get_terragrunt_dir()` gives here. */
  get directory(): string {
    return path.dirname((this.includer ?? this).file);
  }

  get includes(): readonly Include[] {
    return this.includeLists.get("", () => this.blocks("include").map((block) => this.include(block))) ?? [];
  }

  /** This file and those that are merged into it, in rising precedence. */
  get merged(): Config[] {
    const included = this.includes.flatMap(({ config, strategy }) => (strategy === "no_merge" ? [] : (config ?? [])));
    return [...included, this, ...(this.autoinclude?.merged ?? [])];
  }

  /** No file that is merged into this one is missing or broken. */
  get isWhole(): boolean {
    return (
      this.parsed.problems.length === 0 &&
      this.autoinclude?.isWhole !== false &&
      this.includes.every(({ config, strategy }) => strategy === "no_merge" || config?.isWhole)
    );
  }

  /** With those of the included files. */
  get inputs(): Value {
    const compute = (): Value =>
      this.includes.reduceRight(
        (merged, { config, strategy, block }) =>
          strategy === "no_merge"
            ? merged
            : this.scope.run.settle(block.header, () =>
                mergeInputs(config?.inputs ?? unknown(), merged, strategy, block.header, this.scope.run),
              ),
        this.ownInputs,
      );
    return this.values.get("merged inputs", () => this.withAutoinclude(compute())) ?? unknown();
  }

  private withAutoinclude(inputs: Value): Value {
    if (!this.autoinclude) return inputs;
    const { inputs: over, parsed } = this.autoinclude;
    const at = { file: parsed.file, start: 0, end: 0 };
    return this.scope.run.settle(at, () => mergeInputs(inputs, over, "shallow", at, this.scope.run));
  }

  get ownInputs(): Value {
    const absent = this.parsed.problems.length > 0 ? unknown() : NO_INPUTS;
    return this.values.get("inputs", () => this.argument(this.parsed, "inputs") ?? absent) ?? unknown();
  }

  blocks(type: string, body: Body = this.parsed): Block[] {
    return body.blocks.filter((block) => block.type === type);
  }

  /** The blocks of the merged files, by label. A later file's block takes the place of an earlier one. */
  mergedBlocks(blocksOf: (config: Config) => Block[]): Map<string, PlacedBlock> {
    const all = this.merged.flatMap((config) => blocksOf(config).map((block) => ({ config, block })));
    return new Map(all.map((placed) => [placed.block.labels[0]?.text ?? "", placed]));
  }

  argument(body: Body, name: string): Value | undefined {
    const expression = attributeOf(body, name);
    return expression && settledValue(expression, this.scope);
  }

  text(body: Body, name: string): string | undefined {
    const value = this.argument(body, name);
    return value?.kind === "string" ? value.value : undefined;
  }

  /** What `read_terragrunt_config` gives for another file. Nothing if there is no such file. */
  read(file: string): Value | undefined {
    const { context } = this;
    const parsed = context.parsed(file);
    if (!parsed) return undefined;
    if (context.readDepth >= LIMITS.moduleDepth)
      throw new LimitError("the depth of files that read each other", LIMITS.moduleDepth);
    context.readDepth += 1;
    try {
      const value = context.configsRead.get(file, () => new Config(context, parsed, file).exposed());
      if (!value)
        context.refuse({ file: parsed.file, start: 0, end: 0 }, "this file reads itself with read_terragrunt_config");
      return value ?? unknown();
    } finally {
      context.readDepth -= 1;
    }
  }

  /** The file as an object. It is open, because the parts that no module gets are left out. */
  private exposed(): Value {
    const names = ["locals", "inputs", "terraform", "dependency", "generate"];
    return object(new Map(names.map((name) => [name, this.part(name)])), "object", true);
  }

  private part(name: string): Value {
    const objectOf = (names: Iterable<string>, valueOf: (name: string) => Value | undefined, isOpen: boolean): Value =>
      object(new Map([...names].map((key) => [key, valueOf(key) ?? unknown()])), "object", isOpen);
    const argumentsOf = ({ config, block }: PlacedBlock): Value =>
      objectOf(
        block.attributes.map((attribute) => attribute.name),
        (key) => config.argument(block, key),
        true,
      );
    if (name === "inputs") return this.inputs;
    if (name === "locals") {
      const names = this.blocks("locals").flatMap(({ attributes }) => attributes.map((local) => local.name));
      return objectOf(names, (local) => this.local(local), this.parsed.problems.length > 0);
    }
    const blocks = this.mergedBlocks((config) => config.blocks(name));
    const valueOf = (label: string): Value | undefined => {
      const placed = blocks.get(label);
      return placed && (name === "dependency" ? resolveDependency(this, [label]).value : argumentsOf(placed));
    };
    if (name === "terraform") return valueOf("") ?? unknown();
    return name === "dependency" || name === "generate" ? objectOf(blocks.keys(), valueOf, !this.isWhole) : unknown();
  }

  private local(name: string): Value | undefined {
    const local = this.blocks("locals")
      .flatMap(({ attributes }) => attributes)
      .find((attribute) => attribute.name === name);
    if (!local) return undefined;
    return (
      this.values.get(local, () => settledValue(local.expression, this.scope)) ??
      cycleAt(this.scope.run, local.nameRange, `local.${name}`)
    );
  }

  private include(block: Block): Include {
    const written = this.argument(block, "merge_strategy");
    const word = written ? (written.kind === "string" ? written.value : "") : "shallow";
    const strategy = word === "deep" || word === "no_merge" ? word : "shallow";
    const config = word === strategy ? this.included(block) : undefined;
    return { name: block.labels[0]?.text ?? "", block, strategy, config };
  }

  private included(block: Block): Config | undefined {
    const { context, includer } = this;
    const at = attributeOf(block, "path") ?? block.header;
    const name = this.text(block, "path");
    const file = name === undefined ? undefined : path.resolve(path.dirname(this.file), name);
    const parsed = file === undefined ? undefined : context.parsed(file);
    if (parsed && [this, includer].some((config) => config?.parsed.file.path === parsed.file.path))
      context.refuse(at, `this file includes itself${parsed.file.path === at.file.path ? "" : ", through another"}`);
    else if (includer) this.scope.run.skip(at, "an included file cannot include another, so this one is not read");
    else if (parsed && file) return new Config(context, parsed, file, this);
    else this.scope.run.skip(at, "the included file is not read: it is missing, or its path is not known");
    return undefined;
  }

  private resolveInclude(names: readonly (string | undefined)[]): Resolved {
    const { includes } = this;
    const isBare = includes[0]?.name === "";
    const config = (isBare ? includes[0] : includes.find(({ name }) => name === names[0]))?.config;
    const stepsUsed = isBare ? 0 : Math.min(1, names.length);
    const [part, local] = names.slice(stepsUsed);
    if (!config) return { value: unknown("the included file is not read"), stepsUsed };
    // Only what is asked for is evaluated: the included file's inputs may read this file's dependencies.
    const value = part === "locals" && local !== undefined ? config.local(local) : undefined;
    if (value) return { value, stepsUsed: stepsUsed + 2 };
    return part === undefined
      ? { value: config.exposed(), stepsUsed }
      : { value: config.part(part), stepsUsed: stepsUsed + 1 };
  }

  private resolve(reference: Reference): Resolved {
    const { name, steps } = reference;
    if (this.stack && name !== "dependency") return this.stack.resolve(reference);
    const names = steps.map(stepName);
    const [first, second] = names;
    const folder = first !== undefined && second === "path" ? this.context.folderOfPart(name, first) : undefined;
    if (folder !== undefined) return { value: string(folder), stepsUsed: 2 };
    if (name === "include") return this.resolveInclude(names);
    if (name === "values") return { value: this.context.values() ?? symbolic("values"), stepsUsed: 0 };
    if (name === "dependency")
      return first === undefined ? { value: this.part(name), stepsUsed: 0 } : resolveDependency(this, names);
    // A flag on the command line can change a feature.
    if (name !== "local") return { value: symbolic(name), stepsUsed: 0 };
    if (first === undefined) return { value: this.part("locals"), stepsUsed: 0 };
    const value = this.local(first) ?? (this.parsed.problems.length > 0 ? unknown() : undefined);
    if (!value) throw new EvaluationError(`local.${first} is not declared`);
    return { value, stepsUsed: 1 };
  }
}
