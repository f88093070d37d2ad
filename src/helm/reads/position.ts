import { type Data, Dict } from "../data/data.js";
import { ANY, type ReadPath } from "./things.js";

function isWhole(path: ReadPath | undefined): boolean {
  return path !== undefined && (path.isWhole || isWhole(path.parent));
}

/** One place in the values, with all that the chart reads there and its default. */
export class Position {
  private readonly paths: readonly ReadPath[];
  private readonly children = new Map<string, Position>();
  private knownKeys: readonly string[] | undefined;

  constructor(
    paths: readonly ReadPath[],
    private readonly defaults: Data,
  ) {
    this.paths = paths.length > 1 || paths[0]?.seenAs.size ? withAliases(paths) : paths;
  }

  get isRead(): boolean {
    return this.paths.length > 0;
  }

  /** A template reads it, or the chart's values.yaml lists it. */
  get isKnown(): boolean {
    return this.isRead || this.defaults !== undefined;
  }

  get isWhole(): boolean {
    return this.paths.some(isWhole);
  }

  get isTested(): boolean {
    return this.paths.some((path) => path.isTested);
  }

  get readsEveryKey(): boolean {
    return this.paths.some((path) => path.any);
  }

  /** The chart's defaults keep the map from being empty. */
  get hasDefaults(): boolean {
    return this.defaults instanceof Dict && this.defaults.size > 0;
  }

  /** The keys that the chart knows by name. */
  get keys(): readonly string[] {
    const listed = this.defaults instanceof Dict ? this.defaults.keys() : [];
    return (this.knownKeys ??= [...new Set([...listed, ...this.paths.flatMap((path) => [...path.keys.keys()])])]);
  }

  child(key: string): Position {
    let child = this.children.get(key);
    if (!child) {
      const paths: ReadPath[] = [];
      for (const { keys, any } of this.paths) {
        const named = keys.get(key);
        if (named) paths.push(named);
        if (any) paths.push(any);
      }
      child = new Position(paths, this.defaults instanceof Dict ? this.defaults.get(key) : undefined);
      this.children.set(key, child);
    }
    return child;
  }

  item(): Position {
    return this.child(ANY);
  }
}

function withAliases(paths: readonly ReadPath[]): ReadPath[] {
  const all = new Set(paths);
  for (const path of all) for (const other of path.seenAs) for (const same of equivalents(other)) all.add(same);
  return [...all];
}

/** A path, with those that reach the same value through a key that is not known, or through another name. */
function equivalents(path: ReadPath, depth = 0): ReadPath[] {
  const { parent } = path;
  if (!parent || depth > 8) return [path];
  const key = [...parent.keys].find(([, child]) => child === path)?.[0];
  const parents = [...equivalents(parent, depth + 1), ...parent.seenAs];
  return parents.flatMap((other) => {
    if (other.isWhole) return [other];
    const named = key === undefined ? [...other.keys.values()] : [other.keys.get(key) ?? []].flat();
    return other.any ? [...named, other.any] : named;
  });
}
