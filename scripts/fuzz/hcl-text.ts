/** Seeded choices, so that a find can be made again. */
export class Dice {
  constructor(private state: number) {}

  below(bound: number): number {
    this.state = (Math.imul(this.state, 1664525) + 1013904223) >>> 0;
    return Math.floor((this.state / 2 ** 32) * bound);
  }

  pick<T>(options: readonly T[]): T {
    return options[this.below(options.length)] as T;
  }

  some(most: number, make: (index: number) => string, separator = ""): string {
    return Array.from({ length: this.below(most + 1) }, (_, index) => make(index)).join(separator);
  }
}

const NAMES = ["a", "var.x", "local.l", "b-c", "_d", "größe", "in", "if", "each.key", "__proto__", "e1"];
const KEYS = ["a", "b-c", '"c.d"', "(var.x)", "null", "1", "in", "__proto__"];
const ATOMS = ["0", "1", "42", "1.5", "1e3", "2.5E-1", "true", "false", "null", '""', '"x"', "[]", "{}"];
const OPERATORS = ["+", "-", "*", "/", "%", "==", "!=", "<", "<=", ">", ">=", "&&", "||"];
const STEPS = [".a", ".0", "[0]", '["k"]', "[*]", ".*", ".b-c"];
const FUNCTIONS = [
  "length",
  "merge",
  "concat",
  "try",
  "can",
  "format",
  "split",
  "join",
  "lookup",
  "toset",
  "range",
  "yamldecode",
  "jsonencode",
  "regex",
  "provider::p::f",
];
const TEXTS = ["a", " ", "b c", "é🚀", "$", "%", "$${", "%%{", "}", "#", "/*", "~", "- k: v"];
const ESCAPES = ["\\n", '\\"', "\\\\", "\\u00e9", "\\U0001F680"];
const GAPS = [" ", " ", " ", "", "\t", " /* c */ "];
const BREAKS = [" ", "\n", " # c\n", " // c\r\n"];
const NOISE = [
  ..."{}[]()\"$%~.,:=?*-<>!#/\\\n\r\t 0ae&|;'",
  "${",
  "%{",
  "<<",
  "...",
  "=>",
  "::",
  "for ",
  "EOT",
  "\n\n",
];

function template(dice: Dice, depth: number, isQuoted: boolean): string {
  const strip = (): string => dice.pick(["", "", "~"]);
  const directive = (text: string): string => `%{${strip()} ${text} ${strip()}}`;
  const inner = (): string => template(dice, depth - 1, isQuoted);
  return dice.some(3, () => {
    switch (dice.below(depth > 0 ? 7 : 3)) {
      case 0:
        return isQuoted ? dice.pick(ESCAPES) : dice.pick(["\n", "\n  ", '"', "\\"]);
      case 3:
      case 4:
        return ` \${${strip()}${expressionText(dice, depth - 1)}${strip()}}`;
      case 5:
        return ` ${directive(`if ${expressionText(dice, depth - 1)}`)}${inner()} ${dice.below(2) ? `${directive("else")}${inner()} ` : ""}${directive("endif")}`;
      case 6:
        return ` ${directive(`for a in ${expressionText(dice, depth - 1)}`)}${inner()} ${directive("endfor")}`;
      default:
        return dice.pick(TEXTS);
    }
  });
}

function heredoc(dice: Dice, depth: number): string {
  return `<<${dice.pick(["", "-"])}EOT\n  ${template(dice, depth, false)}\n${dice.pick(["", "  "])}EOT`;
}

export function expressionText(dice: Dice, depth: number): string {
  const inner = (): string => expressionText(dice, depth - 1);
  const loop = (): string => `for ${dice.pick(["a", "k, a"])} in ${inner()} :`;
  const filter = (): string => (dice.below(2) ? ` if ${inner()}` : "");
  const gap = dice.pick(GAPS);
  const line = dice.pick(BREAKS);
  const forms: (() => string)[] = [
    () => dice.pick(ATOMS),
    () => dice.pick(NAMES) + dice.some(2, () => dice.pick(STEPS)),
    () => `"${template(dice, depth, true)}"`,
    () => `${inner()} ${dice.pick(OPERATORS)}${gap}${inner()}`,
    () => `${dice.pick(["-", "!"])}${inner()}`,
    () => `${inner()} ?${gap}${inner()} : ${inner()}`,
    () => `(${line}${inner()}${line})${dice.some(1, () => dice.pick(STEPS))}`,
    () => `[${dice.some(3, inner, `,${line}`)}${line}]`,
    () =>
      `{${line}${dice.some(3, () => `${dice.pick(KEYS)}${gap}${dice.pick(["=", ":"])} ${inner()}`, dice.pick([", ", "\n"]))}${line}}`,
    () =>
      `${dice.pick(FUNCTIONS)}(${inner()}${dice.some(2, () => `,${line}${inner()}`)}${dice.pick(["", "", ",", "..."])})`,
    () => `[${loop()}${line}${inner()}${filter()}]`,
    () => `{${line}${loop()} ${inner()} => ${inner()}${dice.pick(["", " ..."])}${filter()}}`,
    () => `(${heredoc(dice, depth - 1)}\n)`,
  ];
  return dice.pick(depth > 0 ? forms : forms.slice(0, 3))();
}

/** A file of attributes and blocks. Nearly all of them are valid. */
export function bodyText(dice: Dice, depth = 2): string {
  return dice.some(3, (index) => {
    const name = `n${index}`;
    const header = name + dice.some(2, () => dice.pick([' "label"', " bare", ' "é \\" x"']));
    const end = dice.pick(["\n", "\n\n", "\r\n", " # c\n"]);
    switch (dice.below(depth > 0 ? 7 : 4)) {
      case 0:
        return `${name} = ${heredoc(dice, 1)}\n`;
      case 4:
        return `${header} {${dice.below(2) ? ` a = ${expressionText(dice, 1)} ` : ""}}${end}`;
      case 5:
      case 6:
        return `${header} {${end}${bodyText(dice, depth - 1)}}${end}`;
      default:
        return `${name}${dice.pick(GAPS)}= ${expressionText(dice, 2)}${end}`;
    }
  });
}

/** A text with a slip or two of the hand. */
export function damaged(dice: Dice, text: string): string {
  const characters = [...text];
  for (let slips = 1 + dice.below(2); slips > 0; slips -= 1) {
    characters.splice(dice.below(characters.length + 1), dice.below(2), dice.below(3) ? dice.pick(NOISE) : "");
  }
  return characters.join("");
}
