import type { LintOptions } from "../engine/options.js";
import type { Terminal } from "./terminal.js";
import { holdYoungHeap, optimise } from "./v8-flags.js";

const QUIET_MS = 1000;
const REDRAW_MS = 100;
export const ERASE_LINE = "\r\u001b[K";

/** Runs a job on all roots. On a terminal, it shows a line of progress after the first second. */
export async function withProgress<T>(
  terminal: Terminal,
  job: (onProgress: LintOptions["onProgress"]) => Promise<T>,
): Promise<T> {
  let due = Date.now() + QUIET_MS;
  let isShown = false;
  // Without a program, the process is another's.
  if (terminal.program) optimise("later");
  try {
    return await job((done, total) => {
      if (terminal.program) holdYoungHeap();
      if (Date.now() < due || !terminal.isInteractive) return;
      terminal.err(`${ERASE_LINE}${done} of ${total} modules`);
      due = Date.now() + REDRAW_MS;
      isShown = true;
    });
  } finally {
    if (terminal.program) optimise("usual");
    if (isShown) terminal.err(ERASE_LINE);
  }
}
