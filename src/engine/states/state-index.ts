import path from "node:path";
import { backendsIn } from "../../terraform/blocks.js";
import { discover } from "../../terraform/load/discover.js";
import { configurationFiles, isOverrideFile } from "../../terraform/load/file-names.js";
import { Loader } from "../../terraform/load/loader.js";
import { type StateName, statesWritten } from "../../terraform/state-names.js";
import { unitFileIn } from "../roots/units.js";
import type { Project } from "../run/project.js";

/** Tells which folders of the repository write a state. */
export interface States {
  writersOf(name: StateName): readonly string[];
}

/** Only a file with such a word is parsed. */
const MAY_HAVE_BACKEND = /\b(backend|cloud)\b\s*["{]|\bbackend\s+\w+\s*\{/;

/** The states that the module in a folder writes. A file that is broken there is no problem of the run. */
export function statesOf(given: Loader, directory: string): StateName[] {
  const loader = given.apart();
  const names = loader.fileNames(directory);
  const files = configurationFiles([...names.keys()]);
  if (files.length === 0 || unitFileIn(loader, directory)) return [];
  const backends = [...files.filter((name) => !isOverrideFile(name)), ...files.filter(isOverrideFile)].flatMap(
    (name) => {
      const [file, isSymlink = true] = [path.join(directory, name), names.get(name)];
      const isLikely = MAY_HAVE_BACKEND.test(loader.configurationSource(file, isSymlink)?.text ?? "");
      return isLikely ? backendsIn(loader.parsed(file, isSymlink) ?? { blocks: [] }) : [];
    },
  );
  return statesWritten(backends.at(-1), directory);
}

/** The backends of a whole repository. They are searched for when a root first reads another's state. */
export class StateIndex implements States {
  private byModule: Map<string, readonly StateName[]> | undefined;
  private writers: Map<StateName, string[]> | undefined;

  constructor(
    private readonly modules: () => readonly string[],
    private readonly statesOf: (module: string) => readonly StateName[],
  ) {}

  writersOf(name: StateName): readonly string[] {
    if (!this.writers) {
      this.byModule ??= new Map(this.modules().map((module) => [module, this.statesOf(module)]));
      this.writers = new Map();
      for (const [module, names] of this.byModule)
        for (const one of names) this.writers.set(one, [...(this.writers.get(one) ?? []), module]);
    }
    return this.writers.get(name) ?? [];
  }

  /** Reads one module again. Tells whether an answer may have changed. */
  renew(module: string): boolean {
    const before = this.byModule?.get(module);
    const now = before && this.statesOf(module);
    if (!now || now.join() === before.join()) return false;
    this.byModule?.set(module, now);
    this.writers = undefined;
    return true;
  }
}

/** `statesIn` may come from a cache. */
export function stateIndexOf(
  {
    loader,
    repository,
    folders,
    modules,
    settings,
  }: Pick<Project, "loader" | "repository" | "folders" | "modules" | "settings">,
  statesIn = (module: string): readonly StateName[] => statesOf(new Loader(loader.files), module),
): StateIndex {
  const isExcluded = (file: string): boolean => settings.isExcluded(file);
  const all = (): readonly string[] =>
    folders.includes(repository) ? modules : discover(loader.apart(), repository, repository, isExcluded).modules;
  return new StateIndex(all, statesIn);
}
