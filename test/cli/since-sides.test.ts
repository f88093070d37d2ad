import { existsSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { baselineOf, lint, type LintOptions } from "../../src/index.js";
import { committed, git, repositoryWith, run, writeFiles } from "../support/command.js";
import { BAD, configMap, GOOD } from "../support/snippets.js";

const NAMED = `variable "n" {}\n${configMap("var.n")}`;
const added = async (cwd: string, options: LintOptions = {}) =>
  (await lint({ cwd, since: "HEAD", ...options })).findings;

function commitAll(cwd: string) {
  git(cwd, "add", "-A");
  git(cwd, "commit", "-m", "next");
}

test("a finding is new in an environment that did not have it", async () => {
  const cwd = committed({
    ".tfkubelint.yaml": 'environments: ["e/*.tfvars"]',
    "main.tf": `variable "on" {}\n${configMap(BAD).replace("{\n", "{\n  count = var.on ? 1 : 0\n")}`,
    "e/dev.tfvars": "on = true\n",
    "e/prod.tfvars": "on = false\n",
  });
  writeFiles(cwd, { "e/prod.tfvars": "on = true\n" });
  expect(await added(cwd)).toMatchObject([{ varFiles: ["e/prod.tfvars"] }]);
});

test("a new environment is blamed for its own bad value, and a renamed one is not", async () => {
  const values = `n = ${BAD}\n`;
  const cwd = committed({ ".tfkubelint.yaml": 'environments: ["e/*"]', "main.tf": NAMED, "e/dev.tfvars": values });
  writeFiles(cwd, { "e/prod.tfvars": values });
  expect(await added(cwd)).toMatchObject([{ varFiles: ["e/prod.tfvars"] }]);
  git(cwd, "rm", "e/dev.tfvars");
  expect(await added(cwd)).toEqual([]);
});

test("a hook's index is not used in a submodule", () => {
  const cwd = committed({ "a/main.tf": configMap(GOOD) });
  git(cwd, "-c", "protocol.file.allow=always", "submodule", "add", committed({ "main.tf": configMap(BAD) }), "m");
  commitAll(cwd);
  writeFiles(cwd, { "m/main.tf": `# note\n${configMap(BAD)}` });
  const env = { PATH: process.env.PATH ?? "", GIT_INDEX_FILE: ".git/index", GIT_DIR: path.join(cwd, ".git") };
  expect(run(cwd, ["--since", "HEAD"], env)).toMatchObject({ status: 0, stderr: "" });
});

test("the commit is linted without a file of a flag that it lacks", async () => {
  const cwd = committed({ "main.tf": NAMED + configMap(BAD, "old") });
  writeFiles(cwd, { "ci.tfvars": 'n = "Bad_X"\n', "ci.yaml": "{}" });
  expect(await added(cwd, { config: "ci.yaml" })).toEqual([]);
  expect(await added(cwd, { varFiles: ["ci.tfvars"] })).toMatchObject([{ location: { line: 4 } }]);
});

test.each([
  ["a", "b", "b"],
  ["a/main.tf", "a/core.tf", "a/core.tf"],
  ["a/main.tf", "c/more.tf", "c"],
])("after a move of %s to %s, the path %s has no new finding", async (from, to, given) => {
  const cwd = committed({ "a/main.tf": configMap(BAD), "c/main.tf": configMap(GOOD, "other") });
  git(cwd, "mv", from, to);
  expect(await added(cwd, { paths: [given] })).toEqual([]);
});

test("no git filter is run, and a file that the commit has encrypted is named", async () => {
  const cwd = committed({ "main.tf": NAMED, "terraform.tfvars": "\0GITCRYPT\0abc" });
  const trace = path.join(repositoryWith({}), "ran");
  git(cwd, "config", "filter.git-crypt.clean", `touch '${trace}'; cat`);
  git(cwd, "config", "filter.git-crypt.required", "true");
  writeFiles(cwd, { ".gitattributes": "*.tfvars filter=git-crypt\n", "terraform.tfvars": `n = ${BAD}\n` });
  const { skipped } = await lint({ cwd, since: "HEAD" });
  expect([skipped, existsSync(trace)]).toMatchObject([[{ reason: "sealed-earlier" }], false]);
});

test.each<Record<string, string>>([{ ".tfkubelint.yaml": "{}" }, { "known.json": '{ "version": 1, "entries": [] }' }])(
  "a finding that the baseline no longer accepts is new: %j",
  async (changes) => {
    const cwd = committed({ "main.tf": configMap(BAD) });
    const known = baselineOf(await lint({ cwd }), "known.json");
    writeFiles(cwd, { "known.json": known, ".tfkubelint.yaml": "baseline: known.json" });
    commitAll(cwd);
    expect(await added(cwd)).toEqual([]);
    writeFiles(cwd, changes);
    expect(await added(cwd)).toHaveLength(1);
  },
);

test("another bad value is new though it is masked, and the same one is not", async () => {
  const text = `variable "n" {\n  sensitive = true\n}\n${configMap("var.n")}`;
  const cwd = committed({ "main.tf": text, "terraform.tfvars": 'n = "Bad_X"\n' });
  writeFiles(cwd, { "terraform.tfvars": '# note\nn = "Bad_X"\n' });
  expect(await added(cwd)).toEqual([]);
  writeFiles(cwd, { "terraform.tfvars": 'n = "Bad_Y"\n' });
  const findings = await added(cwd);
  expect(findings).toHaveLength(1);
  expect(JSON.stringify(findings)).not.toContain("Bad_");
});

test.each(["--assume-unchanged", "--skip-worktree"])("a change to a file marked %s is seen", async (mark) => {
  const cwd = committed({ "main.tf": configMap(GOOD) });
  git(cwd, "update-index", mark, "main.tf");
  expect((await lint({ cwd, since: "HEAD" })).summary.modules).toBe(0);
  writeFiles(cwd, { "main.tf": configMap(BAD) });
  expect(await added(cwd)).toHaveLength(1);
});
