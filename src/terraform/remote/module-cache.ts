import path from "node:path";
import picomatch from "picomatch";
import semverRcompare from "semver/functions/rcompare.js";
import semverSatisfies from "semver/functions/satisfies.js";
import semverValid from "semver/functions/valid.js";
import { type Absence, ABSENT, readAbsence } from "../../files/absence.js";
import type { FileSystem } from "../../files/file-system.js";
import { isInside, safeName } from "../../files/paths.js";
import { digestOf } from "../../support/digest.js";
import { admittedRange } from "../version-constraint.js";
import { exactVersion, isPinned, type RemoteModule } from "./address.js";

// The layout is documented, so that a team can fill the cache by hand: HOST/PATH/NAME@VERSION.

/** In a package: the folder that its registry names as the module, where that is not the top. */
export const START_FILE = ".tfkubelint-start";

/** A package in the cache. */
export interface CachedPackage {
  readonly folder: string;
  /** What was read, where the source admits other code too. */
  readonly unpinned: string | undefined;
}

export type Lookup =
  | { readonly kind: "cached"; readonly package: CachedPackage; readonly directory: string }
  /** The package is here, and `directory` is not in it. */
  | { readonly kind: "no folder"; readonly package: CachedPackage; readonly directory: string }
  | { readonly kind: "not cached"; readonly absence: Absence | undefined };

function prefixOf(cache: string, { address }: RemoteModule): string {
  return `${path.join(cache, ...address.split("/").filter(Boolean).map(safeName))}@`;
}

/** `version` is the one that a registry chose. */
export function packageFolder(cache: string, module: RemoteModule, version = module.version): string {
  const label = module.query ? digestOf(module.query) : version || "latest";
  return prefixOf(cache, module) + encodeURIComponent(label).replaceAll("*", "%2A");
}

export function absenceFile(cache: string, module: RemoteModule): string {
  return packageFolder(cache, module) + ABSENT;
}

/** The version that Terraform would pick. Only an exact version gets a pre-release. */
function newestFor(constraint: string, versions: readonly string[]): string | undefined {
  const exact = exactVersion(constraint);
  if (exact) return versions.find((version) => exactVersion(version) === exact);
  const range = admittedRange([constraint]);
  const fits = (version: string): boolean => semverValid(version) !== null && semverSatisfies(version, range ?? "<0");
  return versions.filter(fits).sort(semverRcompare)[0];
}

function cachedPackage(files: FileSystem, cache: string, module: RemoteModule): CachedPackage | undefined {
  const prefix = prefixOf(cache, module);
  const [parent, start] = [path.dirname(prefix), path.basename(prefix)];
  const labels = (files.kind(parent) === "directory" ? files.list(parent) : [])
    .filter(({ name, kind }) => kind === "directory" && name.startsWith(start))
    .map(({ name }) => name.slice(start.length));
  const label =
    module.kind === "registry"
      ? newestFor(
          module.version,
          labels.map((each) => each.replace("%2B", "+")),
        )?.replace("+", "%2B")
      : labels.find((each) => prefix + each === packageFolder(cache, module));
  if (label === undefined) return undefined;
  const read = module.kind === "registry" ? label : `a copy of ${module.version || "its default branch"}`;
  return { folder: files.realPath(prefix + label), unpinned: isPinned(module) ? undefined : read };
}

/** A step of the path may be a pattern that matches one folder, as for an archive with a folder at its top. */
function stepInto(files: FileSystem, folder: string, step: string): string {
  const entries = step.includes("*") && files.kind(folder) === "directory" ? files.list(folder) : [];
  const [only, other] = entries.filter(({ name, kind }) => kind === "directory" && picomatch(step)(name));
  return path.join(folder, only && !other ? only.name : step);
}

export function lookUp(files: FileSystem, cache: string, module: RemoteModule): Lookup {
  const found = cachedPackage(files, cache, module);
  if (!found) return { kind: "not cached", absence: readAbsence(files, absenceFile(cache, module)) };
  const startFile = path.join(found.folder, START_FILE);
  const start = files.kind(startFile) === "file" ? new TextDecoder().decode(files.read(startFile)).trim() : "";
  const wanted = path.posix
    .join(start, module.folder)
    .split("/")
    .reduce((folder, step) => (isInside(found.folder, folder) ? stepInto(files, folder, step) : folder), found.folder);
  const real = isInside(found.folder, wanted) && files.kind(wanted) === "directory" && files.realPath(wanted);
  return real && isInside(found.folder, real)
    ? { kind: "cached", package: found, directory: real }
    : { kind: "no folder", package: found, directory: wanted };
}
