import path from "node:path";
import { parseFile } from "../../hcl/parser.js";
import { groupBy } from "../../support/group-by.js";
import { discover } from "../../terraform/load/discover.js";
import { isConfigurationFile } from "../../terraform/load/file-names.js";
import { Loader, type ParseCache } from "../../terraform/load/loader.js";
import { hasBackend } from "../../terraform/blocks.js";
import { partsOf, type Reader, unitAt, unitFileIn, unitsIn } from "./units.js";

const LOCAL_SOURCE = /\bsource"?\s*[=:]\s*"(\.\.?(?:[/\\][^"\n]*)?)"/g;

export function textsOf(loader: Loader, directory: string): string[] {
  return [...loader.fileNames(directory)]
    .filter(([name]) => isConfigurationFile(name))
    .flatMap(([name, isSymlink]) => loader.configurationSource(path.join(directory, name), isSymlink)?.text ?? []);
}

/**
 * The folders that a module seems to call, and those that the units in its folder are made from.
 * It searches the module's text, because to parse every module would cost far more.
 */
export function likelyChildren(reader: Reader, directory: string): string[] {
  const { loader } = reader;
  const units = unitsIn(reader, directory).map((address) => unitAt(reader, address));
  const children = new Set(units.flatMap((unit) => [unit.source.folder, ...partsOf(unit)]));
  for (const text of textsOf(loader, directory))
    for (const [, source] of text.matchAll(LOCAL_SOURCE)) children.add(loader.localTarget(directory, { source }));
  return [...children].filter((child) => child !== undefined).filter((child) => child !== directory);
}

/** Only a file that seems to have one is parsed to make sure. */
function isBacked(loader: Loader, directory: string): boolean {
  return textsOf(loader, directory).some(
    (text) => /\bbackend\s+"|\bcloud\s*\{/.test(text) && hasBackend(parseFile({ path: "", text })),
  );
}

function includesOthers(loader: Loader, directory: string): boolean {
  const file = unitFileIn(loader, directory);
  const source = file === undefined || file.endsWith(".json") ? undefined : loader.configurationSource(file, true);
  return source !== undefined && parseFile(source).blocks.some(({ type }) => type === "include");
}

/** For each of some files that units read: the folders of those units. */
export function unitsReading(
  { loader: { files: system }, repository }: Reader,
  files: readonly string[],
): Map<string, string[]> {
  const found = new Map<string, string[]>();
  if (files.length === 0) return found;
  const reader = { loader: new Loader(system), repository };
  for (const directory of discover(reader.loader, repository, repository, () => false).modules) {
    const used = unitsIn(reader, directory).flatMap((address) => unitAt(reader, address).filesUsed());
    for (const file of files.filter((each) => used.includes(each)))
      found.set(file, [...(found.get(file) ?? []), directory]);
  }
  return found;
}

/** The other modules of the repository that call some of `modules`, directly or through others. */
export function callersOf(
  loader: Loader,
  modules: readonly string[],
  repository: string,
  isExcluded: (file: string) => boolean,
): string[] {
  // A module with a backend is a root, and so is a unit with an include, so the search can be left out.
  const called = modules.filter((module) => !isBacked(loader, module) && !includesOthers(loader, module));
  if (called.length === 0) return [];
  // These loaders are thrown away, with the texts that they hold and the problems of files that nobody asked about.
  const given = new Set(modules);
  const sharedTrees: ParseCache = new Map();
  const calls = discover(new Loader(loader.files), repository, repository, isExcluded)
    .modules.filter((module) => !given.has(module))
    .flatMap((caller) =>
      likelyChildren({ loader: new Loader(loader.files, sharedTrees), repository }, caller).map((child) => ({
        caller,
        child,
      })),
    );
  const byChild = groupBy(calls, ({ child }) => child);
  const found = new Set(called);
  for (const module of found) for (const { caller } of byChild.get(module) ?? []) found.add(caller);
  return [...found].filter((module) => !given.has(module));
}
