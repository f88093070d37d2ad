import { type Data, Dict } from "./data.js";

/** Learns what a template takes from the dot at its top. */
export interface Watcher {
  /** It follows `fields`, from the index `from` on. */
  follows(context: Context, fields: readonly string[], from: number): void;
  /** It uses the dot in any other way, as when a function gets it as a map. */
  losesTrack(): void;
}

/** The dot at the top of a chart's templates. All that a template can learn of a release comes through one. */
export class Context extends Dict {
  watcher: Watcher | undefined;

  /** The member, without a word to the watcher. */
  peek(key: string): Data {
    const { watcher } = this;
    this.watcher = undefined;
    const data = this.member(key);
    this.watcher = watcher;
    return data;
  }

  /** The first step of a path. */
  enter(fields: readonly string[], from: number): Data {
    this.watcher?.follows(this, fields, from);
    return this.peek(fields[from] as string);
  }

  override get size(): number {
    this.watcher?.losesTrack();
    return super.size;
  }
}

// Every method of a map, so that no function can slip past.
for (const name of ["get", "has", "set", "delete", "clear", "keys", "values", "entries", "forEach", Symbol.iterator]) {
  const method = Reflect.get(Map.prototype, name) as (...args: unknown[]) => unknown;
  Reflect.set(Context.prototype, name, function (this: Context, ...args: unknown[]): unknown {
    this.watcher?.losesTrack();
    return method.apply(this, args);
  });
}
