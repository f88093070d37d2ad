// Writes the index of the rules; with --check, fails if it is stale.
import { readFileSync, writeFileSync } from "node:fs";
import { format, resolveConfig } from "prettier";
import { rules } from "../../src/index.js";

const FILE = "docs/rules/README.md";

const rows = rules.map(
  ({ id, level, fixable, summary }) =>
    `| [${id}](${id}.md) | ${level} | ${fixable ? "yes" : ""} | ${summary.replace(/[|<*]/g, "\\$&")} |`,
);
const page = `# Rules

<!-- Made by \`npm run docs:rules\`. -->

All ${rules.length} rules are on by default. \`tfkubelint explain RULE\` prints a rule's page. The level is the rule's usual one: a
finding can be milder when it depends on the provider's version or on a variable's default.

| Rule | Level | Fix | What it checks |
| --- | --- | --- | --- |
${rows.join("\n")}
`;
const text = await format(page, { ...(await resolveConfig(FILE)), filepath: FILE });

if (!process.argv.includes("--check")) writeFileSync(FILE, text);
else if (readFileSync(FILE, "utf8") !== text) {
  console.error(`${FILE} is stale: run "npm run docs:rules".`);
  process.exitCode = 1;
}
