import path from "node:path";
import { describe, expect, test } from "vitest";
import { rules } from "../src/index.js";
import { pretty } from "../src/report/pretty.js";
import { pageNameOf } from "../src/report/rule-page.js";
import { RULES } from "../src/rules/index.js";
import { caseNames, caseOf, CASES, REPORT } from "./support/cases.js";
import { lintFiles } from "./support/lint.js";

const PLAIN = { rules, colour: false, warn: () => undefined };

// test/changes has the cases of the rules on changes.
describe.each(RULES.filter(({ isOnChanges }) => !isOnChanges))("$id", ({ id }) => {
  const folder = path.join(CASES, id);
  const names = caseNames(id);

  test("has a failing and a corrected case", () => {
    expect([...new Set(names.map((name) => name.split("-")[0]))].sort()).toEqual(["bad", "ok"]);
  });

  test.each(names)("%s", async (name) => {
    const { written, files, options } = caseOf(id, name);
    const expected = written.flatMap(([file, text]) =>
      text.split("\n").flatMap((line, index) => (line.endsWith(`# expect: ${id}`) ? [`${file}:${index + 1}`] : [])),
    );
    const result = await lintFiles(files, options);
    const { findings, errors } = result;
    const places = findings
      .filter(({ rule }) => pageNameOf(rule) === id)
      .map(({ location }) => `${location.file}:${location.line}`);
    expect(errors).toEqual([]);
    expect(new Set(places)).toEqual(new Set(expected));
    expect(expected.length > 0).toBe(name.startsWith("bad-"));
    if (name.startsWith("ok-")) expect(findings.filter(({ level }) => level === "error")).toEqual([]);
    // A message is reviewed like code: `npx vitest run test/cases.test.ts --update` renews these reports.
    else await expect(pretty(result, PLAIN)).toMatchFileSnapshot(path.join(folder, name, REPORT));
  });
});
