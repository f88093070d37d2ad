import path from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { diffLines } from "diff";
import { locationOf } from "../engine/findings/locations.js";
import type { Remark } from "../engine/result.js";
import { disk, type FileSystem } from "../files/file-system.js";
import { overlay } from "../files/memory-file-system.js";
import { ancestorsOf } from "../files/paths.js";
import type { ParsedFile } from "../hcl/ast.js";
import { isHclFile } from "../terraform/load/file-names.js";
import { Loader, type ParseCache } from "../terraform/load/loader.js";

/** The path of a URI, with symlinks resolved. The file need not exist yet. Nothing for a URI that is no file. */
export function pathOf(uri: string): string | undefined {
  if (!uri.startsWith("file:")) return undefined;
  const file = fileURLToPath(uri);
  const existing = ancestorsOf(file).find((candidate) => disk.kind(candidate) !== undefined);
  return existing && path.join(disk.realPath(existing), path.relative(existing, file));
}

/** A buffer that does not parse. Its last text that parsed is linted instead. */
export interface HalfTyped {
  readonly error: Remark;
  /** By line of the linted text, from 0: where that line is in the buffer. */
  readonly lines: readonly number[];
}

function lineMap(before: string, after: string): number[] {
  const lines: number[] = [];
  let next = 0;
  for (const { added, removed, count } of diffLines(before, after)) {
    if (!added) for (let index = 0; index < count; index += 1) lines.push(next + index);
    if (!removed) next += count;
  }
  return lines;
}

/** The files that are open in the editor, laid over the disk. */
export class Buffers {
  readonly cache: ParseCache = new Map();
  /** Their errors have absolute files. */
  readonly halfTyped = new Map<string, HalfTyped>();
  readonly uris = new Map<string, string>();
  private readonly texts = new Map<string, string>();
  readonly fileSystem: FileSystem = overlay(this.texts, disk);

  /** Tells whether the text to lint has changed. */
  set(file: string, uri: string, text: string): boolean {
    this.uris.set(file, uri);
    this.halfTyped.delete(file);
    const linted = this.texts.get(file);
    const parsed = isHclFile(file) ? this.parse(file, text) : undefined;
    const [problem] = parsed?.problems ?? [];
    if (problem && linted !== undefined && this.syntaxOf(file)?.problems.length === 0) {
      const error = { location: { ...locationOf(problem, path.dirname(file)), file }, message: problem.message };
      this.halfTyped.set(file, { error, lines: lineMap(linted, text) });
      return false;
    }
    if (parsed) this.cache.set(file, parsed);
    this.texts.set(file, text);
    return text !== linted;
  }

  delete(file: string): void {
    for (const map of [this.uris, this.texts, this.halfTyped]) map.delete(file);
  }

  /** The syntax tree of the text that is linted. */
  syntaxOf(file: string): ParsedFile | undefined {
    return new Loader(this.fileSystem, this.cache).parsed(file, false);
  }

  private parse(file: string, text: string): ParsedFile | undefined {
    const cached = this.cache.get(file);
    return new Loader(overlay(new Map([[file, text]])), new Map(cached && [[file, cached]])).parsed(file, false);
  }
}

export function uriOf(file: string): string {
  return pathToFileURL(file).href;
}
