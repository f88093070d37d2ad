import { describe, expect, test } from "vitest";
import { missingCharts } from "../../src/engine/fetch/charts.js";
import { rootsOf } from "../../src/engine/roots/root.js";
import { openProject } from "../../src/engine/run/project.js";
import { render, type LintOptions } from "../../src/index.js";
import { messageOf } from "../../src/report/text.js";
import { LIMITS } from "../../src/support/limits.js";
import { quota, SIZES } from "../support/environments.js";
import { type Files, lintFiles, project } from "../support/lint.js";

/** Each finding as its level and the environments that it names. */
async function found(files: Files, options?: LintOptions) {
  const { findings, errors } = await lintFiles(files, options);
  expect(errors).toEqual([]);
  return findings.map(({ level, workspaces = [], varFiles }) => [level, ...workspaces, ...varFiles].join(" "));
}

async function inferred(files: Files, options?: LintOptions) {
  const { inferred: remarks = [] } = await lintFiles(files, options);
  return remarks.map(({ message }) => message.replace(/^the root \S+ is also linted /, ""));
}

const BY_WORKSPACE = SIZES + quota("local.sizes[terraform.workspace]");
const BY_VARIABLE = `variable "memory" {}\n${quota("var.memory")}`;
const [GOOD, BAD] = ['memory = "2Gi"\n', 'memory = "16GB"\n'];

test("an empty text in terraform.tfvars is there to be filled in, and one in a given file is meant", async () => {
  const main = {
    "main.tf": `variable "memory" {}\n${quota('"1Gi"').replace(/name\s*= "\w+"/, () => 'name = "team-${var.memory}"')}`,
  };
  expect(await found({ ...main, "terraform.tfvars": 'memory = ""\n' })).toEqual([]);
  expect(await found({ ...main, "a.tfvars": 'memory = ""\n' }, { varFiles: ["a.tfvars"] })).toEqual(["error"]);
});

describe("workspaces", () => {
  test.each([
    ["local.sizes[terraform.workspace]", "prod"],
    ['lookup(local.sizes, lower(terraform.workspace), "1Gi")', "prod"],
    ['try(local.sizes[terraform.workspace], "1Gi")', "prod"],
    ['local.sizes[trimprefix(terraform.workspace, "shop-")]', "shop-prod"],
    ['local.sizes[trimsuffix(terraform.workspace, "-eu")]', "prod-eu"],
    ['local.sizes[replace(terraform.workspace, "shop-", "")]', "shop-prod"],
    ['local.sizes["pr${terraform.workspace}"]', "od"],
    ['local.sizes[terraform.workspace == "default" ? "dev" : terraform.workspace]', "prod"],
    ['"16G${"prod" == terraform.workspace ? "B" : "i"}"', "prod"],
    ['"16G${contains(["a", "b"], terraform.workspace) ? "B" : "i"}"', "a b"],
  ])("%s is wrong in %s", async (memory, workspaces) => {
    expect(await found(SIZES + quota(memory))).toEqual([`warning ${workspaces}`]);
  });

  test.each([
    'local.sizes[split("-", terraform.workspace)[1]]',
    "local.sizes[var.other]",
    '{ common = "1GB", _hidden = "1GB" }[terraform.workspace]',
    '{ Prod = "1GB" }[lower(terraform.workspace)]',
    'sensitive({ prod = "1GB" })[terraform.workspace]',
  ])("%s names none", async (memory) => {
    expect(await inferred(`variable "other" {}\n${SIZES}${quota(memory)}`)).toEqual([]);
  });

  test("a default that the others only add to is none", async () => {
    const chosen = quota("merge(local.all.default, local.all[terraform.workspace]).memory");
    const withDefault = (settings: string) =>
      `locals {\n all = { default = ${settings}, prod = { memory = "1Gi" } }\n}\n${chosen}`;
    expect(await found(withDefault('{ memory = "set me", cpu = 1 }'))).toEqual([]);
    expect(await found(withDefault('{ memory = "1GB" }'))).toEqual(["warning default"]);
  });

  test("those that no Kubernetes resource depends on are not linted", async () => {
    const bucket = 'resource "aws_s3_bucket" "b" {\n  bucket = local.sizes[terraform.workspace]\n}\n';
    expect(await inferred(SIZES + bucket + quota('"1Gi"'))).toEqual([]);
  });

  test("a finding names the workspace, and leads to its entry", async () => {
    const { findings, inferred: remarks } = await lintFiles(BY_WORKSPACE);
    expect(findings.map(messageOf)).toEqual([expect.stringMatching(/"16GB".* \(in workspace prod\)$/)]);
    expect(findings[0]?.related).toMatchObject([{ line: 4, label: "set here" }]);
    expect(remarks?.map(({ location }) => location.line)).toEqual([3, 4]);
  });

  test("a mistake of every environment stays an error, and names none", async () => {
    expect(await found(BY_WORKSPACE + quota('"1GB"', "other"))).toEqual(["warning prod", "error"]);
  });

  test("a block for the workspaces that have no name is still linted", async () => {
    const others = quota("var.memory").replace("metadata", 'count = terraform.workspace == "prod" ? 0 : 1\n  metadata');
    expect(await found(`variable "memory" {\n  default = "1GB"\n}\n${others}`)).toEqual(["note"]);
  });

  test("the config's level does not lift a finding above a warning", async () => {
    const [rule] = (await lintFiles(BY_WORKSPACE)).findings.map((finding) => finding.rule);
    expect(await found({ "main.tf": BY_WORKSPACE, ".tfkubelint.yaml": `rules: { ${rule}: error }` })).toEqual([
      "warning prod",
    ]);
  });

  test("the flag and the config take the place of the search", async () => {
    const withConfig = (text: string) => ({ "main.tf": BY_WORKSPACE, ".tfkubelint.yaml": text });
    expect(await found(BY_WORKSPACE, { workspaces: ["prod"] })).toEqual(["error prod"]);
    expect(await found(withConfig("workspaces: [dev, prod]"))).toEqual(["error prod"]);
    expect(await found(withConfig("workspaces: [prod]"), { workspaces: ["dev"] })).toEqual([]);
    expect(await found(withConfig("workspaces: []"))).toEqual([]);
    await expect(found(BY_WORKSPACE, { workspaces: ["a/b"] })).rejects.toThrow('a name like prod, not "a/b"');
  });

  test("a chart is wanted in each version, and is not unknown", async () => {
    const text = `resource "helm_release" "a" {\n  name = "a"\n  repository = "https://charts.test"\n  chart = "a"\n  version = { dev = "2.0.0", prod = "1.0.0" }[terraform.workspace]\n}\n`;
    const opened = openProject(project(text, { chartCache: "cache" }), []);
    const downloads = [...rootsOf(opened)].flatMap((root) => missingCharts(opened, root));
    expect(downloads.map(({ name }) => name)).toEqual(["https://charts.test/a 2.0.0", "https://charts.test/a 1.0.0"]);
    const { skipped } = await lintFiles(text, { chartCache: "cache" });
    expect(skipped.map(({ reason, cause }) => `${reason} ${/\d\.0\.0/.exec(cause ?? "")?.[0]}`)).toEqual([
      "not-in-cache 1.0.0",
      "not-in-cache 2.0.0",
    ]);
  });

  test("render prints each workspace's objects", async () => {
    const { objects } = await render(project(BY_WORKSPACE));
    expect(objects).toMatchObject([
      { workspace: "dev", manifest: { spec: { hard: { "limits.memory": "2Gi" } } } },
      { workspace: "prod", manifest: { spec: { hard: { "limits.memory": "16GB" } } } },
    ]);
  });

  test("those past the limit are said to be not checked", async () => {
    const keys = Array.from({ length: LIMITS.environments + 2 }, (_, index) => `w${index} = "1Gi"`);
    const { skipped } = await lintFiles(quota(`{ ${keys.join(", ")} }[terraform.workspace]`));
    expect(skipped).toMatchObject([
      { reason: "many-environments", cause: expect.stringMatching(/^2 environments/) as string },
    ]);
  });
});

describe("variable files", () => {
  const rootWith = (files: Record<string, string>) => ({
    ".git/HEAD": "",
    "stacks/shop/main.tf": BY_VARIABLE,
    ...files,
  });

  test.each([
    "stacks/shop/env/blue.tfvars",
    "stacks/shop/environments/qa/terraform.tfvars",
    "stacks/shop/envs/qa/values.tfvars",
    "stacks/shop/config/prod-eu.tfvars",
    "stacks/shop/staging.tfvars",
    "variables/prod/shop.tfvars",
    "stacks/vars/shop/prod.tfvars",
  ])("%s is an environment", async (file) => {
    expect(await found(rootWith({ [file]: BAD }))).toEqual([`warning ${file}`]);
  });

  test.each([
    "stacks/shop/example.tfvars",
    "stacks/shop/env/prod.example.tfvars",
    "stacks/shop/env/sample/terraform.tfvars",
    "stacks/shop/env/backend-prod.tfvars",
    "stacks/shop/env/common.tfvars",
    "stacks/shop/config/network.tfvars",
    "stacks/shop/sizes.tfvars",
    "variables/prod/other.tfvars",
    "env/prod.tfvars",
  ])("%s is none", async (file) => {
    expect(await inferred(rootWith({ [file]: BAD }))).toEqual([]);
  });

  test("nor is a file of another module, one for other variables, or one that is excluded", async () => {
    const others: Record<string, string>[] = [
      { "stacks/shop/envs/prod/terraform.tfvars": BAD, "stacks/shop/envs/prod/main.tf": "" },
      { "stacks/shop/env/prod.tfvars": 'bucket = "states"' },
      { "stacks/shop/env/prod.tfvars": BAD, ".tfkubelint.yaml": "exclude: [stacks/shop/env]" },
      { "stacks/shop/env/prod.tfvars": BAD, ".tfkubelint.yaml": "environments: []" },
    ];
    for (const files of others) expect(await inferred(rootWith(files))).toEqual([]);
  });

  test("a shared file is read first", async () => {
    const files = { "variables/dev/shop.tfvars": GOOD, "variables/prod/shop.tfvars": "" };
    const shared = { "variables/dev/common.tfvars": BAD, "variables/prod/common.tfvars": BAD };
    expect(await found(rootWith({ ...files, ...shared }))).toEqual(["warning variables/prod/shop.tfvars"]);
  });

  test("a broken one is said, and fails no run", async () => {
    const { errors, skipped } = await lintFiles({ "main.tf": BY_VARIABLE, "env/prod.tfvars": "memory = <fill in>" });
    expect([errors, skipped]).toMatchObject([
      [],
      [{ reason: "broken-environment", location: { file: "env/prod.tfvars" } }],
    ]);
  });

  test("a note on a default stays only while an environment keeps that default", async () => {
    const main = { "main.tf": BY_VARIABLE.replace("{}", '{\n  default = "1GB"\n}\nvariable "other" {}') };
    expect(await found({ ...main, "env/dev.tfvars": GOOD })).toEqual([]);
    expect(await found({ ...main, "env/dev.tfvars": GOOD, "env/prod.tfvars": "other = 1" })).toEqual(["note"]);
    expect(await found({ ...main, "env/dev.tfvars": BAD })).toEqual(["warning env/dev.tfvars"]);
  });

  test("a value of terraform.tfvars is a note where every environment overrides it", async () => {
    const main = { "main.tf": `variable "other" {}\n${BY_VARIABLE}`, "terraform.tfvars": BAD, "env/dev.tfvars": GOOD };
    expect((await lintFiles(main)).findings).toMatchObject([
      { level: "note", message: expect.stringMatching(/without an environment's variable file$/) as string },
    ]);
    expect(await found({ ...main, "env/prod.tfvars": "other = 1" })).toEqual(["error"]);
    expect(await found({ ...main, "env/prod.tfvars": BAD })).toEqual(["error"]);
    expect(await found({ ...main, ".tfkubelint.yaml": "environments: []" })).toEqual(["error"]);
  });

  test("so is a finding in a block that every environment turns off", async () => {
    const main = {
      "main.tf": `variable "on" {}
        resource "kubernetes_namespace_v1" "a" {\n  count = var.on ? 1 : 0\n  metadata { name = "Bad" }\n}\n`,
      "terraform.tfvars": "on = true",
      "env/dev.tfvars": "on = false",
    };
    expect(await found(main)).toEqual(["note"]);
    expect(await found({ ...main, "env/prod.tfvars": "on = true" })).toEqual(["error"]);
  });

  test("a given file shows the findings of its environment", async () => {
    const files = { "main.tf": BY_VARIABLE, "env/prod.tfvars": BAD };
    expect(await found(files, { paths: ["env/prod.tfvars"] })).toEqual(["warning env/prod.tfvars"]);
  });
});

describe("workspaces and files", () => {
  const files = {
    "main.tf": `variable "memory" {}\n${BY_WORKSPACE}`,
    "env/prod.tfvars": GOOD,
    "env/qa.tfvars": GOOD,
    "secrets.tfvars": GOOD,
  };

  test("those of one name go together", async () => {
    expect(await inferred(files)).toEqual([
      "with env/qa.tfvars",
      "in the workspace dev",
      "in the workspace prod with env/prod.tfvars",
    ]);
    expect(await inferred(files, { workspaces: ["prod"] })).toEqual(["in the workspace prod with env/prod.tfvars"]);
  });

  test("a given file goes with no workspace of another name", async () => {
    expect(await inferred(files, { varFiles: ["env/prod.tfvars"] })).toEqual(["in the workspace prod"]);
    expect(await inferred(files, { varFiles: ["env/qa.tfvars"] })).toEqual([]);
    expect(await inferred(files, { varFiles: ["secrets.tfvars"] })).toHaveLength(2);
  });

  test("so do those that the config names", async () => {
    const config = (text: string) => ({ ...files, ".tfkubelint.yaml": `environments: [env/*.tfvars]\n${text}` });
    expect(await found(config(""))).toEqual(["warning prod env/prod.tfvars"]);
    expect(await found(config("workspaces: [dev, prod]"))).toEqual(["error prod env/prod.tfvars"]);
    const { objects } = await render(project(config("workspaces: [dev, prod]")));
    expect(objects.map(({ workspace, varFile }) => [workspace, varFile])).toEqual([
      ["dev", undefined],
      ["prod", "env/prod.tfvars"],
      [undefined, "env/qa.tfvars"],
    ]);
  });
});

describe("layers in the config", () => {
  const withPattern = (pattern: string, files: Record<string, string>) =>
    found({ "shop/main.tf": BY_VARIABLE, ".tfkubelint.yaml": `environments: ["${pattern}"]`, ...files });

  test("a later file wins, and a missing one is left out", async () => {
    const files = {
      "v/a/common.tfvars": BAD,
      "v/a/shop.tfvars": GOOD,
      "v/b/common.tfvars": BAD,
      "v/c/other.tfvars": BAD,
    };
    expect(await withPattern("../v/ENV/{common,ROOT}.tfvars", files)).toEqual(["error v/b/common.tfvars"]);
    expect(await withPattern("../v/ENV/{shop,common}.tfvars", files)).toEqual([
      "error v/a/common.tfvars v/b/common.tfvars",
    ]);
  });

  test("a layer for all is no environment itself", async () => {
    const files = { "shop/v/common.tfvars": BAD, "shop/v/a.tfvars": GOOD, "shop/v/b.tfvars": "" };
    expect(await withPattern("v/{common,ENV}.tfvars", files)).toEqual(["error shop/v/b.tfvars"]);
  });

  test("without ENV, or where a folder has that name, braces are a glob", async () => {
    const files = { "shop/ENV/a.tfvars": BAD, "shop/ENV/b.tfvars": GOOD };
    expect(await withPattern("ENV/{a,b}.tfvars", files)).toEqual(["error shop/ENV/a.tfvars"]);
  });

  test("a pattern that matches nothing is reported", async () => {
    const { findings } = await lintFiles({
      "main.tf": BY_VARIABLE,
      ".tfkubelint.yaml": 'environments: ["v/ENV/{a,b}.tfvars"]',
    });
    expect(findings.map(({ rule }) => rule)).toEqual(["unused-setting"]);
  });
});

test("a plain value beside the settings of each workspace is no workspace", async () => {
  const memory = '{ cluster_name = "a", dev = { memory = "1Gi" } }[terraform.workspace].memory';
  expect(await inferred(quota(memory))).toEqual(["in the workspace dev"]);
});

test("a workspace takes the file that spells its name another way", async () => {
  const main = `variable "memory" {}\n${quota('terraform.workspace == "production" ? var.memory : "1Gi"')}`;
  const files = { "main.tf": main, "terraform.tfvars": 'memory = ""', "env/prod.tfvars": GOOD };
  expect(await inferred(files)).toEqual(["in the workspace production with env/prod.tfvars"]);
  expect(await found(files)).toEqual([]);
});

test.each(["#{memory}#Gi", "__MEMORY__", "{{ memory }}", "$(memory)", "$MEMORY", "<memory>"])(
  "a file with the placeholder %s is listed as not checked",
  async (token) => {
    const { findings, skipped } = await lintFiles({ "main.tf": BY_VARIABLE, "env/prod.tfvars": `memory = "${token}"` });
    expect(findings).toEqual([]);
    expect(JSON.stringify(skipped)).toContain("has placeholders");
  },
);
