import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { Dice } from "../../scripts/fuzz/hcl-text.js";
import { type Finding, lint } from "../../src/index.js";
import { archive, chartYaml, release } from "../helm/support.js";
import { VARIANTS } from "../support/changing-repository.js";
import { committed, git, repositoryWith, run, writeFiles } from "../support/command.js";
import { BAD, configMap } from "../support/snippets.js";

const call = (name: string) => `module "m" {\n  source = "../modules/app"\n  name = ${name}\n}\n`;
const MANIFEST = (name: string) => `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\n  namespace: a\n`;
const FILES = {
  "modules/app/main.tf": `variable "name" {}\n${configMap("var.name")}`,
  "modules/app/old.tf": 'resource "kubernetes_namespace_v1" "old" {\n  metadata { name = "Old_Name" }\n}\n',
  "a/main.tf": call('"a"'),
  "b/main.tf": call('"b"'),
  "broken/main.tf": configMap(BAD),
  "yaml/main.tf": 'resource "kubectl_manifest" "m" {\n  yaml_body = file("../shared/m.yaml")\n}\n',
  "shared/m.yaml": MANIFEST("fine"),
  "live/root.hcl": 'inputs = { name = "fine" }\n',
  "live/u/terragrunt.hcl": 'include {\n  path = "../root.hcl"\n}\nterraform {\n  source = "../../modules/app"\n}\n',
};

async function after(changes: Record<string, string>, more: (cwd: string) => void = () => undefined) {
  const cwd = committed(FILES);
  writeFiles(cwd, changes);
  more(cwd);
  const status = git(cwd, "status", "--porcelain");
  const { findings, summary } = await lint({ cwd, since: "HEAD" });
  expect(git(cwd, "status", "--porcelain")).toBe(status);
  return { files: findings.map(({ location }) => location.file), modules: summary.modules };
}

test.each([
  ["nothing", {}, [], 0],
  ["a file that no root reads", { "README.md": "a", "shared/notes.txt": "a" }, [], 0],
  ["a comment that moves an old finding", { "broken/main.tf": `# moved\n${configMap(BAD)}` }, [], 1],
  ["a call, whose finding is in a file that has not changed", { "a/main.tf": call(BAD) }, ["modules/app/main.tf"], 2],
  ["a new root, whose module had a finding already", { "c/main.tf": call('"c"') }, [], 2],
  ["a file that git does not track", { "new/main.tf": configMap(BAD) }, ["new/main.tf"], 1],
  ["YAML in another folder", { "shared/m.yaml": MANIFEST("Bad_Name") }, ["shared/m.yaml"], 1],
  ["a file that a unit includes", { "live/root.hcl": `inputs = { name = ${BAD} }\n` }, ["live/root.hcl"], 1],
  [
    "a level in the config",
    { ".tfkubelint.yaml": "overrides: [{paths: [broken], rules: {invalid-name: note}}]\n" },
    ["broken/main.tf"],
    5,
  ],
])("a change of %s", async (_, changes, files, modules) => {
  expect(await after(changes)).toEqual({ files, modules });
});

test("a deleted file causes a finding, and a renamed folder none", async () => {
  const beside = {
    "yaml/main.tf": FILES["yaml/main.tf"].replace("../shared", "${path.module}"),
    "yaml/m.yaml": MANIFEST("a"),
  };
  const cwd = committed(beside);
  rmSync(path.join(cwd, "yaml/m.yaml"));
  expect((await lint({ cwd, since: "HEAD" })).findings).toMatchObject([{ rule: "unreadable-file" }]);
  expect(await after({}, (top) => renameSync(path.join(top, "broken"), path.join(top, "moved")))).toEqual({
    files: [],
    modules: 1,
  });
});

test("a commit that is not there gets the cure", () => {
  const origin = committed(FILES);
  git(origin, "commit", "--allow-empty", "-m", "second");
  const clone = path.join(repositoryWith({}), "clone");
  execFileSync("git", ["clone", "--quiet", "--depth=1", `file://${origin}`, clone]);
  const env = { PATH: process.env.PATH };
  expect(run(clone, ["--since", "HEAD~1"], env)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("fetch-depth: 0"),
  });
  expect(run(origin, ["--since", "nowhere"], env).stderr).toContain("git knows no such commit");
  expect(run(origin, ["--since", "HEAD~1"], env)).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("since HEAD~1"),
  });
});

const commitAll = (cwd: string) => [git(cwd, "add", "-A"), git(cwd, "commit", "--allow-empty", "-m", "next")];
const linesSince = async (cwd: string, options = {}) =>
  (await lint({ cwd, since: "HEAD", ...options })).findings.map(
    ({ level, rule, location }) => `${level} ${rule} ${location.file}`,
  );

test.each([1, 2, 3, 4])("over random edits, it gives the difference of two full runs (seed %i)", async (seed) => {
  const first = Object.fromEntries(Object.entries(VARIANTS).map(([name, [text = ""]]) => [name, text]));
  const cwd = committed(first);
  const random = new Dice(seed);
  const at = (name: string) => path.join(cwd, name);
  const names = Object.keys(VARIANTS).filter((name) => !name.endsWith(".keep"));
  const remove = (name: string) => rmSync(at(name), { recursive: true, force: true });
  const write = (name: string, like = name) => writeFiles(cwd, { [name]: random.pick(VARIANTS[like] ?? []) });
  const changes: ((name: string) => unknown)[] = [
    ...Array<typeof write>(6).fill(write),
    remove,
    () => remove(random.pick(["shared/deep", "chart/templates", "live/base", "b"])),
    (name) => {
      const target = `linked/${random.pick([1, 2])}-${name.replaceAll("/", "-")}.txt`;
      if (name.startsWith(".") || !existsSync(path.dirname(at(name)))) return;
      write(target, name);
      remove(name);
      symlinkSync(path.relative(path.dirname(at(name)), at(target)), at(name));
    },
    () => writeFiles(cwd, first),
  ];
  const options = { cwd, confirmSyntaxErrors: false };
  const keysOf = (findings: readonly Finding[]) =>
    findings
      .filter(({ rule }) => rule !== "unchecked-change")
      .map(({ rule, level, message, location }) => `${level} ${rule} ${message} in ${location.file}`);
  let earlier = keysOf((await lint(options)).findings);
  let found = 0;
  for (let step = 0; step < 20; step += 1) {
    for (let edit = random.pick([1, 2, 4]); edit > 0; edit -= 1) random.pick(changes)(random.pick(names));
    const now = keysOf((await lint(options)).findings);
    const since = keysOf((await lint({ ...options, since: "HEAD" })).findings);
    // A finding that only moved to another file is not new.
    const isOld = (key: string) => earlier.some((old) => old.replace(/ in \S+$/, "") === key.replace(/ in \S+$/, ""));
    expect(since).toEqual(expect.arrayContaining(now.filter((key) => !isOld(key))));
    // A full report shows one of the bad values that are passed to one place, and --since shows the new one.
    const count = (keys: string[], key: string) => keys.filter((other) => other === key).length;
    const needless = since.filter((key) => now.includes(key) && count(now, key) <= count(earlier, key));
    expect(needless.filter((key) => !key.includes("invalid-name"))).toEqual([]);
    found += since.length;
    commitAll(cwd);
    expect(await linesSince(cwd)).toEqual([]);
    earlier = now;
  }
  expect(found).toBeGreaterThan(3);
});

describe("a new error is found after", () => {
  const NAMED = `variable "name" {}\n${configMap('"app-${var.name}"')}`;

  test("a second bad value for one module, also beside a baseline", async () => {
    const cwd = committed({ "modules/app/main.tf": NAMED, "a/main.tf": call('"Bad_X"') });
    run(cwd, ["--write-baseline", "known.json"]);
    writeFiles(cwd, { "z/main.tf": call('"Bad_Y"') });
    const { findings } = await lint({ cwd, since: "HEAD", baseline: "known.json" });
    expect(findings).toMatchObject([{ message: expect.stringContaining("Bad_Y") }]);
  });

  test("a raised submodule, but not the errors that it had", async () => {
    const origin = committed({ "main.tf": NAMED, "old.tf": FILES["modules/app/old.tf"] });
    const cwd = committed({ "a/main.tf": call('"a"') });
    git(cwd, "-c", "protocol.file.allow=always", "submodule", "add", origin, "modules/app");
    commitAll(cwd);
    writeFiles(cwd, { "modules/app/main.tf": NAMED.replace("app-", "App_") });
    expect(await linesSince(cwd)).toEqual(["error invalid-name modules/app/main.tf"]);
    commitAll(path.join(cwd, "modules/app"));
    expect(await linesSince(cwd)).toEqual(["error invalid-name modules/app/main.tf"]);
  });

  test("a link to a folder that leads elsewhere", async () => {
    const cwd = committed({
      "one/m.yaml": MANIFEST("a"),
      "two/m.yaml": MANIFEST("Bad_Name"),
      "yaml/main.tf": FILES["yaml/main.tf"],
    });
    symlinkSync("one", path.join(cwd, "shared"));
    commitAll(cwd);
    rmSync(path.join(cwd, "shared"));
    symlinkSync("two", path.join(cwd, "shared"));
    expect(await linesSince(cwd)).toEqual(["error invalid-name two/m.yaml"]);
  });

  test("a folder that takes the place of a link", async () => {
    const cwd = committed({ "one/m.yaml": MANIFEST("a"), "yaml/main.tf": FILES["yaml/main.tf"] });
    symlinkSync("one", path.join(cwd, "shared"));
    commitAll(cwd);
    rmSync(path.join(cwd, "shared"));
    writeFiles(cwd, { "shared/m.yaml": MANIFEST("Bad_Name") });
    expect(await linesSince(cwd)).toEqual(["error invalid-name shared/m.yaml"]);
  });
});

describe("a chart bump", () => {
  const at = (version: string) =>
    release('values = ["replica: 2"]', `chart = "web"\nrepository = "https://charts.test"\nversion = "${version}"`);

  async function bumped(cached: readonly string[]) {
    const [cwd, chartCache] = [committed({ "main.tf": at("1.0.0") }), repositoryWith({})];
    mkdirSync(path.join(chartCache, "charts.test"));
    for (const version of cached) {
      const files = {
        "web/Chart.yaml": chartYaml().replace("1.0.0", version),
        "web/templates/a.yaml": "# {{ .Values.replicas }}",
      };
      writeFileSync(path.join(chartCache, `charts.test/web-${version}.tgz`), archive(files));
    }
    writeFiles(cwd, { "main.tf": at("2.0.0") });
    const { findings, skipped } = await lint({ cwd, chartCache, since: "HEAD" });
    return [findings.map(({ level, rule }) => `${level} ${rule}`), skipped.length];
  }

  test.each([
    ["is not blamed for an old finding", ["1.0.0", "2.0.0"], [], 0],
    ["to a chart that is not at hand is a warning", ["1.0.0"], ["warning unchecked-change"], 1],
    ["between two charts that are not at hand is a note", [], ["note unchecked-change"], 1],
    ["says that the earlier chart was not at hand", ["2.0.0"], ["warning helm-unread-value"], 1],
  ])("%s", async (_, cached, findings, skipped) => {
    expect(await bumped(cached)).toEqual([findings, skipped]);
  });
});

test.each([
  [{ "a/main.tf": 'module "m" {\n  source = "a/b/helm"\n  size = 2\n}\n' }, ["note unchecked-change a/main.tf"]],
  [{ "a/more.tf": configMap('"a"') }, []],
  [{ "base/patch.yaml": "a: 1" }, ["note unchecked-change base/kustomization.yaml"]],
])("only a change to what is not checked gets a note (%#)", async (changes, lines) => {
  const cwd = committed({
    "a/main.tf": 'module "m" {\n  source = "a/b/helm"\n  size = 1\n}\n',
    "base/kustomization.yaml": "",
  });
  writeFiles(cwd, changes);
  expect(await linesSince(cwd)).toEqual(lines);
});
