import { UsageError } from "../../engine/result.js";
import { rules } from "../../index.js";
import { FORMATS } from "../../report/index.js";
import type { Arguments } from "../arguments.js";
import { type Command, COMMANDS, COMMON_FLAGS, type Flag } from "../flags.js";
import { EXIT, type Terminal } from "../terminal.js";

const SHELLS: ReadonlyMap<string, () => string> = new Map([
  ["bash", bash],
  ["zsh", () => `autoload -U +X bashcompinit && bashcompinit\n${bash()}`],
  ["fish", fish],
]);

interface Completions {
  readonly command: string;
  readonly flags: readonly (Flag & { readonly name: string })[];
  /** What may follow the command, besides paths. */
  readonly words: string;
}

function completions(): Completions[] {
  const words: Readonly<Record<string, readonly string[]>> = {
    lint: Object.keys(COMMANDS),
    explain: rules.map(({ id }) => id),
    completion: [...SHELLS.keys()],
  };
  return Object.entries<Command>(COMMANDS).map(([command, { flags }]) => ({
    command,
    flags: Object.entries({ ...flags, ...COMMON_FLAGS }).map(([name, flag]) => ({
      ...flag,
      name,
      choices: name === "format" ? [...FORMATS.keys()] : flag.choices,
    })),
    words: words[command]?.join(" ") ?? "",
  }));
}

function bash(): string {
  // `lint` is what runs when no command is named, so it comes last and matches anything.
  const commands = completions()
    .toReversed()
    .map(
      ({ command, flags, words }) =>
        `    ${command === "lint" ? "*" : command}) flags="${flags.map(({ name }) => `--${name}`).join(" ")}"; offers="${words}" ;;`,
    );
  const values = completions()
    .flatMap(({ flags }) => flags.filter(({ type }) => type === "string"))
    .map(
      ({ name, alias, choices = [] }) => `    --${name}${alias ? `|-${alias}` : ""}) offers="${choices.join(" ")}" ;;`,
    );
  return `_tfkubelint() {
  local current="\${COMP_WORDS[COMP_CWORD]}" flags offers
  case "\${COMP_WORDS[1]}" in
${commands.join("\n")}
  esac
  case "\${COMP_WORDS[COMP_CWORD-1]}" in
${[...new Set(values)].join("\n")}
    tfkubelint|explain|completion) ;;
    *) offers="" ;;
  esac
  case "$current" in -*) offers="$flags" ;; esac
  COMPREPLY=($(compgen -W "$offers" -- "$current"))
}
complete -o default -F _tfkubelint tfkubelint
`;
}

function fish(): string {
  const others = Object.keys(COMMANDS).filter((command) => command !== "lint");
  const quoted = (text: string): string => `'${text.replace(/['\\]/g, "\\$&")}'`;
  return completions()
    .flatMap(({ command, flags, words }) => {
      const when =
        command === "lint"
          ? `not __fish_seen_subcommand_from ${others.join(" ")}`
          : `__fish_seen_subcommand_from ${command}`;
      const options = flags.map(({ name, alias, type, choices, describe }) =>
        [
          `-l ${name}`,
          alias && `-s ${alias}`,
          choices ? `-x -a ${quoted(choices.join(" "))}` : type === "string" && "-r",
          `-d ${quoted(describe)}`,
        ]
          .filter(Boolean)
          .join(" "),
      );
      const offers = words ? [`${command === "lint" ? "" : "-f "}-a ${quoted(words)}`] : [];
      return [...offers, ...options].map((rest) => `complete -c tfkubelint -n ${quoted(when)} ${rest}\n`);
    })
    .join("");
}

export function completionCommand({ positionals: [shell = ""] }: Arguments, terminal: Terminal): number {
  const script = SHELLS.get(shell);
  if (!script) throw new UsageError(`completion needs a shell: ${[...SHELLS.keys()].join(", ")}`);
  terminal.out(script());
  return EXIT.clean;
}
