import { createHash } from "node:crypto";
import { describe, expect, test } from "vitest";
import { Workspace } from "../../src/engine/workspace/workspace.js";
import { overlay, render } from "../../src/index.js";
import { migrateProject } from "../../src/migrate/migrate-project.js";
import { messageOf } from "../../src/report/text.js";
import { RULES } from "../../src/rules/index.js";
import { lintFiles, project, PROJECT } from "../support/lint.js";

const MODULE = `variable "name" {
  type    = string
  default = "Bad_Default"
}
resource "kubernetes_config_map_v1" "settings" {
  metadata {
    name = var.name
  }
}
output "name" {
  value = kubernetes_config_map_v1.settings.metadata[0].name
}
`;
const UNIT = "live/app/terragrunt.hcl";
const source = (text = "../../modules//app", more = "") => `terraform {\n  source = "${text}"\n${more}\n}\n`;
const inputs = (name: string) => `inputs = {\n  name = ${name}\n}\n`;
const include = (more = "") => `include "root" {\n  path = find_in_parent_folders("root.hcl")\n${more}\n}\n`;
const extra = (body: string) => source(undefined, `extra_arguments "a" {\ncommands = ["plan", "apply"]\n${body}\n}`);
const generate = (contents: string, path = "extra.tf") =>
  `generate "g" {\n  path = "${path}"\n  if_exists = "overwrite_terragrunt"\n  contents = <<-EOT\n${contents.replace(/^/gm, "    ")}\n  EOT\n}\n`;
const dependency = (more = "") => `dependency "base" {\n  config_path = "../base"\n${more}\n}\n`;
const repository = (files) => ({ ".git/HEAD": "", "modules/app/main.tf": MODULE, ...files });
const READS_FILE = MODULE.replace("name = var.name", 'name = trimspace(file("${path.module}/name.txt"))');

async function places(files, options?) {
  const { findings, errors } = await lintFiles(repository(files), options);
  expect(errors).toEqual([]);
  return findings.map(({ rule, level, location }) => `${level} ${rule} ${location.file}`);
}

const cached = (ref: string) => ({
  "live/app/.terragrunt-cache/a/b/app/main.tf": MODULE,
  "live/app/.terragrunt-cache/a/b/.terragrunt-source-version": createHash("sha1")
    .update(`ref=${ref}`)
    .digest("base64url"),
});
const REMOTE = source("git::https://example.com/modules.git//app?ref=v1");

describe.each<[string, string, (name: string) => Record<string, string>]>([
  ["an input", UNIT, (name) => ({ [UNIT]: source() + inputs(`"${name}"`) })],
  ["a local", UNIT, (name) => ({ [UNIT]: `locals {\n  n = "${name}"\n}\n${source()}${inputs("local.n")}` })],
  [
    "an included file",
    "live/root.hcl",
    (name) => ({ [UNIT]: include(), "live/root.hcl": source() + inputs(`"${name}"`) }),
  ],
  [
    "a parent terragrunt.hcl",
    UNIT,
    (name) => ({
      [UNIT]: `include {\n  path = find_in_parent_folders()\n}\n${inputs(`"${name}"`)}`,
      "live/terragrunt.hcl": source("${get_parent_terragrunt_dir()}/../modules//${path_relative_to_include()}"),
    }),
  ],
  [
    "a file that is read",
    UNIT,
    (name) => ({
      [UNIT]: source() + inputs('read_terragrunt_config("../env.hcl").locals.n'),
      "live/env.hcl": `locals {\n  n = "${name}"\n}\n`,
    }),
  ],
  [
    "the unit's own files",
    UNIT,
    (name) => ({ [UNIT]: inputs(`"${name}"`), "live/app/main.tf": MODULE, "modules/app/main.tf": "" }),
  ],
  ["-var", UNIT, (name) => ({ [UNIT]: extra(`arguments = ["-var", "name=${name}"]`) + inputs('"Lost"') })],
  ["env_vars", UNIT, (name) => ({ [UNIT]: extra(`env_vars = { TF_VAR_name = "${name}" }`) + inputs('"Lost"') })],
  [
    "a variable file",
    "modules/app/main.tf",
    (name) => ({
      [UNIT]: extra('optional_var_files = ["${get_terragrunt_dir()}/../all.tfvars", "none.tfvars"]') + inputs('"Lost"'),
      "live/all.tfvars": `name = "${name}"\n`,
    }),
  ],
  [
    "the unit's terraform.tfvars",
    "modules/app/main.tf",
    (name) => ({ [UNIT]: source() + inputs('"Lost"'), "live/app/terraform.tfvars": `name = "${name}"\n` }),
  ],
  [
    "a file that is copied beside the module",
    "modules/app/main.tf",
    (name) => ({ [UNIT]: source(), "modules/app/main.tf": READS_FILE, "live/app/name.txt": name }),
  ],
  [
    "a dependency's output",
    UNIT,
    (name) => ({
      [UNIT]: source() + dependency('mock_outputs = { name = "Mock_Name" }') + inputs("dependency.base.outputs.name"),
      "live/base/terragrunt.hcl": inputs(`"${name}"`),
      "live/base/main.tf": 'variable "name" {}\noutput "name" {\n  value = var.name\n}\n',
    }),
  ],
  [
    "generated code",
    UNIT,
    (name) => ({
      [UNIT]:
        source() +
        inputs('"fine"') +
        generate(
          `resource "kubernetes_namespace_v1" "n" {\n  metadata {\n    name = "${name}"\n    labels = { a = "\${get_env("A")}" }\n  }\n}`,
        ),
    }),
  ],
  [
    "a download",
    UNIT,
    (name) => ({ [UNIT]: REMOTE + inputs(`"${name}"`), ...cached("v1"), "modules/app/main.tf": "" }),
  ],
  [
    "a stack's values",
    "catalog/app/terragrunt.hcl",
    (name) => ({
      "live/terragrunt.stack.hcl": `unit "app" {\n  source = "../catalog/app"\n  path = "app"\n  values = { name = "${name}" }\n}\n`,
      "live/root.hcl": "",
      "catalog/app/terragrunt.hcl": include() + source("../../../modules//app") + inputs("values.name"),
    }),
  ],
])("a name from %s", (_, file, files) => {
  test("is reported where it is bad", async () => {
    expect(await places(files("Bad_Name"))).toEqual([`error invalid-name ${file}`]);
  });

  test("draws nothing where it is good, whatever the module's default", async () => {
    const { findings, errors, summary, skipped } = await lintFiles(repository(files("good")));
    expect([...findings, ...errors, ...skipped]).toEqual([]);
    expect(summary.objects).toBeGreaterThan(0);
  });
});

test.each([
  ["get_env", source() + inputs('get_env("NAME", "Bad_Name")')],
  ["run_cmd", source() + inputs('run_cmd("echo", "Bad_Name")')],
  ["sops", source() + inputs('yamldecode(sops_decrypt_file("s.yaml")).name')],
  ["a cloud lookup", source() + inputs("get_aws_account_id()")],
  [
    "a mock output",
    source() + dependency('mock_outputs = { name = "Bad_Name" }') + inputs("dependency.base.outputs.name"),
  ],
  ["inputs that are unknown as a whole", `${source()}inputs = jsondecode(run_cmd("inputs"))\n`],
  ["an include that is missing", include() + source()],
  ["a variable file that is missing", extra('required_var_files = ["none.tfvars"]') + inputs('"Bad_Name"')],
  ["a variable file of unknown name", extra('arguments = ["-var-file=${get_env("E")}.tfvars"]') + inputs('"Bad_Name"')],
  ["a generated variable file", source() + inputs('"Bad_Name"') + generate('name = "fine"', "a.auto.tfvars")],
])("%s is unknown, and no finding", async (_, unit) => {
  expect(await places({ [UNIT]: unit })).toEqual([]);
});

test("a default is certain in a unit that leaves it", async () => {
  expect(await places({ [UNIT]: source() })).toEqual(["error invalid-name modules/app/main.tf"]);
});

test("a finding names its units, and each input has its own", async () => {
  const files = { "live/root.hcl": source(), [UNIT]: include(), "live/b/terragrunt.hcl": include() };
  const { findings } = await lintFiles(repository({ ...files, "live/c/terragrunt.hcl": include() + inputs('"C_"') }));
  expect(findings.map(({ units }) => units)).toEqual([["live/c"], ["live/app", "live/b"]]);
  expect(messageOf(findings[1])).toMatch(/\(in units live\/app, live\/b\)$/);
});

test("an input that is a piece of the value is shown too", async () => {
  const module = MODULE.replace("name = var.name", 'name = "${var.name}-settings"');
  const { findings } = await lintFiles(
    repository({ [UNIT]: source() + inputs('"Bad"'), "modules/app/main.tf": module }),
  );
  expect(findings).toMatchObject([{ related: [{ file: UNIT, line: 6 }] }]);
});

test("generated constraints count, and a finding stands on their line", async () => {
  const constraint = (version: string) =>
    generate(`terraform {\n  required_providers {\n    kubernetes = { version = "${version}" }\n  }\n}`);
  const ingress = 'resource "kubernetes_ingress_v1" "i" {\n  metadata { name = "i" }\n  spec {\n    tls {}\n  }\n}\n';
  const rulesWith = async (version: string) =>
    (await places({ [UNIT]: constraint(version), "live/app/main.tf": ingress, "modules/app/main.tf": "" })).join();
  expect(await rulesWith("2.20.0")).toContain("ingress-empty-tls");
  expect(await rulesWith("2.30.0")).not.toContain("ingress-empty-tls");
  const code = generate('resource "kubernetes_namespace_v1" "n" {\n  metadata { name = "A_b" }\n}');
  const [{ location }] = (await lintFiles({ [UNIT]: code })).findings;
  expect(location.excerpt.slice(location.column - 1, location.endColumn - 1)).toBe('"A_b"');
});

test("a file that the module reads is missing, unless the unit generates it or has a hook", async () => {
  const files = (unit: string) => ({ [UNIT]: unit, "modules/app/main.tf": READS_FILE });
  expect(await places(files(source()))).toEqual(["error unreadable-file modules/app/main.tf"]);
  expect(await places(files(source() + generate("a", "name.txt")))).toEqual([]);
  expect(await places(files(source(undefined, 'before_hook "h" {\n  execute = ["make"]\n}')))).toEqual([]);
});

test.each([
  ["a remote source", { [UNIT]: REMOTE }, "not downloaded"],
  ["a download of another version", { [UNIT]: REMOTE, ...cached("v0") }, "not downloaded"],
  ["an unknown source", { [UNIT]: source('${get_env("M")}//app') }, "not known"],
  [
    "a remote unit of a stack",
    { "terragrunt.stack.hcl": 'unit "a" {\n  source = "git@example.com:a.git"\n  path = "a"\n}\n' },
    "stack",
  ],
])("%s is counted as not checked", async (_, files, reason) => {
  const { skipped, findings } = await lintFiles(files);
  expect(findings).toEqual([]);
  expect(skipped).toMatchObject([{ kind: "terragrunt-unit", message: expect.stringContaining(reason) }]);
});

test.each([
  ["does not parse", { "live/b/terragrunt.hcl": "inputs = {\n  a = \n" }, /expected/],
  ["includes itself", { "live/b/terragrunt.hcl": 'include {\n  path = "terragrunt.hcl"\n}\n' }, /includes itself/],
  [
    "reads itself",
    { "live/b/terragrunt.hcl": `${source()}inputs = read_terragrunt_config("terragrunt.hcl").inputs\n` },
    /reads itself/,
  ],
])("a unit that %s gets its place and cause, and the rest is linted", async (_, files, cause) => {
  const { errors, findings } = await lintFiles(repository({ ...files, [UNIT]: source() + inputs('"Bad_Name"') }));
  expect(errors).toMatchObject([
    { location: { file: "live/b/terragrunt.hcl" }, message: expect.stringMatching(cause) },
  ]);
  expect(findings).toMatchObject([{ location: { file: UNIT } }]);
});

test("units that depend on each other end", async () => {
  const unit = source() + dependency() + inputs("dependency.base.outputs.name");
  expect(await places({ [UNIT]: unit, "live/base/terragrunt.hcl": unit.replace("../base", "../app") })).toEqual([]);
});

describe("a near miss of a variable", () => {
  const stray = (name: string) => `inputs = {\n  ${name} = "a"\n}\n`;
  const files = (unit: string, root = "") => ({
    [UNIT]: include() + source() + unit,
    "live/root.hcl": `inputs = {\n  name = "fine"\n${root}\n}\n`,
  });

  test.each(["nmae", "Name", "names"])("%s is reported", async (name) => {
    expect(await places(files(stray(name)))).toEqual([`warning terragrunt-unknown-input ${UNIT}`]);
  });

  test("is not reported in a shared file, far from any variable, or where generated code declares it", async () => {
    expect(await places(files("", 'nmae = "a"'))).toEqual([]);
    expect(await places(files(stray("region")))).toEqual([]);
    expect(await places(files(stray("names") + generate('variable "names" {}')))).toEqual([]);
  });
});

test("a missing source is no finding in a template for stacks, or where git ignores it", async () => {
  const files = { "modules/app/main.tf": "", [UNIT]: source("../../vendor//app") };
  expect(await places(files)).toEqual([`error terragrunt-missing-source ${UNIT}`]);
  expect(await places({ ...files, ".gitignore": "vendor/\n" })).toEqual([]);
  expect(await places({ ...files, [UNIT]: files[UNIT] + inputs("values.name") })).toEqual([]);
});

test.each(["live/app", UNIT, "live/env.hcl", "modules/app", "modules/app/main.tf"])(
  "%s finds the unit",
  async (given) => {
    const files = {
      [UNIT]: source() + inputs('read_terragrunt_config("../env.hcl").locals.n'),
      "live/env.hcl": 'locals {\n  n = "Bad_Name"\n}\n',
    };
    expect(await places(files, { paths: [given] })).toEqual([`error invalid-name ${UNIT}`]);
  },
);

test("a comment on the input suppresses its finding", async () => {
  expect(await places({ [UNIT]: source() + inputs('"Bad_Name" # tfkubelint-ignore: invalid-name') })).toEqual([]);
  expect(await places({ [UNIT]: source() + inputs('"fine" # tfkubelint-ignore: invalid-name') })).toEqual([
    `note unused-suppression ${UNIT}`,
  ]);
});

test("render shows each unit's objects", async () => {
  const files = { [UNIT]: source() + inputs('"a"'), "live/b/terragrunt.hcl": source() + inputs('"b"') };
  expect((await render(project(repository(files)))).objects).toMatchObject([
    { root: "live/app", manifest: { metadata: { name: "a" } } },
    { root: "live/b", manifest: { metadata: { name: "b" } } },
  ]);
});

test("a workspace follows an edit of an included file", async () => {
  const texts = new Map([[`${PROJECT}/live/root.hcl`, inputs('"fine"')]]);
  const options = project(repository({ [UNIT]: include() + source() }));
  const workspace = new Workspace({ ...options, fileSystem: overlay(texts, options.fileSystem) }, RULES);
  expect((await workspace.lint()).findings).toEqual([]);
  texts.set(`${PROJECT}/live/root.hcl`, inputs('"Bad_Name"'));
  expect(workspace.edited(`${PROJECT}/live/root.hcl`)).toBe(true);
  expect((await workspace.lint()).findings).toMatchObject([{ rule: "invalid-name" }]);
});

describe("migrate", () => {
  const migrate = (files, options?) =>
    migrateProject(
      project(
        repository({ "modules/app/main.tf": MODULE.replaceAll("_v1", ""), [UNIT]: source() + inputs('"a"'), ...files }),
        options,
      ),
      RULES,
    );

  test("gives every unit that uses a block its own import", async () => {
    const { states, moved } = await migrate({ "live/b/terragrunt.hcl": source() });
    expect([moved, ...states.keys()]).toEqual([1, "live/app", "live/b"]);
    for (const { blocks } of states.values()) expect(blocks).toContain('id = "default/${var.name}"');
  });

  test.each([
    ["a unit is outside the given paths", {}, { paths: ["modules"] }, "live/app uses it too"],
    ["a unit's source is unknown", { "live/b/terragrunt.hcl": source('${get_env("M")}') }, {}, "not known"],
    [
      "a unit's code names it",
      { "live/app/o.tf": 'output "o" {\n  value = kubernetes_config_map.settings.id\n}\n' },
      {},
      "names it",
    ],
    [
      "a stack makes a unit of it",
      {
        "s/terragrunt.stack.hcl": 'unit "a" {\n  source = "../c"\n  path = "a"\n}\n',
        "c/terragrunt.hcl": source("${get_repo_root()}/modules/app"),
      },
      {},
      "a stack makes",
    ],
  ])("leaves a block where %s", async (_, files, options, reason) => {
    expect(await migrate(files, options)).toMatchObject({
      moved: 0,
      left: [{ message: expect.stringContaining(reason) }],
    });
  });
});

test("a template that an input is made from must exist, and get its variables", async () => {
  const unit = { [UNIT]: source() + inputs('templatefile("name.tmpl", { app = "a" })') };
  expect((await lintFiles(repository(unit))).findings).toMatchObject([
    { message: expect.stringContaining('"name.tmpl" does not exist'), location: { file: UNIT } },
  ]);
  expect(await places({ ...unit, "live/app/name.tmpl": "${ap}" })).toEqual([
    "error invalid-template live/app/name.tmpl",
  ]);
  expect(await places({ ...unit, "live/app/name.tmpl": "${app}" })).toEqual([]);
});

test("a module that a local source calls is read where Terragrunt has downloaded it", async () => {
  const data = "live/app/.terragrunt-cache/a/b/app/.terraform/modules";
  const files = (name: string) => ({
    [UNIT]: source() + inputs(name),
    "modules/app/main.tf": 'variable "name" {}\nmodule "m" {\n  source = "a/b/c"\n  name = var.name\n}\n',
    [`${data}/modules.json`]: '{"Modules": [{"Key": "m", "Dir": ".terraform/modules/m"}]}',
    [`${data}/m/main.tf`]: MODULE,
  });
  expect(await places(files('"Bad_Name"'))).toEqual([`error invalid-name ${UNIT}`]);
  expect(await places(files('"fine"'))).toEqual([]);
});

test("a broken unit that only uses the given module does not fail the run", async () => {
  const { errors, skipped } = await lintFiles(repository({ [UNIT]: `${source()}inputs = {\n` }), {
    paths: ["modules"],
  });
  expect([errors, skipped]).toMatchObject([[], [{ location: { file: UNIT } }]]);
});

test("the cure of a remote source is given once", async () => {
  const { skipped } = await lintFiles({ [UNIT]: REMOTE });
  expect(skipped.map(({ message }) => message.split("--fetch").length - 1)).toEqual([1]);
});
