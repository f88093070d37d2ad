import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { afterAll, expect, test } from "vitest";
import { LIMITS } from "../src/support/limits.js";
import { lintFiles } from "./support/lint.js";
import { findingsOf } from "./support/lint.js";

const COMMAND = path.resolve("dist/tfkubelint.cjs");
const SOUND = 'resource "kubernetes_namespace_v1" "sound" {\n  metadata {\n    name = "Still-linted"\n  }\n}\n';
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "limits-"));
afterAll(() => fs.rmSync(scratch, { recursive: true }));

const uses = (value: string, more = "") =>
  `resource "kubernetes_config_map_v1" "a" {\n${more}\n  metadata {\n    name = "a"\n  }\n  data = { a = ${value} }\n}\n`;
const times = (count: number, make: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => make(index)).join("");
const chain = (count: number, step: (previous: string) => string) =>
  `locals {\n  l0 = "ab"\n${times(count, (index) => `  l${index + 1} = ${step(`local.l${index}`)}\n`)}}\n${uses(`local.l${count}`)}`;
const nested = (depth: number, calls: number) =>
  Object.fromEntries(
    Array.from({ length: depth }, (_, level) => [
      `${"m/".repeat(level)}bad.tf`,
      uses("1", "count = 0") + times(calls, (call) => `module "m${call}" {\n  source = "./m"\n}\n`),
    ]),
  );
const ALIASES = `a0: &a0 [x, x]\n${times(40, (index) => `a${index + 1}: &a${index + 1} [*a${index}, *a${index}]\n`)}`;

/** Runs the built command with little memory. The time-out only keeps a hang from stopping the suite. */
function lintCapped(files: Record<string, string | Buffer>, prepare?: (folder: string) => void) {
  const cwd = fs.mkdtempSync(path.join(scratch, "case-"));
  for (const [name, content] of Object.entries({ ...files, "sound/main.tf": SOUND })) {
    fs.mkdirSync(path.dirname(path.join(cwd, name)), { recursive: true });
    fs.writeFileSync(path.join(cwd, name), content);
  }
  prepare?.(cwd);
  const run = spawnSync(process.execPath, ["--max-old-space-size=400", COMMAND, "-f", "compact"], {
    cwd,
    encoding: "utf8",
    timeout: 100_000,
  });
  expect(run.stdout).toContain("sound/main.tf:3:12: error");
  expect(run.stderr).not.toMatch(/bug in tfkubelint|\n\s+at /);
  return run;
}

test.each<[string, Record<string, string | Buffer> | string, string]>([
  ["deep brackets", uses("[".repeat(100_000)), "nesting"],
  ["deep blocks", "a {\n".repeat(100_000), "nesting"],
  ["deep templates", uses('"${'.repeat(50_000)), "nesting"],
  ["deep JSON", { "bad.tf.json": "[".repeat(100_000) }, "nesting"],
  ["a long chain of operators", uses(`1${" + 1".repeat(100_000)}`), "the depth of evaluation"],
  ["a long chain of locals", chain(5000, (previous) => previous), "the depth of evaluation"],
  [
    "a string doubled forty times",
    chain(40, (previous) => `"\${${previous}}\${${previous}}"`),
    "the size of a computed value",
  ],
  ["a list doubled forty times", chain(40, (previous) => `[${previous}, ${previous}]`), "the size of a computed value"],
  [
    "a value nested ever deeper",
    chain(200, (previous) => `${"[".repeat(150)}${previous}${"]".repeat(150)}`),
    "the depth of",
  ],
  ["setproduct", uses("setproduct(range(1000), range(1000), range(1000))"), "the size of a computed value"],
  [
    "loops in loops",
    uses("[for a in range(1000) : length([for b in range(1000) : length([for c in range(1000) : [a, b] if false])])]"),
    "evaluation steps",
  ],
  ["a huge count", uses("1", "count = 1000000000"), "instances of one block"],
  ["modules too deep", nested(40, 1), "the depth of module calls"],
  ["modules that fan out", nested(12, 10), "modules under one root"],
  ["YAML aliases", { "bad.tf": uses('yamldecode(file("a.yaml"))'), "a.yaml": ALIASES }, "past the limit"],
  ["a huge file", { "bad.tf": Buffer.alloc(LIMITS.fileBytes + 1, " ") }, "its size in bytes"],
  ["a binary file", { "bad.tf": Buffer.from([0x7f, 0x45, 0xff, 0xfe, 0, 1]) }, "binary"],
])("%s: the message names the limit and the place, and the rest is linted", (_, files, limit) => {
  const { status, stderr } = lintCapped(typeof files === "string" ? { "bad.tf": files } : files);
  expect(stderr).toMatch(new RegExp(`bad\\.tf(\\.json)?:\\d+:\\d+: error: .*${limit}`));
  expect(status).toBe(2);
});

test.each([
  ["a range past Terraform's own bound", uses("range(1000000000)")],
  ["a regular expression that would backtrack", uses(`regex("^(a+)+$", "${"a".repeat(200)}b")`)],
  ["a module that calls itself", `module "m" {\n  source = "./"\n}\n${uses("module.m.x")}`],
  [
    "a symbol doubled forty times",
    `variable "v" {}\n${chain(40, (previous) => `md5(format("%s%s%s", var.v, ${previous}, ${previous}))`)}`,
  ],
])("%s is merely unknown", (_, text) => {
  expect(lintCapped({ "bad.tf": text })).toMatchObject({ status: 1, stderr: "" });
});

test.skipIf(process.platform === "win32")("a FIFO and a symlink loop named .tf are refused", () => {
  const { status, stderr } = lintCapped({}, (folder) => {
    execFileSync("mkfifo", [path.join(folder, "pipe.tf")]);
    fs.symlinkSync("loop.tf", path.join(folder, "loop.tf"));
  });
  expect(stderr).toContain("pipe.tf:1:1: error: cannot be read: it is not a regular file");
  expect(stderr).toContain("loop.tf:1:1: error: cannot be read: its symlinks form a loop");
  expect(status).toBe(2);
});

test.each(["__proto__", "constructor", "toString"])("%s is an ordinary key and name", async (key) => {
  const text = `locals {\n  ${key} = { ${key} = "Bad" }\n}\nresource "kubernetes_manifest" "${key}" {
  manifest = { apiVersion = "v1", kind = "Service", ${key} = 1, metadata = { name = local.${key}.${key}, labels = { ${key} = "a" } }, spec = { ${key} = {}, ports = [{ ${key} = 1 }] } }\n}
resource "kubernetes_manifest" "b" {\n  manifest = { apiVersion = "${key}", kind = "${key}", metadata = { name = "a" } }\n}
resource "kubernetes_manifest" "c" {\n  manifest = { apiVersion = "v1", kind = "${key}", metadata = { name = "a" } }\n}
resource "kubernetes_${key}" "d" {\n  ${key} {}\n}\n`;
  expect(await findingsOf("invalid-name", text)).toHaveLength(1);
});

test("a bundle of definitions of 5 MB is linted, and one value past the limit takes nothing else with it", async () => {
  const field = (index: number) =>
    `      field${index}:\n        type: string\n        description: ${"words ".repeat(40)}\n`;
  const definition = (name: string) =>
    `apiVersion: example.com/v1\nkind: Definition\nmetadata:\n  name: ${name}\nspec:\n  schema:\n    properties:\n${Array.from({ length: 1800 }, (_, index) => field(index)).join("")}`;
  const loops =
    "[for a in range(1000) : length([for b in range(1000) : length([for c in range(1000) : [a, b] if false])])]";
  const { findings, errors, skipped, summary } = await lintFiles({
    "all.yaml": [..."abcdefghi", "Bad"].map(definition).join("---\n"),
    "main.tf": `${uses(loops)}\nresource "kubectl_manifest" "all" {\n  for_each = toset(split("---\\n", file("all.yaml")))\n  yaml_body = each.value\n}\n`,
  });
  expect(findings.map(({ rule, location }) => `${rule} ${location.file}`)).toEqual(["invalid-name all.yaml"]);
  expect(errors).toMatchObject([{ message: expect.stringContaining("steps for one value") }]);
  expect(summary.objects).toBeGreaterThanOrEqual(10);
  expect(JSON.stringify(skipped)).not.toContain("switched off");
});
