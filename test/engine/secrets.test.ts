import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { render } from "../../src/index.js";
import { archive, chartYaml } from "../helm/support.js";
import { repositoryWith } from "../support/command.js";
import { type Files, lintFiles, project } from "../support/lint.js";

const named = (name: string) => `resource "kubernetes_namespace_v1" "a" {\n  metadata {\n    name = ${name}\n  }\n}\n`;
const SENSITIVE = 'variable "s" {\n  sensitive = true\n}\n';

test.each<[string, Files]>([
  ["a variable file", { "main.tf": SENSITIVE + named("var.s"), "terraform.tfvars": 's = "Hunter2"\n' }],
  ["a default", `variable "s" {\n  sensitive = true\n  default = "Hunter2"\n}\n${named('"a_${var.s}"')}`],
  [
    "a module call",
    {
      "child/main.tf": SENSITIVE + named("var.s"),
      "main.tf": 'module "m" {\n  source = "./child"\n  s = "Hunter2"\n}\n',
    },
  ],
  ["sensitive()", named('sensitive("Hunter2")')],
  [
    "a Secret on one line",
    'resource "kubernetes_manifest" "a" {\n  manifest = { apiVersion = "v1", kind = "Secret", metadata = { name = "No", namespace = "a" }, data = { p = base64encode("Hunter2") } }\n}\n',
  ],
  [
    "a Secret in YAML",
    {
      "main.tf": 'resource "kubectl_manifest" "a" {\n  yaml_body = file("a.yaml")\n}\n',
      "a.yaml": "{ apiVersion: v1, kind: Secret, metadata: { name: No_1 }, stringData: { p: Hunter2 } }\n",
    },
  ],
  [
    "a misspelt field of a Secret",
    'resource "kubectl_manifest" "a" {\n  yaml_body = "{ apiVersion: v1, kind: Secret, metadata: { name: No_1 }, string_data: { p: Hunter2 } }"\n}\n',
  ],
  [
    "an ephemeral variable",
    {
      "child/main.tf": `variable "s" {\n  ephemeral = true\n}\n${named('"a"')}`,
      "main.tf": `variable "u" {\n  default = { s = "Hunter2", name = "No" }\n}\nmodule "m" {\n  source = "./child"\n  s = var.u.s\n}\n${named("var.u.name")}`,
    },
  ],
  ...['{ (var.s) = "a" }', 'merge({ b = "c" }, { (var.s) = "a" })', '{ for key in [var.s] : key => "a" }'].map(
    (labels): [string, Files] => [
      `the key in ${labels}`,
      { "main.tf": SENSITIVE + named(`"No"\n    labels = ${labels}`), "terraform.tfvars": 's = "Hunter2 !"\n' },
    ],
  ),
])("a secret from %s is in no message, excerpt or rendered object", async (_, files) => {
  const result = await lintFiles(files);
  expect(result.findings.map(({ rule }) => rule)).toContain("invalid-name");
  expect(JSON.stringify([result, await render(project(files))])).not.toMatch(/Hunter2|SHVudGVyMg/);
});

test("a syntax error does not quote the file", async () => {
  const result = await lintFiles({ "main.tf": named('"a"'), "terraform.tfvars": "s = Hunter2 Hunter2\n" });
  expect(result.errors).toHaveLength(1);
  expect(JSON.stringify(result)).not.toContain("Hunter2");
});

test("a short secret is not masked where other text has it by chance", async () => {
  const deployment = { apiVersion: "apps/v1", kind: "Deployment", metadata: { name: "a", labels: { v: "1.0.7" } } };
  const files = {
    "main.tf": `resource "helm_release" "a" {\n  name = "a"\n  chart = "./a.tgz"\n}
      resource "kubernetes_daemon_set_v1" "b" {\n  metadata { name = "b" }\n}
      resource "kubernetes_config_map_v1" "c" {\n  metadata { name = "c" }\n  data = { a = file("a.py") }\n}
      resource "kubernetes_secret_v1" "d" {\n  metadata { name = "d" }\n  data = { group = "apps", db = "7" }\n}\n`,
    "a.py": 'token = open("token")\nurlopen(address)\n',
  };
  const cwd = repositoryWith(files);
  const chart = { "a/Chart.yaml": chartYaml("a"), "a/templates/a.yaml": JSON.stringify(deployment) };
  fs.writeFileSync(path.join(cwd, "a.tgz"), archive(chart));
  const shown = JSON.stringify((await render({ cwd })).objects.map(({ manifest }) => manifest));
  expect(shown.match(/apps\/v1|1\.0\.7|urlopen/g)?.sort()).toEqual(["1.0.7", "apps/v1", "apps/v1", "urlopen"]);
});

test.each([
  ["a sensitive variable", 'variable "a" {\n  sensitive = true\n  default = "zq7x"\n}\nlocals { a = var.a }'],
  [
    "what a Secret holds",
    'locals { a = "zq7x" }\nresource "kubernetes_secret_v1" "a" {\n  metadata { name = "a" }\n  data = { a = local.a }\n}',
  ],
])("%s is masked as a key, however short", async (_, secret) => {
  const text = `${secret}
    resource "kubernetes_config_map_v1" "b" {\n  metadata { name = "b" }\n  data = { (local.a) = "x", open = "y" }\n}
    resource "kubectl_manifest" "c" {
      yaml_body = "{ apiVersion: v1, kind: ConfigMap, metadata: { name: c }, data: { \${local.a}: x, open: z } }"
    }\n`;
  const shown = JSON.stringify((await render(project({ "main.tf": text }))).objects);
  expect(shown).not.toContain("zq7x");
  expect(shown.match(/"open":"[yz]"/g)).toHaveLength(2);
});

test("keys that differ only in a secret stay apart", async () => {
  const text = `locals { a = ["zq7x", "kw9y"] }
    resource "kubernetes_secret_v1" "a" {\n  metadata { name = "a" }\n  data = { a = local.a[0], b = local.a[1] }\n}
    resource "kubernetes_config_map_v1" "b" {\n  metadata { name = "b" }\n  data = { for one in local.a : "\${upper(one)}.conf" => "x" }\n}\n`;
  const { objects } = await render(project({ "main.tf": text }));
  expect(objects.find(({ manifest }) => manifest.kind === "ConfigMap").manifest.data).toEqual({
    "(sensitive).conf 1": "x",
    "(sensitive).conf 2": "x",
  });
});

test("a number that a Secret holds is masked in a custom resource, and shown as a Service's port", async () => {
  const text = `locals {\n  pin = 4821\n  port = 5432\n}
    resource "kubernetes_secret_v1" "a" {\n  metadata { name = "a" }\n  data = { a = local.pin, b = local.port }\n}
    resource "kubernetes_service_v1" "b" {\n  metadata { name = "b" }\n  spec {\n    port { port = local.port }\n  }\n}
    resource "kubectl_manifest" "c" {
      yaml_body = yamlencode({ apiVersion = "example.com/v1", kind = "Door", metadata = { name = "c" }, spec = { code = local.pin, size = 48 } })
    }\n`;
  const shown = JSON.stringify((await render(project({ "main.tf": text }))).objects);
  expect(shown).not.toContain("4821");
  expect(shown).toMatch(/"port":5432.*"size":48|"size":48.*"port":5432/);
});

test.each(["upper(local.a)", '"as ${strrev(lower(local.a))}"', 'replace(local.a, "-", "_")'])(
  "what a Secret holds is masked in %s",
  async (expression) => {
    const text = `locals { a = "Zebra-Quartz" }
      resource "kubernetes_secret_v1" "a" {\n  metadata { name = "a" }\n  data = { a = local.a }\n}
      resource "kubernetes_config_map_v1" "b" {\n  metadata { name = "b" }\n  data = { a = ${expression}, b = upper("open") }\n}\n`;
    const shown = JSON.stringify((await render(project({ "main.tf": text }))).objects);
    expect(shown).not.toMatch(/zebra|arbez/i);
    expect(shown).toContain("OPEN");
  },
);
