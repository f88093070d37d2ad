import path from "node:path";
import { isInside } from "../../files/paths.js";
import { attributeOf } from "../../hcl/walk.js";
import { rememberedByText } from "../../support/memo.js";
import { type RemoteModule, remoteModule } from "../remote/address.js";
import { type CachedPackage, type Lookup, lookUp } from "../remote/module-cache.js";
import { type Download, downloadedModules, isCurrent } from "./initialised.js";
import type { Loader } from "./loader.js";
import { isLocalSource, type ModuleCall } from "./module.js";

/** A package of our cache, as one root sees it. */
export interface MountedPackage extends CachedPackage {
  /** Where `terraform init` would put it, from the root. So `path.module` is the same on every machine. */
  readonly mount?: string;
}

/** What our cache has in the place of a module. */
export type CacheMiss = Exclude<Lookup, { kind: "cached" }>;

export type Resolution =
  | { readonly directory: string; readonly cached: MountedPackage | undefined }
  | { readonly directory?: undefined; readonly why: string; readonly miss?: CacheMiss };

/** By source, and then by version. The roots of a repository mostly call the same few modules. */
const remotes = rememberedByText((source) => rememberedByText((version) => remoteModule(source, version)));

/** Nothing if `--fetch` cannot download it: it is on this machine, or its source or version is no plain text. */
export function remoteOf({ source, block }: ModuleCall): RemoteModule | undefined {
  const version = attributeOf(block, "version");
  const isWrittenOut = source !== undefined && (!version || version.kind === "literal");
  return isWrittenOut ? remotes(source)(String(version?.kind === "literal" ? (version.value ?? "") : "")) : undefined;
}

/** Looks in our cache, and tells the loader that what it finds there is not the user's. */
export function findInCache(
  loader: Loader,
  cache: string | undefined,
  module: RemoteModule | undefined,
): Lookup | undefined {
  if (cache === undefined || !module) return undefined;
  try {
    const found = lookUp(loader.files, cache, module);
    if (found.kind === "cached") loader.noteDownloads(found.package.folder, { isShared: true });
    return found;
  } catch (error) {
    loader.noteUnreadable(cache, error);
    return undefined;
  }
}

/** Finds the folders of the modules under one root: in the repository, in its `.terraform`, or else in our cache. */
export class ModuleResolver {
  private hasCache: boolean | undefined;
  private initialised: ReadonlyMap<string, Download> | undefined;

  /** `directory` is where `terraform init` runs. */
  constructor(
    private readonly loader: Loader,
    private readonly directory: string,
    private readonly cache: string | undefined,
  ) {}

  /** `from` is the folder of the calling module, and `within` its package if that is in our cache. */
  resolve(call: ModuleCall, key: string, from: string, within: MountedPackage | undefined): Resolution {
    const { loader } = this;
    const download = this.downloads.get(key);
    if (isLocalSource(call.source)) {
      const directory = loader.localTarget(from, call);
      const isThere = directory !== undefined && (!within || isInside(within.folder, directory));
      return isThere ? { directory, cached: within } : { why: "its folder is missing" };
    }
    if (download && isCurrent(download, call) && isInside(this.directory, download.directory))
      return { directory: download.directory, cached: undefined };
    this.hasCache ??= this.cache !== undefined && loader.files.kind(this.cache) === "directory";
    const found = this.hasCache ? findInCache(loader, this.cache, remoteOf(call)) : undefined;
    if (found?.kind === "cached")
      return { directory: found.directory, cached: { ...found.package, mount: `.terraform/modules/${key}` } };
    if (found?.kind === "no folder") return { why: "its download has no such folder", miss: found };
    return { why: download ? "its download is of another source or version" : "it is not downloaded", miss: found };
  }

  private get downloads(): ReadonlyMap<string, Download> {
    if (!this.initialised) {
      this.initialised = downloadedModules(this.loader, this.directory);
      if (this.initialised.size > 0) this.loader.noteDownloads(path.join(this.directory, ".terraform"));
    }
    return this.initialised;
  }
}
