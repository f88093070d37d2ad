import { readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { baselineOf, lint, type LintOptions } from "../../src/index.js";
import { repositoryWith, run, writeFiles } from "../support/command.js";
import { lintFiles, PROJECT } from "../support/lint.js";
import { BAD, BROKEN, configMap, GOOD, RACE } from "../support/snippets.js";

type Files = Record<string, string>;
const OLD = configMap(BAD);

async function after(before: Files, now: Files, options: LintOptions = {}) {
  const text = baselineOf(await lintFiles(before), "baseline.json");
  const { findings, baseline } = await lintFiles(
    { ...now, "baseline.json": text },
    { baseline: path.join(PROJECT, "baseline.json"), ...options },
  );
  return { new: findings.map(({ location }) => location.file), stale: baseline?.stale.map(({ file }) => file) };
}

test.each<[string, Files]>([
  ["moved lines", { "a/main.tf": `\n# A comment\n${OLD}` }],
  [
    "other spacing and a comment",
    { "a/main.tf": OLD.replace(`= ${BAD}`, `     = ${BAD} # old`).replaceAll("\n", "\r\n") },
  ],
  ["a move to another file of the module", { "a/main.tf": "", "a/maps.tf": OLD }],
  ["a renamed file and folder", { "b/maps.tf": OLD }],
])("an entry survives %s", async (_, now) => {
  expect(await after({ "a/main.tf": OLD }, now)).toEqual({ new: [], stale: [] });
});

test.each<[string, Files, string[], string[]]>([
  ["a copy in another module is new", { "a/main.tf": OLD, "0/main.tf": OLD }, ["0/main.tf"], []],
  ["another block is new", { "a/main.tf": OLD + configMap('"Also_Bad"', "other") }, ["a/main.tf"], []],
  ["another mistake in the same place is new", { "a/main.tf": configMap('"Also_Bad"') }, ["a/main.tf"], ["a/main.tf"]],
  [
    "a cure here excuses nothing elsewhere",
    { "a/main.tf": configMap(GOOD), "b/main.tf": OLD },
    ["b/main.tf"],
    ["a/main.tf"],
  ],
  ["a deleted file is stale", { "b/main.tf": "" }, [], ["a/main.tf"]],
  ["a broken file is not stale", { "a/main.tf": BROKEN }, [], []],
])("%s", async (_, now, fresh, stale) => {
  expect(await after({ "a/main.tf": OLD }, now)).toEqual({ new: fresh, stale });
});

test("duplicates are counted", async () => {
  const called = (times: number) => ({
    "m/main.tf": `variable "n" {}\n${configMap("var.n")}`,
    "main.tf": Array.from(
      { length: times },
      (_, index) => `module "m${index}" {\n  source = "./m"\n  n = "Bad_${index}"\n}\n`,
    ).join(""),
  });
  expect(JSON.parse(baselineOf(await lintFiles(called(2)), "b.json")).entries).toMatchObject([{ count: 2 }]);
  expect(await after(called(2), called(3))).toEqual({ new: ["m/main.tf"], stale: [] });
  expect(await after(called(2), called(1))).toEqual({ new: [], stale: ["m/main.tf"] });
});

test("a run in one folder matches its entries, and calls no others stale", async () => {
  const files = { "a/main.tf": OLD, "b/main.tf": OLD };
  expect(await after(files, files, { cwd: path.join(PROJECT, "a") })).toEqual({ new: [], stale: [] });
});

test("the file depends on neither order, wording nor secrets", async () => {
  const result = await lintFiles({ "a.tf": OLD, "b.tf": RACE });
  const findings = result.findings.toReversed().map((finding) => ({ ...finding, message: "", help: "" }));
  expect(baselineOf({ ...result, findings }, "b.json")).toBe(baselineOf(result, "b.json"));
  const withSecret = async (secret: string) =>
    baselineOf(await lintFiles(configMap(`sensitive("${secret}")`)), "b.json");
  expect(await withSecret("Hunter_2")).toContain("invalid-name");
  expect(await withSecret("Hunter_2")).toBe(await withSecret("A_Longer_One"));
});

test.each([
  ["<<<<<<< HEAD", "not valid JSON"],
  ["null", 'needs a "version"'],
  ['{ "version": 2 }', "upgrade tfkubelint"],
  ['{ "version": 1, "entries": [{ "file": "a" }] }', "entry 1 needs"],
])("%s is refused", async (text, message) => {
  await expect(lintFiles({ "main.tf": OLD, "b.json": text }, { baseline: "b.json" })).rejects.toThrow(message);
});

test("a file of format 1 still matches: never write this fixture again", async () => {
  const { baseline } = await lint({ cwd: "test/fixtures/baseline-format-1", baseline: "baseline.json" });
  expect(baseline).toEqual({ matched: 2, stale: [] });
});

test("the command writes one, reads it, reports stale entries and keeps it when a run is not complete", () => {
  const folder = repositoryWith({ "main.tf": OLD });
  expect(run(folder, ["--baseline", "b.json"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("does not exist"),
  });
  expect(run(folder, ["--write-baseline", "b.json"])).toMatchObject({ status: 0, stdout: "" });
  expect(run(folder, ["--baseline", "b.json"])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("(1 in the baseline)"),
  });
  writeFiles(folder, { "main.tf": configMap(GOOD) });
  expect(run(folder, ["--baseline", "b.json"])).toMatchObject({
    status: 0,
    stderr: expect.stringContaining("main.tf: stale baseline entry: invalid-name"),
  });
  writeFiles(folder, { "main.tf": BROKEN });
  expect(run(folder, ["--write-baseline", "b.json"]).status).toBe(2);
  expect(readFileSync(path.join(folder, "b.json"), "utf8")).toContain("invalid-name");
});
