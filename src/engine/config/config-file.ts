import path from "node:path";
import type { ErrorObject } from "ajv";
import { causeOf, type FileSystem, readSource } from "../../files/file-system.js";
import { ancestorsOf, isInside, relativePath } from "../../files/paths.js";
import type { Range, SourceFile } from "../../files/source.js";
import { didYouMean } from "../../support/nearest.js";
import { CONFIG_NAMES } from "../../terraform/load/file-names.js";
import { locationOf } from "../findings/locations.js";
import { type Level, type Remark, UsageError } from "../result.js";
import { type RuleInfo, ruleOf } from "../rule.js";
import { parseConfig, placeIn } from "./config-yaml.js";
import { validate } from "./validator.js";

export type RuleSetting = Level | "off" | { readonly level?: Level | "off" };

/** What can be set for the whole repository, and again for some paths. */
export interface Section {
  readonly "kubernetes-version"?: string;
  readonly "provider-version"?: string;
  readonly "helm-provider-version"?: string;
  readonly rules?: Readonly<Record<string, RuleSetting>>;
  readonly "var-files"?: readonly string[];
  readonly environments?: readonly string[];
  readonly workspaces?: readonly string[];
}

export interface Config extends Section {
  readonly baseline?: string;
  readonly "fail-on-unchecked"?: boolean;
  readonly exclude?: readonly string[];
  readonly "repository-urls"?: readonly string[];
  readonly crds?: readonly string[];
  readonly policies?: readonly string[];
  readonly overrides?: readonly (Section & { readonly paths: readonly string[] })[];
}

export interface ConfigFile {
  /** What its paths are relative to. */
  readonly directory: string;
  readonly config: Config;
  /** None where the run has no config file. */
  readonly source?: SourceFile;
}

interface Mistake {
  readonly path: readonly string[];
  readonly message: string;
  /** The key at the path is wrong, and not its value. */
  readonly isInKey?: boolean;
}

/** The config file cannot be used. The message has a line for each mistake. */
export class ConfigError extends UsageError {
  constructor(readonly mistakes: readonly Remark[]) {
    super(
      mistakes
        .map(({ location: { file, line, column }, message }) => `${file}:${line}:${column}: ${message}`)
        .join("\n"),
    );
  }

  /** The mistakes for an editor, where no exit code says that nothing was linted. */
  get stops(): Remark[] {
    return this.mistakes.map(({ location, message }) => ({
      location,
      message: `${message}${/[.?]$/.test(message) ? "" : "."} Linting has stopped until this is corrected.`,
    }));
  }
}

/** The nearest config file in a folder or above it, within the repository. */
export function findConfigFile(files: FileSystem, directory: string, repository: string): string | undefined {
  return ancestorsOf(directory)
    .filter((folder) => isInside(repository, folder))
    .flatMap((folder) => CONFIG_NAMES.map((name) => path.join(folder, name)))
    .find((file) => files.kind(file) !== undefined);
}

function mistakeOf({ instancePath, keyword, params, message, parentSchema, data }: ErrorObject): Mistake {
  const at = instancePath.split("/").slice(1);
  const name = `"${at.findLast((step) => !/^\d+$/.test(step)) ?? "the file"}"`;
  if (keyword === "additionalProperties") {
    const key = String(params.additionalProperty);
    return {
      path: [...at, key],
      isInKey: true,
      message: `"${key}" is not a setting${didYouMean(key, Object.keys(parentSchema?.properties as object))}`,
    };
  }
  if (keyword === "enum") {
    const allowed = params.allowedValues as string[];
    return {
      path: at,
      message: `${name} must be one of ${allowed.join(", ")}${typeof data === "string" ? didYouMean(data, allowed) : ""}`,
    };
  }
  return {
    path: at,
    message: `${name} ${keyword === "pattern" ? `must be ${String(parentSchema?.description)}` : message}`,
  };
}

function mistakesIn(data: unknown, rules: readonly RuleInfo[]): Mistake[] {
  if (!validate(data)) return (validate.errors ?? []).filter(({ keyword }) => keyword !== "if").map(mistakeOf);
  const sections = [
    { section: data, at: [] },
    ...(data.overrides ?? []).map((section, index) => ({ section, at: ["overrides", String(index)] })),
  ];
  return sections.flatMap(({ section, at }) =>
    Object.keys(section.rules ?? {})
      .filter((id) => !ruleOf(id, rules))
      .map((id) => ({
        path: [...at, "rules", id],
        isInKey: true,
        message: `"${id}" is not a rule${didYouMean(
          id,
          rules.map((rule) => rule.id),
        )}`,
      })),
  );
}

function missingPaths(files: FileSystem, directory: string, config: Config): Mistake[] {
  return (["crds", "policies"] as const).flatMap((key) =>
    (config[key] ?? []).flatMap((name, index) =>
      files.kind(path.resolve(directory, name))
        ? []
        : { path: [key, String(index)], message: `${name}: the file or folder that "${key}" names does not exist` },
    ),
  );
}

/** Throws a `ConfigError` that names each mistake and its place. */
export function readConfigFile(files: FileSystem, file: string, cwd: string, rules: readonly RuleInfo[]): ConfigFile {
  const name = relativePath(cwd, file);
  let source: SourceFile;
  try {
    source = readSource(files, file);
  } catch (error) {
    throw new UsageError(`${name}: cannot be read: ${causeOf(error)}`);
  }
  const refuse = (problems: readonly (readonly [range: Omit<Range, "file">, message: string])[]): void => {
    const mistakes = problems.map(([range, message]) => ({
      location: locationOf({ ...range, file: source }, cwd),
      message,
    }));
    if (mistakes.length > 0) throw new ConfigError(mistakes);
  };
  const parsed = parseConfig(source);
  if ("problem" in parsed) refuse([[{ start: parsed.offset, end: parsed.offset }, parsed.problem]]);
  const data = "data" in parsed ? parsed.data : undefined;
  const placed = ({ path: steps, message, isInKey }: Mistake): [Range, string] => [
    placeIn(source, steps, isInKey),
    message,
  ];
  refuse(mistakesIn(data, rules).map(placed));
  refuse(missingPaths(files, path.dirname(file), data as Config).map(placed));
  return { directory: path.dirname(file), config: data as Config, source };
}
