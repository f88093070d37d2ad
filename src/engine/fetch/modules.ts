import { isOpenTofuFile } from "../../terraform/load/file-names.js";
import { remoteOf } from "../../terraform/load/resolver.js";
import { describeModule, type RemoteModule } from "../../terraform/remote/address.js";
import { downloadModule } from "../../terraform/remote/download.js";
import { packageFolder } from "../../terraform/remote/module-cache.js";
import type { Root } from "../roots/root.js";
import type { Project } from "../run/project.js";
import type { Job } from "./downloads.js";

/** The downloads for the modules that a root calls and lacks, and for its unit's source. */
export function missingModules({ moduleCache }: Project, { unit, cluster }: Root): Job[] {
  const { nodes, skips } = cluster.configuration.tree;
  const prefersTofu = nodes.some(({ module }) => module.files.some(({ file }) => isOpenTofuFile(file.path)));
  const jobFor = (module: RemoteModule): Job => ({
    key: packageFolder(moduleCache, module),
    program: "terraform",
    name: `module ${describeModule(module)}`,
    run: () => downloadModule(module, moduleCache, prefersTofu),
  });
  const ofUnit = unit?.source.kind === "not downloaded" && unit.source.miss?.kind !== "no folder" && unit.source.remote;
  const called = skips.flatMap(({ unresolved }) =>
    unresolved && unresolved.miss?.kind !== "no folder" ? (remoteOf(unresolved.call) ?? []) : [],
  );
  return [...(ofUnit ? [ofUnit] : []), ...called].map(jobFor);
}
