import type { Changes } from "../engine/fix/changes.js";
import { finishInterruptedRun, interruptedRun, type WriteContext } from "../engine/fix/transaction.js";
import { UsageError } from "../engine/result.js";
import { resolvePaths } from "../engine/run/given-paths.js";
import { patchOf } from "../engine/secrets/patch.js";
import { logLine } from "../report/escape.js";
import { RULES } from "../rules/index.js";
import type { Arguments } from "./arguments.js";
import type { Terminal } from "./terminal.js";

/** Prints a patch. Tabs and line ends stay, so that it applies; other control characters become escapes. */
export function printPatch(changes: Changes, args: Arguments, terminal: Terminal): void {
  const { text, isMasked } = patchOf(changes, { ...args.lintOptions, cwd: terminal.cwd }, RULES);
  terminal.out(text.replace(/[^\t\r\n]+|\r(?!\n)/g, logLine));
  if (isMasked)
    terminal.err("Secrets in this patch are masked, so git apply cannot use it. Let tfkubelint write the changes.\n");
}

/** Changes must not be worked out from half-written files. So a command that writes first finishes any killed run. */
export function readyToChange(args: Arguments, terminal: Terminal, writes: boolean): WriteContext {
  const { cwd, repository } = resolvePaths({ paths: args.positionals, cwd: terminal.cwd });
  const tell = (message: string): void => terminal.err(`${message.split("\n").map(logLine).join("\n")}\n`);
  const context = { cwd, repository, tell };
  if (writes) finishInterruptedRun(context);
  else if (interruptedRun(context))
    throw new UsageError("an earlier run was interrupted while it changed files. Run that command again to finish it");
  return context;
}
