import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { committed, repositoryWith, writeFiles } from "../support/command.js";
import { BAD, configMap } from "../support/snippets.js";

const action = parse(readFileSync("action.yml", "utf8")) as {
  inputs: Record<string, { default?: string }>;
  runs: { steps: { id?: string; run: string; env: Record<string, string> }[] };
};

/** Runs the lint step of action.yml as a runner would. */
function step(files: Record<string, string>, inputs: Record<string, string> = {}, folder = repositoryWith({})) {
  writeFiles(folder, { ...files, ".output": "", ".summary": "" });
  const { run = "", env = {} } = action.runs.steps.find(({ id }) => id === "lint") ?? {};
  const expand = (text: string) =>
    text.replace(/\$\{\{ inputs\.(\S+) \}\}/, (_, name: string) => inputs[name] ?? action.inputs[name]?.default ?? "");
  const result = spawnSync("bash", ["-c", run], {
    cwd: folder,
    encoding: "utf8",
    env: {
      PATH: process.env.PATH,
      GITHUB_ACTION_PATH: process.cwd(),
      GITHUB_OUTPUT: path.join(folder, ".output"),
      GITHUB_STEP_SUMMARY: path.join(folder, ".summary"),
      ...Object.fromEntries(Object.entries(env).map(([name, value]) => [name, expand(value)])),
    },
  });
  return { ...result, folder, read: (name: string) => readFileSync(path.join(folder, name), "utf8") };
}

test("no input is spliced into a script", () => {
  for (const { run } of action.runs.steps) expect(run).not.toContain("${{");
});

test("findings fail the step, and annotations, summary and SARIF are written all the same", () => {
  const { status, stdout, folder, read } = step({ "main.tf": configMap(BAD) });
  expect(status).toBe(1);
  expect(stdout).toMatch(/^::error file=main.tf,line=3,/);
  expect(read(".summary")).toContain("| error | main.tf:3 |");
  expect(read(".output")).toBe(`exit-code=1\nsarif-file=${folder}/tfkubelint.sarif\n`);
  expect(JSON.parse(read("tfkubelint.sarif")).runs[0].results).toHaveLength(1);
});

test("inputs are data, whatever is in them", () => {
  const odd = "a b; $(touch ran) `touch ran` *";
  const { status, stdout, folder, read } = step(
    {
      [`${odd}/main.tf`]: `variable "n" {}\n${configMap("var.n")}`,
      "--watch/main.tf": configMap(BAD),
      "other/main.tf": configMap(BAD),
      [`${odd}.tfvars`]: `n = ${BAD}`,
    },
    { paths: `${odd}\r\n\n--watch\n`, "var-files": `${odd}.tfvars`, "fail-on": "never", "sarif-file": `out/${odd}` },
  );
  expect([status, stdout.match(/^::error/gm)?.length]).toEqual([0, 2]);
  expect(read(`out/${odd}`)).toContain("invalid-name");
  expect(existsSync(path.join(folder, "ran"))).toBe(false);
});

test("a run that cannot start names no SARIF file", () => {
  const { status, stderr, read } = step({ "main.tf": "" }, { "fail-on": "sometimes" });
  expect([status, read(".output")]).toEqual([2, "exit-code=2\n"]);
  expect(stderr).toContain("--fail-on must be one of");
});

test("the build gets its tools under NODE_ENV=production", () => {
  const flags = /npm ci (.*?) &&/.exec(action.runs.steps[0]?.run ?? "")?.[1]?.split(" ") ?? [];
  const env = { PATH: process.env.PATH, HOME: process.env.HOME, NODE_ENV: "production" };
  const listed = (more: string[]) =>
    spawnSync("npm", ["ls", "--package-lock-only", "--parseable", ...more], { env, encoding: "utf8" }).stdout;
  expect(listed([])).not.toContain("esbuild");
  expect(listed(flags)).toContain("esbuild");
});

test("charts are downloaded only when fetch is on", () => {
  const release = 'resource "helm_release" "a" {\n  name = "a"\n  chart = "http://127.0.0.1:1/a.tgz"\n}\n';
  const triesHelm = (inputs: Record<string, string>) =>
    /could not be downloaded|--fetch needs helm/.test(
      step({ "main.tf": release }, { "chart-cache": "cache", ...inputs }).stderr,
    );
  expect([triesHelm({}), triesHelm({ fetch: "true" })]).toEqual([false, true]);
});

test("with since, only new findings are annotated and fail the step, and SARIF stays whole", () => {
  const old = { "old/main.tf": configMap(BAD) };
  const { status, stdout, read } = step({ "new/main.tf": configMap(BAD) }, { since: "HEAD" }, committed(old));
  expect([status, stdout.match(/^::error file=[^,]+/gm)]).toEqual([1, ["::error file=new/main.tf"]]);
  expect(JSON.parse(read("tfkubelint.sarif")).runs[0].results).toHaveLength(2);
  expect(step({}, { since: "HEAD" }, committed(old)).status).toBe(0);
});

test("what was not checked fails the step only with fail-on-unchecked", () => {
  const files = { "main.tf": 'resource "helm_release" "a" {\n  name = "a"\n  chart = "http://127.0.0.1:1/a.tgz"\n}\n' };
  const statusWith = (inputs: Record<string, string>) => step(files, { "chart-cache": "cache", ...inputs }).status;
  expect([statusWith({}), statusWith({ "fail-on-unchecked": "true" })]).toEqual([0, 2]);
});

test("with since, the job summary also says what the change does to the cluster", () => {
  const { read } = step(
    { "new/main.tf": configMap('"fresh"') },
    { since: "HEAD", paths: "new" },
    committed({ "a.txt": "" }),
  );
  expect(read(".summary")).toMatch(/What this change does to the cluster[^]*ConfigMap default\/fresh/);
});
