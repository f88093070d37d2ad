import path from "node:path";
import { causeOf, type DirectoryEntry, type FileSystem, sourceOf } from "../../files/file-system.js";
import { GitFilters, type Seal, SealedFileError, sealIn } from "../../files/sealed.js";
import type { Range, SourceFile } from "../../files/source.js";
import type { ParsedFile } from "../../hcl/ast.js";
import { parseJsonFile } from "../../hcl/json.js";
import { parseFile } from "../../hcl/parser.js";
import { configurationFiles } from "./file-names.js";
import { CONFIGURATION_GRAMMAR, TERRAGRUNT_GRAMMAR, VARIABLES_GRAMMAR } from "./json-grammar.js";
import { isLocalSource, Module, type ModuleCall } from "./module.js";

/** A file or folder that could not be read, or that does not parse. */
export interface LoadProblem {
  readonly at: Range;
  readonly message: string;
  readonly isSyntax: boolean;
}

/** Syntax trees by path, kept from one run to the next. A tree is used again only while its text is unchanged. */
export type ParseCache = Map<string, ParsedFile>;

export function startOf(file: string): Range {
  return { file: { path: file, text: "" }, start: 0, end: 0 };
}

/** A sealed file counts as one that does not parse: it may declare anything. */
function sealedFile(file: string, seal: Seal): ParsedFile {
  const source = { path: file, text: "", seal };
  const problems = [{ file: source, start: 0, end: 0, message: `it ${seal.cause}` }];
  return { file: source, attributes: [], blocks: [], comments: [], problems };
}

function parse(file: SourceFile): ParsedFile {
  if (!file.path.endsWith(".json")) return parseFile(file);
  if (file.path.endsWith(".hcl.json")) return parseJsonFile(file, TERRAGRUNT_GRAMMAR);
  return parseJsonFile(file, /\.(tf|tofu)\.json$/.test(file.path) ? CONFIGURATION_GRAMMAR : VARIABLES_GRAMMAR);
}

/** A `Recorder` gives every root that reads a file the same bytes. */
const textsByBytes = new WeakMap<Uint8Array, SourceFile>();
const modulesByFirstFile = new WeakMap<ParsedFile, Module>();

/** Loaders that share their trees get the same module too, and so share what has been worked out about it. */
function sharedModule(directory: string, files: readonly ParsedFile[], isWhole: boolean): Module {
  const known = files[0] && modulesByFirstFile.get(files[0]);
  const isSame = known?.directory === directory && known.isWhole === isWhole && known.files.length === files.length;
  if (isSame && known.files.every((file, index) => file === files[index])) return known;
  const module = new Module(directory, files, isWhole);
  if (files[0]) modulesByFirstFile.set(files[0], module);
  return module;
}

/** Reads files and modules, each once. All paths that it gives out have their symlinks resolved. */
export class Loader {
  /** By path: the first problem of each file. */
  readonly problems = new Map<string, LoadProblem>();
  private readonly modules = new Map<string, Module>();
  private readonly sources = new Map<string, SourceFile>();
  private readonly unparsed = new Map<string, SourceFile>();
  private readonly sharedFiles = new Map<string, ParsedFile | undefined>();
  private readonly listings = new Map<string, ReadonlyMap<string, boolean>>();
  /** The folders that hold downloaded code, each with whether several roots may use it. */
  private readonly downloads = new Map<string, boolean>();
  private readonly subfolders = new Map<string, ReadonlySet<string>>();
  private readonly filters: GitFilters;

  constructor(
    readonly files: FileSystem,
    private readonly cache?: ParseCache,
  ) {
    this.filters = new GitFilters(files);
  }

  /** Throws as `FileSystem.read` does, or a `SealedFileError`. */
  bytes(file: string): Uint8Array {
    const bytes = this.files.read(file);
    const seal = sealIn(bytes) ?? this.filters.sealOf(file, false);
    if (seal) throw new SealedFileError(seal);
    return bytes;
  }

  /** Throws as `readSource` does, or a `SealedFileError`. */
  source(file: string): SourceFile {
    let source = this.sources.get(file) ?? this.sharedFiles.get(file)?.file;
    if (!source) this.sources.set(file, (source = this.decoded(file, this.bytes(file))));
    if (source.seal) throw new SealedFileError(source.seal);
    return source;
  }

  private decoded(file: string, bytes: Uint8Array): SourceFile {
    try {
      const known = textsByBytes.get(bytes);
      const source = known?.path === file ? known : sourceOf(file, bytes);
      if (this.cache) textsByBytes.set(bytes, source);
      return source;
    } catch (error) {
      const seal = this.filters.sealOf(file, true);
      if (!seal) throw error;
      return { path: file, text: "", seal };
    }
  }

  /** A git filter alone does not seal such a file: that it parses shows that it is the real one. */
  private readConfiguration(file: string): SourceFile {
    const bytes = this.files.read(file);
    const seal = sealIn(bytes);
    return seal ? { path: file, text: "", seal } : this.decoded(file, bytes);
  }

  /** Nothing, and a problem, if the file cannot be read. The text is held until the file is parsed. */
  configurationSource(file: string, isSymlink: boolean): SourceFile | undefined {
    try {
      const source = this.unparsed.get(file) ?? this.readConfiguration(isSymlink ? this.files.realPath(file) : file);
      this.unparsed.set(file, source);
      return source;
    } catch (error) {
      this.noteUnreadable(file, error);
      return undefined;
    }
  }

  parsed(file: string, isSymlink = true): ParsedFile | undefined {
    const source = this.configurationSource(file, isSymlink);
    if (!source) return undefined;
    this.unparsed.delete(file);
    if (source.seal) return sealedFile(source.path, source.seal);
    const cached = this.cache?.get(source.path);
    const parsed = cached?.file.text === source.text ? cached : parse(source);
    this.cache?.set(source.path, parsed);
    const [problem] = parsed.problems;
    const seal = problem && this.filters.sealOf(source.path, false);
    if (seal) return sealedFile(source.path, seal);
    if (problem) this.problems.set(source.path, { at: problem, message: problem.message, isSyntax: !problem.isLimit });
    return parsed;
  }

  /** As `parsed`, for a file that many roots read. Its tree is kept. */
  shared(file: string): ParsedFile | undefined {
    if (!this.sharedFiles.has(file)) this.sharedFiles.set(file, this.parsed(file));
    return this.sharedFiles.get(file);
  }

  noteUnreadable(file: string, error: unknown): void {
    this.problems.set(file, { at: startOf(file), message: `cannot be read: ${causeOf(error)}`, isSyntax: false });
  }

  /** The names in a folder that are not folders, each with whether it is a symlink. */
  fileNames(directory: string): ReadonlyMap<string, boolean> {
    if (!this.listings.has(directory)) this.list(directory);
    return this.listings.get(directory) ?? new Map();
  }

  folderNames(directory: string): Iterable<string> {
    if (!this.subfolders.has(directory)) this.list(directory);
    return this.subfolders.get(directory) ?? [];
  }

  /** The folders in a folder that have one of these names. One that may be large is not listed for this. */
  foldersAmong(directory: string, names: readonly string[]): string[] {
    const listed = this.subfolders.get(directory);
    const isThere = (name: string): boolean =>
      listed ? listed.has(name) : this.files.kind(path.join(directory, name)) === "directory";
    return names.filter(isThere).map((name) => path.join(directory, name));
  }

  /** A loader whose problems are its own. */
  apart(): Loader {
    return new Loader(this.files, this.cache);
  }

  /** Empty, and a problem, if the folder cannot be read. */
  list(directory: string): DirectoryEntry[] {
    let entries: DirectoryEntry[] = [];
    try {
      entries = this.files.list(directory);
    } catch (error) {
      this.noteUnreadable(directory, error);
    }
    const files = entries.filter(({ kind }) => kind !== "directory");
    this.listings.set(directory, new Map(files.map(({ name, isSymlink }) => [name, isSymlink])));
    this.subfolders.set(directory, new Set(entries.filter(({ kind }) => kind === "directory").map(({ name }) => name)));
    return entries;
  }

  module(directory: string): Module {
    let module = this.modules.get(directory);
    if (!module) {
      const names = this.fileNames(directory);
      const read = configurationFiles([...names.keys()]).map((name) =>
        this.parsed(path.join(directory, name), names.get(name)),
      );
      const files = read.filter((file) => file !== undefined);
      const isWhole = read.every((file) => file?.problems.length === 0);
      module = this.cache ? sharedModule(directory, files, isWhole) : new Module(directory, files, isWhole);
      this.modules.set(directory, module);
    }
    return module;
  }

  /** The folder that a call with a local source leads to, if it is there. */
  localTarget(directory: string, call: Pick<ModuleCall, "source">): string | undefined {
    if (!isLocalSource(call.source)) return undefined;
    const target = path.resolve(directory, call.source.replaceAll("\\", "/"));
    return this.files.kind(target) === "directory" ? this.files.realPath(target) : undefined;
  }

  /** Whoever finds a module in such a folder says so, before its files are read. */
  noteDownloads(folder: string, { isShared = false } = {}): void {
    this.downloads.set(folder, isShared);
  }

  /** The folder of downloads that a path is in. Nothing for the user's own files. */
  downloadsAround(file: string): string | undefined {
    if (this.downloads.size === 0) return undefined;
    for (let end = file.length; end > 0; end = file.lastIndexOf(path.sep, end - 1))
      if (this.downloads.has(file.slice(0, end))) return file.slice(0, end);
    return undefined;
  }

  isDownloaded(file: string): boolean {
    return this.downloadsAround(file) !== undefined;
  }

  /** Lets go of what will not be needed again, so that memory does not grow with the repository. */
  release(isKept: (directory: string) => boolean): void {
    const isShared = (directory: string): boolean => this.downloads.get(this.downloadsAround(directory) ?? "") === true;
    for (const directory of this.modules.keys())
      if (!isKept(directory) && !isShared(directory)) this.modules.delete(directory);
    this.sources.clear();
  }
}
