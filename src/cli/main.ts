import { existsSync } from "node:fs";
import path from "node:path";
import { UsageError } from "../engine/result.js";
import { nearest } from "../support/nearest.js";
import { version } from "../support/version.js";
import { Arguments } from "./arguments.js";
import { completionCommand } from "./commands/completion.js";
import { diffCommand } from "./commands/diff.js";
import { lintCommand } from "./commands/lint.js";
import { lspCommand } from "./commands/lsp.js";
import { migrateCommand } from "./commands/migrate.js";
import { renderCommand } from "./commands/render.js";
import { explainCommand, rulesCommand } from "./commands/rules.js";
import { watchCommand } from "./commands/watch.js";
import { fetchMissing } from "./fetch.js";
import type { CommandName } from "./flags.js";
import { helpFor } from "./help.js";
import { tellFailure } from "./output.js";
import { EXIT, type Terminal } from "./terminal.js";

const HANDLERS: Readonly<Record<CommandName, (args: Arguments, terminal: Terminal) => number | Promise<number>>> = {
  lint: (args, terminal) => (args.has("watch") ? watchCommand : lintCommand)(args, terminal),
  diff: diffCommand,
  render: renderCommand,
  migrate: migrateCommand,
  explain: explainCommand,
  rules: rulesCommand,
  lsp: lspCommand,
  completion: completionCommand,
};

/** A first word that is no command is a path. Where there is no such path, a command may be meant. */
function refuseMistypedCommand(word: string, cwd: string): void {
  if (!/^[a-z]+$/i.test(word) || Object.hasOwn(HANDLERS, word) || existsSync(path.resolve(cwd, word))) return;
  // In a short word, two swapped letters are more than `nearest` allows.
  const sorted = (text: string): string => [...text].sort().join("");
  const commands = Object.keys(HANDLERS);
  const meant = nearest(word, commands) ?? commands.find((command) => sorted(command) === sorted(word));
  if (meant) throw new UsageError(`${word}: no such command, file or folder; did you mean "${meant}"?`);
}

/** Runs a command line and gives its exit code. It never rejects. */
export async function main(argv: readonly string[], terminal: Terminal): Promise<number> {
  try {
    refuseMistypedCommand(argv[0] ?? "", terminal.cwd);
    const args = new Arguments(argv);
    if (args.has("help") || args.has("version")) {
      terminal.out(`${args.has("help") ? helpFor(args.command) : version()}\n`);
      return EXIT.clean;
    }
    // A plan is of the code as it was.
    args.refuseTogether("plan", ["since", "watch", "fix", "fix-unsafe", "diff"]);
    if (args.has("fetch")) await fetchMissing(args, terminal);
    return await HANDLERS[args.command](args, terminal);
  } catch (error) {
    tellFailure(error, terminal);
    return EXIT.incomplete;
  }
}
