import parse from "yargs-parser";
import type { LintOptions } from "../engine/options.js";
import { UsageError } from "../engine/result.js";
import { didYouMean } from "../support/nearest.js";
import type { Assignment } from "../terraform/instances/inputs.js";
import { type CommandName, COMMANDS, COMMON_FLAGS, type Flag } from "./flags.js";

/** A command line that has been checked against the flags of its command. */
export class Arguments {
  readonly command: CommandName;
  readonly positionals: readonly string[];
  private readonly values: Readonly<Record<string, unknown>>;

  constructor(private readonly argv: readonly string[]) {
    const [first = ""] = argv;
    const isNamed = Object.hasOwn(COMMANDS, first);
    this.command = isNamed ? (first as CommandName) : "lint";
    const flags = Object.entries<Flag>({ ...COMMANDS[this.command].flags, ...COMMON_FLAGS });
    const named = (type: Flag["type"]): string[] =>
      flags.filter(([, flag]) => flag.type === type).map(([name]) => name);
    const { _: positionals, ...values } = parse(argv.slice(isNamed ? 1 : 0), {
      string: named("string"),
      boolean: named("boolean"),
      alias: Object.fromEntries(flags.flatMap(([name, { alias }]) => (alias ? [[name, alias]] : []))),
      configuration: {
        "camel-case-expansion": false,
        "dot-notation": false,
        "parse-positional-numbers": false,
        "boolean-negation": false,
        "strip-aliased": true,
      },
    });
    this.positionals = positionals.map(String);
    this.values = values;
    const known = new Map(flags);
    for (const name of Object.keys(values)) this.check(name, known);
  }

  has(name: string): boolean {
    return this.values[name] === true;
  }

  all(name: string): string[] {
    return [this.values[name] ?? []].flat().map(String);
  }

  /** The last one given. */
  get(name: string): string | undefined {
    return this.all(name).at(-1);
  }

  refuseTogether(name: string, others: readonly string[]): void {
    const other = name in this.values && others.find((candidate) => candidate in this.values);
    if (other) throw new UsageError(`--${name} cannot be used with --${other}`);
  }

  get lintOptions(): LintOptions {
    const isDiff = this.command === "diff";
    return {
      paths: this.positionals.slice(isDiff ? 1 : 0),
      config: this.get("config"),
      baseline: "write-baseline" in this.values ? false : this.get("baseline"),
      since: isDiff ? (this.positionals[0] ?? "HEAD") : this.get("since"),
      plan: this.get("plan"),
      rules: this.all("rule").flatMap((ids) => ids.split(",")),
      quiet: this.has("quiet"),
      failOnUnchecked: "write-baseline" in this.values ? false : this.has("fail-on-unchecked") || undefined,
      kubernetesVersion: this.get("kubernetes-version"),
      providerVersion: this.get("provider-version"),
      helmProviderVersion: this.get("helm-provider-version"),
      chartCache: this.get("chart-cache"),
      moduleCache: this.get("module-cache"),
      // Under --watch, a release may be written after the download.
      hasFetched: this.has("fetch") && !this.has("watch"),
      resultCache: !this.has("no-cache") && (this.get("cache-dir") ?? this.values.cache !== false),
      inputs: this.inputs,
      workspaces: this.all("workspace"),
    };
  }

  /** The parser keeps the order within each flag, but not between `--var` and `--var-file`. */
  private get inputs(): Assignment[] {
    const [variables, files] = [this.all("var"), this.all("var-file")];
    const end = this.argv.indexOf("--");
    return this.argv.slice(0, end < 0 ? undefined : end).flatMap((word): Assignment[] => {
      const [flag] = word.split("=", 1);
      if (flag === "--var") return variables.splice(0, 1).map(splitVariable);
      return flag === "--var-file" ? files.splice(0, 1).map((varFile) => ({ varFile })) : [];
    });
  }

  private check(name: string, known: ReadonlyMap<string, Flag>): void {
    const flag = known.get(name);
    const spelt = name.length === 1 ? `-${name}` : `--${name}`;
    if (!flag)
      throw new UsageError(
        `${spelt} is not an option of this command${didYouMean(
          spelt,
          [...known.keys()].map((other) => `--${other}`),
        )}`,
      );
    for (const value of this.all(name)) {
      if (value === "") throw new UsageError(`${spelt} needs a value`);
      if (flag.choices?.includes(value) === false)
        throw new UsageError(`${spelt} must be one of ${flag.choices.join(", ")}, not "${value}"`);
    }
  }
}

function splitVariable(text: string): Assignment {
  const equals = text.indexOf("=");
  // The text is not quoted back: it may be a secret.
  if (equals < 1) throw new UsageError("--var takes NAME=VALUE");
  return { name: text.slice(0, equals), value: text.slice(equals + 1) };
}
