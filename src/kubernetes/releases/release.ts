import type { Range, SourceFile } from "../../files/source.js";
import { type MergedValues, mergeOverrides, type Overrides } from "../../helm/values/overrides.js";
import type { Skip } from "../../terraform/evaluate/run.js";
import type { Loader } from "../../terraform/load/loader.js";
import { bool, list, type Marks, object, originOf, type Value } from "../../values/value.js";
import { marked, SENSITIVE } from "../../values/marks.js";
import { copyWith } from "../../values/copy.js";
import type { Field } from "../model/field.js";
import type { Owner } from "../model/owner.js";
import type { Sent } from "./chart-objects.js";
import type { ChartSource } from "./chart-source.js";
import type { ChartSettings } from "./chart-store.js";
import { PlaceIndex } from "./place-index.js";
import { ReleaseChart } from "./release-chart.js";

/** One value by its path, as Helm's `--set` takes it. */
export interface Setting {
  readonly entry: Field;
  readonly name: Field;
  readonly value: Field;
  readonly isSecret: boolean;
}

/** An item of `values`, or the rest of that list, of which nothing is known. */
export interface UnknownText {
  readonly text: Field;
  /** Why it could not be read. Nothing if it only rests on something unknown. */
  readonly reason: string | undefined;
}

/** The switches of `helm install`. Each is "true", "false" or not known. */
export type ReleaseOptions = Readonly<
  Record<
    "createsNamespace" | "skipsDefinitions" | "skipsHooks" | "takesOwnership" | "updatesDependencies" | "adoptsRelease",
    Field
  >
>;

/** The cluster that templates see: the real one, or without it a version and some APIs. */
export interface Capabilities {
  readonly asksCluster: Field;
  readonly version: Field;
  readonly apis: Field;
}

/** How the chart is named. Where it is, `Release.source` says. */
export interface ChartName {
  readonly chart: Field;
  readonly repository: Field;
  readonly version: Field;
}

/** What reading a chart needs of the root that asks for it. */
export interface ChartHost {
  readonly loader: Loader;
  /** Gets the templates of the user's own charts. */
  readonly filesRead: Set<SourceFile>;
  readonly skips: Skip[];
}

/** Changes the objects of a chart on their way to the cluster. Nothing if the result cannot be told. */
export type Rework = (chart: ReleaseChart, objects: readonly Sent[]) => Sent[] | undefined;

/** A name that comes through a variable or a loop is edited where it is written. */
export function placeOfName({ name }: Setting): Range {
  return originOf(name.value).at ?? name.range;
}

function keysIn(field: Field): Range[] {
  const members = [...field.items(), ...field.entries().map(([, member]) => member)];
  return [...(field.value.key ? [field.value.key] : []), ...members.flatMap(keysIn)];
}

/** A chart, a name, a namespace and layers of values. A subclass reads them from whatever asks for the release. */
export abstract class Release {
  abstract readonly owner: Owner;
  /** All that the user wrote for it. Other fields are parts of this one. */
  abstract readonly root: Field;
  abstract readonly name: Field;
  abstract readonly namespace: Field;
  /** False where the chart is only rendered. */
  abstract readonly installs: boolean;
  abstract readonly chartName: ChartName;
  abstract readonly source: ChartSource;
  /** What the choice of chart rests on. */
  abstract readonly sourceMarks: Marks | undefined;
  abstract readonly options: ReleaseOptions;
  abstract readonly capabilities: Capabilities;
  /** Empty if there is none, or if `rework` does what it does. */
  abstract readonly postRenderer: Field;
  /** The documents of values, in order. One that is either of two texts counts as two, each under its condition. */
  abstract readonly documents: readonly Field[];
  /** Helm reads the first document of each text, and drops these. */
  abstract readonly droppedDocuments: readonly Field[];
  abstract readonly unknownTexts: readonly UnknownText[];
  abstract readonly settings: readonly Setting[];
  /** The documents and settings as Helm gets them. */
  protected abstract readonly layers: Overrides;
  private knownChart: ReleaseChart | undefined;
  private settingPlaces: PlaceIndex<Setting> | undefined;
  private keyPlaces: PlaceIndex<true> | undefined;
  private merged: MergedValues | undefined;

  /** Without `chartSettings`, it does not look inside its chart. */
  constructor(
    readonly host: ChartHost,
    private readonly chartSettings: ChartSettings | undefined,
  ) {}

  /** What the release sets a chart value to: absent if it leaves the chart's default, unknown if that cannot be told. */
  abstract chartValue(name: string): Field;

  get rework(): Rework | undefined {
    return undefined;
  }

  get world(): string {
    return this.owner.world;
  }

  get chart(): ReleaseChart | undefined {
    return (this.knownChart ??= this.chartSettings && new ReleaseChart(this, this.chartSettings));
  }

  get values(): MergedValues {
    return (this.merged ??= mergeOverrides(this.layers));
  }

  /** What a user wants to read of it, by name. */
  get summary(): Record<string, Value> {
    const { name, namespace, chartName, options, settings, documents } = this;
    const shown = ({ value, marks }: Field): Value => copyWith(marked(value, marks), { when: undefined });
    const mapOf = (members: Record<string, Value>): Value => object(new Map(Object.entries(members)));
    const { value: creates, text } = options.createsNamespace;
    return {
      name: name.value,
      namespace: namespace.value,
      chart: chartName.chart.value,
      repository: chartName.repository.value,
      version: chartName.version.value,
      createNamespace: text === undefined ? creates : bool(text === "true"),
      set: list(
        settings.map((it) =>
          mapOf({ name: shown(it.name), value: marked(shown(it.value), it.isSecret ? SENSITIVE : undefined) }),
        ),
      ),
      values: list(documents.map(shown)),
    };
  }

  /** The setting whose name or value is written at a place. */
  settingAt(range: Range): Setting | undefined {
    this.settingPlaces ??= new PlaceIndex(
      this.settings.flatMap((setting) =>
        [placeOfName(setting), setting.value.range].map((at) => [at, setting] as const),
      ),
    );
    return this.settingPlaces.at(range);
  }

  /** Whether the key or name that is written at a place is among its values. */
  passesKey(key: Range): boolean {
    this.keyPlaces ??= new PlaceIndex(this.documents.flatMap(keysIn).map((range) => [range, true] as const));
    return this.keyPlaces.at(key) ?? this.settingAt(key) !== undefined;
  }

  toString(): string {
    return `Helm release ${this.name.text === undefined ? this.owner.name : this.name.toString()}`;
  }
}
