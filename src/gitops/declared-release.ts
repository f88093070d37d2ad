import type { Overrides, Setting as ChartSetting } from "../helm/values/overrides.js";
import { Field } from "../kubernetes/model/field.js";
import type { Owner } from "../kubernetes/model/owner.js";
import type { ChartSource } from "../kubernetes/releases/chart-source.js";
import {
  type Capabilities,
  type ChartName,
  Release,
  type ReleaseOptions,
  type Rework,
  type Setting,
  type UnknownText,
} from "../kubernetes/releases/release.js";
import { remoteChart } from "../kubernetes/releases/remote-chart.js";
import { BuildFailure, BuildGap } from "../kustomize/errors.js";
import { documentsInText } from "../kustomize/yaml.js";
import { withCredentialsMarked } from "../values/credentials.js";
import { allMarks, marked } from "../values/marks.js";
import { bool, type Marks, NULL, unknown, type Value } from "../values/value.js";
import type { Follower } from "./follower.js";

/** What an Application, a HelmRelease or an entry of `helmCharts` says of a release. */
export interface ReleaseDeclaration {
  readonly owner: Owner;
  readonly root: Field;
  readonly name: Field;
  readonly namespace: Field;
  readonly chartName: ChartName;
  readonly source: ChartSource;
  /** In rising precedence. An unknown stands for any values. */
  readonly values: readonly Value[];
  readonly parameters?: readonly (Setting & { readonly type: ChartSetting["type"] })[];
  /** These three are nothing where they are not known. */
  readonly createsNamespace: boolean | undefined;
  readonly skipsDefinitions: boolean | undefined;
  readonly skipsHooks: boolean | undefined;
  readonly rework?: Rework;
}

/** A chart in a repository or a registry. */
export function remoteSource(name: ChartName, url = name.repository.text): ChartSource {
  const version = name.version.or("").text;
  const parts = Object.entries(name) as [string, Field][];
  const [secret, unknown] = [
    parts.find(([, part]) => part.marks?.sensitive),
    parts.find(([, part]) => part.or("").text === undefined),
  ];
  if (secret) return { kind: "secret", argument: secret[0], field: secret[1] };
  const chart = unknown
    ? undefined
    : remoteChart(url ?? "", name.chart.text ?? "", version === "*" ? "" : (version ?? ""));
  return chart
    ? { kind: "remote", chart }
    : { kind: "unknown", argument: unknown?.[0] ?? "repository", field: unknown?.[1] ?? name.repository };
}

/** The values in a text of YAML. They are unknown if the text is, and it throws if the text is not valid. */
export function valuesInText(text: Field): Value {
  try {
    return marked(documentsInText(text.value, "kubernetes", text.range)[0] ?? NULL, text.marks);
  } catch (error) {
    if (error instanceof BuildGap)
      return text.value.kind === "unknown" ? text.value : { kind: "unknown", at: text.range };
    throw error instanceof BuildFailure && !error.at ? new BuildFailure(error.message, text.range, error.help) : error;
  }
}

export class DeclaredRelease extends Release {
  readonly owner: Owner;
  readonly root: Field;
  readonly name: Field;
  readonly namespace: Field;
  readonly installs = true;
  readonly chartName: ChartName;
  readonly source: ChartSource;
  readonly sourceMarks: Marks | undefined;
  readonly options: ReleaseOptions;
  readonly capabilities: Capabilities;
  readonly postRenderer: Field;
  readonly documents: readonly Field[];
  readonly droppedDocuments = [];
  readonly unknownTexts: readonly UnknownText[];
  readonly settings: readonly Setting[];
  protected readonly layers: Overrides;

  constructor(
    { configuration: { loader, filesRead, run }, charts }: Follower,
    private readonly declared: ReleaseDeclaration,
  ) {
    super({ loader, filesRead, skips: run.skips }, charts);
    const { owner, parameters = [] } = declared;
    const own = ({ value, marks, name }: Field): Field => new Field(marked(value, marks), owner, undefined, name);
    const field = (value: Value): Field => new Field(value, owner);
    const option = (name: "createsNamespace" | "skipsDefinitions" | "skipsHooks"): Field =>
      new Field(declared[name] === undefined ? unknown() : bool(declared[name]), owner, undefined, name);
    const { chart, repository, version } = declared.chartName;
    this.owner = owner;
    [this.root, this.name, this.namespace] = [own(declared.root), own(declared.name), own(declared.namespace)];
    this.chartName = { chart: own(chart), repository: own(repository), version: own(version) };
    this.source = declared.source;
    this.sourceMarks = allMarks([chart, repository, version], ({ marks }) => marks);
    this.options = {
      createsNamespace: option("createsNamespace"),
      skipsDefinitions: option("skipsDefinitions"),
      skipsHooks: option("skipsHooks"),
      // Each controller downloads what a chart depends on, and takes over what it finds in the cluster.
      updatesDependencies: field(bool(true)),
      takesOwnership: field(bool(true)),
      adoptsRelease: field(bool(true)),
    };
    this.capabilities = { asksCluster: field(bool(true)), version: field(NULL), apis: field(NULL) };
    this.postRenderer = field(NULL);
    const values = declared.values.filter(({ kind }) => kind !== "null").map((value) => withCredentialsMarked(value));
    this.documents = values.flatMap((value) => field(value).sides());
    this.unknownTexts = this.documents.flatMap((text) =>
      text.value.kind === "unknown" ? { text, reason: undefined } : [],
    );
    this.settings = parameters;
    this.layers = {
      documents: this.documents.map(({ value }) => value),
      settings: parameters.map(({ name, value, type }) => ({
        name: name.value,
        value: marked(value.value, value.marks),
        type,
      })),
      writeOnly: [],
    };
  }

  override get rework(): Rework | undefined {
    return this.declared.rework;
  }

  chartValue(name: string): Field {
    const setting = this.settings.findLast((one) => one.name.compare(name) !== "different");
    if (setting) return setting.name.text === name ? setting.value : this.root.with({ kind: "unknown" });
    const written = this.documents
      .map((document) => document.get(...name.split(".")))
      .findLast(({ isAbsent }) => !isAbsent);
    return written ?? this.root.with(NULL);
  }
}
