// Writes the index of the rules; with --check, fails if it is stale.
import { readFileSync, writeFileSync } from "node:fs";
import { format, resolveConfig } from "prettier";
import { OWN_GROUP } from "../../src/engine/own-rules.js";
import { rules } from "../../src/index.js";
import { GROUPS } from "../../src/rules/index.js";

const FILE = "docs/rules/README.md";

const sections = [...GROUPS, OWN_GROUP].map(({ name, subject, rules: own }) => {
  const rows = own.map(
    ({ id, level, fixable, summary }) =>
      `| [${id}](${id}.md) | ${level} | ${fixable ? "yes" : ""} | ${summary.replace(/[|<*]/g, "\\$&")} |`,
  );
  return `## ${name}\n\n${subject}.\n\n| Rule | Level | Fix | What it checks |\n| --- | --- | --- | --- |\n${rows.join("\n")}\n`;
});
const page = `# Rules

<!-- Made by \`npm run docs:rules\`. -->

All ${rules.length} rules are on by default. \`tfkubelint explain RULE\` prints a rule's page. The level is the rule's usual one: a
finding can be milder when it depends on the provider's version or on a variable's default.

${sections.join("\n")}`;
const text = await format(page, { ...(await resolveConfig(FILE)), filepath: FILE });

if (!process.argv.includes("--check")) writeFileSync(FILE, text);
else if (readFileSync(FILE, "utf8") !== text) {
  console.error(`${FILE} is stale: run "npm run docs:rules".`);
  process.exitCode = 1;
}
