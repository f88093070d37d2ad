import path from "node:path";
import { attributeOf, literalString } from "../../hcl/walk.js";
import { admittedRange } from "../version-constraint.js";
import type { Loader } from "./loader.js";
import type { ModuleCall } from "./module.js";

interface ManifestEntry {
  readonly Key?: unknown;
  readonly Dir?: unknown;
  readonly Source?: unknown;
  readonly Version?: unknown;
}

export interface Download {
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
export function isCurrent({ source, version }: Download, call: ModuleCall): boolean {
  if (source && call.source && plainSource(source) !== plainSource(call.source)) return false;
  const constraint = literalString(attributeOf(call.block, "version"));
  return !version || !constraint || admittedRange([version, constraint]) !== undefined;
}

/** Where `terraform init` put each module, by its key. */
export function downloadedModules(loader: Loader, root: string): Map<string, Download> {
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
