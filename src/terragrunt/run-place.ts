import path from "node:path";
import { ancestorsOf, isInside } from "../files/paths.js";
import { loadModuleTree } from "../terraform/load/module-tree.js";
import { admittedRange, shareIn } from "../terraform/version-constraint.js";
import type { Config } from "./config.js";

/** From this release on, Terraform runs in the cache for a unit without a source too. */
const ALWAYS_COPIES = "1.0.0";

/** The files in which tgenv, tenv, asdf and mise find the release to run. */
const VERSION_FILES: readonly (readonly [string, RegExp])[] = [
  [".terragrunt-version", /^\s*v?(\d+\.\d+\.\d+)/],
  [".tool-versions", /^terragrunt\s+v?(\d+\.\d+\.\d+)/m],
  ["mise.toml", /^terragrunt\s*=\s*"v?(\d+\.\d+(?:\.\d+)?)"/m],
  [".mise.toml", /^terragrunt\s*=\s*"v?(\d+\.\d+(?:\.\d+)?)"/m],
];

function pinnedRelease({ context, directory }: Config): string | undefined {
  const { repository } = context.host;
  for (const folder of ancestorsOf(directory).filter((one) => isInside(repository, one))) {
    for (const [name, pattern] of VERSION_FILES) {
      const release = pattern.exec(context.textOf(path.join(folder, name)) ?? "")?.[1];
      if (release) return release;
    }
  }
  return undefined;
}

/** Whether Terraform runs in the cache for a unit without a source. Nothing if it does only on a current Terragrunt. */
export function runsInCache(unit: Config, folder: string): boolean | undefined {
  const constraint = unit.merged
    .map((config) => config.text(config.parsed, "terragrunt_version_constraint"))
    .findLast(Boolean);
  const constraints = [constraint, pinnedRelease(unit)].filter((text) => text !== undefined);
  const range = constraints.length > 0 ? admittedRange(constraints) : undefined;
  const share = range === undefined ? "some" : shareIn(range, { first: ALWAYS_COPIES });
  if (share !== "some") return share === "all";
  // A unit that calls a module outside its folder does not even get through `init` in the cache, so it runs on an older release.
  const { loader } = unit.context.host;
  const { nodes } = loadModuleTree(loader, folder);
  const callsOutside = nodes.some(
    ({ module }) => !isInside(folder, module.directory) && !loader.isDownloaded(module.directory),
  );
  return callsOutside ? false : undefined;
}
