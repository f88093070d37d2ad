import path from "node:path";
import { fileURLToPath } from "node:url";
import type * as Lsp from "vscode-languageserver/node.js";
import type { Location } from "../engine/result.js";
import { isInside } from "../files/paths.js";
import { type Buffers, uriOf } from "./buffers.js";

export function remembered<T>(known: Map<string, T>, key: string, compute: () => T): T {
  let value = known.get(key);
  if (value === undefined) known.set(key, (value = compute()));
  return value;
}

/** Turns the engine's locations into the editor's. */
export class Places {
  // Every finding of the workspace is placed again after each keystroke, and these two would be most of that work.
  private readonly paths = new Map<string, string>();
  private readonly uris = new Map<string, string>();

  constructor(
    readonly buffers: Buffers,
    /** The URIs of the workspace folders, by real path. */
    private readonly folders: ReadonlyMap<string, string>,
  ) {}

  /** The URI that the editor uses for a file. It may go through a symlink. */
  uri(file: string): string {
    const open = this.buffers.uris.get(file);
    if (open) return open;
    const [real, uri] = [...this.folders].find(([folder]) => isInside(folder, file)) ?? [];
    return remembered(this.uris, `${uri}\0${file}`, () =>
      uriOf(real && uri ? path.join(fileURLToPath(uri), path.relative(real, file)) : file),
    );
  }

  pathOf({ file }: Location, cwd: string): string {
    return remembered(this.paths, `${cwd}\0${file}`, () => path.resolve(cwd, file));
  }

  /** A place in the text that was linted, moved to where its lines are now. */
  locate(location: Location, cwd: string): Lsp.Location {
    const file = this.pathOf(location, cwd);
    const { start, end } = rangeOf(location);
    const lines = this.buffers.halfTyped.get(file)?.lines;
    const first = lines?.[start.line] ?? start.line;
    const last = Math.max(first, lines?.[end.line] ?? end.line);
    return { uri: this.uri(file), range: { start: { ...start, line: first }, end: { ...end, line: last } } };
  }
}

export function rangeOf({ line, column, endLine, endColumn }: Location): Lsp.Range {
  return { start: { line: line - 1, character: column - 1 }, end: { line: endLine - 1, character: endColumn - 1 } };
}
