import path from "node:path";
import { isInside } from "../files/paths.js";
import type { Range, SourceFile } from "../files/source.js";
import type { ParsedFile } from "../hcl/ast.js";
import type { Run } from "../terraform/evaluate/run.js";
import type { ProviderModel } from "../terraform/instances/configuration.js";
import { Once } from "../terraform/instances/once.js";
import type { Loader } from "../terraform/load/loader.js";
import type { Value } from "../values/value.js";

/** Where units are read. */
export interface Host {
  readonly loader: Loader;
  readonly repository: string;
  readonly providers: ProviderModel;
  readonly moduleCache?: string;
}

/** Names a unit, in plain data. */
export interface UnitAddress {
  /** Where Terragrunt runs it. For a unit of a stack, that folder need not exist yet. */
  readonly directory: string;
  /** Its `terragrunt.hcl`. A stack copies the folder of this file to `directory`. */
  readonly file: string;
  /** The stack file that makes it, and the label of its block there. */
  readonly stack?: { readonly file: string; readonly name: string };
}

/** What all the files of one unit share while they are evaluated. */
export class UnitContext {
  readonly files: Map<string, ParsedFile>;
  readonly filesRead: Set<SourceFile>;
  readonly runs: Run[] = [];
  /** What `read_terragrunt_config` gave, by file. */
  readonly configsRead = new Once<Value>();
  /** How many calls of `read_terragrunt_config` are under way. */
  readDepth = 0;
  /** What `values` means, where a stack gives any. */
  values: () => Value | undefined = () => undefined;
  /** For a stack file: the folder of one of its `unit` or `stack` blocks. */
  folderOfPart: (type: string, name: string) => string | undefined = () => undefined;

  constructor(
    readonly host: Host,
    readonly address: UnitAddress,
    /** One output of the unit in a folder, or an object of them all. Nothing where that cannot be known. */
    readonly outputOf: (directory: string, name: string | undefined) => Value | undefined,
    /** The unit on whose behalf a stack file is read. */
    reader?: UnitContext,
  ) {
    this.files = reader?.files ?? new Map<string, ParsedFile>();
    this.filesRead = reader?.filesRead ?? new Set();
  }

  /** Where a path is in the repository. The two differ only inside a unit of a stack. */
  onDisk(file: string): string {
    const { directory, file: config, stack } = this.address;
    const isMoved = stack !== undefined && isInside(directory, file);
    return isMoved ? path.join(path.dirname(config), path.relative(directory, file)) : file;
  }

  isFile(file: string): boolean {
    return this.mayRead(file) && this.host.loader.files.kind(this.onDisk(file)) === "file";
  }

  /** Nothing if the file is missing or unreadable. The loader keeps the problems of a file that does not parse. */
  parsed(file: string): ParsedFile | undefined {
    if (!this.isFile(file)) return undefined;
    const { loader } = this.host;
    const real = loader.files.realPath(this.onDisk(file));
    if (!this.mayRead(real)) return undefined;
    const parsed = this.files.get(real) ?? (file === this.address.file ? loader.parsed(real) : loader.shared(real));
    if (parsed) this.files.set(real, parsed);
    return parsed;
  }

  /** Nothing if the file is missing or unreadable. */
  textOf(file: string): string | undefined {
    try {
      return this.isFile(file) ? this.host.loader.source(this.onDisk(file)).text : undefined;
    } catch {
      return undefined;
    }
  }

  /** Tells of something that Terragrunt would stop at. */
  refuse(at: Range, message: string): void {
    this.host.loader.problems.set(at.file.path, { at, message, isSyntax: false });
  }

  /** Without git, the top of the repository is only a guess, so Terragrunt's own files are read above it too. */
  private mayRead(file: string): boolean {
    const { loader, repository } = this.host;
    if (file.includes("\0")) return false;
    return isInside(repository, file) || (file.endsWith(".hcl") && !loader.files.kind(path.join(repository, ".git")));
  }
}
