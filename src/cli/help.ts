import { type Command, type CommandName, COMMANDS, COMMON_FLAGS, type Flag } from "./flags.js";

const EXAMPLES: [string, string][] = [
  ["tfkubelint", "Lint everything under this folder"],
  ["tfkubelint envs/prod --var-file prod.tfvars", "Lint one root with its inputs"],
  ["tfkubelint -f pretty -f sarif=lint.sarif", "Print findings, and write SARIF too"],
  ["tfkubelint --write-baseline baseline.json", "Accept today's findings"],
  ["tfkubelint --baseline baseline.json", "Report only new ones"],
  ["tfkubelint --watch", "Lint again on every save"],
  ["tfkubelint explain ingress-path", "Read about a rule"],
];

const EXIT_CODES = "Exit codes: 0 nothing at or above --fail-on, 1 findings, 2 the run is not complete.";

function section(title: string, rows: readonly (readonly [string, string])[]): string {
  const width = Math.max(...rows.map(([name]) => name.length));
  return [`${title}:`, ...rows.map(([name, meaning]) => `  ${name.padEnd(width)}  ${meaning}`)].join("\n");
}

function flagRow([name, { alias, type, choices, describe }]: [string, Flag]): [string, string] {
  return [
    `${alias ? `-${alias}, ` : "    "}--${name}${type === "string" ? " VALUE" : ""}`,
    choices ? `${describe} [one of: ${choices.join(", ")}]` : describe,
  ];
}

export function helpFor(name: CommandName): string {
  const { positionals, describe, flags }: Command = COMMANDS[name];
  const options = section("Options", Object.entries({ ...flags, ...COMMON_FLAGS }).map(flagRow));
  if (name !== "lint") return [`tfkubelint ${name} ${positionals}`.trim(), describe, options].join("\n\n");
  const commands = Object.entries(COMMANDS).map(
    ([other, command]) => [`tfkubelint ${other} ${command.positionals}`, command.describe] as const,
  );
  return [
    `tfkubelint ${positionals}`,
    "Finds mistakes in Terraform and OpenTofu code that manages Kubernetes.",
    section("Commands", commands),
    options,
    section("Examples", EXAMPLES),
    EXIT_CODES,
  ].join("\n\n");
}
