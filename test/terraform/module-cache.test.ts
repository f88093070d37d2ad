import fs from "node:fs";
import path from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { lint, render } from "../../src/index.js";
import { nearestVersion } from "../../src/support/nearest-version.js";
import { remoteModule } from "../../src/terraform/remote/address.js";
import { packageFolder } from "../../src/terraform/remote/module-cache.js";
import { chartYaml, configMap, type Files, inFolder, linesOf, release } from "../helm/support.js";
import { repositoryWith, run, writeFiles } from "../support/command.js";
import { Editor } from "../support/editor.js";
import { lintFiles, project } from "../support/lint.js";
import { call, QUOTA } from "../support/modules.js";

const OPTIONS = { moduleCache: "/cache" };
const APP = "registry.terraform.io/team/app/kubernetes@1.0.0";
const callApp = (more: string, name?: string) => call("team/app/kubernetes", `${more}\n  version = "1.0.0"`, name);
const withApp = (main: string, app: Files) => ({ "main.tf": main, ...inFolder(`../cache/${APP}`, app) });

test.each([
  ["Team/App/aws//modules/a", "registry.terraform.io/team/app/aws@latest", "modules/a"],
  ["tfr://registry.test:8443/team/app/aws//a?version=1.0.0", "registry.test_8443/team/app/aws@1.0.0", "a"],
  ["github.com/team/repo/modules/a?ref=v1", "github.com/team/repo@v1", "modules/a"],
  ["git@github.com:team/repo.git//a?ref=feature/x&depth=1", "github.com/team/repo@feature%2Fx", "a"],
  ["git::ssh://git@host.test:22/repo.git?sshkey=hunter2", "host.test_22/repo@latest", ""],
  ["git::https://hunter2@host.test/repo.git", "host.test/repo@latest", ""],
  ["git::https://me:hun/ter?2@host.test/repo.git", "host.test/repo@latest", ""],
  ["git::https://host.test/../../repo?ref=../..", "host.test/_./_./repo@..%2F..", ""],
  ["s3::https://s3.test/b/app.zip?aws_access_key_id=a&aws_access_key_secret=b", "s3.test/b/app.zip@latest", ""],
  ["https://host.test/app.zip?X-Amz-Signature=a&private_token=b", "host.test/app.zip@latest", ""],
  ["https://host.test/get?v=1", "host.test/get@a798de8ee75aeb55", ""],
])("%s is kept in %s", (source, folder, inner) => {
  const module = remoteModule(source);
  expect([module && packageFolder("/cache", module), module?.folder]).toEqual([`/cache/${folder}`, inner]);
});

test.each(["/opt/app", "file:///opt/app", "git::file:///opt/app", "git::../app", "C:\\app", "app", "a/b/c\n"])(
  "%j is never downloaded",
  (source) => expect(remoteModule(source)).toBeUndefined(),
);

test.each([
  ["1.3.1", "v1.3.1"],
  ["v1.3.9", "v1.3.1"],
  ["1.1.0", "1.2.0"],
  ["9.0.0", "2.0.0"],
  ["db-v1.0.1", "db-v1.0.0"],
  ["mains", "main"],
])("the version nearest to %s is %s", (wanted, nearest) => {
  expect(nearestVersion(wanted, ["main", "2.0.0", "3.0.0-rc.1", "v1.3.1", "1.2.0", "db-v1.0.0"])).toBe(nearest);
});

describe("a module in the cache", () => {
  test("a finding goes on the argument, or on the part of it that is at fault", async () => {
    const nested = QUOTA.replace("var.memory", 'try(var.memory.limit, "1Gi")');
    const built = QUOTA.replace("var.memory", '"${var.memory}B"');
    const placeOf = async (more: string, text: string) =>
      (await linesOf(withApp(callApp(more), { "main.tf": text }), OPTIONS)).map((line) => line.split(" ", 2).join(" "));
    expect(await placeOf('memory = "16GB"', QUOTA)).toEqual(["main.tf:3 error"]);
    expect(await placeOf('memory = {\n limit = "16GB"\n }', nested)).toEqual(["main.tf:4 error"]);
    expect(await placeOf('memory = "16G"', built)).toEqual(["main.tf:3 error"]);
    expect(await placeOf("", QUOTA.replace("var.memory", '"16GB"'))).toEqual(["main.tf:1 error"]);
    expect(await placeOf('memory = "16Gi"', QUOTA)).toEqual([]);
    expect(await placeOf('memory = "16GB" # tfkubelint-ignore: invalid-quantity', QUOTA)).toEqual([]);
  });

  test("a finding that is not the argument's own names the file within the module", async () => {
    const app = { "main.tf": call("./inner", "", "inner"), "inner/quota.tf": QUOTA.replace("var.memory", '"16GB"') };
    const { findings } = await lintFiles(withApp(callApp(""), app), OPTIONS);
    expect(findings.find(({ rule }) => rule === "invalid-quantity")?.location.label).toMatch(
      /^in this module, at quota\.tf:\d+ of module\.app\.module\.inner$/,
    );
  });

  test("so does one in the remote source of a Terragrunt unit", async () => {
    const unit = 'terraform {\n  source = "tfr:///team/app/kubernetes?version=1.0.0"\n}\ninputs = { memory = "1Gi" }\n';
    const app = inFolder(`../cache/${APP}`, { "quota.tf": QUOTA.replace("var.memory", '"16GB"') });
    const { findings } = await lintFiles({ "terragrunt.hcl": unit, ...app }, OPTIONS);
    expect(findings.map(({ location }) => location.label)).toEqual(["in this module, at quota.tf:7"]);
  });

  test("a fault that every call of the user's wrapper has is one finding", async () => {
    const files = {
      ...withApp(call("./wrap", "", "a") + call("./wrap", "", "b"), {
        "main.tf": QUOTA.replace("var.memory", '"16GB"'),
      }),
      "wrap/main.tf": callApp(""),
    };
    expect((await lintFiles(files, OPTIONS)).findings.filter(({ rule }) => rule === "invalid-quantity")).toHaveLength(
      1,
    );
  });

  test("a finding points at the constraint that forces a provider's release, or names the module that has it", async () => {
    const needs = (version) => `terraform {\n required_providers {\n helm = { version = "${version}" }\n }\n}\n`;
    const main = `${needs(">= 2.0")}provider "helm" {\n kubernetes {}\n}\n`;
    const [own] = (await lintFiles({ "main.tf": main + call("./a"), "a/main.tf": needs(">= 3.0") })).findings;
    const [downloaded] = (await lintFiles(withApp(main + callApp(""), { "main.tf": needs(">= 3.0") }), OPTIONS))
      .findings;
    expect(own.related.map(({ file }) => file)).toEqual(["a/main.tf"]);
    expect([downloaded.related, downloaded.help]).toEqual([[], expect.stringContaining('a version of module "app"')]);
  });

  test("reads its own files and charts, at the path that terraform init would give, and nothing outside", async () => {
    const data = 'a = file("${path.module}/../a.txt"), b = path.module, c = file("${path.module}/../../other.txt")';
    const files = {
      ...withApp(callApp(""), {
        "main.tf": call("./inner") + call("../kubernetes@2.0.0", "", "out"),
        "a.txt": "text",
        "inner/main.tf": `${release()}resource "kubernetes_config_map_v1" "a" {\n metadata {\n name = "a"\n }\n data = { ${data} }\n}\n`,
        "inner/chart/Chart.yaml": chartYaml(),
        "inner/chart/templates/a.yaml": configMap("from: chart"),
        "../other.txt": "hidden",
        "../kubernetes@2.0.0/main.tf": QUOTA,
      }),
    };
    const { objects, skipped } = await render(project(files, OPTIONS));
    expect(objects.map(({ manifest }) => (manifest as { data: unknown }).data)).toEqual(
      expect.arrayContaining([
        { from: "chart" },
        expect.objectContaining({ a: "text", b: ".terraform/modules/app/inner" }),
      ]),
    );
    expect([objects.length, JSON.stringify(objects).includes("hidden")]).toEqual([2, false]);
    expect(new Set(skipped.map(({ location }) => location.file))).toEqual(new Set(["main.tf"]));
  });

  test("what terraform init has downloaded comes first", async () => {
    const files = {
      ...withApp(callApp('memory = "16GB"'), { "main.tf": QUOTA }),
      ".terraform/modules/modules.json": JSON.stringify({ Modules: [{ Key: "app", Dir: ".terraform/modules/app" }] }),
      ".terraform/modules/app/main.tf": 'variable "memory" {}',
    };
    expect(await linesOf(files, OPTIONS)).toEqual([]);
  });

  test("in the repository, it is not linted as a root, and no fix changes it", () => {
    const app = QUOTA.replace("var.memory", '"16GB"');
    const files = {
      "main.tf": callApp('memory = "1Gi"'),
      [`kept/${APP}/main.tf`]: app,
      "kept/a.test/b@1/main.tf": app,
    };
    const cwd = repositoryWith(files);
    const { stdout } = run(cwd, ["--module-cache", "kept", "--fix-unsafe", "-f", "compact"], {
      HOME: repositoryWith({}),
    });
    expect(stdout).toMatch(/^main.tf:1:1: error: [^\n]*\n$/);
    expect(fs.readFileSync(path.join(cwd, "kept", APP, "main.tf"), "utf8")).toBe(app);
  });

  test("a fix of the user's own argument is written", () => {
    const cwd = repositoryWith({ "main.tf": callApp('memory = { limt = "1Gi" }') });
    const moduleCache = repositoryWith({
      [`${APP}/main.tf`]: QUOTA.replace("var.memory", 'try(var.memory.limit, "2Gi")'),
    });
    run(cwd, ["--module-cache", moduleCache, "--fix-unsafe"], { HOME: repositoryWith({}) });
    expect(fs.readFileSync(path.join(cwd, "main.tf"), "utf8")).toContain('{ limit = "1Gi" }');
  });

  test("a kept result ends when a module or an answer arrives or leaves", async () => {
    const [cwd, outside] = [repositoryWith({ "main.tf": callApp('memory = "16GB"') }), repositoryWith({})];
    const [moduleCache, resultCache] = [path.join(outside, "modules"), path.join(outside, "results")];
    const rules = async () => (await lint({ cwd, moduleCache, resultCache })).findings.map(({ rule }) => rule);
    expect(await rules()).toEqual([]);
    writeFiles(moduleCache, { [`${APP}.absent.json`]: '{"lacks":"version"}' });
    expect(await rules()).toEqual(["remote-not-found"]);
    writeFiles(moduleCache, { [`${APP}/main.tf`]: QUOTA });
    expect(await rules()).toEqual(["invalid-quantity"]);
    fs.rmSync(moduleCache, { recursive: true });
    expect(await rules()).toEqual([]);
  });

  test("the editor notices one that arrives", async () => {
    const cache = path.join(repositoryWith({}), "modules");
    vi.stubEnv("TFKUBELINT_MODULE_CACHE", cache);
    onTestFinished(() => void vi.unstubAllEnvs());
    const text = callApp('memory = "16GB"');
    const editor = await new Editor(repositoryWith({ "main.tf": text })).start();
    onTestFinished(async () => void (await editor.stop()));
    await editor.open("main.tf", text);
    expect(editor.rules("main.tf")).not.toContain("invalid-quantity");
    const staged = repositoryWith({ [`${APP}/main.tf`]: QUOTA });
    fs.cpSync(staged, cache, { recursive: true });
    await vi.waitUntil(() => editor.rules("main.tf").includes("invalid-quantity"), { timeout: 60_000 });
    expect(editor.rules("main.tf")).toEqual(["invalid-quantity"]);
  });
});

const FED = 'resource "kubernetes_namespace_v1" "a" {\n  metadata {\n    name = module.app.name\n  }\n}\n';
const UNFED = FED.replace("module.app.name", '"a"').replace("metadata", "depends_on = [module.app]\n  metadata");

test.each([
  ["feeds an object", call("team/vpc/aws") + FED, true],
  ["is named for Kubernetes", call("team/eks-addons/aws"), true],
  ["is passed the provider", call("team/db/aws", "providers = { helm = helm.a }"), true],
  ["may inherit the provider", call("git::https://git.test/db.git") + UNFED, true],
  ["is for a cloud, and only comes first", call("team/vpc/aws") + UNFED, false],
  ["is in a root without Kubernetes", call("git::https://git.test/db.git"), false],
])("a missing module that %s is listed, and counted only if it may matter", async (_, text, isCounted) => {
  const { skipped } = await lintFiles(text);
  expect(skipped.map(({ reason }) => reason)).toEqual([isCounted ? "module-not-downloaded" : undefined]);
});

test("a well-known cluster module draws the same findings once it is downloaded", async () => {
  const main = `${call("terraform-aws-modules/eks/aws", 'version = "21.0.0"', "eks")}provider "kubernetes" {
  host                   = module.eks.cluster_endpoint
  cluster_ca_certificate = module.eks.cluster_certificate_authority_data
}
resource "kubernetes_manifest" "a" {
  manifest = { apiVersion = "v1", kind = "Namespace", metadata = { name = "a" } }
}
`;
  const eks = `variable "create" { default = true }
resource "aws_eks_cluster" "this" { count = var.create ? 1 : 0 }
output "cluster_endpoint" { value = try(aws_eks_cluster.this[0].endpoint, null) }
output "cluster_certificate_authority_data" { value = try(aws_eks_cluster.this[0].certificate_authority[0].data, null) }
`;
  const before = await linesOf({ "main.tf": main }, OPTIONS);
  expect(before).toEqual([expect.stringContaining("cluster-in-same-apply"), expect.stringContaining("base64")]);
  const cached = { "../cache/registry.terraform.io/terraform-aws-modules/eks/aws@21.0.0/main.tf": eks };
  expect(await linesOf({ "main.tf": main, ...cached }, OPTIONS)).toEqual(before);
});

test.each([
  "git::https://hunter2@git.test/repo.git?ref=v1",
  "git::https://oauth2:hunter2@git.test/repo.git?ref=v1",
  "git::ssh://git@git.test/repo.git?ref=v1&sshkey=hunter2",
  "git::https://git.test/repo.git?private_token=hunter2&ref=v1",
])("a finding on %s shows no login", async (source) => {
  const absent = { "../cache/git.test/repo@v1.absent.json": '{"lacks":"version"}' };
  const unit = `terraform {\n  source = "${source}"\n}\n`;
  const result = await lintFiles({ "a/main.tf": call(source), "b/terragrunt.hcl": unit, ...absent }, OPTIONS);
  expect(result.findings.map(({ location }) => location.excerpt)).toEqual(
    Array(2).fill(expect.stringContaining("git.test")),
  );
  expect(JSON.stringify(result)).not.toContain("hunter2");
});

test("a folder that a downloaded module lacks holds no files, and one of the user's may be filled later", async () => {
  const all = `resource "kubectl_manifest" "all" {
  for_each  = fileset("\${path.module}/extras", "*")
  yaml_body = file("\${path.module}/extras/\${each.value}")
}
`;
  expect((await lintFiles(withApp(callApp(""), { "main.tf": all }), OPTIONS)).skipped).toEqual([]);
  expect((await lintFiles(all)).skipped).not.toEqual([]);
});
