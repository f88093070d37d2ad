import { expect, test } from "vitest";
import { type Files, lintFiles } from "../support/lint.js";
import { BAD, configMap } from "../support/snippets.js";
import { deployment, ingress, manifest, spell } from "../support/spellings.js";

const rulesOf = async (files: Files) => (await lintFiles(files)).findings.map(({ rule }) => rule);
const adding = (line: string, text: string) => text.replace("{\n", `{\n${line}\n`);
const enabled = (condition: string) => `lifecycle {\n enabled = ${condition}\n}`;
const map = (label: string, condition: string) => adding(enabled(condition), configMap('"a"', label));
const call = (name: string, condition: string) => `module "${name}" {\n source = "./m"\n${enabled(condition)}\n}\n`;

const downloaded = (entry: object) => ({
  "main.tf": 'module "app" {\n source = "acme/app/kubernetes"\n version = "~> 2.0"\n}\n',
  ".terraform/modules/app/main.tf": configMap(BAD),
  ".terraform/modules/modules.json": JSON.stringify({
    Modules: [
      {
        Key: "app",
        Dir: ".terraform/modules/app",
        Source: "registry.terraform.io/acme/app/kubernetes",
        Version: "2.1.0",
        ...entry,
      },
    ],
  }),
});
const DOCUMENT = (name: string) => `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\n`;
const applying = (source: string, files: Record<string, string>) => ({
  "main.tf": `data "kubectl_path_documents" "d" {\n${source}\n}\nresource "kubectl_manifest" "m" {\n for_each = data.kubectl_path_documents.d.manifests\n yaml_body = each.value\n}\n`,
  ...files,
});
const byTemplate = (test: string) => ({
  "main.tf":
    'data "template_file" "t" {\n template = file("t.yaml")\n vars = { on = true }\n}\nresource "kubectl_manifest" "m" {\n yaml_body = data.template_file.t.rendered\n}\n',
  "t.yaml": DOCUMENT(`\${on == ${test} ? "good" : "Bad"}`),
});
const locked = (version: string) => ({
  "main.tf":
    'resource "helm_release" "r" {\n name = "r"\n chart = "oci://charts.test/r"\n set {\n name = "a"\n value = "b"\n }\n}\n',
  ".terraform.lock.hcl": `provider "registry.opentofu.org/opentofu/helm" {\n version = "${version}"\n}\n`,
});
const template = {
  spec: {
    nodeSelector: { pool: "a" },
    containers: [{ name: "a", image: "a", livenessProbe: { httpGet: { port: "http" } } }],
  },
};
const PATCH = spell("kubectl heredoc", {
  it: manifest("batch/v1", "CronJob", "a", { spec: { schedule: "0 0 * * *", jobTemplate: { spec: { template } } } }),
});
const fromMap = (name: string) =>
  spell("typed", { d: deployment({ envFrom: [{ configMapRef: { name, optional: true } }] }) });
const withHost = (spec: object) => spell("typed", { i: ingress("web", undefined, spec) });

// Each row has correct code, and a twin of it that is wrong.
test.each<[what: string, correct: Files, wrong: Files, rules: string[]]>([
  [
    "enabled on resources",
    `variable "a" {}\n${map("x", "var.a")}${map("y", "!var.a")}`,
    map("x", "true") + map("y", "true"),
    ["duplicate-object"],
  ],
  [
    "enabled on modules",
    { "main.tf": call("x", "false") + call("y", "true"), "m/main.tf": configMap('"a"') },
    { "main.tf": call("x", "true") + call("y", "true"), "m/main.tf": configMap('"a"') },
    ["duplicate-object"],
  ],
  ["a download of another version", downloaded({ Version: "1.0.0" }), downloaded({}), ["invalid-name"]],
  ["a download of another source", downloaded({ Source: "acme/old/kubernetes" }), downloaded({}), ["invalid-name"]],
  [
    "** in kubectl's glob",
    applying('pattern = "m/**/*.yaml"', { "m/a/b/c.yaml": DOCUMENT("Bad") }),
    applying('pattern = "m/**/*.yaml"', { "m/a/c.yaml": DOCUMENT("Bad") }),
    ["invalid-name"],
  ],
  [
    "the variables of kubectl_path_documents",
    applying('pattern = "*.yaml"\nvars = { n = 1 }', { "c.yaml": DOCUMENT('${n == "1" ? "good" : "Bad"}') }),
    applying('pattern = "*.yaml"\nvars = { n = 1 }', { "c.yaml": DOCUMENT('${n == 1 ? "good" : "Bad"}') }),
    ["invalid-name"],
  ],
  ["the variables of template_file", byTemplate('"true"'), byTemplate("true"), ["invalid-name"]],
  ["a lock file of OpenTofu", locked("2.17.0"), locked("3.0.0"), ["helm-set-syntax"]],
  ["a patch", adding("apply_only = true", PATCH), PATCH, ["job-restart-policy", "probe-port"]],
  ["a name that is checked as a prefix", fromMap("overrides-"), fromMap("-overrides"), ["invalid-value"]],
  [
    "an address as a TLS host",
    withHost({ tls: [{ hosts: ["192.0.2.1"] }] }),
    withHost({ rules: [{ host: "192.0.2.1" }] }),
    ["invalid-value"],
  ],
  [
    "a port number of 0 beside a name",
    spell("kubectl heredoc", { i: ingress("web", { name: "http", number: 0 }) }),
    spell("kubectl heredoc", { i: ingress("web", { number: 0 }) }),
    ["ingress-path"],
  ],
])("%s", async (_, correct, wrong, rules) => {
  expect(await rulesOf(correct)).toEqual([]);
  expect((await rulesOf(wrong)).sort()).toEqual(rules);
});

test.each([
  ["try(var.a.subjects, [{}])", []],
  ["can(var.a.subjects) ? var.a.subjects : [{}]", []],
  ['try(var.a.subjects, [{ kind = "User" }])', ["invalid-value"]],
  ["[{}]", ["invalid-value", "invalid-value"]],
])("an empty object that only stands in lacks nothing: %s", async (subjects, expected) => {
  const text = `variable "a" {}
resource "kubernetes_cluster_role_binding_v1" "a" {
  metadata { name = "a" }
  role_ref {
    api_group = "rbac.authorization.k8s.io"
    kind      = "ClusterRole"
    name      = "view"
  }
  dynamic "subject" {
    for_each = ${subjects}
    content {
      kind = try(subject.value.kind, "")
      name = try(subject.value.name, "")
    }
  }
}
`;
  expect(await rulesOf(text)).toEqual(expected);
});

test.each([
  ["", []],
  ['variable "name" {}\n', ["helm-set-syntax"]],
  ['terraform {\n backend "s3" {}\n}\n', ["helm-set-syntax"]],
])("a folder that declares none of its variables may get its constraints elsewhere: %j", async (declared, expected) => {
  const release =
    'resource "helm_release" "a" {\n name = var.name\n chart = "oci://a.test/a"\n postrender {\n binary_path = "a"\n }\n}\n';
  expect(await rulesOf({ "west/main.tf": declared + release })).toEqual(expected);
});
