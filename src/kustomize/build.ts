import path from "node:path";
import { isInside } from "../files/paths.js";
import type { Range } from "../files/source.js";
import { LimitError, LIMITS } from "../support/limits.js";
import { object, type ObjectValue, type Value } from "../values/value.js";
import { type Accumulation, changeEach, type IdlePatch, type Step } from "./accumulation.js";
import {
  type Configuration,
  configurationIn,
  DEFAULT_CONFIGURATION,
  gathered,
  mergedConfiguration,
} from "./configuration.js";
import { BuildFailure, BuildGap, neededItems, neededText } from "./errors.js";
import type { RepositoryFiles } from "./files.js";
import { absorb, generated } from "./generators.js";
import { withHashedName } from "./hashes.js";
import { isEmptyKustomization, kustomizationFrom } from "./kustomization.js";
import { followRenames } from "./name-references.js";
import { child, entriesAt, isBlank, itemsAt, textAt, withChild } from "./nodes.js";
import { withTextsIn } from "./patches.js";
import { checkDistinct, objectsAmong, type Resource, resourceOf, withValue } from "./resource.js";
import { applyTransformer, transform } from "./transform.js";
import { declareVar, resolveVars } from "./vars.js";
import { refolded, documentsInFile, documentsInText } from "./yaml.js";

/** An object that comes from elsewhere than a file, with whatever the caller wants to know it by. */
export interface Given {
  readonly value: Value;
  readonly tag?: object;
}

/** An entry of `helmCharts`, with what its kustomization adds. */
export interface ChartRequest {
  readonly entry: Value;
  readonly home: string;
  readonly namespace: Value | undefined;
  readonly step: Step;
}

export interface BuildOptions {
  /** What asks for the build. */
  readonly at: Range;
  /** A kustomization may read only the files in and under its folder, as by default in kustomize. */
  readonly isRootOnly: boolean;
  /** Objects that come before those of the top kustomization. */
  readonly given?: Rendered;
  /** What a file will hold when the build runs, by its path. */
  readonly written?: ReadonlyMap<string, Rendered>;
  /** Whether a file that is missing may be there when the build runs. */
  readonly mayAppear?: (file: string) => boolean;
  readonly inflate?: (request: ChartRequest) => Rendered;
}

/** The objects of a chart. */
export interface Rendered {
  readonly objects: readonly Given[];
  readonly isWhole: boolean;
}

export interface Build {
  readonly objects: readonly Given[];
  /** Each leaves some objects out. */
  readonly gaps: readonly BuildGap[];
  readonly idlePatches: readonly IdlePatch[];
  readonly usedTargets: readonly Range[];
  readonly secrets: readonly Value[];
  /** Each hash in a name, with what it is the hash of. */
  readonly hashes: ReadonlyMap<string, string>;
}

/** A base as it is before any overlay, with the folders that it is made from. */
interface Base {
  readonly state: Accumulation;
  readonly folders: readonly string[];
}

/** What entering a folder counts towards the limit of steps. */
const STEPS_OF_A_FOLDER = 100;

/** Stands for the objects of a chart that are not seen. Whoever renders the chart says why. */
const UNSEEN_CHART = new BuildGap("unknown-build", "a chart is not seen in full", undefined);

const REMOTE = /^([a-z][a-z0-9+]*::|[a-z][a-z0-9+]*:\/\/|[\w.-]+@[\w.-]+[:/]|github\.com[:/])/i;

export function isRemote(name: string): boolean {
  return REMOTE.test(name);
}

function emptyAccumulation(): Accumulation {
  const lists = { resources: [], variables: [], gaps: [], idlePatches: [], usedTargets: [], secrets: [] };
  return { ...lists, configuration: DEFAULT_CONFIGURATION, isUnconfigured: true };
}

function configure(state: Accumulation, configuration: Configuration): void {
  state.configuration = gathered(state.isUnconfigured ? undefined : state.configuration, configuration);
  state.isUnconfigured = false;
}

function union<T>(own: readonly T[], others: readonly T[]): readonly T[] {
  return others.length === 0 ? own : [...new Set([...own, ...others])];
}

function addGap(state: Accumulation, gap: BuildGap): void {
  state.gaps = union(state.gaps, [gap]);
}

function append(state: Accumulation, resources: readonly Resource[]): void {
  if (state.resources.length + resources.length > LIMITS.builtObjects)
    throw new LimitError("the number of objects in one kustomization", LIMITS.builtObjects);
  state.resources = state.resources.concat(resources);
}

function appendRendered(state: Accumulation, { objects, isWhole }: Rendered, isInflated = false): void {
  append(
    state,
    objects.flatMap(({ value, tag }) => (value.kind === "object" ? resourceOf(value, { tag, isInflated }) : [])),
  );
  if (!isWhole) addGap(state, UNSEEN_CHART);
}

/** One build, from its top kustomization down. */
class Run {
  private steps = 0;
  /** The folders from the top down to the one that is being built. */
  private readonly chain: string[] = [];
  private readonly visited: string[] = [];
  /** How often the caller's charts and files were used. A base that uses one is not kept for other builds. */
  private ownInputs = 0;

  constructor(
    private readonly builder: Builder,
    private readonly options: BuildOptions,
  ) {}

  build(folder: string, kustomization: ObjectValue): Build {
    const state = emptyAccumulation();
    if (this.options.given) appendRendered(state, this.options.given);
    this.accumulate(folder, kustomization, state, undefined);
    const step = this.stepIn(folder, state);
    const hashes = new Map<string, string>();
    changeEach(step, (resource) => withHashedName(resource, (hash, input) => hashes.set(hash, input)));
    followRenames(step);
    resolveVars(step);
    changeEach(step, (resource) => finished(resource, kustomization));
    const { resources, gaps, idlePatches, usedTargets, secrets } = state;
    return {
      objects: resources,
      gaps: gaps.filter((gap) => gap !== UNSEEN_CHART),
      idlePatches,
      usedTargets,
      secrets,
      hashes,
    };
  }

  private spend(steps: number): void {
    this.steps += steps;
    if (this.steps > LIMITS.buildSteps)
      throw new LimitError("the number of steps in one kustomization", LIMITS.buildSteps);
  }

  private stepIn(folder: string, state: Accumulation): Step {
    const { files } = this.builder;
    const locate = (name: Value): string => {
      const written = neededText(name);
      if (isRemote(written)) throw new BuildGap("remote-base", "it reads a file from a server", name.at);
      const file = files.resolve(folder, written, name.at);
      if (!this.options.isRootOnly || isInside(folder, file) || !files.kind(file)) return file;
      throw new BuildFailure(
        `${written} is outside the kustomization's folder, and kustomize refuses to read it`,
        name.at,
        "move the file into the folder, or name a folder with a kustomization of its own",
      );
    };
    return {
      state,
      at: this.options.at,
      locate,
      documents: (name, dialect) => documentsInFile(files.source(locate(name), name.at), dialect).map(refolded),
      spend: (steps) => this.spend(steps),
    };
  }

  private accumulate(
    folder: string,
    kustomization: ObjectValue,
    state: Accumulation,
    outerNamespace: Value | undefined,
  ): void {
    if (this.chain.length >= LIMITS.kustomizationDepth)
      throw new LimitError("the nesting of kustomizations", LIMITS.kustomizationDepth);
    this.spend(STEPS_OF_A_FOLDER);
    this.chain.push(folder);
    this.visited.push(folder);
    const step = this.stepIn(folder, state);
    const each = (name: string): readonly Value[] => neededItems(child(kustomization, name));
    const own = child(kustomization, "namespace");
    const namespace = isBlank(own) ? outerNamespace : own;
    for (const field of ["crds", "openapi", "helmChartInflationGenerator"]) {
      const value = child(kustomization, field);
      if (value && "size" in value && value.size > 1)
        throw new BuildGap("unknown-build", `we do not follow the field ${field}`, value.key);
    }
    this.addResources(step, folder, [...each("resources"), ...each("bases")], namespace);
    const configurations = each("configurations").map((name) => configurationIn(step.documents(name, "kubernetes")[0]));
    configure(state, configurations.reduce(mergedConfiguration, DEFAULT_CONFIGURATION));
    this.generate(step, folder, kustomization, namespace);
    for (const name of each("components")) {
      if (isRemote(neededText(name)))
        throw new BuildGap("remote-base", "a component on a server may change any object", name.at);
      const component = this.enter(folder, name);
      this.accumulate(component, this.kustomizationAs("Component", component, name), state, namespace);
    }
    transform(step, kustomization);
    for (const plugin of this.pluginsIn(folder, each("transformers"))) applyTransformer(step, plugin);
    for (const entry of each("vars")) declareVar(step, entry);
    this.chain.pop();
  }

  private addResources(step: Step, folder: string, names: readonly Value[], namespace: Value | undefined): void {
    const { files } = this.builder;
    const { state } = step;
    const added: Resource[] = [];
    for (const name of names) {
      const written = neededText(name);
      const place = isRemote(written) ? undefined : files.resolve(folder, written, name.at);
      const piped = place === undefined ? undefined : this.options.written?.get(place);
      if (place === undefined)
        addGap(state, new BuildGap("remote-base", "one of its resources is on a server", name.at));
      else if (piped || (!files.kind(place) && this.options.mayAppear?.(place))) {
        this.ownInputs += 1;
        if (piped) appendRendered(state, piped);
        else addGap(state, new BuildGap("unknown-build", `${files.nameOf(place)} is not there yet`, name.at));
      } else if (files.kind(place) === "directory")
        added.push(...this.merged(state, this.base(this.enter(folder, name), name, namespace)));
      else added.push(...objectsAmong(step.documents(name, "kustomize")).map((value) => resourceOf(value)));
      if (added.length > LIMITS.builtObjects) break;
    }
    this.spend(added.length);
    append(state, added);
    checkDistinct(state.resources);
  }

  /** Adds a base's configuration, vars and notes to the state, and returns its resources. */
  private merged(state: Accumulation, base: Accumulation): readonly Resource[] {
    configure(state, base.configuration);
    state.variables = state.variables.concat(base.variables);
    this.spend(state.variables.length);
    state.gaps = union(state.gaps, base.gaps);
    state.idlePatches = union(state.idlePatches, base.idlePatches);
    state.usedTargets = union(state.usedTargets, base.usedTargets);
    state.secrets = union(state.secrets, base.secrets);
    return base.resources;
  }

  private enter(from: string, name: Value): string {
    const { files } = this.builder;
    const written = neededText(name);
    const folder = files.resolve(from, written, name.at);
    if (!files.kind(folder)) throw files.missing(folder, name.at);
    if (path.isAbsolute(written) || files.kind(folder) !== "directory")
      throw new BuildFailure(`${written} must be the relative path of a folder`, name.at, "correct the path");
    this.checkNoCycle([folder], name);
    return folder;
  }

  /** Kustomize also takes a folder above one that it is building for a cycle. */
  private checkNoCycle(folders: readonly string[], name: Value): void {
    const outer = folders.find((folder) => this.chain.some((inner) => isInside(folder, inner)));
    if (outer !== undefined)
      throw new BuildFailure(
        `kustomize finds a cycle: ${this.builder.files.nameOf(outer)} is or holds a kustomization that leads here`,
        name.at,
        "a base must lie beside or below its overlay, and must not name it",
      );
  }

  private kustomizationAs(kind: "Kustomization" | "Component", folder: string, name: Value): ObjectValue {
    const kustomization = this.builder.kustomizationIn(folder, name.at);
    if ((textAt(kustomization, "kind") || "Kustomization") === kind) return kustomization;
    const [other, list] = kind === "Component" ? ["Kustomization", "resources"] : ["Component", "components"];
    throw new BuildFailure(
      `${this.builder.files.nameOf(folder)} is a ${other}, and not a ${kind}`,
      name.at,
      `list it under ${list}`,
    );
  }

  private base(folder: string, name: Value, namespace: Value | undefined): Accumulation {
    const key = `${this.options.isRootOnly} ${folder}`;
    const known = this.options.written ? undefined : this.builder.bases.get(key);
    if (known) {
      this.checkNoCycle(known.folders, name);
      this.visited.push(...known.folders);
      return known.state;
    }
    const [state, from, { ownInputs }] = [emptyAccumulation(), this.visited.length, this];
    this.accumulate(folder, this.kustomizationAs("Kustomization", folder, name), state, namespace);
    if (ownInputs === this.ownInputs)
      this.builder.bases.set(key, { state, folders: [...new Set(this.visited.slice(from))] });
    return state;
  }

  private generate(step: Step, folder: string, kustomization: ObjectValue, namespace: Value | undefined): void {
    const { files } = this.builder;
    const { state } = step;
    const add = (kind: "ConfigMap" | "Secret", entry: Value, shared?: Value): void => {
      step.spend(state.resources.length);
      absorb(step, generated(step, files, kind, entry, shared), entry);
    };
    for (const [field, kind] of [
      ["configMapGenerator", "ConfigMap"],
      ["secretGenerator", "Secret"],
    ] as const)
      for (const entry of neededItems(child(kustomization, field)))
        add(kind, entry, child(kustomization, "generatorOptions"));
    for (const entry of neededItems(child(kustomization, "helmCharts"))) {
      this.ownInputs += 1;
      const home = files.resolve(folder, textAt(kustomization, "helmGlobals", "chartHome") || "charts", entry.at);
      const rendered = this.options.inflate?.({ entry, home, namespace, step });
      if (rendered) appendRendered(state, rendered, true);
      else addGap(state, new BuildGap("unknown-build", "the charts of its helmCharts are not rendered here", entry.at));
    }
    for (const plugin of this.pluginsIn(folder, neededItems(child(kustomization, "generators")))) {
      const kind = textAt(plugin, "apiVersion") === "builtin" ? textAt(plugin, "kind") : undefined;
      const named = ["name", "namespace"].reduce(
        (entry, field) => withChild(entry, [field], child(plugin, field) ?? child(plugin, "metadata", field)),
        plugin,
      );
      if (kind === "ConfigMapGenerator" || kind === "SecretGenerator")
        add(kind === "SecretGenerator" ? "Secret" : "ConfigMap", named);
      else
        addGap(
          state,
          new BuildGap(
            "kustomize-plugin",
            `the plugin ${textAt(plugin, "kind")} makes objects, and plugins are not run`,
            child(plugin, "kind")?.at,
          ),
        );
    }
  }

  /** The configurations of plugins: those that are written out, and then those in files and folders. */
  private pluginsIn(folder: string, entries: readonly Value[]): ObjectValue[] {
    if (entries.length === 0) return [];
    const inline = entries.filter((entry) => neededText(entry).includes("\n"));
    const step = this.stepIn(folder, emptyAccumulation());
    this.addResources(
      step,
      folder,
      entries.filter((entry) => !inline.includes(entry)),
      undefined,
    );
    const [gap] = step.state.gaps;
    if (gap) throw gap;
    return [
      ...inline.flatMap((text) => objectsAmong(documentsInText(text, "kustomize", step.at))),
      ...step.state.resources.map(({ value }) => value),
    ];
  }
}

/** As kustomize prints it. Nothing for an object that is only there for the build. */
function finished(resource: Resource, kustomization: ObjectValue): Resource | undefined {
  const local = textAt(resource.value, "metadata", "annotations", "config.kubernetes.io/local-config");
  if (local !== undefined && local !== "false") return undefined;
  const stamped = itemsAt(kustomization, "buildMetadata").map((option) =>
    textAt(option) === "managedByLabel" ? "labels" : "annotations",
  );
  const value = stamped.reduce(
    (reached, map) =>
      withChild(reached, ["metadata", map], object(new Map(entriesAt(reached, "metadata", map)), "object", true)),
    withTextsIn(resource.value, "annotations"),
  );
  return withValue(resource, value);
}

/** Builds kustomizations as kustomize 5.8 does. Each base is built once, however many overlays use it. */
export class Builder {
  readonly bases = new Map<string, Base>();

  constructor(readonly files: RepositoryFiles) {}

  /** The kustomization file of a folder. For `isLenient`, see `kustomizationFrom`. */
  kustomizationIn(folder: string, at: Range | undefined, isLenient = false): ObjectValue {
    const { files } = this;
    const [file, other] = files.kustomizationsIn(folder);
    if (file === undefined)
      throw new BuildFailure(
        `${files.nameOf(folder)} has no kustomization.yaml`,
        at,
        "add one, or list the folder's files one by one",
        { missing: path.join(folder, "kustomization.yaml") },
      );
    if (other !== undefined)
      throw new BuildFailure(`${files.nameOf(folder)} has several kustomization files`, at, "keep one of them");
    const source = files.source(file, at);
    const kustomization = kustomizationFrom(documentsInFile(source, "kubernetes")[0], isLenient);
    if (!isLenient && isEmptyKustomization(kustomization))
      throw new BuildFailure(
        `${files.nameOf(file)} is empty`,
        { file: source, start: 0, end: 0 },
        'write "resources: []"',
      );
    return kustomization;
  }

  /** Throws a `BuildFailure`, a `BuildGap` or a `LimitError`. */
  build(folder: string, kustomization: ObjectValue, options: BuildOptions): Build {
    return new Run(this, options).build(folder, kustomization);
  }
}
