import { describe, expect, test } from "vitest";
import { rules } from "../src/index.js";
import { rulePage } from "../src/report/rule-page.js";
import { findingsOf, lintFiles } from "./support/lint.js";

function example(page: string, heading: string) {
  return new RegExp(`^## ${heading}\\n[^]*?\`\`\`hcl\\n([^]*?)\`\`\``, "m").exec(page)?.[1] ?? "";
}

describe.each(rules)("the page of $id", ({ id }) => {
  test("its failing example draws a finding", async () => {
    expect(await findingsOf(id, example(rulePage(id), "Failing"))).not.toEqual([]);
  });

  test("its corrected example has objects, and draws none", async () => {
    const text = example(rulePage(id), "Corrected");
    const { findings, errors } = await lintFiles(text);
    expect(text).toMatch(/^(resource|data) "/m);
    expect([...errors, ...findings]).toEqual([]);
  });

  test("it says when the rule stays silent", () => {
    expect(rulePage(id)).toMatch(new RegExp(`^# ${id}\\n[^]*^## When it stays silent$`, "m"));
  });
});
