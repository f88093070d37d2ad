import type { Range } from "../../files/source.js";
import { type MergedValues, mergeOverrides } from "../../helm/values/overrides.js";
import { blocksNamed } from "../../terraform/blocks.js";
import { callContext } from "../../terraform/evaluate/calls.js";
import type { ResourceInstance } from "../../terraform/instances/resource-instance.js";
import { providerVersion } from "../../terraform/provider-version.js";
import { copyWith } from "../../values/copy.js";
import { withCredentialsMarked } from "../../values/credentials.js";
import { marked } from "../../values/marks.js";
import { mapChoice } from "../../values/symbols.js";
import { NULL, type Value } from "../../values/value.js";
import { decodeYamlDocuments } from "../../values/yaml/decode.js";
import { type Field, fieldIn } from "../model/field.js";
import { worldOf } from "../model/world.js";
import { type ChartSource, chartSourceOf } from "./chart-source.js";
import type { ChartSettings } from "./chart-store.js";
import { overridesOf, placeOfName } from "./overrides.js";
import { PlaceIndex } from "./place-index.js";
import { ReleaseChart } from "./release-chart.js";
import { type SettingClash, settingClashes } from "./set-order.js";

const SETTING_ARGUMENTS = ["set", "set_sensitive", "set_list", "set_wo"] as const;

/** One entry of `set` and its kin, as a block of provider 2 or an object of provider 3. */
export interface HelmSetting {
  readonly argument: (typeof SETTING_ARGUMENTS)[number];
  readonly entry: Field;
  readonly name: Field;
  readonly value: Field;
}

/** An item of `values`, or the rest of that list, of which nothing is known. */
export interface UnknownText {
  readonly text: Field;
  /** Why it could not be read. Nothing if it only rests on something unknown. */
  readonly reason: string | undefined;
}

interface DecodedText extends UnknownText {
  readonly read: Field;
  readonly dropped: readonly Field[];
}

function decodedText(text: Field, { scope: { run } }: ResourceInstance): DecodedText {
  if (text.isAbsent) return { text, reason: undefined, read: text, dropped: [] };
  const context = { ...callContext(text.range, run), readsFirstOnly: true };
  const all = run.settle(text.range, () => decodeYamlDocuments(text.value, context, "kubernetes"));
  const asField = (document: Value): Field =>
    text.with(copyWith(marked(document, all.marks), { when: text.value.when }));
  const firstOf = (documents: Value): Value => {
    if (documents.kind === "unknown" && documents.choice) return mapChoice(documents, firstOf);
    if (documents.kind !== "list") return documents;
    return documents.items[0] ?? (documents.extent === "exact" ? NULL : { kind: "unknown" });
  };
  const [reason] = [text.value, all].flatMap((value) => (value.kind === "unknown" && value.reason) || []);
  const dropped = all.kind === "list" ? all.items.slice(1).map(asField) : [];
  return { text, reason, read: asField(firstOf(all)), dropped };
}

function keysIn(field: Field): Range[] {
  const members = [...field.items(), ...field.entries().map(([, member]) => member)];
  return [...(field.value.key ? [field.value.key] : []), ...members.flatMap(keysIn)];
}

/** A `helm_release`, or a `helm_template` data source, which takes the same arguments. */
export class HelmRelease {
  readonly root: Field;
  readonly name: Field;
  readonly namespace: Field;
  private knownWorld: string | undefined;
  private knownSource: ChartSource | undefined;
  private knownChart: ReleaseChart | undefined;
  private decoded: readonly DecodedText[] | undefined;
  private knownSettings: readonly HelmSetting[] | undefined;
  private knownClashes: readonly SettingClash[] | undefined;
  private settingPlaces: PlaceIndex<HelmSetting> | undefined;
  private keyPlaces: PlaceIndex<true> | undefined;
  private merged: MergedValues | undefined;

  constructor(
    readonly instance: ResourceInstance,
    private readonly chartSettings?: ChartSettings,
  ) {
    this.root = fieldIn(instance);
    this.name = this.root.get("name");
    this.namespace = this.root.get("namespace").or("default");
  }

  /** On demand, for the reason that `KubeObject.world` gives. */
  get world(): string {
    return (this.knownWorld ??= worldOf(this.instance));
  }

  get source(): ChartSource {
    return (this.knownSource ??= chartSourceOf(this.instance));
  }

  /** Nothing in a run that does not look inside charts. */
  get chart(): ReleaseChart | undefined {
    return (this.knownChart ??= this.chartSettings && new ReleaseChart(this, this.chartSettings));
  }

  /** All of `values`, `set` and its kin, merged. */
  get values(): MergedValues {
    return (this.merged ??= mergeOverrides(overridesOf(this)));
  }

  get createsNamespace(): Field {
    return this.root.get("create_namespace").or("false");
  }

  /** Provider 2 takes `set` and its kin as blocks. Where the syntax does not tell, the version constraints may. */
  get isForProvider2(): boolean {
    const { resource, module } = this.instance;
    if (resource.block.file.path.endsWith(".json"))
      return providerVersion(module.configuration, "hashicorp/helm").share({ next: "3.0.0" }) === "all";
    return SETTING_ARGUMENTS.some((argument) => blocksNamed(resource.block, argument).length > 0);
  }

  get clashes(): readonly SettingClash[] {
    return (this.knownClashes ??= settingClashes(this));
  }

  get settings(): readonly HelmSetting[] {
    return (this.knownSettings ??= SETTING_ARGUMENTS.flatMap((argument) =>
      this.root
        .get(argument)
        .items()
        .map((entry) => entry.with(withCredentialsMarked(entry.value)))
        .map((entry) => ({ argument, entry, name: entry.get("name"), value: entry.get("value") })),
    ));
  }

  /** The documents of `values`, in order. One that is either of two texts counts as two, each under its condition. */
  get documents(): readonly Field[] {
    return this.texts.flatMap(({ read }) => read.sides());
  }

  /** Helm reads the first document of each text, and drops these. */
  get droppedDocuments(): Field[] {
    return this.texts.flatMap(({ dropped }) => dropped);
  }

  get unknownTexts(): UnknownText[] {
    const values = this.root.get("values");
    const items = this.texts.filter(({ read }) => read.sides().some(({ value }) => value.kind === "unknown"));
    return values.isComplete ? items : [...items, { text: values, reason: undefined }];
  }

  private get texts(): readonly DecodedText[] {
    return (this.decoded ??= this.root
      .get("values")
      .items()
      .flatMap((text) => (text.value.call ? [text] : text.sides()))
      .map((text) => decodedText(text, this.instance)));
  }

  /** What the release sets a chart value to: absent if it leaves the chart's default, unknown if that cannot be told. */
  chartValue(name: string): Field {
    const unknown = this.root.with({ kind: "unknown" });
    if (!SETTING_ARGUMENTS.every((argument) => this.root.get(argument).isComplete)) return unknown;
    const isOneKey = ({ entry }: HelmSetting): boolean => name.includes(".") && entry.get("type").text === "literal";
    const setting = this.settings.findLast((one) => one.name.compare(name) !== "different" && !isOneKey(one));
    if (this.clashes.some(({ second }) => second === setting)) return unknown;
    if (setting) return setting.name.text === name && !setting.entry.value.when ? setting.value : unknown;
    if (!this.root.get("values").isComplete) return unknown;
    const written = this.documents
      .map((document) => document.get(...name.split(".")))
      .findLast((value) => !value.isAbsent);
    if (!written) return this.root.with({ kind: "null" });
    return written.when.length > this.root.when.length ? unknown : written;
  }

  /** The entry of `set` or its kin whose name or value is written at a place. */
  settingAt(range: Range): HelmSetting | undefined {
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
    return `Helm release ${this.name.text === undefined ? this.instance.resource.address : this.name.toString()}`;
  }
}

const releases = new WeakMap<ResourceInstance, HelmRelease>();

/** The one release of an instance, so that its chart is rendered once. Nothing for another type. */
export function releaseOf(instance: ResourceInstance, settings: ChartSettings | undefined): HelmRelease | undefined {
  const { mode, type } = instance.resource;
  if (type !== (mode === "data" ? "helm_template" : "helm_release")) return undefined;
  if (!releases.has(instance)) releases.set(instance, new HelmRelease(instance, settings));
  return releases.get(instance);
}
