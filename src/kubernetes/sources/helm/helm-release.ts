import type { Overrides } from "../../../helm/values/overrides.js";
import { blocksNamed } from "../../../terraform/blocks.js";
import { callContext } from "../../../terraform/evaluate/calls.js";
import type { ResourceInstance } from "../../../terraform/instances/resource-instance.js";
import { providerVersion } from "../../../terraform/provider-version.js";
import { copyWith } from "../../../values/copy.js";
import { withCredentialsMarked } from "../../../values/credentials.js";
import { allMarks, marked } from "../../../values/marks.js";
import { mapChoice } from "../../../values/symbols.js";
import { bool, type Marks, NULL, type Value } from "../../../values/value.js";
import { decodeYamlDocuments } from "../../../values/yaml/decode.js";
import type { Field } from "../../model/field.js";
import type { Owner } from "../../model/owner.js";
import type { ChartSource } from "../../releases/chart-source.js";
import type { ChartSettings } from "../../releases/chart-store.js";
import {
  type Capabilities,
  type ChartName,
  Release,
  type ReleaseOptions,
  type Rework,
  type Setting,
  type UnknownText,
} from "../../releases/release.js";
import { kustomizingPostrender } from "../kustomize/postrender.js";
import { fieldIn, ownerOf } from "../resource-owner.js";
import { chartArgument, chartSourceOf } from "./chart-arguments.js";
import { overridesOf } from "./overrides.js";
import { type SettingClash, settingClashes } from "./set-order.js";

const SETTING_ARGUMENTS = ["set", "set_sensitive", "set_list", "set_wo"] as const;

/** One entry of `set` and the like, as a block of provider 2 or an object of provider 3. */
export interface HelmSetting extends Setting {
  readonly argument: (typeof SETTING_ARGUMENTS)[number];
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
  return { text, reason, read: asField(withCredentialsMarked(firstOf(all))), dropped };
}

/** A `helm_release`, or a `helm_template` data source, which takes the same arguments. */
export class HelmRelease extends Release {
  readonly owner: Owner;
  readonly root: Field;
  readonly name: Field;
  readonly namespace: Field;
  readonly installs: boolean;
  private knownSource: ChartSource | undefined;
  private knownOptions: ReleaseOptions | undefined;
  private decoded: readonly DecodedText[] | undefined;
  private knownSettings: readonly HelmSetting[] | undefined;
  private knownRework: { readonly rework: Rework | undefined } | undefined;
  private knownClashes: readonly SettingClash[] | undefined;

  constructor(
    readonly instance: ResourceInstance,
    chartSettings?: ChartSettings,
  ) {
    const { loader, filesRead, run } = instance.module.configuration;
    super({ loader, filesRead, skips: run.skips }, chartSettings);
    this.owner = ownerOf(instance);
    this.root = fieldIn(instance);
    this.name = this.root.get("name");
    this.namespace = this.root.get("namespace").or("default");
    this.installs = instance.resource.mode === "resource";
  }

  get chartName(): ChartName {
    const { root } = this;
    return { chart: root.get("chart"), repository: root.get("repository"), version: root.get("version") };
  }

  get source(): ChartSource {
    return (this.knownSource ??= chartSourceOf(this.instance));
  }

  get sourceMarks(): Marks | undefined {
    const names = this.source.kind === "remote" ? ["chart", "repository", "version"] : ["chart"];
    return allMarks(names, (name) => chartArgument(this.instance, name).marks);
  }

  get options(): ReleaseOptions {
    const flag = (name: string): Field => this.root.get(name).or("false");
    return (this.knownOptions ??= {
      createsNamespace: flag("create_namespace"),
      skipsDefinitions: flag("skip_crds"),
      skipsHooks: flag("disable_webhooks"),
      takesOwnership: flag("take_ownership"),
      updatesDependencies: flag("dependency_update"),
      adoptsRelease: flag("upgrade_install"),
    });
  }

  get capabilities(): Capabilities {
    const { root, installs } = this;
    const asksCluster = installs ? root.with(bool(true)) : root.get("validate").or("false");
    return { asksCluster, version: root.get("kube_version"), apis: root.get("api_versions") };
  }

  get postRenderer(): Field {
    return this.rework ? this.root.with(NULL) : this.root.get("postrender");
  }

  override get rework(): Rework | undefined {
    const postrender = this.root.get("postrender");
    if (postrender.isEmpty) return undefined;
    return (this.knownRework ??= { rework: kustomizingPostrender(this.instance, postrender) }).rework;
  }

  protected get layers(): Overrides {
    return overridesOf(this);
  }

  /** Provider 2 takes `set` and the like as blocks. Where the syntax does not tell, the version constraints may. */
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
        .map((entry) => ({
          argument,
          entry,
          name: entry.get("name"),
          value: entry.get("value"),
          isSecret: argument === "set_sensitive" || argument === "set_wo",
        })),
    ));
  }

  get documents(): readonly Field[] {
    return this.texts.flatMap(({ read }) => read.sides());
  }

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
}

const releases = new WeakMap<ResourceInstance, HelmRelease>();

/** The one release of an instance, so that its chart is rendered once. Nothing for another type. */
export function releaseOf(instance: ResourceInstance, settings: ChartSettings | undefined): HelmRelease | undefined {
  const { mode, type } = instance.resource;
  if (type !== (mode === "data" ? "helm_template" : "helm_release")) return undefined;
  if (!releases.has(instance)) releases.set(instance, new HelmRelease(instance, settings));
  return releases.get(instance);
}
