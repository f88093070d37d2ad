import { ancestorsOf, isInside, relativePath } from "../../files/paths.js";
import { kubernetesProviders } from "../../kubernetes/sources/provider-model.js";
import { LIMITS } from "../../support/limits.js";
import { Configuration, type ProviderModel } from "../../terraform/instances/configuration.js";
import type { ModuleInstance } from "../../terraform/instances/module-instance.js";
import { received } from "../../terraform/instances/received.js";
import type { ResourceInstance } from "../../terraform/instances/resource-instance.js";
import type { Loader } from "../../terraform/load/loader.js";
import { loadModuleTree } from "../../terraform/load/module-tree.js";
import { statesWanted, type WantedState } from "../../terraform/state-names.js";
import { withCredentialsMarked } from "../../values/credentials.js";
import { copyWith } from "../../values/copy.js";
import { deepMarks, isAssumed, marked, SENSITIVE } from "../../values/marks.js";
import { object, type ObjectValue, unknown, type Value } from "../../values/value.js";
import { variableFilesOf } from "../environments/variable-files.js";
import type { Notice } from "../roots/not-checked.js";
import type { Project } from "../run/project.js";

/** The settings that tell one state from another. */
const NAMING =
  /^(backend|workspaces?|organization|bucket|key|path|address|namespace|secret_suffix)$|prefix$|^(storage_account|container)_name$/;

/** How many other roots stay parsed. Many roots read the states of the same few. */
const KEPT_ROOTS = 8;
const loaders = new WeakMap<Loader, { readonly loader: Loader; readonly folders: Set<string> }>();

/** A file that is broken in another root is no problem of this one. */
function loaderFor(own: Loader, folder: string): Loader {
  let kept = loaders.get(own);
  if (!kept || kept.folders.add(folder).size > KEPT_ROOTS)
    loaders.set(own, (kept = { loader: own.apart(), folders: new Set([folder]) }));
  return kept.loader;
}

/** Whether a variable's default names the state. One for a region or a login does not count. */
function isNamedByDefault(config: ObjectValue): boolean {
  const inner = config.entries.get("config");
  const settings = [...config.entries, ...(inner?.kind === "object" ? inner.entries : [])];
  return settings.some(([name, value]) => NAMING.test(name) && isAssumed(deepMarks(value)));
}

/** Copies of one project often name the same state. The nearest copy counts, unless several are equally near. */
function nearest(folders: readonly string[], directory: string): string | undefined {
  const [only, ...others] =
    ancestorsOf(directory)
      .map((above) => folders.filter((folder) => isInside(above, folder)))
      .find((inside) => inside.length > 0) ?? [];
  return others.length === 0 ? only : undefined;
}

/** What is certain of a root's outputs. The others are left out, and so stay the symbols that they were. */
function outputsOf(root: ModuleInstance, symbol: string): ObjectValue {
  const written = [...root.declarations.outputs.keys()].map((name) => [name, root.output(name) ?? unknown()] as const);
  const outputs = withCredentialsMarked(object(new Map(written))) as ObjectValue;
  const entries = [...outputs.entries]
    .map(([name, value]): [string, Value] => [name, received(value, `${symbol}.${name}`)])
    // A state has no output that is null.
    .filter(([, { kind, marks }]) => kind !== "null" && (kind !== "unknown" || marks));
  return copyWith(object(new Map(entries), "object", true), { symbol });
}

/** Gives `terraform_remote_state` and `tfe_outputs` the outputs of the roots in this repository that write those states. */
export class RemoteStates implements ProviderModel {
  /** Which root each was taken to read. */
  readonly notices: Notice[] = [];
  private readonly roots = new Map<ResourceInstance, ModuleInstance | undefined>();

  constructor(
    private readonly project: Project,
    private readonly others: ProviderModel,
    /** The folder of the root that asks, and then those of the roots that asked for its outputs. */
    private readonly askers: readonly [string, ...string[]],
  ) {}

  attributes(instance: ResourceInstance): ObjectValue | undefined {
    const root = this.rootOf(instance);
    if (!root) return this.others.attributes(instance);
    const outputs = (name: string): [string, Value] => [name, outputsOf(root, `${instance.address}.${name}`)];
    if (instance.resource.type !== "tfe_outputs") return object(new Map([outputs("outputs")]));
    const [, all] = outputs("values");
    return object(new Map([outputs("nonsensitive_values"), ["values", marked(all, SENSITIVE)]]));
  }

  /** The root whose state a data source reads. */
  rootOf(instance: ResourceInstance): ModuleInstance | undefined {
    const { mode, type } = instance.resource;
    if (mode !== "data" || (type !== "terraform_remote_state" && type !== "tfe_outputs")) return undefined;
    if (!this.roots.has(instance)) this.roots.set(instance, this.find(instance));
    return this.roots.get(instance);
  }

  private find({ resource, config, address }: ResourceInstance): ModuleInstance | undefined {
    const { project, askers } = this;
    const [directory] = askers;
    // With another value than a variable's default, it is another state.
    if (askers.length > LIMITS.stateDepth || address.includes("[?]") || isNamedByDefault(config)) return undefined;
    for (const wanted of statesWanted(resource.type, config, directory)) {
      const writers = project.states.writersOf(wanted.name);
      if (writers.length === 0) continue;
      const folder = nearest(writers, directory);
      if (folder === undefined || askers.includes(folder)) return undefined;
      const message = `${resource.address} reads the outputs of ${relativePath(project.cwd, folder)}, which has that backend`;
      this.notices.push({ at: resource.block.header, message });
      return this.evaluate(folder, wanted);
    }
    return undefined;
  }

  private evaluate(folder: string, { workspace, environment = workspace }: WantedState): ModuleInstance {
    const { settings, repository, moduleCache } = this.project;
    const loader = loaderFor(this.project.loader, folder);
    const environments = settings.environments(folder, loader.files) ?? variableFilesOf(loader, folder, repository);
    const own = environments.find(({ name }) => name === environment);
    return new Configuration(loader, loadModuleTree(loader, folder, { cache: moduleCache }), {
      providers: new RemoteStates(this.project, kubernetesProviders(), [folder, ...this.askers]),
      repository,
      workspace,
      assignments: [...settings.sharedFiles(folder, loader.files), ...(own?.varFiles ?? [])].map((varFile) => ({
        varFile,
      })),
      // Any of its environments may have written the state.
      keepsVariables: environments.length > 0 && !own,
    }).root;
  }
}
