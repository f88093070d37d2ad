import { createHash } from "node:crypto";
import path from "node:path";
import type { FileSystem } from "../files/file-system.js";
import { isInside } from "../files/paths.js";
import type { Range } from "../files/source.js";
import { attributeOf } from "../hcl/walk.js";
import { type CacheMiss, findInCache } from "../terraform/load/resolver.js";
import { type RemoteModule, remoteModule } from "../terraform/remote/address.js";
import type { CachedPackage } from "../terraform/remote/module-cache.js";
import type { Config } from "./config.js";

const REMOTE = /^(\w+::|(?!file:)\w+:\/\/|[\w.-]+@[\w.-]+:|[\w-]+(\.[\w-]+)+[:/])/;
export const CACHE = ".terragrunt-cache";
const VERSION_FILE = ".terragrunt-source-version";

/** Where a unit's module is. `at` is its `source` argument. */
export type Source =
  | { readonly kind: "own files"; readonly at?: undefined; readonly folder: string }
  | { readonly kind: "local"; readonly at: Range; readonly folder: string }
  | { readonly kind: "downloaded"; readonly at: Range; readonly folder: string; readonly cached?: CachedPackage }
  | {
      readonly kind: "not downloaded";
      readonly at: Range;
      readonly folder?: undefined;
      /** What `--fetch` would download, and what our cache has in its place. */
      readonly remote: RemoteModule | undefined;
      readonly miss: CacheMiss | undefined;
    }
  | { readonly kind: "missing"; readonly at: Range; readonly folder?: undefined; readonly path: string }
  | { readonly kind: "archive" | "unknown"; readonly at?: Range; readonly folder?: undefined };

function foldersIn(files: FileSystem, folder: string): string[] {
  const entries = files.kind(folder) === "directory" ? files.list(folder) : [];
  return entries
    .filter(({ kind, isSymlink }) => kind === "directory" && !isSymlink)
    .map(({ name }) => path.join(folder, name));
}

/** The folders in a unit's cache where Terraform may have run. The part of a source after `//` is a path in each copy. */
function copiesOf(files: FileSystem, unit: string, source: string): { download: string; module: string }[] {
  const inner = source.replace(/^(\w+::)?\w+:\/\/\/?|\?.*/g, "").split(/\/\/(.*)/)[1] ?? "";
  return foldersIn(files, path.join(unit, CACHE))
    .flatMap((folder) => foldersIn(files, folder))
    .map((download) => ({ download, module: path.resolve(download, `./${inner}`) }))
    .filter(({ module }) => files.kind(module) === "directory");
}

/** Where `terragrunt init` has downloaded the modules that a local source calls, if there is just one such place. */
export function initialisedCopy(unit: Config): string | undefined {
  const { files } = unit.context.host.loader;
  const copies = copiesOf(files, unit.directory, sourceArgument(unit)?.text ?? "").filter(
    ({ module }) => files.kind(path.join(module, ".terraform")) === "directory",
  );
  return copies.length === 1 ? copies[0]?.module : undefined;
}

/** The one download in the unit's cache that is of the version that the source asks for. */
function downloadOf(files: FileSystem, unit: string, source: string): string | undefined {
  const parameters = new URLSearchParams(source.split("?")[1]);
  parameters.sort();
  const version = createHash("sha1").update(parameters.toString()).digest("base64url");
  const isCurrent = (folder: string): boolean => {
    const file = path.join(folder, VERSION_FILE);
    return files.kind(file) === "file" && new TextDecoder().decode(files.read(file)).trim() === version;
  };
  const found = copiesOf(files, unit, source).filter(({ download, module }) => [download, module].some(isCurrent));
  return found.length === 1 ? found[0]?.module : undefined;
}

/** The `source` of the merged files, as written. Nothing if none has one. */
export function sourceArgument(unit: Config): { at: Range; text: string | undefined } | undefined {
  for (const config of unit.merged.toReversed()) {
    for (const block of config.blocks("terraform")) {
      const at = attributeOf(block, "source");
      if (at) return { at, text: config.text(block, "source") };
    }
  }
  return undefined;
}

export function isRemote(source: string): boolean {
  return REMOTE.test(source);
}

/** The folder that a local source names. The `//` in it only says how much Terragrunt copies. */
export function localPath(directory: string, source: string): string {
  return path.resolve(directory, source.replace(/^file:\/\/|\?.*|\0/gs, ""));
}

/** The folder that Terragrunt copies for a local source: all before the `//`. Nothing if a link leads out of it. */
export function copiedFolder(unit: Config, module: string): string | undefined {
  const { files } = unit.context.host.loader;
  const [before = ""] = (sourceArgument(unit)?.text ?? "").replace(/^file:\/\//, "").split("//");
  const top = unit.context.onDisk(localPath(unit.directory, before));
  const real = files.kind(top) === "directory" ? files.realPath(top) : undefined;
  return real !== undefined && isInside(real, module) ? real : undefined;
}

/** Terragrunt's own download comes first, and then ours. */
function remoteSource({ context, directory }: Config, text: string, at: Range): Source {
  const { loader, moduleCache } = context.host;
  const folder = downloadOf(loader.files, directory, text);
  if (folder !== undefined) {
    loader.noteDownloads(path.join(directory, CACHE));
    return { kind: "downloaded", at, folder };
  }
  const remote = remoteModule(text);
  const found = findInCache(loader, moduleCache, remote);
  return found?.kind === "cached"
    ? { kind: "downloaded", at, folder: found.directory, cached: found.package }
    : { kind: "not downloaded", at, remote, miss: found };
}

export function sourceOf(unit: Config): Source {
  const { context, directory } = unit;
  const { files } = context.host.loader;
  const argument = sourceArgument(unit);
  if (!argument) return { kind: "own files", folder: context.onDisk(directory) };
  const { at, text } = argument;
  if (text === undefined) return { kind: "unknown", at };
  if (isRemote(text)) return remoteSource(unit, text, at);
  const target = context.onDisk(localPath(directory, text));
  if (files.kind(target) === "directory") return { kind: "local", at, folder: files.realPath(target) };
  return /\.(zip|t?gz|tar|bz2|xz)(\/|$)/.test(target) ? { kind: "archive", at } : { kind: "missing", at, path: target };
}
