import { readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { release } from "../helm/support.js";
import { repositoryWith, run, writeFiles } from "../support/command.js";
import { BAD, configMap, GOOD } from "../support/snippets.js";

const textAt = (cwd: string, name: string) => readFileSync(path.join(cwd, name), "utf8");

test.each(["v.yaml", "policy.json", ".git/config"])("a report of one folder does not replace %s", (name) => {
  const cwd = repositoryWith({
    "a/main.tf": release('values = [file("../v.yaml")]'),
    "b/main.tf": configMap(GOOD),
    "c/main.tf": 'resource "aws_iam_policy" "a" {\n  policy = file("../policy.json")\n}\n',
    [name]: "{}",
  });
  for (const command of ["lint", "render"]) {
    const { status, stderr } = run(cwd, [command, "b", "-o", name]);
    expect([status, stderr, textAt(cwd, name)]).toEqual([2, expect.stringContaining("is not written"), "{}"]);
  }
});

test.each(["json", "sarif", "junit", "gitlab"])(
  "a %s report is written again, though a root hashes every file",
  (format) => {
    const cwd = repositoryWith({
      "a/main.tf": 'locals {\n  sums = [for name in fileset("..", "*") : filesha1("../${name}")]\n}\n',
      "b/main.tf": configMap(BAD),
    });
    expect([1, 2].map(() => run(cwd, ["b", "-f", `${format}=report`]).status)).toEqual([1, 1]);
  },
);

test("a baseline of one folder keeps the entries of the others, and counts none twice", () => {
  const call = 'module "m" {\n  source = "../m"\n}\n';
  const cwd = repositoryWith({
    "a/main.tf": configMap(BAD) + call,
    "b/main.tf": configMap(BAD),
    "m/main.tf": configMap('"Other_Name"'),
  });
  run(cwd, ["--write-baseline", "known.json"]);
  writeFiles(cwd, { "a/main.tf": call });
  expect(run(cwd, ["a", "--write-baseline", "known.json"]).stderr).toContain("still 1 outside the given paths");
  expect(JSON.parse(textAt(cwd, "known.json"))).toMatchObject({
    entries: [
      { file: "b/main.tf", count: 1 },
      { file: "m/main.tf", count: 1 },
    ],
  });
});
