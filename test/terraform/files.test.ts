import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { lint, render } from "../../src/index.js";
import { findingsOf, lintFiles, project, requiring } from "../support/lint.js";

const OLD = 'resource "kubernetes_ingress" "old" {\n  metadata {\n    name = "old"\n  }\n  spec {}\n}\n';
const named = (name: string) => `resource "kubernetes_namespace_v1" "a" {\n  metadata {\n    name = ${name}\n  }\n}\n`;
const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "files-")));
afterAll(() => fs.rmSync(scratch, { recursive: true }));

function onDisk(files: Record<string, string | Buffer>, links: Record<string, string> = {}) {
  const root = fs.mkdtempSync(path.join(scratch, "case-"));
  for (const name of [...Object.keys(files), ...Object.keys(links)])
    fs.mkdirSync(path.dirname(path.join(root, name)), { recursive: true });
  for (const [name, content] of Object.entries(files)) fs.writeFileSync(path.join(root, name), content);
  for (const [name, target] of Object.entries(links)) fs.symlinkSync(target, path.join(root, name));
  return root;
}

async function filesWithFindings(files: Record<string, string>) {
  return (await findingsOf("deprecated-ingress", files)).map(({ location }) => location.file);
}

async function names(files: Record<string, string>, options = {}) {
  return (await render(project(files, options))).objects.map(
    ({ manifest }) => (manifest as { metadata: { name: string } }).metadata.name,
  );
}

describe("discovery", () => {
  test("leaves out caches, dependencies and what git ignores", async () => {
    const folders = [
      "a",
      ".terraform/modules/m",
      "a/.terragrunt-cache/x",
      "node_modules/p",
      "build",
      "b/tmp-1",
      "b/tmp-kept",
    ];
    const files = {
      ...Object.fromEntries(folders.map((folder) => [`${folder}/main.tf`, OLD])),
      ".gitignore": "build/\ntmp-*\n",
      "b/.gitignore": "!tmp-kept\n",
    };
    expect(await filesWithFindings(files)).toEqual(["a/main.tf", "b/tmp-kept/main.tf"]);
  });

  test("as in git, a byte order mark on a later line of .gitignore is part of the pattern", async () => {
    const files = { ".gitignore": "\uFEFFa\n\uFEFFb\n", "a/main.tf": OLD, "b/main.tf": OLD };
    expect(await filesWithFindings(files)).toEqual(["b/main.tf"]);
  });

  test("searches an ignored folder that is asked for", async () => {
    expect(
      await findingsOf(
        "deprecated-ingress",
        { ".gitignore": "build/\n", "build/x/main.tf": OLD },
        { paths: ["build"] },
      ),
    ).toHaveLength(1);
  });

  test("a .tofu file takes the place of its .tf twin, and hidden files are no configuration", async () => {
    expect(await filesWithFindings({ "main.tf": OLD, "main.tofu": OLD, ".#main.tf": OLD })).toEqual(["main.tofu"]);
  });

  test("refuses a folder without Terraform, and a path that is not there", async () => {
    await expect(lintFiles({ "README.md": "" })).rejects.toThrow("no Terraform files found in .");
    await expect(lintFiles(OLD, { paths: ["nope"] })).rejects.toThrow("nope: no such file or folder");
  });

  test("a file argument has its module as context, and shows only its own findings", async () => {
    const files = { "a.tf": named("local.name"), "b.tf": `${OLD}locals {\n  name = "No"\n}\n` };
    expect((await lintFiles(files, { paths: ["a.tf"] })).findings.map(({ rule }) => rule)).toEqual(["invalid-name"]);
  });

  test("a symlinked file is reported once, at its target; a loop of folders ends", async () => {
    const cwd = onDisk(
      { "shared/old.tf": OLD },
      { "a/old.tf": "../shared/old.tf", "b/old.tf": "../shared/old.tf", "a/up": "..", "a/self": "self" },
    );
    const { findings, errors, summary } = await lint({ cwd });
    expect(findings.map(({ location }) => location.file)).toEqual(["shared/old.tf"]);
    expect([errors, summary.modules]).toEqual([[], 3]);
  });

  test("file() reads nothing outside the repository, through a symlink neither", async () => {
    const outside = onDisk({ "name.txt": "OUTSIDE" });
    const main = named('file("name.txt")') + named(`file("${outside}/name.txt")`).replace('"a"', '"b"');
    const result = await render({ cwd: onDisk({ "main.tf": main }, { "name.txt": path.join(outside, "name.txt") }) });
    expect(result.objects).toHaveLength(2);
    expect(JSON.stringify(result)).not.toContain("OUTSIDE");
    expect(result.skipped).toHaveLength(2);
  });
});

describe("a module's files", () => {
  test("an override replaces arguments and nested blocks", async () => {
    expect(await names({ "main.tf": named('"one"'), "a_override.tf": named('"two"') })).toEqual(["two"]);
    expect(
      await names({
        "main.tf": `${named("local.n")}locals {\n n = "one"\n}\n`,
        "override.tf": 'locals {\n n = "two"\n}\n',
      }),
    ).toEqual(["two"]);
  });

  test("variable files and --var win in Terraform's order", async () => {
    const files = {
      "main.tf": `${named("var.n")}variable "n" {}\n`,
      "terraform.tfvars": 'n = "a"\n',
      "x.tfvars": 'n = "c"\n',
    };
    const auto = { ...files, "b.auto.tfvars.json": '{ "n": "b" }' };
    expect(await names(files)).toEqual(["a"]);
    expect(await names(auto)).toEqual(["b"]);
    expect(await names(auto, { varFiles: ["x.tfvars"] })).toEqual(["c"]);
    expect(await names(auto, { varFiles: ["x.tfvars"], variables: { n: "d" } })).toEqual(["d"]);
  });

  test("JSON syntax has templates, escapes, dynamic blocks and references", async () => {
    const port = { for_each: "${local.ports}", iterator: "p", content: { port: "${p.value}" } };
    const web = { metadata: { name: '${lower("WEB")}-${var.n}' }, spec: [{ dynamic: { port } }] };
    const json = {
      variable: { n: { type: "string", default: "${raw}" } },
      locals: { ports: [80, 443] },
      resource: { kubernetes_service_v1: { web } },
    };
    const { objects } = await render(project({ "main.tf.json": JSON.stringify(json) }));
    expect(objects[0]?.manifest).toMatchObject({
      metadata: { name: "web-${raw}" },
      spec: { ports: [{ port: 80 }, { port: 443 }] },
    });
  });

  test.each([
    ["CRLF", (text: string) => text.replaceAll("\n", "\r\n")],
    ["a byte order mark", (text: string) => `\ufeff${text}`],
    ["no final newline", (text: string) => text.trimEnd()],
  ])("%s changes no finding", async (_, save) => {
    const files = {
      "main.tf": `${OLD}resource "kubectl_manifest" "a" {\n  yaml_body = <<-Y\n    apiVersion: v1\n    kind: Namespace\n    metadata:\n      name: Bad\n  Y\n}\nresource "kubernetes_manifest" "b" {\n  manifest = yamldecode(file("b.yaml"))\n}\n`,
      "b.yaml": "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: No_2\n",
    };
    const { findings } = await lintFiles(files);
    expect(findings.map(({ location: { file, line, column } }) => [file, line, column])).toEqual([
      ["b.yaml", 4, 9],
      ["main.tf", 1, 1],
      ["main.tf", 12, 13],
    ]);
    expect(
      (await lintFiles(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, save(text)])))).findings,
    ).toEqual(findings);
  });
});

describe("a broken file", () => {
  test.each([
    ["locals {\n  a = 1\n  a = 2\n}\n", 3, "is set twice (Terraform: Attribute redefined)"],
    ["locals {\n  a = “one”\n}\n", 2, "curly quotes"],
    ["locals {\r  a = 1\r}\r", 1, "carriage return"],
    ["locals {\n<<<<<<< HEAD\n}\n", 2, "merge conflict"],
    ["locals {\n  a = 'one'\n}\n", 2, "single quotes"],
    ['resource "a" "b" {\n  c {\n}\n', 1, "never closed"],
    ['locals {\n  a = "one\n}\n', 2, "not closed on its line"],
    [Buffer.from("\ufefflocals {}\n", "utf16le"), 1, "UTF-16"],
    [Buffer.from("locals {}\n", "utf16le"), 1, "UTF-16"],
  ])("gets its place and cause, and the rest is linted: %#", async (broken, line, cause) => {
    const { errors, findings } = await lint({ cwd: onDisk({ "main.tf": OLD, "broken.tf": broken }) });
    expect(errors).toMatchObject([{ location: { file: "broken.tf", line }, message: expect.stringContaining(cause) }]);
    expect(findings.map(({ rule }) => rule)).toEqual(["deprecated-ingress"]);
  });

  test("withholds what it might disprove, and nothing else", async () => {
    const main =
      'resource "kubernetes_ingress_v1" "a" {\n  metadata {\n    name = "a"\n  }\n  spec {\n    tls {}\n  }\n}\n';
    const count = async (files: Record<string, string>) =>
      (await lintFiles(files)).findings.filter(({ rule }) => rule === "ingress-empty-tls").length;
    expect(await count({ "main.tf": main })).toBe(1);
    expect(await count({ "main.tf": main, "versions.tf": "terraform {" })).toBe(0);
    expect(await count({ "main.tf": main + requiring("2.23.0"), "other.tf": "locals {" })).toBe(1);
  });

  test("withholds what it might replace, if it is an override", async () => {
    const rules = async (name: string) =>
      (await lintFiles({ "main.tf": named('"No"') + OLD, [name]: "resource {" })).findings.map(({ rule }) => rule);
    expect(await rules("other.tf")).toEqual(["invalid-name", "deprecated-ingress"]);
    expect(await rules("override.tf")).toEqual(["deprecated-ingress"]);
  });

  test("makes variables unknown if it is a variable file", async () => {
    const { findings, errors } = await lintFiles({
      "main.tf": `${named("var.n")}variable "n" {\n default = "No"\n}\n`,
      "terraform.tfvars": 'n = "',
    });
    expect([findings.length, errors.length]).toEqual([0, 1]);
  });
});
