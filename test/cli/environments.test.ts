import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { Workspace } from "../../src/engine/workspace/workspace.js";
import { lint, type LintResult } from "../../src/index.js";
import { RULES } from "../../src/rules/index.js";
import { committed, repositoryWith, run, writeFiles } from "../support/command.js";
import { backend, output, quota, READS_S3, S3, SIZES } from "../support/environments.js";

const BY_WORKSPACE = SIZES + quota("local.sizes[terraform.workspace]");
const FILES = {
  "shop/main.tf": BY_WORKSPACE,
  "web/main.tf": `variable "memory" {}\n${quota("var.memory")}`,
  "web/env/dev.tfvars": 'memory = "1Gi"\n',
  "platform/main.tf": S3 + output('"1Gi"'),
  "other/main.tf": output('"1GB"'),
  "teams/main.tf": READS_S3,
};

/** Each change, with the folders that have findings after it. */
const CHANGES: [files: Record<string, string>, folders: string][] = [
  [{ "web/env/prod.tfvars": 'memory = "1GB"\n' }, "shop web"],
  [{ "web/env/prod.tfvars": 'memory = "2Gi"\n' }, "shop"],
  [{ "shop/main.tf": BY_WORKSPACE.replace('prod = "16GB"', "") }, ""],
  [{ "platform/main.tf": S3 + output('"1GB"') }, "teams"],
  [{ "platform/main.tf": backend("s3", 'bucket = "b"\nkey = "moved"') + output('"1GB"') }, ""],
  [{ "other/main.tf": S3 + output('"1GB"') }, "teams"],
  [{ "third/main.tf": S3 }, ""],
];

const foldersOf = ({ findings }: LintResult) => findings.map(({ location }) => path.dirname(location.file)).join(" ");

test("the cache and the editor follow environments and backends that come and go", async () => {
  const [cwd, resultCache] = [repositoryWith(FILES), repositoryWith({})];
  const workspace = new Workspace({ cwd }, RULES);
  for (const [files, folders] of [[{}, "shop"] as const, ...CHANGES]) {
    const names = Object.keys(files).map(
      (name) => [path.join(cwd, name), fs.existsSync(path.join(cwd, name))] as const,
    );
    writeFiles(cwd, files);
    for (const [file, existed] of names) void (existed ? workspace.edited(file) : workspace.addedOrRemoved(file));
    const plain = await lint({ cwd });
    expect(foldersOf(plain)).toBe(folders);
    expect(await lint({ cwd, resultCache })).toEqual(plain);
    expect(await workspace.lint()).toEqual(plain);
  }
});

test("an edit to a root that writes another state lints no reader again", async () => {
  const [cwd, resultCache] = [repositoryWith(FILES), repositoryWith({})];
  await lint({ cwd, resultCache });
  writeFiles(cwd, { "other/main.tf": backend("s3", 'bucket = "b"\nkey = "other"') });
  let linted = 0;
  await lint({ cwd, resultCache, onProgress: () => (linted += 1) });
  expect(linted).toBe(1);
});

test("threads give the same, and --verbose says what was inferred", () => {
  const copies = Array.from(
    { length: 12 },
    (_, index) => [`shop${index}/main.tf`, BY_WORKSPACE + READS_S3.replaceAll("team", "b")] as const,
  );
  const cwd = repositoryWith({ ...FILES, ...Object.fromEntries(copies) });
  const [one, two] = ["1", "2"].map((jobs) =>
    run(cwd, ["--jobs", jobs, "--no-cache", "--verbose", "--format", "compact"]),
  );
  expect([two?.stdout, two?.stderr]).toEqual([one?.stdout, one?.stderr]);
  expect(one?.stderr).toContain("shop/main.tf:4:5: inferred: the root shop is also linted in the workspace prod\n");
  expect(run(cwd, ["shop", "--workspace", "dev"]).status).toBe(0);
  expect(run(cwd, ["render", "shop", "--workspace", "dev"]).stdout).toContain("(shop/main.tf:7), in workspace dev\n");
});

test("--since shows what a change does to an environment, or to the reader of a state", async () => {
  const cwd = committed(FILES);
  const since = async () => foldersOf(await lint({ cwd, since: "HEAD" }));
  writeFiles(cwd, { "shop/main.tf": `# moved\n${BY_WORKSPACE}` });
  expect(await since()).toBe("");
  writeFiles(cwd, { "web/env/prod.tfvars": 'memory = "1GB"\n', "platform/main.tf": S3 + output('"1GB"') });
  expect(await since()).toBe("teams web");
  writeFiles(cwd, { "shop/main.tf": BY_WORKSPACE.replace('"2Gi"', '"16GB"') });
  expect(await since()).toBe("shop teams web");
});

test("a baseline from before environments were inferred still matches", () => {
  const cwd = repositoryWith({
    "main.tf": BY_WORKSPACE.replace("16GB", "1Gi") + quota('"1GB"', "b"),
    "off.yaml": "workspaces: []\n",
  });
  run(cwd, ["--config", "off.yaml", "--write-baseline", "baseline.json"]);
  const { stdout } = run(cwd, ["--baseline", "baseline.json", "--format", "json"]);
  expect(JSON.parse(stdout)).toMatchObject({ findings: [], baseline: { matched: 1, stale: [] }, inferred: [{}, {}] });
});

test("a fix that only an inferred environment asks for is unsafe", () => {
  const hard = '{ dev = { cpu = "1" }, prod = { memory = "16GB" } }[terraform.workspace]';
  const text = quota("").replace(/hard = .*/, `hard = ${hard}`);
  const cwd = repositoryWith({ "main.tf": text });
  const after = (...flags: string[]) => (run(cwd, flags), fs.readFileSync(path.join(cwd, "main.tf"), "utf8"));
  expect(after("--fix")).toBe(text);
  expect(after("--fix-unsafe")).toMatch(/"16Gi?"/);
});
