import { deserialize, serialize } from "node:v8";
import type { DiskCache } from "../../files/disk-cache.js";
import type { StateName } from "../../terraform/state-names.js";
import type { LintOptions } from "../options.js";
import { likelyChildren } from "../roots/callers.js";
import { keyOfRoot, type RootDefinition } from "../roots/definition.js";
import type { RootOutcome, Task } from "../roots/tasks.js";
import type { Rule } from "../rule.js";
import type { Project } from "../run/project.js";
import { statesOf } from "../states/state-index.js";
import { filesReadIn } from "./answers.js";
import { Recorder, type Worked } from "./recorder.js";
import { Stamps } from "./stamps.js";

/** All that every root's outcome depends on, besides its definition and the files that it reads. */
function identityOf(
  { repository, settings, onlyRules, moduleCache, planned }: Project,
  rules: readonly Rule[],
): string {
  return JSON.stringify([
    rules.map(({ id }) => id),
    repository,
    settings.file.directory,
    settings.file.config,
    settings.chartCache,
    moduleCache,
    planned?.directory,
    onlyRules,
  ]);
}

/** What earlier runs worked out, for as long as all that it rests on is the same. */
export class ResultCache<T> {
  readonly recorder: Recorder;
  private readonly name: string;
  private readonly identity: string;
  /** Each is encoded by itself, so that one which has not changed is never encoded again. */
  private readonly entries: Map<string, Uint8Array>;
  private readonly unasked: Set<string>;
  private hasChanged = false;

  constructor(
    private readonly project: Project,
    task: Task<T>,
    rules: readonly Rule[],
    private readonly disk: DiskCache,
    private readonly options: LintOptions,
  ) {
    const { cwd, folders, files } = project;
    this.name = JSON.stringify([task.name, cwd, folders, [...files]]);
    this.identity = identityOf(project, rules);
    this.recorder = new Recorder(project, options.fileSystem ? undefined : new Stamps());
    const stored = disk.read(this.name, this.identity);
    this.entries = stored ? (deserialize(stored) as Map<string, Uint8Array>) : new Map();
    this.unasked = new Set(this.entries.keys());
  }

  get isEmpty(): boolean {
    return this.entries.size === 0;
  }

  childrenOf(module: string): readonly string[] {
    return this.about(module, "children", (project) => likelyChildren(project, module));
  }

  statesOf(module: string): readonly StateName[] {
    return this.about(module, "states", ({ loader }) => statesOf(loader, module));
  }

  outcomeOf(root: RootDefinition): Worked<RootOutcome<T>> | undefined {
    return this.get(keyOfRoot(root), root);
  }

  keep(root: RootDefinition, outcome: Worked<RootOutcome<T>>): void {
    this.set(keyOfRoot(root), outcome);
  }

  save(): void {
    if (!this.hasChanged) return;
    // With `--since`, a run asks only for some roots. So an entry stays until its folder is gone.
    for (const key of this.unasked) {
      const [folder] = JSON.parse(key) as [string];
      if (!this.project.loader.files.kind(folder)) this.entries.delete(key);
    }
    this.disk.write(this.name, serialize(this.entries), this.identity);
  }

  private about<V>(module: string, subject: string, compute: (project: Project) => V): V {
    // As that of a root, the key starts with the folder that the entry is about.
    const key = JSON.stringify([module, subject]);
    const known = this.get<V>(key, module);
    if (known) return known.value;
    const worked = this.recorder.record(module, compute);
    this.recorder.release(module);
    this.set(key, worked);
    return worked.value;
  }

  private get<V>(key: string, inputs: unknown): Worked<V> | undefined {
    this.unasked.delete(key);
    const bytes = this.entries.get(key);
    const entry = bytes && (deserialize(bytes) as Required<Worked<V>>);
    const basis = entry && this.recorder.renewed(inputs, entry.basis);
    if (!entry || !basis) return undefined;
    if (basis !== entry.basis) this.set(key, { ...entry, basis });
    const { onRead } = this.options;
    if (onRead) for (const file of filesReadIn(basis.questions)) onRead(file);
    return entry;
  }

  private set(key: string, { value, basis, brokenFiles }: Worked<unknown>): void {
    // The problem of a broken file holds its whole text, which must not be stored.
    if (!basis || brokenFiles?.length) return;
    this.entries.set(key, serialize({ value, basis }));
    this.hasChanged = true;
  }
}
