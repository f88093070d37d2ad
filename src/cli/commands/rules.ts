import { UsageError } from "../../engine/result.js";
import { rules } from "../../index.js";
import { didYouMean } from "../../nearest.js";
import { rulePage } from "../../report/rule-page.js";
import type { Arguments } from "../arguments.js";
import { EXIT, type Terminal } from "../terminal.js";

export function rulesCommand(_args: Arguments, terminal: Terminal): number {
  const width = Math.max(...rules.map(({ id }) => id.length));
  terminal.out(
    rules
      .map(
        ({ id, level, summary, fixable }) =>
          `${id.padEnd(width)}  ${level.padEnd(7)}  ${fixable ? "fix" : "   "}  ${summary}\n`,
      )
      .join(""),
  );
  return EXIT.clean;
}

export function explainCommand({ positionals: [id] }: Arguments, terminal: Terminal): number {
  const ids = rules.map((rule) => rule.id);
  if (id === undefined) throw new UsageError('explain needs a rule; "tfkubelint rules" lists them');
  if (!ids.includes(id)) throw new UsageError(`"${id}" is not a rule${didYouMean(id, ids)}`);
  terminal.out(rulePage(id));
  return EXIT.clean;
}
