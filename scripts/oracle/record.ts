// Asks `terraform console` for the value of each generated expression, and writes the answers as fixtures.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { generateExpressions, generateVariables, seeded } from "./generate.js";
import { FILES, TEMPLATE } from "./grammar.js";

const terraform = process.env.TERRAFORM ?? "terraform";
const random = seeded(Number(process.env.SEED ?? 1));
const expressions = generateExpressions(random, 30);
const variables = generateVariables(random, 12);

/** Each answer is JSON, or null where Terraform fails. */
function ask(questions: readonly string[]): (string | null)[] {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "tfkubelint-oracle-"));
  const configuration = [
    `variable "template" { default = ${JSON.stringify(TEMPLATE).replaceAll("${", () => "$${")} }`,
    ...variables.map(({ type, value }, index) => `variable "v${index}" {\ntype = ${type}\ndefault = ${value}\n}`),
    `locals {\nanswers = [\n${questions.map((text) => `try(nonsensitive(jsonencode(${text})), null),`).join("\n")}\n]\n}`,
  ];
  try {
    for (const [name, content] of Object.entries({ ...FILES, "main.tf": configuration.join("\n") })) {
      fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
      fs.writeFileSync(path.join(folder, name), content);
    }
    const input = "nonsensitive(base64encode(jsonencode(local.answers)))";
    const env = { ...process.env, CHECKPOINT_DISABLE: "1" };
    const output = execFileSync(terraform, ["console"], {
      cwd: folder,
      env,
      input,
      encoding: "utf8",
      maxBuffer: 1 << 28,
    });
    return JSON.parse(Buffer.from(JSON.parse(output) as string, "base64").toString()) as (string | null)[];
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
}

function write(name: string, rows: readonly unknown[]): void {
  const target = new URL(`../../test/fixtures/${name}`, import.meta.url);
  fs.writeFileSync(target, rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
  console.log(`${name}: ${rows.length} answers`);
}

const answers = ask([...expressions, ...variables.map((_, index) => `var.v${index}`)]);
write(
  "expressions.jsonl",
  expressions.map((text, index) => [text, answers[index]]),
);
write(
  "variables.jsonl",
  variables.map(({ type, value }, index) => [type, value, answers[expressions.length + index]]),
);
