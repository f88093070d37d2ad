import { describe, expect, test } from "vitest";
import { lint, rules } from "../src/index.js";
import { pageNameOf, rulePage } from "../src/report/rule-page.js";
import { CACHES } from "./support/cases.js";
import { committed, writeFiles } from "./support/command.js";
import { lintFiles } from "./support/lint.js";

/** The code blocks under a heading. One that starts with a comment such as `# values.yaml` is that file. */
function filesUnder(page: string, heading: string) {
  const section = page.split(/^## /m).find((part) => part.startsWith(`${heading}\n`)) ?? "";
  const blocks = [...section.matchAll(/^```\w*\n(?:# (\S+\.\w+)\n)?([^]*?)^```/gm)];
  return Object.fromEntries(blocks.toReversed().map(([, name = "main.tf", text = ""]) => [name, text]));
}

function example(page: string, heading: string) {
  return { ...filesUnder(page, "The chart in the examples"), ...filesUnder(page, heading) };
}

/** A rule on changes has the commit to compare with on its page. */
function lintExample(id: string, heading: string) {
  const [files, earlier] = [example(rulePage(id), heading), filesUnder(rulePage(id), "The earlier commit")];
  if (Object.keys(earlier).length === 0) return lintFiles(files, CACHES);
  const cwd = committed({ ...filesUnder(rulePage(id), "The chart in the examples"), ...earlier });
  writeFiles(cwd, files);
  return lint({ cwd, since: "HEAD" });
}

describe.each(rules)("the page of $id", ({ id }) => {
  test("its failing example draws a finding", async () => {
    const { findings, errors } = await lintExample(id, "Failing");
    expect([errors, findings.map(({ rule }) => pageNameOf(rule))]).toEqual([[], expect.arrayContaining([id])]);
  });

  test("its corrected example has objects, and draws none", async () => {
    const files = example(rulePage(id), "Corrected");
    const { findings, errors } = await lintExample(id, "Corrected");
    expect(Object.values(files).join("\n")).toMatch(/^(resource|data) "/m);
    expect([...errors, ...findings]).toEqual([]);
  });

  test("it says when the rule stays silent", () => {
    expect(rulePage(id)).toMatch(new RegExp(`^# ${id}\\n[^]*^## When it stays silent$`, "m"));
  });
});
