import { describe, expect, test } from "vitest";
import { lint, rules } from "../../src/index.js";
import { FORMATS } from "../../src/report/index.js";
import { release, withChart } from "../helm/support.js";
import { committed, repositoryWith, run, writeFiles } from "../support/command.js";
import { type Files, findingsOf, lintFiles } from "../support/lint.js";
import { BAD, configMap, GOOD } from "../support/snippets.js";
import { manifest, spell } from "../support/spellings.js";

const UNSEEN = `
resource "helm_release" "a" {
  name       = "a"
  repository = "https://charts.example.com"
  chart      = "a"
}
module "m" {
  source = "example/m/kubernetes"
}
data "kustomization_build" "k" {
  path = "github.com/example/shop//base"
}
${spell("manifest", { w: manifest("example.com/v1", "Widget", "w") })}`;

const report = async (format: string, text: string, kubernetesVersion?: string) =>
  FORMATS.get(format)?.(await lintFiles(text, { kubernetesVersion }), {
    rules,
    colour: false,
    warn: () => undefined,
  }) ?? "";

test.each([...FORMATS.keys()])("%s says what was not checked, with the cure", async (format) => {
  const text = await report(format, UNSEEN);
  for (const words of [/not checked/i, /--fetch/, /crds/, /--fetch downloads modules/, /copy of the base/])
    expect(text).toMatch(words);
  expect(await report(format, configMap(GOOD))).not.toMatch(/not checked: \d|is not checked: /i);
});

const remote = (version: string) =>
  release("", `repository = "https://charts.test"\nchart = "web"\nversion = ${version}`);
const custom = (apiVersion: string, kind: string) => spell("manifest", { a: manifest(apiVersion, kind, "a") });

test.each<[string, Files]>([
  ["not-in-cache", remote('"1.0.0"')],
  ["unknown-source", `variable "v" {}\n${remote("var.v")}`],
  ["postrender", withChart({}, 'postrender = { binary_path = "x" }')],
  ["unknown-deployment", custom("argoproj.io/v1alpha1", "Application")],
  ["unknown-source", custom("helm.toolkit.fluxcd.io/v2", "HelmRelease")],
  ["unknown-deployment", custom("kustomize.toolkit.fluxcd.io/v1", "Kustomization")],
  ["unknown-deployment", 'resource "argocd_application" "a" {}\n'],
  ["gitops", 'resource "azurerm_kubernetes_flux_configuration" "a" {}\n'],
  ["kustomization", { "main.tf": "", "base/kustomization.yaml": "" }],
  ["module-missing", 'module "m" {\n  source = "./gone"\n}\n'],
  ["unknown-object", 'resource "kubectl_manifest" "m" {\n  yaml_body = data.http.m.body\n}\n'],
  ["encrypted-file", { "main.tf": "", "terraform.tfvars": "\0GITCRYPT\0" }],
  ["ignored-folder", { "main.tf": "", ".gitignore": "env/", "env/prod/main.tf": "" }],
])("the reason %s is given, and --fetch is advised only where it helps (%#)", async (reason, files) => {
  const skipped = (await lintFiles(files)).skipped.filter(({ kind }) => kind);
  expect(skipped).toMatchObject([{ reason }]);
  expect(skipped[0]?.message.includes("--fetch")).toBe(reason === "not-in-cache");
});

test("a manifest that Terraform downloads gets a cure that helps, and no digest is shown", async () => {
  const documents = (name: string, text: string) => `resource "kubernetes_manifest" "${name}" {
    for_each = { for d in split("${"-".repeat(200)}", ${text}) : yamldecode(d).kind => yamldecode(d) }
    manifest = each.value
  }\n`;
  const files = `variable "b" {}\ndata "http" "a" {}\n${documents("a", "data.http.a.body")}${documents("b", "var.b")}`;
  const [downloaded, given] = (await lintFiles(files)).skipped.map(({ message }) => message);
  expect(downloaded).toMatch(/downloads it with data\.http\.a; keep a copy/);
  expect(given).toMatch(/-…\[each\]; write the value out/);
  expect(await report("pretty", files)).toMatch(/1 object .*keep a copy.*1 object .*write the value out/s);
});

test("a folder that .gitignore names is linted as far as git tracks it", async () => {
  const cwd = committed({ "a/main.tf": configMap(GOOD), "env/prod/main.tf": configMap(BAD) });
  writeFiles(cwd, { ".gitignore": "env/\n", "env/scratch/main.tf": configMap(BAD) });
  expect(await lint({ cwd })).toMatchObject({ findings: [{ location: { file: "env/prod/main.tf" } }], skipped: [] });
});

describe("a given file", () => {
  const FILES = {
    ".git/HEAD": "",
    "a/main.tf": 'resource "kubectl_manifest" "m" {\n  yaml_body = file("../shared/m.yaml")\n}\n',
    "a/other.json": "{}",
    "a/x.tf": "",
    "a/x.tofu": "",
    "a/job.nomad.hcl": "",
    "shared/m.yaml": "apiVersion: v1\nkind: Namespace\nmetadata: { name: Bad_Name }\n",
  };

  test("is linted through the roots that read it, wherever they are", async () => {
    expect(await lintFiles(FILES, { paths: ["shared/m.yaml"] })).toMatchObject({
      findings: [{ rule: "invalid-name" }],
    });
  });

  test.each(["a/other.json", "a/x.tf"])("that nothing reads fails the run: %s", async (file) => {
    await expect(lintFiles(FILES, { paths: [file] })).rejects.toThrow(`no Terraform code reads ${file}`);
  });

  test.each([[["a/other.json", "a/main.tf"]], [["a/job.nomad.hcl"]]])(
    "that nothing reads is said: %j",
    async (paths) => {
      expect((await lintFiles(FILES, { paths })).skipped).toMatchObject([{ reason: "unread-file" }]);
    },
  );
});

test.each([
  [remote('"1.0.0"'), "", [], 0],
  [remote('"1.0.0"'), "", ["--fail-on-unchecked"], 2],
  [remote('"1.0.0"'), "fail-on-unchecked: true", [], 2],
  [remote('"1.0.0"'), "fail-on-unchecked: false", [], 0],
  [configMap(GOOD), "fail-on-unchecked: true", [], 0],
])("fail-on-unchecked, case %#", (text, config, args, status) => {
  expect(run(repositoryWith({ "main.tf": text, ".tfkubelint.yaml": config }), args).status).toBe(status);
});

describe("a setting that matches nothing", () => {
  const FILES = {
    ".git/HEAD": "",
    ".gitignore": "build/\nsecret.tfvars\n",
    "a/main.tf": `variable "name" {}\n${configMap(GOOD)}`,
    "b/main.tf": "",
    "b/envs/prod.tfvars": "",
    "empty/notes.txt": "",
  };
  const unused = async (config: string, options = {}) =>
    (
      await findingsOf(
        "unused-setting",
        { ...FILES, ".tfkubelint.yaml": `# ours\n${config}` },
        { paths: ["a"], ...options },
      )
    ).map(({ level, location }) => `${level} ${location.file}:${location.line}`);

  test.each([
    'exclude: ["**/exmaples"]',
    "overrides: [{ paths: [c], rules: { invalid-name: off } }]",
    'environments: ["env/*.tfvars"]',
    'overrides: [{ paths: [a], environments: ["envs/*.tfvars"] }]',
    "var-files: [prod.tfvars]",
    "policies: [empty]",
    "crds: [empty]",
  ])("is a warning on its line: %s", async (config) => {
    expect(await unused(config)).toEqual(["warning .tfkubelint.yaml:2"]);
  });

  test.each([
    'exclude: ["**/envs", build, "**/.terraform"]',
    'environments: ["envs/*.tfvars"]',
    "var-files: [envs/prod.tfvars, secret.tfvars]",
    "exclude: [c]\nrules: { unused-setting: off }",
  ])("is judged by the whole repository: %s", async (config) => {
    expect(await unused(config)).toEqual([]);
  });

  test("may be a --var", async () => {
    expect(await unused("", { variables: { name: "a", nmae: "a" } })).toEqual(["warning a/main.tf:1"]);
  });
});

test.each([
  ["a release without its chart", `# tfkubelint-ignore: helm-unread-value\n${remote('"1.0.0"')}`, 0],
  ["another block beside it", `${remote('"1.0.0"')}# tfkubelint-ignore: invalid-name\n${configMap(GOOD)}`, 1],
  ["a module that is not downloaded", '# tfkubelint-ignore: invalid-name\nmodule "m" {\n  source = "a/b/c"\n}\n', 0],
  ["a half-typed chart", withChart({ "templates/a.yaml": "# tfkubelint-ignore: invalid-name\na: {{ .Values." }), 0],
  [
    "a half-typed template",
    {
      "main.tf":
        '# tfkubelint-ignore: invalid-name\nresource "kubectl_manifest" "m" {\n  yaml_body = templatefile("a", {})\n}\n',
      a: "# tfkubelint-ignore: invalid-label\nname: ${",
    },
    0,
  ],
])("a suppression on %s is unused only if all was seen", async (_, files, count) => {
  expect(await findingsOf("unused-suppression", files)).toHaveLength(count);
});

test("json counts each kind, and lists each place", async () => {
  const { notChecked, skipped } = JSON.parse(await report("json", UNSEEN));
  expect(notChecked).toMatchObject({ chart: 1, "custom-resource": 1, module: 1, kustomization: 1 });
  expect(skipped).toHaveLength(4);
});

test("a Kubernetes version past our data is said, and nothing is called missing", async () => {
  const text = spell("manifest", {
    bundle: manifest("certificates.k8s.io/v1", "ClusterTrustBundle", "a", {}, null),
    map: manifest("v1", "ConfigMap", "a", { newField: true }),
  });
  expect(await report("pretty", text, "1.99")).toMatch(/^No findings.*\nNot checked: .*newer than our data/);
  expect((await lintFiles(text, { kubernetesVersion: "1.34" })).findings).toHaveLength(2);
});
