import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { lint, render } from "../../src/index.js";
import { type Files, inFolder, linesOf } from "../helm/support.js";
import { repositoryWith, run, writeFiles } from "../support/command.js";
import { filesUnder } from "../support/loopback.js";
import { lintFiles, project } from "../support/lint.js";
import { QUOTA } from "../support/modules.js";

const FIXTURE = path.join(import.meta.dirname, "../fixtures/plan");
const read = (name: string) => fs.readFileSync(path.join(FIXTURE, name), "utf8");
const ROOT: Files = Object.fromEntries(
  filesUnder(path.join(FIXTURE, "root"))
    .filter((name) => !name.startsWith("sizes"))
    .map((name) => [name, read(`root/${name}`)]),
);
const MARKED = Object.entries(ROOT).flatMap(([file, text]) =>
  text.split("\n").flatMap((line, index) => (line.endsWith("# expect") ? `${file}:${index + 1}` : [])),
);
const SECRETS = /424242|434343|777Gi|888Gi/;
const PLAN = { plan: "plan.json" };

describe.each(["terraform", "opentofu"])("a plan that %s made in the lab", (tool) => {
  const withPlan = (kind: string) => ({ ...ROOT, "plan.json": read(`${tool}-${kind}.json`) });

  test("shows the values that the apply refuses, at their lines", async () => {
    const places = (await linesOf(withPlan("bad"), PLAN)).map((line) => line.split(" ", 1).join());
    expect(places).toEqual(MARKED);
    expect(await linesOf(withPlan("bad"))).toEqual([]);
    expect(await linesOf(withPlan("good"), PLAN)).toEqual([]);
  });

  test("keeps its secrets out of findings, of render and of the cache", async () => {
    for (const kind of ["bad", "good"]) {
      const [cwd, resultCache] = [repositoryWith(withPlan(kind)), repositoryWith({})];
      const results = [await lint({ cwd, ...PLAN, resultCache }), await render({ cwd, ...PLAN, resultCache })];
      const kept = filesUnder(resultCache).map((file) => fs.readFileSync(path.join(resultCache, file), "latin1"));
      expect(read(`${tool}-${kind}.json`)).toMatch(SECRETS);
      expect(JSON.stringify(results)).toContain("16Gi");
      expect(JSON.stringify(results) + kept.join()).not.toMatch(SECRETS);
    }
  });
});

test("another plan under the same name gives another result, on threads and with the cache", () => {
  const others = Object.fromEntries(["a", "b", "c"].map((name) => [`${name}/main.tf`, QUOTA]));
  const [cwd, cache] = [repositoryWith({ ...inFolder("live", ROOT), ...others }), repositoryWith({})];
  const errors = (kind: string) => {
    writeFiles(cwd, { "plan.json": read(`terraform-${kind}.json`) });
    const { stdout } = run(cwd, ["--plan", "plan.json", "--jobs", "2", "--cache-dir", cache, "-f", "compact"]);
    return stdout.match(/: error: /g)?.length ?? 0;
  };
  expect(["bad", "good", "bad", "bad"].map(errors)).toEqual([MARKED.length, 0, MARKED.length, MARKED.length]);
});

test("a plan may be indented, or saved as PowerShell does", async () => {
  const text = `\ufeff${JSON.stringify(JSON.parse(read("terraform-bad.json")), null, 2)}\r\n`;
  for (const encoding of ["utf8", "utf16le"] as const) {
    const cwd = repositoryWith(ROOT);
    fs.writeFileSync(path.join(cwd, "plan.json"), text, encoding);
    expect((await lint({ cwd, ...PLAN })).findings).toHaveLength(MARKED.length);
  }
});

test("a plan of 200 MB is linted with a heap of 200 MB", () => {
  const plan = read("terraform-bad.json");
  const [{ change }] = (JSON.parse(plan) as { resource_changes: [{ change: object }] }).resource_changes;
  const entry = JSON.stringify({ mode: "managed", type: "a", name: "b", index: "KEY", change, text: '"}]\\' });
  const entries = Array.from({ length: 2e8 / entry.length }, (_, index) => `${entry.replace("KEY", String(index))},`);
  const cwd = repositoryWith({
    ...ROOT,
    "plan.json": plan.replace('"resource_changes":[', (start) => start + entries.join("")),
  });
  const { stdout } = run(cwd, ["--plan", "plan.json"], { NODE_OPTIONS: "--max-old-space-size=200" });
  expect(stdout).toContain(`${MARKED.length} errors`);
});

describe("what is no plan of this root", () => {
  const plan = read("terraform-bad.json");

  test.each([
    ["PK\u0003\u0004", /it is a binary plan; convert it with "terraform show -json/],
    ['{"version":4,"lineage":"a","resources":[]}', /it is a state, and not a plan; write one with/],
    ['{"format_version":"1.0","values":{}}', /it is a state/],
    ['{"@level":"info"}\n{"@level":"info"}\n', /it is the log of "terraform plan -json"/],
    ['{"encrypted_data":"a"}', /it is an encrypted plan or state/],
    ['{"password":hunter2', /^plan.json: cannot be used as a plan: it is not JSON, or is cut short; [^{]*$/],
    ["[]", /it is not a plan/],
    [plan.replace(/"format_version":"1.\d+"/, '"format_version":"2.0"'), /upgrade tfkubelint/],
  ])("%.30j gets the cause and the cure", async (text, message) => {
    await expect(lintFiles({ ...ROOT, "plan.json": text }, PLAN)).rejects.toThrow(message);
  });

  test("the plan of another root, or of older code, is refused with what differs", async () => {
    await expect(lintFiles({ "main.tf": QUOTA, "plan.json": plan }, PLAN)).rejects.toThrow(
      /another root, or of older code: in ".", \S+ is only in the plan, .* give the plan's own root as the path/,
    );
    const edited = { ...ROOT, "main.tf": ROOT["main.tf"]?.replace('name  = "quota"', 'name = "other"') ?? "" };
    await expect(lintFiles({ ...edited, "plan.json": plan }, PLAN)).rejects.toThrow(
      "quota has another name in the plan",
    );
  });

  test("of roots with the same code, the path or the plan's folder picks one", async () => {
    const files = { ...inFolder("dev", ROOT), ...inFolder("prod", ROOT), "plan.json": plan, "dev/plan.json": plan };
    await expect(lintFiles(files, PLAN)).rejects.toThrow(
      'fits several roots ("dev", "prod"); give its own as the path',
    );
    expect((await linesOf(files, { ...PLAN, paths: ["prod"] }))[0]).toMatch(/^prod\//);
    expect((await linesOf(files, { plan: "dev/plan.json" }))[0]).toMatch(/^dev\//);
  });

  test.each([["--fix"], ["--since", "HEAD"]])("%s is refused", (...flags) => {
    const { status, stderr } = run(repositoryWith(ROOT), ["--plan", "plan.json", ...flags]);
    expect([status, stderr]).toEqual([2, `tfkubelint: --plan cannot be used with ${flags[0]}\n`]);
  });
});

/** A plan in which each resource has these values. */
function planOf(
  resources: Record<string, object>,
  variables: Record<string, unknown> = {},
  before: object | null = null,
) {
  const entries = Object.entries(resources).map(([address, after]) => {
    const [type, name] = address.split(".").slice(-2);
    return { address, mode: address.startsWith("data.") ? "data" : "managed", type, name, change: { before, after } };
  });
  const values = Object.fromEntries(Object.entries(variables).map(([name, value]) => [name, { value }]));
  const root_module = { resources: entries, variables: values };
  return JSON.stringify({
    format_version: "1.2",
    variables: values,
    resource_changes: entries,
    configuration: { root_module },
  });
}

const UNKNOWN = 'file("/outside")';

async function dataOf(body: string, after: object, more: { code?: string; others?: object; before?: object } = {}) {
  const main = `resource "kubernetes_config_map_v1" "a" {\n metadata {\n name = "a"\n }\n ${body}\n}\n${more.code ?? ""}`;
  const plan = planOf({ "kubernetes_config_map_v1.a": after, ...more.others }, {}, more.before);
  const { objects } = await render(project({ "main.tf": main, "plan.json": plan }, { ...PLAN, unknowns: "text" }));
  return (objects[0]?.manifest as { data: Record<string, string> }).data;
}

test("a variable's value is certain, and is shown in its file if that has the same", async () => {
  const main = QUOTA.replace("{}", '{ default = "16GB" }');
  const findingFor = async (memory: string, more: Files = {}) => {
    const plan = planOf({ "kubernetes_resource_quota_v1.team": {} }, { memory });
    const [finding] = (await lintFiles({ "main.tf": main, "plan.json": plan, ...more }, PLAN)).findings;
    return finding && [finding.level, ...finding.related.map(({ file }) => file)];
  };
  expect(await findingFor("16GB")).toEqual(["error"]);
  expect(await findingFor("16Gi")).toBeUndefined();
  expect(await findingFor("8GB", { "terraform.tfvars": 'memory = "8GB"' })).toEqual(["error", "terraform.tfvars"]);
  expect(await findingFor("4GB", { "terraform.tfvars": 'memory = "8GB"' })).toEqual(["error"]);
});

test("only unknown parts are filled, and not with what may stand for null or come from the state", async () => {
  const body = `data = { own = "a", open = ${UNKNOWN}, empty = ${UNKNOWN}, text = "<\${${UNKNOWN}}>" }`;
  const after = { data: { own: "other", open: "b", empty: "", text: "<c>" } };
  expect(await dataOf(body, after)).toEqual({ own: "a", open: "b", empty: expect.stringMatching(/./), text: "<c>" });
  const ignoring = `${body}\n lifecycle {\n ignore_changes = [data["open"]]\n }`;
  expect(await dataOf(ignoring, after)).toMatchObject({ open: "b" });
  expect(await dataOf(ignoring, after, { before: {} })).toMatchObject({
    open: expect.not.stringMatching(/^b$/),
    text: "<c>",
  });
  expect(await dataOf(`data = merge(yamldecode(${UNKNOWN}), { a = "1" })`, { data: { a: "1", b: "2" } })).toEqual({
    a: "1",
    b: "2",
  });
});

test("blocks that the provider keeps in another order get their own values", async () => {
  const set = (name: string) => `set {\n name = "${name}"\n value = ${UNKNOWN}\n }\n`;
  const template = "apiVersion: v1\nkind: ConfigMap\nmetadata: { name: a }\ndata: {{ toJson .Values }}\n";
  const planned = [
    { name: "a", value: "first" },
    { name: "b", value: "second" },
  ];
  const files = {
    "main.tf": `resource "helm_release" "a" {\n name = "a"\n chart = "./chart"\n ${set("b")}${set("a")}}\n`,
    "chart/Chart.yaml": "apiVersion: v2\nname: a\nversion: 1.0.0\n",
    "chart/templates/a.yaml": template,
    "plan.json": planOf({ "helm_release.a": { set: planned } }),
  };
  const { objects } = await render(project(files, PLAN));
  expect(objects.map(({ manifest }) => manifest)).toMatchObject([{ data: { a: "first", b: "second" } }]);
});

test("attributes of other resources are known, a possible set has no positions, and secrets need no mark", async () => {
  const code = 'resource "aws_vpc" "a" {}\nresource "random_password" "a" {}\n';
  const others = {
    "aws_vpc.a": { id: "vpc-1", list: ["b", "a"], set: ["a", "b"] },
    "random_password.a": { result: "hunter2" },
  };
  const body = `data = { id = aws_vpc.a.id, list = aws_vpc.a.list[0], set = [for key, _ in aws_vpc.a.set : key][0], word = random_password.a.result }`;
  const data = await dataOf(body, {}, { code, others });
  expect(data).toMatchObject({ id: "vpc-1", list: "b", set: expect.not.stringMatching(/^0$/) });
  expect(JSON.stringify(data)).not.toContain("hunter2");
});

test.each([
  ["terraform_remote_state", "outputs"],
  ["tfe_outputs", "values"],
])("what %s reads is checked, but not shown", async (type, attribute) => {
  const memory = `data.${type}.other.${attribute}.word`;
  const main = `data "${type}" "other" {}\n${QUOTA.replace("var.memory", memory)}`;
  const others = { [`data.${type}.other`]: { [attribute]: { word: "hunter2" } } };
  const plan = planOf({ "kubernetes_resource_quota_v1.team": {}, ...others }, { memory: null });
  const result = await lintFiles({ "main.tf": main, "plan.json": plan }, PLAN);
  expect(result.findings).toMatchObject([{ level: "error" }]);
  expect(JSON.stringify(result)).not.toContain("hunter2");
});
