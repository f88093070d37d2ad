import { locationOf, locationText } from "../../engine/findings/locations.js";
import { OWN_GROUP } from "../../engine/own-rules.js";
import { UsageError } from "../../engine/result.js";
import { ruleOf } from "../../engine/rule.js";
import { openGivenPaths } from "../../engine/run/project.js";
import { textOf } from "../../files/source.js";
import { rules } from "../../index.js";
import { filedDocuments } from "../../kubernetes/sources/filed.js";
import { logLine } from "../../report/escape.js";
import { rulePage } from "../../report/rule-page.js";
import { GROUPS, RULES } from "../../rules/index.js";
import { POLICY_PREFIX } from "../../kubernetes/policies/policies.js";
import { didYouMean } from "../../support/nearest.js";
import type { Arguments } from "../arguments.js";
import { EXIT, type Terminal } from "../terminal.js";

/** Each line is a rule and starts with its id, so that a script can read the list. */
export function rulesCommand(_args: Arguments, terminal: Terminal): number {
  const groups = [...GROUPS, OWN_GROUP];
  const idWidth = Math.max(...rules.map(({ id }) => id.length));
  const groupWidth = Math.max(...groups.map(({ name }) => name.length));
  for (const { name, rules: own } of groups) {
    for (const { id, level, summary, fixable } of own)
      terminal.out(
        `${id.padEnd(idWidth)}  ${level.padEnd(7)}  ${fixable ? "fix" : "   "}  ${name.padEnd(groupWidth)}  ${summary}\n`,
      );
  }
  return EXIT.clean;
}

/** The policy as its file has it: that is all that we know of it. */
function policyPage(name: string, args: Arguments, { cwd }: Terminal): string {
  const { loader, settings } = openGivenPaths({ cwd, config: args.get("config") }, RULES);
  const { documents } = filedDocuments(loader, settings.forRoot(cwd).filed.policies);
  const policies = new Map(
    documents
      .filter((one) => one.get("kind").text === "ValidatingAdmissionPolicy")
      .map((one) => [one.get("metadata", "name").text ?? "", one]),
  );
  const range = policies.get(name)?.range;
  if (!range)
    throw new UsageError(
      `the config's "policies" have no policy "${name}"${didYouMean(name, policies.keys())}; "tfkubelint explain admission-policy" says where policies come from`,
    );
  const text = textOf(range).split(/\r?\n/).map(logLine).join("\n");
  return `# ${POLICY_PREFIX}${logLine(name)}\n\nA policy of this repository, in ${logLine(locationText(locationOf(range, cwd)))}.\n\n\`\`\`yaml\n${text}\n\`\`\`\n`;
}

export function explainCommand(args: Arguments, terminal: Terminal): number {
  const [id] = args.positionals;
  const ids = rules.map((rule) => rule.id);
  if (id === undefined) throw new UsageError('explain needs a rule; "tfkubelint rules" lists them');
  if (!ruleOf(id, rules)) throw new UsageError(`"${id}" is not a rule${didYouMean(id, ids)}`);
  terminal.out(
    id.startsWith(POLICY_PREFIX) ? policyPage(id.slice(POLICY_PREFIX.length), args, terminal) : rulePage(id),
  );
  return EXIT.clean;
}
