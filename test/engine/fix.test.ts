import path from "node:path";
import { describe, expect, test } from "vitest";
import { fixProject } from "../../src/engine/fix/fix-project.js";
import { defineRule } from "../../src/engine/rule.js";
import { applyEditsAligned } from "../../src/hcl/layout.js";
import { RULES } from "../../src/rules/index.js";
import { chartYaml, configMap, release } from "../helm/support.js";
import { type Files, lintFiles, PROJECT, project, requiring } from "../support/lint.js";

const NAMESPACE = 'resource "kubernetes_namespace_v1" "n" {\n  metadata {\n    name = "shop"\n  }\n}\n';
const REFERENCE = "kubernetes_namespace_v1.n.metadata[0].name";
const member = (namespace = '"shop"', name = '"c"') =>
  `resource "kubernetes_config_map_v1" "c" {\n  metadata {\n    name      = ${name}\n    namespace = ${namespace}\n  }\n}\n`;
const EMPTY_TLS =
  'resource "kubernetes_ingress_v1" "i" {\n  metadata {\n    name = "i"\n  }\n  spec {\n    tls {}\n  }\n}\n';

async function fixed(files: Files, takesUnsafe = true, options = {}) {
  const { changes } = await fixProject(project(files, options), RULES, takesUnsafe);
  return Object.fromEntries(
    changes.files.map((file) => [path.relative(PROJECT, file), Buffer.from(changes.fileSystem.read(file)).toString()]),
  );
}

describe("fixes", () => {
  test("only safe ones are applied unless asked", async () => {
    const text = `variable "v" {}\n${NAMESPACE}${member('"shop"', '"var.v"')}`;
    expect(await fixed(text, false)).toEqual({
      "main.tf": `variable "v" {}\n${NAMESPACE}${member(REFERENCE, '"var.v"')}`,
    });
    expect(await fixed(text)).toEqual({ "main.tf": `variable "v" {}\n${NAMESPACE}${member(REFERENCE, "var.v")}` });
  });

  test("one that uncovers another takes a second pass, and a second run changes nothing", async () => {
    const locals = 'locals {\n  ns = "shop"\n}\n';
    const result = await fixed(locals + NAMESPACE + member('"local.ns"'));
    expect(result).toEqual({ "main.tf": locals + NAMESPACE + member(REFERENCE) });
    expect(await fixed(result)).toEqual({});
  });

  test("a value with a YAML anchor is left, as its aliases would change too", async () => {
    const files = (cpu: string) => ({
      "main.tf": 'resource "kubernetes_manifest" "a" {\n  manifest = yamldecode(file("a.yaml"))\n}\n',
      "a.yaml": `apiVersion: v1\nkind: ResourceQuota\nmetadata: { name: a, namespace: a }\nspec:\n  hard:\n    cpu: ${cpu}\n`,
    });
    expect(await fixed(files('"0.5"'))).toEqual({ "a.yaml": files('"500m"')["a.yaml"] });
    expect(await fixed(files('&cpu "0.5"'))).toEqual({});
  });

  test.each([
    ['base64encode("Hunter2")', '"Hunter2"'],
    ['filebase64("Hunter2")', 'file("Hunter2")'],
  ])("%s loses its encoding, and no report holds its text", async (before, after) => {
    const secret = (value: string) =>
      `resource "kubernetes_secret_v1" "a" {\n  metadata {\n    name = "a"\n  }\n  data = {\n    p = ${value} # kept\n  }\n}\n`;
    expect(await fixed(secret(before))).toEqual({ "main.tf": secret(after) });
    const { findings } = await lintFiles(secret(before));
    expect(JSON.stringify(findings.map(({ fix }) => fix))).not.toContain("Hunter2");
  });

  test("the commas of a sensitive Helm value are escaped, and no report holds its text", async () => {
    const release = (value: string) =>
      `resource "helm_release" "a" {\n  set_sensitive = [{ name = "p", value = "${value}" }]\n}\n`;
    expect(await fixed(release("Hunter2,😀,,b"))).toEqual({ "main.tf": release("Hunter2\\\\,😀\\\\,\\\\,b") });
    expect(JSON.stringify(await lintFiles(release("Hunter2,b")))).not.toContain("Hunter2");
  });

  test("a namespace in a heredoc becomes an interpolation", async () => {
    const heredoc = (namespace: string) =>
      `${NAMESPACE}resource "kubectl_manifest" "c" {\n  yaml_body = <<-Y\n    apiVersion: v1\n    kind: ConfigMap\n    metadata:\n      name: c\n      namespace: ${namespace} # here\n  Y\n}\n`;
    expect(await fixed(heredoc("shop"))).toEqual({ "main.tf": heredoc(`"\${${REFERENCE}}"`) });
  });

  test.each([
    ["2.23.0", "2.25.0"],
    ["~> 2.23.0", "~> 2.25.0"],
    ["~> 2.10", "~> 2.25"],
    [">= 2.0, < 3.0", ">= 2.25.0, < 3.0"],
    ["< 2.20", ">= 2.25.0, < 3.0.0"],
    ["~> 2.10, != 2.12.0", ">= 2.25.0, != 2.12.0, < 3.0.0"],
    [">= 2.10", ">= 2.25.0"],
  ])("the constraint %s rises to %s", async (before, after) => {
    expect(await fixed(requiring(before) + EMPTY_TLS)).toEqual({ "main.tf": requiring(after) + EMPTY_TLS });
  });

  test.each([
    ["", '    annotations = { "a.kubernetes.io/b" = "" }\n'],
    ["    annotations = {}\n", '    annotations = { "a.kubernetes.io/b" = "" }\n'],
    ['    annotations = { x = "" }\n', '    annotations = { x = "", "a.kubernetes.io/b" = "" }\n'],
  ])("a data source with %j declares the hidden key", async (before, after) => {
    const text = (name: string, annotations: string) =>
      `data "kubernetes_service_v1" "s" {\n  metadata {\n    ${name} = "s"\n${annotations}  }\n}\noutput "o" {\n  value = data.kubernetes_service_v1.s.metadata[0].annotations["a.kubernetes.io/b"]\n}\n`;
    expect(await fixed(text(before ? "name       " : "name", before))).toEqual({
      "main.tf": text("name       ", after),
    });
  });

  test("line ends and a byte order mark stay", async () => {
    const saved = (text: string) => `\ufeff# é🚀\n${text}`.replaceAll("\n", "\r\n");
    expect(await fixed(saved(NAMESPACE + member()))).toEqual({ "main.tf": saved(NAMESPACE + member(REFERENCE)) });
  });

  test("files outside the given paths, suppressed findings and broken files are left alone", async () => {
    const call = 'module "m" {\n  source = "../lib"\n}\n';
    expect(
      await fixed({ "root/main.tf": call, "lib/main.tf": NAMESPACE + member() }, true, { paths: ["root"] }),
    ).toEqual({});
    expect(await fixed(`${NAMESPACE}# tfkubelint-ignore: namespace-not-ordered\n${member()}`)).toEqual({});
    expect(await fixed(`variable "v" {}\n${member('"a"', '"var.v"')}locals {\n`)).toEqual({});
  });

  test("one that breaks a file is not applied", async () => {
    const breaking = defineRule({
      id: "breaking",
      summary: "",
      level: "error",
      check({ cluster, report }) {
        for (const { name } of cluster.objects())
          report({
            at: name,
            message: "",
            help: "",
            fix: { title: "", safe: true, edits: [{ range: name.range, text: '"' }] },
          });
      },
    });
    const { changes, declined } = await fixProject(project(NAMESPACE), [breaking], true);
    expect([changes.files, declined]).toMatchObject([
      [],
      [{ message: expect.stringContaining("would no longer parse") }],
    ]);
  });
});

describe("a fix is tried on every root that reads its file", () => {
  const quota = (more = "") => `resource "kubernetes_manifest" "q" {
  manifest = {
    apiVersion = "v1"
    kind       = "ResourceQuota"
    metadata   = { name = "q", namespace = "default"${more} }
    spec       = { hard = yamldecode(file("../sizes.yaml")) }
  }
}
`;
  const CPU = 'yamldecode(file("../sizes.yaml")).cpu';
  const SHARED = { ".git/HEAD": "", "sizes.yaml": "cpu: 0.5\npods: 1\n", "k8s/main.tf": quota() };

  test("and applied where nothing else changes", async () => {
    const other = {
      "ecs/main.tf": `output "n" {\n  value = ${CPU.replace("cpu", "pods")}\n}\n`,
      "twin/main.tf": quota(),
      "elsewhere/main.tf":
        'variable "n" {}\nlocals {\n  n = [file("own/${var.n}.yaml"), file("../${var.n}.json")]\n}\n',
    };
    expect((await fixed({ ...SHARED, ...other }, false))["sizes.yaml"]).toContain("500m");
  });

  test.each([
    ["an output that computes with it", { "ecs/main.tf": `output "n" {\n  value = ${CPU} * 1024\n}\n` }],
    ["a local that nothing uses", { "ecs/main.tf": `locals {\n  n = ${CPU} * 1024\n}\n` }],
    ["another provider's resource", { "ecs/main.tf": `resource "aws_ecs_task_definition" "a" {\n  cpu = ${CPU}\n}\n` }],
    ["a remote module", { "ecs/main.tf": `module "a" {\n  source = "a/b/aws"\n  cpu = ${CPU}\n}\n` }],
    ["a unit", { "ecs/terragrunt.hcl": `terraform {\n  source = "tfr:///a/b/aws"\n}\ninputs = { cpu = ${CPU} }\n` }],
    [
      "an excluded root",
      { ".tfkubelint.yaml": "exclude: [ecs]", "ecs/main.tf": `output "n" {\n  value = ${CPU}\n}\n` },
    ],
    ...Object.entries({
      "a precondition": `resource "aws_x" "a" {\n lifecycle {\n precondition {\n condition = ${CPU} < 1\n}\n}\n}\n`,
      "a check block": `check "a" {\n assert {\n condition = ${CPU} == 0.5\n}\n}\n`,
      "a validation": `variable "a" {\n validation {\n condition = ${CPU} < 1\n}\n}\n`,
      "a path that is not known": 'variable "n" {}\nlocals {\n  n = file("../${var.n}.yaml")\n}\n',
      "a root that does not parse": `output "n" { value = ${CPU} * 2\n`,
    }).map(([name, text]): [string, Record<string, string>] => [name, { "ecs/main.tf": text }]),
    ["the same block", { "k8s/main.tf": quota(`, annotations = { cpu = tostring(${CPU}) }`) }],
  ])("and is not safe beside %s", async (_, other) => {
    const { changes, declined, result } = await fixProject(
      project({ ...SHARED, ...other }, { paths: ["k8s", "sizes.yaml"] }),
      RULES,
      false,
    );
    expect([changes.files, declined.length]).toEqual([[], 1]);
    expect(result.findings).toMatchObject([{ rule: "manifest-drift", fix: { safe: false } }]);
  });

  test("and the fixes beside a declined one are still applied", async () => {
    const files = { ...SHARED, "ecs/main.tf": `output "n" {\n  value = ${CPU} * 2\n}\n${NAMESPACE}${member()}` };
    expect(Object.keys(await fixed(files, false))).toEqual(["ecs/main.tf"]);
  });

  test("and even an unsafe one must not give another root a finding", async () => {
    const root = (name: string, key: string) => ({
      [`${name}/main.tf`]: release('values = [file("../v.yaml")]'),
      [`${name}/chart/Chart.yaml`]: chartYaml(),
      [`${name}/chart/values.yaml`]: `${key}: 1\n`,
      [`${name}/chart/templates/a.yaml`]: configMap(`a: "{{ .Values.${key} }}"`),
    });
    const files = { "v.yaml": "replica: 3\n", ...root("a", "replicas") };
    expect(await fixed(files)).toEqual({ "v.yaml": "replicas: 3\n" });
    expect(await fixed({ ...files, ...root("b", "replica") })).toEqual({});
  });
});

test("equals signs and comments line up again near an edit, and only there", () => {
  const text =
    "a = {\n  x   = 1 # one\n  old = 2 # two\n  h   = <<E\n  z = 1\nE\n  y   = 3\n  m = {\n  }\n}\n\nfar    = 1\n";
  const start = text.indexOf("old");
  expect(applyEditsAligned(text, [{ start, end: start + 7, text: "longer = 22" }])).toBe(
    "a = {\n  x      = 1  # one\n  longer = 22 # two\n  h      = <<E\n  z = 1\nE\n  y      = 3\n  m = {\n  }\n}\n\nfar    = 1\n",
  );
});
