import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { disk } from "../../src/files/file-system.js";
import { lint } from "../../src/index.js";
import { TerraformCluster } from "../../src/kubernetes/sources/terraform.js";
import { kubernetesProviders } from "../../src/kubernetes/sources/provider-model.js";
import { Configuration } from "../../src/terraform/instances/configuration.js";
import { Loader } from "../../src/terraform/load/loader.js";
import { loadModuleTree } from "../../src/terraform/load/module-tree.js";
import { sealedFilesIn } from "../../src/terraform/sealed-files.js";

const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "sealed-")));
afterAll(() => fs.rmSync(scratch, { recursive: true }));

type Files = Record<string, string | Buffer>;

function checkout(files: Files): string {
  const folder = fs.mkdtempSync(path.join(scratch, "case-"));
  for (const [name, content] of Object.entries({ ...files, ".git/HEAD": "" })) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), content);
  }
  return folder;
}

async function rulesIn(files: Files) {
  const { findings, errors } = await lint({ cwd: checkout(files) });
  return [...findings.map(({ rule }) => rule), ...errors.map(({ message }) => message)];
}

const GIT_CRYPT = Buffer.from("\0GITCRYPT\0\xff\xfe\x80", "latin1");
const LATIN_1 = Buffer.from("caf\xe9", "latin1");
const LFS = `version https://git-lfs.github.com/spec/v1\noid sha256:${"a".repeat(64)}\nsize 12\n`;
const SOPS = "kind: ENC[AES256_GCM,data:YQ==,type:str]\nsops:\n    mac: ENC[AES256_GCM,data:Yg==,type:str]\n";
const SOPS_JSON =
  '{"name": "ENC[AES256_GCM,data:YQ==,type:str]", "sops": {"mac": "ENC[AES256_GCM,data:Yg==,type:str]"}}';
const named = (name: string) => `resource "kubernetes_config_map_v1" "a" {\n  metadata {\n    name = ${name}\n  }\n}\n`;
const FROM_FILE = named('file("secrets/name")');

describe.each([
  ["git-crypt", GIT_CRYPT],
  ["an LFS pointer", LFS],
  ["SOPS", SOPS],
])("a file of %s", (_, content) => {
  test.each(['file("f")', 'templatefile("f", {})', 'filebase64("f")'])("is unknown to %s", async (call) => {
    expect(await rulesIn({ "main.tf": named(call), f: content })).toEqual([]);
    expect(await rulesIn({ "main.tf": named(call), f: "Not_a_name" })).toEqual(["invalid-name"]);
  });

  test("may declare or override anything, as a Terraform or variable file", async () => {
    const main = `variable "name" { default = "Bad" }\n${named("var.name")}`;
    expect(await rulesIn({ "main.tf": main, "terraform.tfvars": content })).toEqual([]);
    expect(await rulesIn({ "main.tf": named('"Bad"'), "override.tf": content })).toEqual([]);
    expect(await rulesIn({ "main.tf": named('"Bad"'), "secrets.tf": content })).toEqual(["invalid-name"]);
  });

  test("leaves a chart unchecked", async () => {
    const chart = {
      "main.tf": 'resource "helm_release" "r" {\n  name = "r"\n  chart = "./chart"\n}\n',
      "chart/Chart.yaml": "apiVersion: v2\nname: chart\nversion: 1.0.0\n",
      "chart/templates/a.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: Bad\n",
    };
    expect(await rulesIn({ ...chart, "chart/values.yaml": content })).toEqual([]);
    expect(await rulesIn({ ...chart, "chart/templates/b.yaml": content })).toEqual([]);
    expect(await rulesIn({ ...chart, "chart/unread.yaml": content })).toEqual(["invalid-name"]);
  });

  test("is an error as a policy, which would else go unenforced", async () => {
    const files = { "main.tf": named('"a"'), ".tfkubelint.yaml": "policies: [p.yaml]", "p.yaml": content };
    expect(await rulesIn(files)).toEqual([expect.stringMatching(/encrypted|pointer/)]);
  });
});

test("a variable file in JSON that SOPS has encrypted gives no values", async () => {
  const main = `variable "name" {}\n${named("var.name")}`;
  expect(await rulesIn({ "main.tf": main, "a.auto.tfvars.json": SOPS_JSON })).toEqual([]);
});

test.each<[Files, string | Buffer, string[]]>([
  [{ ".gitattributes": "secrets/** filter=vault" }, "Q2lwaGVy", []],
  [{ ".gitattributes": "[attr]hidden filter=vault\nname hidden" }, "Q2lwaGVy", []],
  [{ "secrets/.gitattributes": '"/name" filter=vault\r\n' }, "Q2lwaGVy", []],
  [{ ".gitattributes": "* filter=vault\nname !filter" }, "Bad", ["invalid-name"]],
  [{ ".gitattributes": "name filter=vault", "secrets/.gitattributes": "* -filter" }, "Bad", ["invalid-name"]],
  [{ ".gitattributes": "secrets filter=vault\n# name filter=vault" }, "Bad", ["invalid-name"]],
  [{ ".gitattributes": "secrets/** filter=git-crypt" }, "Unlocked", ["invalid-name"]],
  [{ ".gitattributes": "secrets/** filter=git-crypt" }, LATIN_1, []],
  [{ ".gitattributes": "secrets/** diff=git-crypt" }, LATIN_1, ["unreadable-file"]],
])("under %j", async (attributes, content, rules) => {
  expect(await rulesIn({ ...attributes, "main.tf": FROM_FILE, "secrets/name": content })).toEqual(rules);
});

test("a Terraform file under a filter is used if it parses", async () => {
  const files = { ".gitattributes": "*.tf filter=vault", "main.tf": named('"Bad"'), "secrets.tf": "U2FsdGVk+/==" };
  expect(await rulesIn(files)).toEqual(["invalid-name"]);
});

test("the files that were passed over are listed, each with its place and cause", () => {
  const repository = checkout({ "main.tf": FROM_FILE, "secrets/name": GIT_CRYPT, "terraform.tfvars": LFS });
  const loader = new Loader(disk);
  const options = { providers: kubernetesProviders(), repository, assignments: [] };
  const { configuration } = new TerraformCluster(
    new Configuration(loader, loadModuleTree(loader, repository), options),
  );
  expect(
    sealedFilesIn(configuration).map(({ file = "", at, cause }) => [
      path.basename(file),
      path.basename(at.file.path),
      cause,
    ]),
  ).toEqual([
    ["terraform.tfvars", "terraform.tfvars", "is a pointer of Git LFS"],
    ["name", "main.tf", "is encrypted by git-crypt"],
  ]);
});

test.each([
  'include "secrets" { path = "../secrets.hcl" }',
  'inputs = read_terragrunt_config("../secrets.hcl").inputs',
])("a sealed file that a Terragrunt unit reads is named: %s", async (reading) => {
  const cwd = checkout({
    "module/main.tf": `variable "name" { default = "Bad" }\n${named("var.name")}`,
    "unit/terragrunt.hcl": `terraform { source = "../module" }\n${reading}\n`,
    "secrets.hcl": GIT_CRYPT,
  });
  const result = await lint({ cwd });
  expect([...result.findings, ...result.errors]).toEqual([]);
  expect(JSON.stringify(result)).toContain("secrets.hcl is not checked: it is encrypted by git-crypt");
});

test("a unit whose own file is sealed gets the cure of that file", async () => {
  const result = await lint({ cwd: checkout({ "main.tf": named('"a"'), "unit/terragrunt.hcl": GIT_CRYPT }) });
  expect(JSON.stringify(result.skipped)).toContain("git-crypt unlock");
});
