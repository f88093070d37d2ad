import path from "node:path";
import { kubernetesProviders } from "../../kubernetes/sources/provider-model.js";
import { isConfigurationFile, isUnitFile, STACK_FILE } from "../../terraform/load/file-names.js";
import type { Loader } from "../../terraform/load/loader.js";
import type { Host, UnitAddress } from "../../terragrunt/context.js";
import { expandStack } from "../../terragrunt/stacks.js";
import { Unit } from "../../terragrunt/unit.js";

export interface Reader {
  readonly loader: Loader;
  readonly repository: string;
  readonly moduleCache?: string;
}

function hostOf({ loader, repository, moduleCache }: Reader): Host {
  return { loader, repository, moduleCache, providers: kubernetesProviders() };
}

export function unitAt(reader: Reader, address: UnitAddress): Unit {
  return new Unit(hostOf(reader), address);
}

export function hasTerraformFiles(loader: Loader, directory: string): boolean {
  return [...loader.fileNames(directory).keys()].some(isConfigurationFile);
}

export function unitFileIn(loader: Loader, directory: string): string | undefined {
  const name = [...loader.fileNames(directory).keys()].find(isUnitFile);
  return name && path.join(directory, name);
}

export function stackIn(reader: Reader, directory: string): ReturnType<typeof expandStack> | undefined {
  const hasStack = reader.loader.fileNames(directory).has(STACK_FILE);
  return hasStack ? expandStack(hostOf(reader), path.join(directory, STACK_FILE)) : undefined;
}

/** The unit that a folder is, and those that its stack file makes. */
export function unitsIn(reader: Reader, directory: string): UnitAddress[] {
  const file = unitFileIn(reader.loader, directory);
  return [...(file ? [{ directory, file }] : []), ...(stackIn(reader, directory)?.units ?? [])];
}

/** The folders whose `terragrunt.hcl` is only a part of this unit: one that it includes, or that its stack copies. */
export function partsOf({ address, config, folder }: Unit): string[] {
  const included = config.includes.flatMap((include) => include.config?.parsed.file.path ?? []);
  return [
    ...included.filter((file) => isUnitFile(path.basename(file))).map((file) => path.dirname(file)),
    ...(address.stack ? [folder] : []),
  ];
}
