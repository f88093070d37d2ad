import { lineAround, offsetOf, type Range, type SourceFile } from "../../files/source.js";
import { LimitError, LIMITS } from "../../support/limits.js";
import { NULL, type Value } from "../../values/value.js";
import { deepCopy } from "../data/copy.js";
import { Dict, Text } from "../data/data.js";
import { dataOf } from "../data/from-value.js";
import { type Bare, dataOfBare, isBare } from "../data/bare.js";
import { YamlError } from "../yaml/errors.js";
import { readYaml } from "../yaml/read.js";
import { decodedText, utf16In } from "./encoding.js";
import { type Allowance, ChartError, type ChartFile, type ChartFiles } from "./files.js";
import type { Memo } from "./memo.js";
import {
  dependenciesIn,
  type Dependency,
  fieldsFault,
  identityFault,
  lockFault,
  memberOf,
  type MetadataFault,
  textIn,
} from "./metadata.js";
import { subchartFiles } from "./subcharts.js";

const NOT_IN_FILES = /^(Chart\.(yaml|lock)|values\.(yaml|schema\.json)|templates\/.*|charts\/.*)$/;

function lazySourceOf(file: ChartFile): SourceFile {
  // A file on disk may fail to be read, and that must show now.
  let text = file.isLoose ? decodedText(file.read()) : undefined;
  return {
    path: file.path,
    get text() {
      return (text ??= decodedText(file.read()));
    },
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
  private utf16Names: readonly string[] | undefined;
  private parsedDefaults: Dict | undefined;

  constructor(
    readonly files: ChartFiles,
    allowance: Allowance,
    /** For a chart in an archive, while the cache is on. */
    readonly memo?: Memo,
    /** The names in `charts` folders that lead to it. */
    private readonly steps: readonly string[] = [],
  ) {
    if (steps.length > LIMITS.subchartDepth) throw new LimitError("the depth of subcharts", LIMITS.subchartDepth);
    if (!files.has("Chart.yaml"))
      throw Object.assign(this.refusal("it has no Chart.yaml"), { isNoChart: steps.length === 0 });
    this.metadata = this.checked("Chart.yaml", fieldsFault);
    this.name = textIn(memberOf(this.metadata, "name"));
    this.version = textIn(memberOf(this.metadata, "version"));
    if (!this.name || !this.version)
      throw this.refusal(`its Chart.yaml has no ${this.name ? "version" : "name"}`, this.metadata.at);
    this.refuse("Chart.yaml", identityFault(this.metadata));
    const listing = this.checked("requirements.yaml", fieldsFault);
    this.dependencies = dependenciesIn(memberOf(listing, "dependencies").kind === "list" ? listing : this.metadata);
    for (const lock of ["Chart.lock", "requirements.lock"]) this.checked(lock, lockFault);
    this.subcharts = [...this.subchartFiles(allowance)].map(
      ([name, inner]) => new Chart(inner, allowance, memo?.ofSubchart(name), [...steps, name]),
    );
  }

  /** `message` speaks of this chart as "it". For a subchart, the error says which one that is. */
  refusal(message: string, at?: Range, isOurs = false): ChartError {
    return new ChartError(this.folder ? `in ${this.folder}, ${message}` : message, at, isOurs);
  }

  /** Where it lies in the top chart, or "" if it is that chart. */
  get folder(): string {
    return this.steps.map((step) => `charts/${step}`).join("/");
  }

  private refuse(name: string, fault: MetadataFault | undefined): void {
    if (fault) throw this.refusal(`in its ${name}, ${fault.problem}`, fault.at);
  }

  private checked(name: string, faultIn: (file: Value) => MetadataFault | undefined): Value {
    const file = this.files.has(name) ? this.decode(name, true) : NULL;
    this.refuse(name, faultIn(file));
    return file;
  }

  private subchartFiles(allowance: Allowance): Map<string, ChartFiles> {
    try {
      return subchartFiles(this.files, allowance, this.memo);
    } catch (error) {
      throw error instanceof ChartError ? this.refusal(error.message, error.at, error.isOurs) : error;
    }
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
      this.sources.set(name, (source = file ? lazySourceOf(file) : { path: name, text: "" }));
    }
    return source;
  }

  isUtf16(name: string): boolean {
    const isOne = (one: string): boolean => utf16In(this.files.get(one)?.read() ?? new Uint8Array()) !== undefined;
    if (!this.memo) return isOne(name);
    this.utf16Names ??= this.memo.kept("UTF-16", () => [...this.files.keys()].filter(isOne));
    return this.utf16Names.includes(name);
  }

  /** The first of its files, or of those of its subcharts, with more bytes than this. */
  fileLargerThan(bytes: number): string | undefined {
    const own = [...this.files].find(([, file]) => file.isLargerThan(bytes))?.[0];
    if (own !== undefined) return this.folder ? `${this.folder}/${own}` : own;
    return this.subcharts.map((subchart) => subchart.fileLargerThan(bytes)).find(Boolean);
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
      throw this.refusal(`its ${name} is not valid YAML at line ${error.line}: ${error.message}`, at, !error.isCertain);
    }
  }

  /** A copy of values.yaml, for one release to change. */
  defaults(): Dict {
    return deepCopy((this.parsedDefaults ??= this.readDefaults()));
  }

  private readDefaults(): Dict {
    const kept = this.memo?.get<Bare>("defaults");
    if (kept) return dataOfBare(kept) as Dict;
    const data = dataOf(this.decode("values.yaml", false)) ?? new Dict();
    if (!(data instanceof Dict)) throw this.refusal("its values.yaml is not a map");
    if (this.memo && isBare(data)) this.memo.set("defaults", data);
    return data;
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
