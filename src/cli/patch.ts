import type { Changes } from "../engine/fix/changes.js";
import { logLine } from "../report/escape.js";
import type { Terminal } from "./terminal.js";

/** Prints a patch. Tabs and line ends stay, so that it applies; other control characters become escapes. */
export function printPatch(changes: Changes, terminal: Terminal): void {
  terminal.out(changes.patch().replace(/[^\t\r\n]+|\r(?!\n)/g, logLine));
}
