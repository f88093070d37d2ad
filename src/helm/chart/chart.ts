import { offsetOf, lineAround, type Range, type SourceFile } from "../../files/source.js";
import { LIMITS, LimitError } from "../../limits.js";
import { isPrimitive, NULL, primitiveText, type Value } from "../../values/value.js";
import { deepCopy } from "../data/copy.js";
import { Dict, Text } from "../data/data.js";
import { dataOf } from "../data/from-value.js";
import { parseVersion } from "../versions.js";
import { YamlError } from "../yaml/errors.js";
import { readYaml } from "../yaml/read.js";
import { archiveFiles } from "./archive.js";
import { type Allowance, ChartError, type ChartFile, type ChartFiles } from "./files.js";

/** An entry of `dependencies` in Chart.yaml. */
export interface Dependency {
  readonly name: string;
  readonly alias: string | undefined;
  readonly version: string;
  readonly repository: string;
  /** Paths of values, of which the first that is true or false decides. */
  readonly conditions: readonly string[];
  readonly tags: readonly string[];
  readonly imports: readonly { readonly child: string; readonly parent: string }[];
  readonly at: Range | undefined;
}

const NOT_IN_FILES = /^(Chart\.(yaml|lock)|values\.(yaml|schema\.json)|templates\/.*|charts\/.*)$/;
const utf8 = new TextDecoder();

export function memberOf(value: Value, key: string): Value {
  return (value.kind === "object" ? value.entries.get(key) : undefined) ?? NULL;
}

export function textIn(value: Value): string {
  return isPrimitive(value) ? primitiveText(value) : "";
}

function itemsOf(value: Value): readonly Value[] {
  return value.kind === "list" ? value.items : [];
}

function dependencyOf(entry: Value): Dependency {
  const text = (key: string): string => textIn(memberOf(entry, key));
  return {
    name: text("name"),
    alias: text("alias") || undefined,
    version: text("version"),
    repository: text("repository"),
    conditions: text("condition").trim().split(",").filter(Boolean),
    tags: itemsOf(memberOf(entry, "tags")).map(textIn),
    imports: itemsOf(memberOf(entry, "import-values")).map((item) =>
      item.kind === "object"
        ? { child: textIn(memberOf(item, "child")), parent: textIn(memberOf(item, "parent")) }
        : { child: `exports.${textIn(item)}`, parent: "." },
    ),
    at: memberOf(entry, "name").at,
  };
}

/** A chart as it lies in a folder or an archive. Each part is read once, when it is first needed. */
export class Chart {
  readonly metadata: Value;
  readonly name: string;
  readonly version: string;
  readonly dependencies: readonly Dependency[];
  /** The charts in its `charts` folder. */
  readonly subcharts: readonly Chart[];
  private readonly sources = new Map<string, SourceFile>();
  private parsedDefaults: Dict | undefined;

  constructor(
    readonly files: ChartFiles,
    allowance: Allowance,
    depth = 0,
  ) {
    if (depth > LIMITS.subchartDepth) throw new LimitError("the depth of subcharts", LIMITS.subchartDepth);
    if (!files.has("Chart.yaml")) throw new ChartError("it has no Chart.yaml");
    this.metadata = this.decode("Chart.yaml", true);
    this.name = textIn(memberOf(this.metadata, "name"));
    this.version = textIn(memberOf(this.metadata, "version"));
    const listing = files.has("requirements.yaml") ? this.decode("requirements.yaml", true) : NULL;
    const declared = [listing, this.metadata]
      .map((file) => memberOf(file, "dependencies"))
      .find(({ kind }) => kind === "list");
    this.dependencies = itemsOf(declared ?? NULL).map(dependencyOf);
    if (!this.name || !this.version)
      throw new ChartError(`its Chart.yaml has no ${this.name ? "version" : "name"}`, this.metadata.at);
    if (!parseVersion(this.version))
      throw new ChartError(
        "the version in its Chart.yaml does not look like 1.2.3",
        memberOf(this.metadata, "version").at,
      );
    this.subcharts = [...this.subchartFiles(allowance)].map(([name, inner]) => {
      try {
        return new Chart(inner, allowance, depth + 1);
      } catch (error) {
        if (!(error instanceof ChartError)) throw error;
        throw new ChartError(`in charts/${name}, ${error.message}`, error.at, error.isOurs);
      }
    });
  }

  private subchartFiles(allowance: Allowance): Map<string, ChartFiles> {
    const folders = new Map<string, Map<string, ChartFile>>();
    const archives = new Map<string, ChartFiles>();
    for (const [name, file] of this.files) {
      const [, top, inner] = /^charts\/([^/_.][^/]*)(?:\/(.*))?$/.exec(name) ?? [];
      if (top === undefined) continue;
      if (inner !== undefined) folders.set(top, (folders.get(top) ?? new Map<string, ChartFile>()).set(inner, file));
      else if (top.endsWith(".tgz")) archives.set(top, archiveFiles(file.read(), file.path, allowance));
    }
    return new Map([...folders, ...archives]);
  }

  get kubeVersion(): string {
    return textIn(memberOf(this.metadata, "kubeVersion"));
  }

  /** It lies in a folder, and not in an archive. */
  get isLoose(): boolean {
    return this.files.get("Chart.yaml")?.isLoose === true;
  }

  get isLibrary(): boolean {
    return textIn(memberOf(this.metadata, "type")) === "library";
  }

  source(name: string): SourceFile {
    let source = this.sources.get(name);
    if (!source) {
      const file = this.files.get(name);
      this.sources.set(name, (source = { path: file?.path ?? name, text: utf8.decode(file?.read()) }));
    }
    return source;
  }

  /** The whole of a file, which leads back to it if `isPlaced`. */
  text(name: string, isPlaced: boolean): Text {
    const file = this.source(name);
    const at = isPlaced ? { file, start: 0, end: file.text.length } : undefined;
    return new Text([{ text: file.text, at, source: undefined, guard: undefined }]);
  }

  private decode(name: string, isPlaced: boolean): Value {
    try {
      return readYaml(this.text(name, isPlaced));
    } catch (error) {
      if (!(error instanceof YamlError)) throw error;
      const file = this.source(name);
      const at = lineAround(file, offsetOf(file, { line: error.line, column: 1 }));
      throw new ChartError(
        `its ${name} is not valid YAML at line ${error.line}: ${error.message}`,
        at,
        !error.isCertain,
      );
    }
  }

  /** A copy of values.yaml, for one release to change. */
  defaults(): Dict {
    if (!this.parsedDefaults) {
      const data = dataOf(this.decode("values.yaml", false));
      if (data !== null && !(data instanceof Dict)) throw new ChartError("its values.yaml is not a map");
      this.parsedDefaults = data ?? new Dict();
    }
    return deepCopy(this.parsedDefaults);
  }

  get templateNames(): string[] {
    return [...this.files.keys()].filter((name) => name.startsWith("templates/"));
  }

  /** The names that `.Files` has. */
  get otherNames(): string[] {
    return [...this.files.keys()].filter((name) => !NOT_IN_FILES.test(name));
  }

  /** The texts among those that `tpl` may run. A file that cannot be read is none. */
  get otherTemplates(): string[] {
    return this.otherNames
      .filter((name) => !/^(ci|crds)\/|\.md(\.gotmpl)?$/.test(name))
      .flatMap((name) => {
        try {
          const { buffer, byteOffset, length } = this.files.get(name)?.read() ?? new Uint8Array();
          return Buffer.from(buffer, byteOffset, length).includes("{{") ? [this.source(name).text] : [];
        } catch (error) {
          if (error instanceof ChartError) return [];
          throw error;
        }
      });
  }

  get definitionNames(): string[] {
    return [...this.files.keys()].filter((name) => /^crds\/.*\.(ya?ml|json)$/i.test(name)).sort();
  }
}
