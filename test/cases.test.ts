import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { rules } from "../src/index.js";
import { pretty } from "../src/report/pretty.js";
import { pageNameOf } from "../src/report/rule-page.js";
import { RULES } from "../src/rules/index.js";
import { lintFiles } from "./support/lint.js";

const CASES = path.join(import.meta.dirname, "cases");

const REPORT = "report.txt";
const PLAIN = { rules, colour: false, warn: () => undefined };

function filesOf(folder: string) {
  const names = fs.readdirSync(folder, { recursive: true, encoding: "utf8" });
  const files = names.filter(
    (name) => name !== "before.yaml" && name !== REPORT && fs.statSync(path.join(folder, name)).isFile(),
  );
  return files.map((name) => [name, fs.readFileSync(path.join(folder, name), "utf8")] as const);
}

describe.each(RULES)("$id", ({ id }) => {
  const folder = path.join(CASES, id);
  const names = fs.existsSync(folder) ? fs.readdirSync(folder) : [];

  test("has a failing and a corrected case", () => {
    expect([...new Set(names.map((name) => name.split("-")[0]))].sort()).toEqual(["bad", "ok"]);
  });

  test.each(names)("%s", async (name) => {
    const files = filesOf(path.join(folder, name));
    const expected = files.flatMap(([file, text]) =>
      text.split("\n").flatMap((line, index) => (line.endsWith(`# expect: ${id}`) ? [`${file}:${index + 1}`] : [])),
    );
    const kubernetesVersion = /# lab: kubernetes (1\.\d+)/.exec(files.map(([, text]) => text).join())?.[1];
    const withoutHints = files.map(([file, text]) => [file, text.replace(/ *# (expect|lab):.*/g, "")]);
    const result = await lintFiles(Object.fromEntries(withoutHints), { kubernetesVersion });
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
