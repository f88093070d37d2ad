import type { Range, SourceFile } from "../../files/source.js";
import { LimitError } from "../../support/limits.js";
import type { ObjectValue } from "../../values/value.js";
import { Run } from "../evaluate/run.js";
import { DependencyGraph } from "../graph.js";
import type { Loader } from "../load/loader.js";
import { type ModuleNode, type ModuleTree, packagesIn } from "../load/module-tree.js";
import type { ModuleCall, Resource } from "../load/module.js";
import { fileAccess, withCopiedFiles } from "./file-access.js";
import { type InputOptions, type Inputs, readInputs } from "./inputs.js";
import { ModuleInstance } from "./module-instance.js";
import type { Planned } from "./planned.js";
import type { ResourceInstance } from "./resource-instance.js";
import type { Wrapper } from "./wrapper.js";

/** What is known of providers' resources. */
export interface ProviderModel {
  /** The attributes that a reference to the instance can tell; nothing for a type that is not modelled. */
  attributes(instance: ResourceInstance): ObjectValue | undefined;
}

export interface ConfigurationOptions extends InputOptions {
  readonly providers: ProviderModel;
  /** `file()` and the like read only under this folder. */
  readonly repository: string;
  /** Without it, `terraform.workspace` is a symbol. */
  readonly workspace?: string;
  /** Every root variable stays a symbol, so that what is known holds in every environment. */
  readonly keepsVariables?: boolean;
  readonly plan?: Planned;
}

const NO_INPUTS: Inputs = { values: new Map(), files: [], isWhole: false };

/** A root module with its children and its inputs: what one `terraform apply` works on. */
export class Configuration {
  readonly memos = new Map<object, unknown>();
  readonly run: Run;
  readonly root: ModuleInstance;
  readonly inputs: Inputs;
  readonly providers: ProviderModel;
  readonly repository: string;
  readonly workspace: string | undefined;
  /** Every file could be read and parsed, so what is not declared here is not declared at all. */
  readonly isWhole: boolean;
  /** What `file()` and the like have read. */
  readonly filesRead: Set<SourceFile>;
  readonly wrapper: Wrapper | undefined;
  readonly plan: Planned | undefined;
  /** The folders whose files Terraform finds where it runs: the root module's, and then the wrapper's. */
  readonly folders: readonly string[];
  /** The numbers that stand in addresses for instance keys that must not be shown. */
  readonly hiddenKeys = new Map<string, number>();
  /** The calls whose modules are not at hand, and whose outputs something has asked for. */
  readonly unreadCallsUsed = new Set<ModuleCall>();
  moduleInstanceCount = 0;
  private readonly byAddress = new Map<string, ResourceInstance>();
  private builtGraph: DependencyGraph | undefined;

  constructor(
    readonly loader: Loader,
    readonly tree: ModuleTree,
    options: ConfigurationOptions,
  ) {
    const { directory } = tree.root.module;
    this.providers = options.providers;
    this.repository = options.repository;
    this.workspace = options.workspace;
    const { wrapper } = options;
    this.wrapper = wrapper;
    this.plan = options.plan;
    this.folders = [...new Set([directory, wrapper?.folder ?? directory])];
    this.filesRead = wrapper?.filesRead ?? new Set();
    const access = fileAccess(loader, directory, options.repository, this.filesRead, packagesIn(tree));
    this.run = new Run(wrapper ? withCopiedFiles(access, tree, wrapper.copy) : access);
    this.inputs = options.keepsVariables ? NO_INPUTS : readInputs(loader, this.folders, options);
    this.isWhole = tree.nodes.every(({ module }) => module.isWhole);
    this.root = new ModuleInstance(this, tree.root);
  }

  get graph(): DependencyGraph {
    return (this.builtGraph ??= new DependencyGraph(this.tree));
  }

  register(address: string, instance: ResourceInstance): void {
    // Instances whose keys are merely unknown share an address; the first stands for them.
    if (!this.byAddress.has(address)) this.byAddress.set(address, instance);
  }

  /** The instance that a `Read` names. */
  instanceAt(address: string): ResourceInstance | undefined {
    return this.byAddress.get(address);
  }

  /** The instances of the modules that pass the test, and of those on the way to them. Others are not evaluated. */
  moduleInstances(isWanted: (node: ModuleNode) => boolean): ModuleInstance[] {
    const leading = new Set<ModuleNode>();
    for (const node of this.tree.nodes.toReversed()) {
      if (leading.has(node) || isWanted(node)) leading.add(node).add(node.caller?.node ?? node);
    }
    const found = leading.size > 0 ? [this.root] : [];
    for (const module of found) {
      for (const call of module.declarations.calls.values()) {
        const node = module.node.children.get(call.name);
        if (!node || !leading.has(node)) continue;
        const children = this.withinLimits(call.block.header, () => module.children(call));
        for (const child of children?.all ?? []) found.push(child);
      }
    }
    return found;
  }

  resourceInstances(isWanted: (resource: Resource) => boolean): ResourceInstance[] {
    return this.moduleInstances(({ module }) => module.resources.some(isWanted)).flatMap((module) =>
      module.declarations.resources
        .filter(isWanted)
        .flatMap((resource) => this.withinLimits(resource.block.header, () => module.instances(resource))?.all ?? []),
    );
  }

  private withinLimits<T>(at: Range, compute: () => T): T | undefined {
    try {
      return compute();
    } catch (error) {
      if (!(error instanceof LimitError)) throw error;
      this.run.notePassedLimit(at, error);
      return undefined;
    }
  }
}
