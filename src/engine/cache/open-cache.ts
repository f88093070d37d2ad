import path from "node:path";
import { defaultCache, DiskCache, leadsThrough, makePrivateFolder } from "../../files/disk-cache.js";
import { causeOf } from "../../files/file-system.js";
import { UsageError } from "../result.js";
import type { GivenPaths } from "../run/given-paths.js";

/**
 * `true` stands for the default folder, and where that cannot be used, the run goes without. Throws a `UsageError` if a
 * folder that the user named cannot be used.
 */
export function openCache(place: boolean | string | undefined, paths: GivenPaths): DiskCache | undefined {
  if (!place) return undefined;
  if (place === true) {
    const cache = defaultCache([paths.repository]);
    // Roots look for the folders of charts and modules beside it. If it came later, their results would not hold.
    cache?.makeFolder();
    return cache;
  }
  const folder = path.resolve(paths.cwd, place);
  if (leadsThrough(paths.repository, folder))
    throw new UsageError(
      `${folder}: the cache must be outside the repository, so that a pull request cannot bring its own. Name another folder with --cache-dir`,
    );
  try {
    makePrivateFolder(folder);
  } catch (error) {
    throw new UsageError(`${folder}: the folder for the cache cannot be made: ${causeOf(error)}`);
  }
  return new DiskCache(folder);
}
