import fs from "node:fs";
import path from "node:path";
import { isInside } from "../../files/paths.js";

/** How often the command and the language server look. */
export const POLL_MS = 1000;

function stateOf(folder: string): string {
  try {
    return fs
      .readdirSync(folder)
      .map((name) => `${name} ${fs.statSync(path.join(folder, name)).mtimeMs}`)
      .join("/");
  } catch {
    return "";
  }
}

/**
 * Notices charts and modules that come to their caches or leave them. It compares listings, because the folders that matter often do not
 * exist yet, and so cannot be watched.
 */
export class ChartCacheWatch {
  private readonly states = new Map<string, string>();

  constructor(
    private readonly charts: string,
    private readonly modules: string,
  ) {}

  /** Call it before a path is looked at, so that no change falls between the look and the note. */
  note(folder: string): void {
    // A module, as `NAME@VERSION`, comes and goes whole. The folder that it is in shows that.
    const isWatched = isInside(this.modules, folder)
      ? !folder.includes("@", this.modules.length)
      : isInside(this.charts, folder);
    if (isWatched && !this.states.has(folder)) this.states.set(folder, stateOf(folder));
  }

  /** The folders that have changed since they were noted. */
  changed(): string[] {
    const folders = [...this.states].filter(([folder, state]) => stateOf(folder) !== state).map(([folder]) => folder);
    for (const folder of folders) this.states.delete(folder);
    return folders;
  }
}
