import path from "node:path";
import { suppressionsIn } from "../../src/engine/suppress/comments.js";
import { parseExpression, parseFile, parseTemplate } from "../../src/hcl/parser.js";
import { SyntaxFailure } from "../../src/hcl/scanner.js";
import { lint, overlay } from "../../src/index.js";
import { admittedRange, shareIn } from "../../src/terraform/version-constraint.js";
import { checkGitops, gitopsText } from "./gitops.js";
import { bodyText, damaged, type Dice, expressionText } from "./hcl-text.js";
import { referenceParse } from "./reference-parser.js";

/** Makes inputs, and throws if the product mishandles one. */
export interface Target {
  /** Its inputs in a run of a million. */
  readonly share: number;
  make(dice: Dice): string;
  check(text: string): void | Promise<void>;
}

const ROOT = path.resolve("/fuzz");
const COMMENT_PIECES = [
  "# ",
  "// ",
  "/* ",
  " */",
  "tfkubelint-ignore",
  "tfkubelint-ignore-file",
  ":",
  " a-b",
  ",",
  " -- ",
  "\n",
  "\r\n",
  " ",
  "k: v",
  "- ",
  "a = 1",
  "b {",
  "}",
  '"',
];
const CONSTRAINT_PIECES = [
  "=",
  "!=",
  ">",
  ">=",
  "<",
  "<=",
  "~>",
  " ",
  ",",
  ", ",
  "v",
  "0",
  "2",
  "2.25",
  "2.24.0",
  "3.0.0-rc1",
  ".",
  "999999999999",
  "*",
];

function sometimesDamaged(dice: Dice, text: string): string {
  return dice.below(2) ? damaged(dice, text) : text;
}

function parses(parse: () => unknown): boolean {
  try {
    parse();
    return true;
  } catch (error) {
    if (error instanceof SyntaxFailure) return false;
    throw error;
  }
}

function moduleWith(expression: string): string {
  const value = `(\n${expression}\n)`;
  return `variable "x" {}
locals {
  l = { a = [1, "b"], k = var.x }
  v = ${value}
}
resource "kubernetes_manifest" "a" {
  for_each = local.v
  manifest = { apiVersion = "v1", kind = "Service", metadata = { name = local.v, labels = local.v }, spec = { ports = ${value} } }
}
resource "kubernetes_ingress_v1" "a" {
  metadata {
    name = local.v
  }
  spec {
    dynamic "tls" {
      for_each = local.v
      content {
        hosts = tls.value
      }
    }
  }
}
resource "kubectl_manifest" "a" {
  count     = local.v
  yaml_body = local.v
}
`;
}

export const TARGETS: Readonly<Record<string, Target>> = {
  "HCL beside @cdktf/hcl2json": {
    share: 300_000,
    make: (dice) => sometimesDamaged(dice, bodyText(dice)),
    async check(text) {
      const isValid = parseFile({ path: "", text }).problems.length === 0;
      if (isValid !== ((await referenceParse(text)) !== undefined))
        throw new Error(`only we ${isValid ? "accept" : "refuse"} it`);
    },
  },
  templates: {
    share: 190_000,
    make: (dice) => damaged(dice, expressionText(dice, 3)),
    check: (text) => void parses(() => parseTemplate({ path: "", text })),
  },
  "suppression comments": {
    share: 200_000,
    make: (dice) => dice.some(14, () => dice.pick(COMMENT_PIECES)),
    check(text) {
      const file = { path: "", text };
      for (const { scope } of [...suppressionsIn(file), ...suppressionsIn(file, parseFile(file))]) {
        if (scope.start > scope.end || scope.end > text.length) throw new Error("a scope lies outside the file");
      }
    },
  },
  "version constraints": {
    share: 200_000,
    make: (dice) => dice.some(8, () => dice.pick(CONSTRAINT_PIECES)),
    check(text) {
      const range = admittedRange([text]);
      if (range !== undefined && shareIn(range, {}) !== "all") throw new Error("a range admits what is no release");
    },
  },
  "kustomize, Argo CD and Flux": { share: 10_000, make: gitopsText, check: checkGitops },
  "the evaluator and the rules": {
    share: 100_000,
    make(dice) {
      for (;;) {
        const text = expressionText(dice, 3);
        if (parses(() => parseExpression({ path: "", text }))) return text;
      }
    },
    async check(text) {
      const { errors } = await lint({
        cwd: ROOT,
        fileSystem: overlay(new Map([[path.join(ROOT, "main.tf"), moduleWith(text)]])),
      });
      const unexpected = errors.find(({ message }) => !message.includes("past the limit"));
      if (unexpected) throw new Error(unexpected.message);
    },
  },
};

/** Gives each mishandled input, with what went wrong. */
export async function fuzz(target: Target, dice: Dice, inputs: number): Promise<string[]> {
  const finds: string[] = [];
  for (let round = 0; round < inputs; round += 1) {
    const text = target.make(dice);
    try {
      await target.check(text);
    } catch (error) {
      finds.push(`${JSON.stringify(text)}: ${String(error)}`);
    }
  }
  return finds;
}
