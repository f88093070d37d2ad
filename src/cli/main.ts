import { UsageError } from "../engine/result.js";
import { logLine } from "../report/text.js";
import { causeOf } from "../terraform/file-system.js";
import { version } from "../version.js";
import { Arguments } from "./arguments.js";
import { lintCommand } from "./commands/lint.js";
import { renderCommand } from "./commands/render.js";
import { explainCommand, rulesCommand } from "./commands/rules.js";
import type { CommandName } from "./flags.js";
import { helpFor } from "./help.js";
import { EXIT, type Terminal } from "./terminal.js";

const HANDLERS: Readonly<Record<CommandName, (args: Arguments, terminal: Terminal) => number | Promise<number>>> = {
  lint: lintCommand,
  render: renderCommand,
  explain: explainCommand,
  rules: rulesCommand,
};

/** Runs a command line and gives its exit code. It never rejects. */
export async function main(argv: readonly string[], terminal: Terminal): Promise<number> {
  try {
    const args = new Arguments(argv);
    if (!args.has("help") && !args.has("version")) return await HANDLERS[args.command](args, terminal);
    terminal.out(`${args.has("help") ? await helpFor(args.command) : version()}\n`);
    return EXIT.clean;
  } catch (error) {
    const message = error instanceof UsageError ? error.message : `this is a bug in tfkubelint: ${causeOf(error)}`;
    for (const line of message.split("\n")) terminal.err(`tfkubelint: ${logLine(line)}\n`);
    return EXIT.incomplete;
  }
}
