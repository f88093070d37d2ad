import path from "node:path";
import { isInside } from "../../files/paths.js";
import { attributeOf, literalString } from "../../hcl/walk.js";
import { LimitError, LIMITS } from "../../support/limits.js";
import type { Skip } from "../evaluate/run.js";
import { admittedRange } from "../version-constraint.js";
import type { Loader } from "./loader.js";
import { isLocalSource, type Module, type ModuleCall } from "./module.js";

/** A module at one place in the tree of calls, before `count` and `for_each` multiply it. */
export interface ModuleNode {
  readonly module: Module;
  /** The names of the calls that lead here, joined by dots; empty for the root. */
  readonly key: string;
  readonly caller: { readonly node: ModuleNode; readonly call: ModuleCall } | undefined;
  /** By call name. A call that cannot be followed has none. */
  readonly children: Map<string, ModuleNode>;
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
}

/** Each module once, however often it is called. */
export function modulesIn({ nodes }: ModuleTree): Module[] {
  return [...new Set(nodes.map(({ module }) => module))];
}

export function isDownloaded(file: string): boolean {
  return [".terraform", ".terragrunt-cache"].some((folder) => file.includes(path.sep + folder + path.sep));
}

interface ManifestEntry {
  readonly Key?: unknown;
  readonly Dir?: unknown;
  readonly Source?: unknown;
  readonly Version?: unknown;
}

interface Download {
  readonly directory: string;
  readonly source: string | undefined;
  readonly version: string | undefined;
}

/** Terraform records a source in its full form: with the registry's host, or as `git::https://….git`. */
function plainSource(source: string): string {
  return source
    .toLowerCase()
    .replace(/^(\w+::)?(\w+:\/\/)?(git@)?(registry\.(terraform\.io|opentofu\.org)\/)?|\.git\b/g, "")
    .replace(/[:/]+/g, "/");
}

/** Whether a download is what the call asks for now. After a change of source or version, it is other code. */
function isCurrent({ source, version }: Download, call: ModuleCall): boolean {
  if (source && call.source && plainSource(source) !== plainSource(call.source)) return false;
  const constraint = literalString(attributeOf(call.block, "version"));
  return !version || !constraint || admittedRange([version, constraint]) !== undefined;
}

/** Where `terraform init` put each module, by its key. */
function downloadedModules(loader: Loader, root: string): Map<string, Download> {
  const manifest = path.join(root, ".terraform", "modules", "modules.json");
  const found = new Map<string, Download>();
  const textOrNone = (field: unknown): string | undefined => (typeof field === "string" ? field : undefined);
  if (loader.files.kind(manifest) !== "file") return found;
  try {
    const { Modules } = JSON.parse(loader.source(manifest).text) as { Modules: ManifestEntry[] };
    for (const { Key, Dir, Source, Version } of Modules) {
      const directory = path.resolve(root, String(Dir));
      if (loader.files.kind(directory) === "directory")
        found.set(String(Key), {
          directory: loader.files.realPath(directory),
          source: textOrNone(Source),
          version: textOrNone(Version),
        });
    }
  } catch {
    loader.noteUnreadable(manifest, new Error("it is not the list of modules that terraform init writes"));
  }
  return found;
}

function callersOf(node: ModuleNode): ModuleNode[] {
  return node.caller ? [node, ...callersOf(node.caller.node)] : [node];
}

/** `directory` is where `terraform init` runs, and has put its downloads. */
export function loadModuleTree(
  loader: Loader,
  directory: string,
  module = loader.module(directory),
  moduleIn = (folder: string): Module => loader.module(folder),
): ModuleTree {
  const root: ModuleNode = { module, key: "", caller: undefined, children: new Map() };
  const nodes = [root];
  const skips: CallSkip[] = [];
  const downloads = root.module.calls.size > 0 ? downloadedModules(loader, directory) : undefined;

  for (const node of nodes) {
    const callers = callersOf(node);
    for (const call of node.module.calls.values()) {
      const key = node.key ? `${node.key}.${call.name}` : call.name;
      const isLocal = isLocalSource(call.source);
      const download = downloads?.get(key);
      const target = isLocal
        ? loader.localTarget(node.module.directory, call)
        : download && isCurrent(download, call)
          ? download.directory
          : undefined;
      const skip = (reason: string, isLimit = false): void =>
        void skips.push({ at: call.block.header, reason, isLimit });
      if (nodes.length >= LIMITS.moduleInstances) {
        skip(new LimitError("the number of modules under one root", LIMITS.moduleInstances).message, true);
        return { root, nodes, skips };
      }
      if (target === undefined || (!isLocal && !isInside(directory, target))) {
        const state = isLocal
          ? "its folder is missing"
          : download
            ? "its download is of another source or version"
            : "it is not downloaded";
        skip(`module "${call.name}" is not checked: ${state}`);
      } else if (callers.some((caller) => caller.module.directory === target)) {
        skip(`module "${call.name}" is not checked: it calls itself`);
      } else if (callers.length > LIMITS.moduleDepth) {
        skip(new LimitError("the depth of module calls", LIMITS.moduleDepth).message, true);
      } else {
        const child: ModuleNode = { module: moduleIn(target), key, caller: { node, call }, children: new Map() };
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
