import path from "node:path";
import { KUSTOMIZATION_NAMES } from "../files/kustomization-names.js";
import { causeOf, type EntryKind, type FileSystem } from "../files/file-system.js";
import { ancestorsOf, isInside, relativePath } from "../files/paths.js";
import { SealedFileError } from "../files/sealed.js";
import type { Range, SourceFile } from "../files/source.js";
import { LimitError } from "../support/limits.js";
import { BuildFailure, BuildGap } from "./errors.js";

/** Whoever reads files for a root, and knows which are encrypted. */
export interface FileReader {
  readonly files: FileSystem;
  source(file: string): SourceFile;
  bytes(file: string): Uint8Array;
}

/** The files of one repository. No path may leave it. */
export class RepositoryFiles {
  private readonly realPaths = new Map<string, string>();

  constructor(
    private readonly reader: FileReader,
    readonly repository: string,
    private readonly onRead: (file: SourceFile) => void = () => undefined,
  ) {}

  get system(): FileSystem {
    return this.reader.files;
  }

  /** For a message. */
  nameOf(file: string): string {
    return relativePath(this.repository, file);
  }

  /** With symlinks resolved. What does not exist is judged by the nearest folder that does. */
  resolve(folder: string, written: string, at: Range | undefined): string {
    const full = path.resolve(folder, written.replaceAll("\0", " "));
    let real = this.realPaths.get(full);
    if (real === undefined) {
      const existing = isInside(this.repository, full) ? ancestorsOf(full).find((one) => this.kind(one)) : undefined;
      real = existing ? path.join(this.system.realPath(existing), path.relative(existing, full)) : full;
      this.realPaths.set(full, real);
    }
    // It is in no commit, and in CI its config holds a token.
    const isOfGit = this.nameOf(real).split("/").includes(".git");
    if (isInside(this.repository, real) && !isOfGit) return real;
    throw new BuildGap("outside-source", `${written} is outside the repository, and only files in it are read`, at);
  }

  kind(file: string): EntryKind | undefined {
    return this.system.kind(file);
  }

  kustomizationsIn(folder: string): string[] {
    return KUSTOMIZATION_NAMES.map((name) => path.join(folder, name)).filter((file) => this.kind(file) === "file");
  }

  source(file: string, at: Range | undefined): SourceFile {
    const source = this.read(file, at, (real) => this.reader.source(real));
    this.onRead(source);
    return source;
  }

  bytes(file: string, at: Range | undefined): Uint8Array {
    return this.read(file, at, (real) => this.reader.bytes(real));
  }

  missing(file: string, at: Range | undefined): BuildFailure {
    return new BuildFailure(`${this.nameOf(file)} does not exist`, at, "correct the path, or add the file to git", {
      missing: file,
    });
  }

  private read<T>(written: string, at: Range | undefined, read: (file: string) => T): T {
    const file = this.resolve(this.repository, written, at);
    const kind = this.kind(file);
    if (kind === undefined) throw this.missing(file, at);
    if (kind === "directory") throw new BuildFailure(`${this.nameOf(file)} is a folder`, at, "name a file here");
    try {
      return read(file);
    } catch (error) {
      if (error instanceof LimitError) throw error;
      const reason = error instanceof SealedFileError ? "encrypted-file" : "unknown-build";
      throw new BuildGap(reason, `${this.nameOf(file)} cannot be read: ${causeOf(error)}`, at);
    }
  }
}
