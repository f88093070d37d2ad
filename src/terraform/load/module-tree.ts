import { LimitError, LIMITS } from "../../support/limits.js";
import type { Skip } from "../evaluate/run.js";
import type { Loader } from "./loader.js";
import type { Module, ModuleCall } from "./module.js";
import { type CacheMiss, ModuleResolver, type MountedPackage } from "./resolver.js";

/** A module at one place in the tree of calls, before `count` and `for_each` multiply it. */
export interface ModuleNode {
  readonly module: Module;
  /** The names of the calls that lead here, joined by dots; empty for the root. */
  readonly key: string;
  readonly caller: { readonly node: ModuleNode; readonly call: ModuleCall } | undefined;
  /** By call name. A call that cannot be followed has none. */
  readonly children: Map<string, ModuleNode>;
  /** The package that it is in, if that is in our cache. */
  readonly cached?: MountedPackage;
}

/** A call whose module was found nowhere. */
export interface UnresolvedCall {
  readonly node: ModuleNode;
  readonly call: ModuleCall;
  readonly miss: CacheMiss | undefined;
}

export interface ModuleTree {
  readonly root: ModuleNode;
  /** The root first, and every node after its caller. */
  readonly nodes: readonly ModuleNode[];
  readonly skips: readonly CallSkip[];
}

interface CallSkip extends Skip {
  /** The folder is there and holds no code, as with a git submodule that is not checked out. */
  readonly isEmpty?: boolean;
  readonly unresolved?: UnresolvedCall;
}

export interface TreeOptions {
  /** The folder of the modules that `--fetch` has downloaded. */
  readonly cache?: string;
  /** The root module and its package, where it is not simply the folder's. */
  readonly module?: Module;
  readonly cached?: MountedPackage;
  readonly moduleIn?: (folder: string) => Module;
}

/** Each module once, however often it is called. */
export function modulesIn({ nodes }: ModuleTree): Module[] {
  return [...new Set(nodes.map(({ module }) => module))];
}

/** The packages of our cache that a tree uses. */
export function packagesIn({ nodes }: ModuleTree): MountedPackage[] {
  return [...new Set(nodes.flatMap(({ cached }) => cached ?? []))];
}

function callersOf(node: ModuleNode): ModuleNode[] {
  return node.caller ? [node, ...callersOf(node.caller.node)] : [node];
}

/** `directory` is where `terraform init` runs, and has put its downloads. */
export function loadModuleTree(loader: Loader, directory: string, options: TreeOptions = {}): ModuleTree {
  const { module = loader.module(directory), moduleIn = (folder: string): Module => loader.module(folder) } = options;
  const root: ModuleNode = { module, key: "", caller: undefined, children: new Map(), cached: options.cached };
  const nodes = [root];
  const skips: CallSkip[] = [];
  const resolver = new ModuleResolver(loader, directory, options.cache);

  for (const node of nodes) {
    const callers = callersOf(node);
    for (const call of node.module.calls.values()) {
      const key = node.key ? `${node.key}.${call.name}` : call.name;
      const found = resolver.resolve(call, key, node.module.directory, node.cached);
      const skip = (reason: string, isLimit = false): void =>
        void skips.push({ at: call.block.header, reason, isLimit });
      if (nodes.length >= LIMITS.moduleInstances) {
        skip(new LimitError("the number of modules under one root", LIMITS.moduleInstances).message, true);
        return { root, nodes, skips };
      }
      if (found.directory === undefined) {
        const reason = `module "${call.name}" is not checked: ${found.why}`;
        skips.push({ at: call.block.header, reason, isLimit: false, unresolved: { node, call, miss: found.miss } });
      } else if (callers.some((caller) => caller.module.directory === found.directory)) {
        skip(`module "${call.name}" is not checked: it calls itself`);
      } else if (callers.length > LIMITS.moduleDepth) {
        skip(new LimitError("the depth of module calls", LIMITS.moduleDepth).message, true);
      } else {
        const child: ModuleNode = {
          module: moduleIn(found.directory),
          key,
          caller: { node, call },
          children: new Map(),
          cached: found.cached,
        };
        if (child.module.files.length === 0 && child.module.isWhole) {
          const reason = `module "${call.name}" is not checked: its folder holds no Terraform files`;
          skips.push({ at: call.block.header, reason, isLimit: false, isEmpty: true });
          continue;
        }
        node.children.set(call.name, child);
        nodes.push(child);
      }
    }
  }
  return { root, nodes, skips };
}
