import { describe, expect, test } from "vitest";
import { render } from "../../src/index.js";
import { chartYaml, configMap, type Files, inFolder, release } from "../helm/support.js";
import { lintFiles, project } from "../support/lint.js";

// What is copied was measured with Terragrunt 1.0.6.

const UNIT = "live/terragrunt.hcl";
const unit = (more = "", source = "../modules/app") => `terraform {\n  source = "${source}"\n  ${more}\n}\n`;
const object = (label: string, name = `"${label}"`) =>
  `resource "kubernetes_config_map_v1" "${label}" {\n  metadata {\n    name = ${name}\n  }\n}\n`;

async function namesIn(files: Files): Promise<string[]> {
  const { objects, errors } = await render(project({ ".git/HEAD": "", ...files }, { paths: ["live"] }));
  expect(errors).toEqual([]);
  return objects.map(({ manifest }) => (manifest as { metadata: { name: string } }).metadata.name).sort();
}

async function linesIn(files: Files): Promise<string[]> {
  const { findings, errors } = await lintFiles({ ".git/HEAD": "", ...files });
  expect(errors).toEqual([]);
  return findings.map(({ level, rule, message }) => `${level} ${rule}: ${message}`);
}

describe("the module has only the code that is copied", () => {
  const FILES = {
    "modules/app/main.tf": `${object("main")}module "inner" {\n  source = "./inner"\n}\n`,
    "modules/app/old.tf": object("old"),
    "modules/app/old/README.md": "",
    "modules/app/inner/a.tf": object("inner"),
    "live/own.tf": object("own"),
  };
  const include = (strategy: string) =>
    `include "root" {\n  path = find_in_parent_folders("root.hcl")\n  merge_strategy = "${strategy}"\n}\n`;
  const generate = (path: string, more: string) =>
    `${unit()}generate "a" {\n  path = "${path}"\n  if_exists = "overwrite"\n  contents = ""\n  ${more}\n}\n`;

  test.each([
    [unit(), []],
    [unit('exclude_from_copy = ["old.tf"]'), ["old"]],
    [unit('exclude_from_copy = ["o*.tf"]'), ["old", "own"]],
    [unit('exclude_from_copy = ["old"]'), ["old"]],
    [unit('exclude_from_copy = ["ol"]'), []],
    [unit('exclude_from_copy = ["**/a.tf"]'), ["inner"]],
    [unit('exclude_from_copy = ["old.tf"]', "../modules//app"), []],
    [unit('exclude_from_copy = ["app/old.tf"]', "../modules//app"), ["old"]],
    [include("shallow") + unit('exclude_from_copy = ["old.tf"]'), ["own"]],
    [include("deep") + unit('exclude_from_copy = ["old.tf"]'), ["old", "own"]],
    [generate("old.tf", 'disable = true\n  if_disabled = "remove"'), ["old"]],
    [generate("own.tf", 'disable = true\n  if_disabled = "remove_terragrunt"'), ["own"]],
    [generate("old.tf", 'disable = get_env("A") == ""\n  if_disabled = "remove"'), ["old"]],
    [generate("old.tf", "disable = true"), []],
    [generate("inner/a.tf", ""), ["inner"]],
  ])("%s", async (text, gone) => {
    const files = { ...FILES, [UNIT]: text, "root.hcl": 'terraform {\n  exclude_from_copy = ["own.tf"]\n}\n' };
    expect(await namesIn(files)).toEqual(["inner", "main", "old", "own"].filter((name) => !gone.includes(name)));
  });
});

test.each([
  ["", "a-b.given"],
  ['exclude_from_copy = ["names/a", "*.tfvars"]', "b.default"],
  ['include_in_copy = ["names/.c"]', "c-a-b.given"],
])("fileset and variable files follow the copy: %s", async (lists, name) => {
  const listed = '"${replace(join("-", fileset("names", "*")), ".", "")}.${var.a}"';
  const files = {
    "modules/app/main.tf": `variable "a" { default = "default" }\n${object("a", listed)}`,
    "modules/app/a.auto.tfvars": 'a = "given"',
    ...inFolder("modules/app/names", { a: "", ".c": "" }),
    "live/names/b": "",
  };
  expect(await namesIn({ ...files, [UNIT]: unit(lists) })).toEqual([name]);
});

describe("a chart is put together as the copy is", () => {
  const FILES = {
    "modules/app/main.tf": release(),
    "modules/app/chart/Chart.yaml": chartYaml(),
    "modules/app/chart/templates/a.yaml": configMap("a: b", '{{ required "name it" .Values.name }}'),
    [UNIT]: unit(),
  };

  test("each unit adds its own files", async () => {
    const files = { ...FILES, "live/chart/values.yaml": "name: one", "other/terragrunt.hcl": unit() };
    expect(await linesIn(files)).toEqual([expect.stringMatching(/refuses these values: name it/)]);
    expect(await namesIn({ ...files, "live/chart/templates/b.yaml": configMap("a: b", "two") })).toEqual([
      "one",
      "two",
    ]);
  });

  test("a finding in a unit's template stands in that file", async () => {
    const { findings } = await lintFiles({ ...FILES, "live/chart/templates/a.yaml": configMap("a: b", "Bad_Name") });
    expect(findings).toMatchObject([{ rule: "invalid-name", location: { file: "live/chart/templates/a.yaml" } }]);
  });

  test(".helmignore is copied only when it is named", async () => {
    const files = { ...FILES, "live/chart/values.yaml": "name: one", "modules/app/chart/.helmignore": "a.yaml" };
    expect(await namesIn(files)).toEqual(["one"]);
    expect(await namesIn({ ...files, [UNIT]: unit('include_in_copy = ["**/.helmignore"]') })).toEqual([]);
  });

  test("with a generated file in it, it is not judged", async () => {
    const generate =
      'generate "a" {\n  path = "chart/values.yaml"\n  if_exists = "overwrite"\n  contents = "name: a"\n}\n';
    expect(await linesIn({ ...FILES, [UNIT]: unit() + generate })).toEqual([]);
  });
});

describe("what is in the repository and not in the copy", () => {
  const reading = (file: string) => object("a", `trimspace(file("\${path.module}/${file}"))`);
  const BESIDE = {
    ...inFolder("modules/shared", { "Chart.yaml": chartYaml(), "name.txt": "a", "main.tf": object("b") }),
    ...inFolder("modules/app", { ".name": "a", "name.txt": "a" }),
  };
  const whole = unit("", "../modules//app");

  test.each([
    ["chart", "outside", release("", 'chart = "${path.module}/../shared"'), unit(), whole],
    ["file", "outside", reading("../shared/name.txt"), unit(), whole],
    ["file", "outside", reading("../app/name.txt"), unit(), whole],
    ["module", "outside", 'module "a" {\n  source = "../shared"\n}\n', unit(), whole],
    ["file", "outside", reading("../shared/name.txt"), unit(), unit('before_hook "a" {\n execute = ["make"]\n}')],
    ["file", "a dot", reading(".name"), unit(), unit('include_in_copy = [".name"]')],
    ["file", "exclude_from_copy", reading("name.txt"), unit('exclude_from_copy = ["*.txt"]'), unit()],
  ])("a %s: %s (%#)", async (what, cause, code, failing, corrected) => {
    const files = { ...BESIDE, "modules/app/main.tf": code };
    expect(await linesIn({ ...files, [UNIT]: failing })).toEqual([
      expect.stringMatching(`^error terragrunt-missing-source: this ${what} is not in .*${cause}`),
    ]);
    expect(await linesIn({ ...files, [UNIT]: corrected })).toEqual([]);
  });

  test("three steps up from the copy is the unit's folder", async () => {
    const files = { "modules/app/main.tf": reading("../../../name.txt"), "live/name.txt": "found", [UNIT]: unit() };
    expect(await namesIn(files)).toEqual(["found"]);
  });

  test("an absolute path leads to the repository", async () => {
    const files = {
      ...BESIDE,
      "modules/app/main.tf": `variable "chart" {}\n${release("", "chart = var.chart")}`,
      [UNIT]: `${unit()}inputs = { chart = "\${get_repo_root()}/modules/shared" }\n`,
    };
    expect(await linesIn(files)).toEqual([]);
  });

  test.each<[Files, string[]]>([
    [{}, ["warning"]],
    [{ [UNIT]: 'terragrunt_version_constraint = ">= 1.0"' }, ["error"]],
    [{ ".tool-versions": "terraform 1.9.0\nterragrunt 1.0.6\n" }, ["error"]],
    [{ [UNIT]: 'terragrunt_version_constraint = "~> 0.77"' }, []],
    [{ ".terragrunt-version": "0.99.1\n" }, []],
    [{ "live/calls.tf": 'module "a" {\n  source = "../modules/shared"\n}\n' }, []],
  ])("a unit without a source is copied from Terragrunt 1.0 on (%#)", async (more, levels) => {
    const files = { ...BESIDE, [UNIT]: "", "live/main.tf": release("", 'chart = "../modules/shared"'), ...more };
    expect((await linesIn(files)).map((line) => line.split(" ")[0])).toEqual(levels);
  });
});
