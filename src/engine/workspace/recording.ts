import type { DirectoryEntry, EntryKind, FileSystem } from "../../files/file-system.js";

/** A computed value, with every path that was looked at on the way: it holds until one of those changes. */
export interface Recorded<T> {
  readonly value: T;
  readonly paths: ReadonlySet<string>;
}

export class RecordingFileSystem implements FileSystem {
  private paths: Set<string> | undefined;

  constructor(
    private readonly base: FileSystem,
    private readonly onPath: (path: string) => void,
  ) {}

  record<T>(compute: () => T): Recorded<T> {
    const outer = this.paths;
    const paths = (this.paths = new Set());
    try {
      return { value: compute(), paths };
    } finally {
      this.paths = outer;
    }
  }

  /** Whether the value that is being computed has looked at a path so far. */
  hasSeen(path: string): boolean {
    return this.paths?.has(path) === true;
  }

  read(path: string): Uint8Array {
    return this.base.read(this.noted(path));
  }

  list(directory: string): DirectoryEntry[] {
    return this.base.list(this.noted(directory));
  }

  kind(path: string): EntryKind | undefined {
    return this.base.kind(this.noted(path));
  }

  realPath(path: string): string {
    return this.base.realPath(this.noted(path));
  }

  private noted(path: string): string {
    this.paths?.add(path);
    this.onPath(path);
    return path;
  }
}

/** Values by key, with an index from each path to the values that depend on it. */
export class RecordedValues<T> {
  private readonly values = new Map<string, Recorded<T>>();
  private readonly readers = new Map<string, Set<string>>();

  constructor(private readonly files: RecordingFileSystem) {}

  get(key: string, compute: () => T): Recorded<T> {
    let recorded = this.values.get(key);
    if (!recorded) {
      recorded = this.files.record(compute);
      this.values.set(key, recorded);
      for (const path of recorded.paths) this.readers.set(path, (this.readers.get(path) ?? new Set<string>()).add(key));
    }
    return recorded;
  }

  /** Nothing if it has been dropped, or was never computed. */
  known(key: string): Recorded<T> | undefined {
    return this.values.get(key);
  }

  get paths(): Iterable<string> {
    return this.readers.keys();
  }

  /** Drops the values that depend on a path, and tells whether there were any. */
  forget(path: string): boolean {
    const keys = [...(this.readers.get(path) ?? [])];
    for (const key of keys) this.drop(key);
    return keys.length > 0;
  }

  drop(key: string): void {
    for (const read of this.values.get(key)?.paths ?? []) {
      const readers = this.readers.get(read);
      if (readers?.delete(key) && readers.size === 0) this.readers.delete(read);
    }
    this.values.delete(key);
  }

  clear(): void {
    this.values.clear();
    this.readers.clear();
  }
}
