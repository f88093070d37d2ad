import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { afterAll, describe, expect, test } from "vitest";
import { lint } from "../src/index.js";
import { LIMITS } from "../src/support/limits.js";
import { application, applicationSet, applied } from "./gitops/support.js";
import { archive, chartYaml, inFolder, release, withChart } from "./helm/support.js";
import { repositoryWith } from "./support/command.js";
import { findingsOf, lintFiles } from "./support/lint.js";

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
function lintCapped(files: Record<string, string | Buffer>, prepare?: (folder: string) => void, flags: string[] = []) {
  const cwd = fs.mkdtempSync(path.join(scratch, "case-"));
  for (const [name, content] of Object.entries({ ...files, "sound/main.tf": SOUND })) {
    fs.mkdirSync(path.dirname(path.join(cwd, name)), { recursive: true });
    fs.writeFileSync(path.join(cwd, name), content);
  }
  prepare?.(cwd);
  const preload = "preload.cjs" in files ? ["--require", "./preload.cjs"] : [];
  const run = spawnSync(
    process.execPath,
    ["--max-old-space-size=400", ...preload, COMMAND, "--no-cache", "-f", "compact", ...flags],
    {
      cwd,
      env: { PATH: path.join(cwd, "bin"), TFKUBELINT_CHART_CACHE: path.join(cwd, "cache") },
      encoding: "utf8",
      timeout: 100_000,
    },
  );
  expect(run.stdout).toContain("sound/main.tf:3:12: error");
  expect(run.stderr).not.toMatch(/bug in tfkubelint|\n\s+at /);
  return run;
}

type Input = Record<string, string | Buffer> | string;

const template = (text: string) => withChart({ "templates/a.yaml": text });
const packed = (bytes: Buffer) => ({ "main.tf": release("", 'chart = "./web.tgz"'), "web.tgz": bytes });
const LOOPS =
  "[for a in range(1000) : length([for b in range(1000) : length([for c in range(1000) : [a, b] if false])])]";
const POLICY = `apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: { name: costly }
spec:
  matchConstraints:
    resourceRules: [{ apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [configmaps] }]
  validations: [{ expression: "lists.range(2000).all(a, lists.range(2000).all(b, true))" }]
`;
/** Each level tries the next one twice. */
const BRANCHING_SCHEMA = JSON.stringify({
  $ref: "#/definitions/0",
  definitions: Object.fromEntries(
    Array.from({ length: 25 }, (_, level) => [
      level,
      level === 24 ? {} : { allOf: Array(2).fill({ $ref: `#/definitions/${level + 1}` }) },
    ]),
  ),
});

const layers = (depth: number, text: (next: string) => string) => ({
  "bad.tf": 'data "kustomization_build" "a" {\n  path = "k0"\n}\n',
  ...Object.fromEntries(
    Array.from({ length: depth }, (_, level) => [`k${level}/kustomization.yaml`, text(`../k${level + 1}`)]),
  ),
  [`k${depth}/kustomization.yaml`]: "configMapGenerator: [{ name: a }]",
});
const matrix = (name: string, size: number, folder: string) => {
  const list = (key: string) => `{ list: { elements: [${times(size, (index) => `{ ${key}: "${index}" },`)}] } }`;
  return applicationSet(`[{ matrix: { generators: [${list("a")}, ${list("b")}] } }]`, {
    name: `${name}-{{a}}-{{b}}`,
    path: folder || "apps",
    namespace: "n{{a}}-{{b}}",
  });
};

/** What goes past each limit. The limits on downloads need a program, and have tests of their own. */
const PAST: Record<Exclude<keyof typeof LIMITS, `download${string}` | "planBytes">, Record<string, () => Input>> = {
  fileBytes: { "a huge file": () => ({ "bad.tf": Buffer.alloc(LIMITS.fileBytes + 1, " ") }) },
  nesting: {
    "deep brackets": () => uses("[".repeat(100_000)),
    "deep blocks": () => "a {\n".repeat(100_000),
    "deep templates": () => uses('"${'.repeat(50_000)),
    "deep JSON": () => ({ "bad.tf.json": "[".repeat(100_000) }),
    "deep YAML": () => uses(`yamldecode("${"[".repeat(100_000)}")`),
    "a value nested ever deeper": () => chain(2, (previous) => `${"[".repeat(150)}${previous}${"]".repeat(150)}`),
    "a deep template of a chart": () => template(`{{ ${"(".repeat(100_000)} }}`),
  },
  evaluationDepth: {
    "a long chain of operators": () => uses(`1${" + 1".repeat(100_000)}`),
    "a long chain of locals": () => chain(5000, (previous) => previous),
    "a long chain of deep values": () => chain(200, (previous) => `${"[".repeat(150)}${previous}${"]".repeat(150)}`),
  },
  moduleDepth: { "modules too deep": () => nested(40, 1) },
  moduleInstances: { "modules that fan out": () => nested(12, 10) },
  instancesPerBlock: { "a huge count": () => uses("1", "count = 1000000000") },
  valueSize: {
    "a string doubled forty times": () => chain(40, (previous) => `"\${${previous}}\${${previous}}"`),
    "a list doubled forty times": () => chain(40, (previous) => `[${previous}, ${previous}]`),
    setproduct: () => uses("setproduct(range(1000), range(1000), range(1000))"),
    "aliases that multiply": () => ({ "bad.tf": uses('yamldecode(file("a.yaml"))'), "a.yaml": ALIASES }),
  },
  sentFields: {
    "a thousand Services with a thousand ports": () => `resource "kubernetes_service_v1" "a" {
      count = 1000
      metadata { name = "a\${count.index}" }
      spec {
        dynamic "port" {
          for_each = range(1000)
          content { port = port.value + 1 }
        }
      }
    }\n`,
  },
  yamlAliases: { "many aliases": () => uses(`yamldecode("[&a 1${", *a".repeat(1001)}]")`) },
  stepsPerValue: { "loops in loops": () => uses(LOOPS) },
  stepsPerRoot: { "many such values": () => times(7, (index) => uses(LOOPS).replace('"a" {', `"a${index}" {`)) },
  celSteps: {
    "loops in a policy": () => ({ "bad.tf": uses("1"), "p.yaml": POLICY, ".tfkubelint.yaml": "policies: [p.yaml]" }),
  },
  chartBytes: { "an archive of zeros": () => packed(gzipSync(Buffer.alloc(LIMITS.chartBytes + 1), { level: 1 })) },
  chartFiles: {
    "an archive of empty files": () => {
      const names = Array.from({ length: LIMITS.chartFiles }, (_, index) => [`web/${index}`, ""]);
      return packed(archive({ "web/Chart.yaml": chartYaml(), ...Object.fromEntries(names) }));
    },
  },
  subchartDepth: {
    "subcharts in subcharts": () =>
      withChart(
        Object.assign(
          {},
          ...Array.from({ length: 20 }, (_, level) =>
            inFolder(`${"charts/a/".repeat(level)}charts/a`, { "Chart.yaml": chartYaml("a") }),
          ),
        ),
      ),
  },
  includeDepth: {
    "a template that includes itself": () =>
      template('{{ define "a" }}{{ include "a" . }}{{ end }}{{ include "a" . }}'),
  },
  templateSteps: {
    "loops in a chart": () => template("{{ range until 9999 }}{{ range until 9999 }}{{ end }}{{ end }}"),
    "a values schema that branches": () => withChart({ "values.schema.json": BRANCHING_SCHEMA }),
  },
  templateCharacters: { "a long text in a chart": () => template('{{ repeat 1000000000 "ab" }}') },
  templateListItems: { "a long list in a chart": () => template("{{ until 1000000000 }}") },
  kustomizationDepth: { "bases in bases": () => layers(70, (next) => `resources: [${next}]`) },
  builtObjects: {
    "overlays that double their base": () => ({
      ...layers(20, () => "resources: [a, b]"),
      ...Object.fromEntries(
        Array.from({ length: 20 }, (_, level) => level).flatMap((level) =>
          ["a", "b"].map((side) => [
            `k${level}/${side}/kustomization.yaml`,
            `namePrefix: ${side}\nresources: [../../k${level + 1}]`,
          ]),
        ),
      ),
    }),
  },
  buildSteps: {
    "components that name the next one twice": () => ({
      ...layers(40, (next) => `kind: Component\ncomponents: [${next}, ${next}]`),
      "k0/kustomization.yaml": "components: [../k1]",
      "k40/kustomization.yaml": "kind: Component\nresources: []",
    }),
  },
  deploymentDepth: {
    "an Application that deploys itself under ever longer names": () => ({
      "bad.tf": applied("app.yaml"),
      "app.yaml": application("a", "chart"),
      "chart/Chart.yaml": chartYaml(),
      "chart/templates/a.yaml": application('"{{ .Release.Name }}a"', "chart"),
    }),
  },
  generatedApplications: {
    "a matrix of two long lists": () => ({ "bad.tf": applied("set.yaml"), "set.yaml": matrix("s", 1000, "") }),
  },
  deployments: {
    "many sets": () => ({
      "bad.tf": times(7, (index) => applied(`s${index}.yaml`, `s${index}`)),
      ...Object.fromEntries(Array.from({ length: 7 }, (_, index) => [`s${index}.yaml`, matrix(`s${index}`, 40, "")])),
      "apps/README": "",
    }),
  },
  deployedFields: {
    "a large object for each of many Applications": () => ({
      "bad.tf": applied("set.yaml"),
      "set.yaml": matrix("s", 12, "apps"),
      "apps/a.yaml": `{ apiVersion: a.test/v1, kind: A, metadata: { name: a }, spec: [${"1,".repeat(100_000)}] }`,
    }),
  },
  deployedObjects: {
    "a large folder for each of many Applications": () => ({
      "bad.tf": applied("set.yaml"),
      "set.yaml": matrix("s", 12, "apps"),
      "apps/all.yaml": times(
        1500,
        (index) => `---\n{ apiVersion: v1, kind: ServiceAccount, metadata: { name: a${index} } }\n`,
      ),
    }),
  },
};

const OF_DOWNLOADS = ["downloadSeconds", "downloadBytes", "downloadFiles", "downloads"];
/** Past these, less is known, and the run is still complete. The tests of environments and states have them. */
const OF_INFERENCE = ["environments", "stateDepth"];

test("every limit has a case", () => {
  const tested = Object.entries(PAST).flatMap(([limit, cases]) => (Object.keys(cases).length > 0 ? limit : []));
  expect([...tested, ...OF_DOWNLOADS, ...OF_INFERENCE, "planBytes"].sort()).toEqual(Object.keys(LIMITS).sort());
});

describe.each(Object.entries(PAST))("past %s", (limit, cases) => {
  test.each(Object.entries(cases))(
    "%s: the message names the limit and the place, and the rest is linted",
    (_, make) => {
      const input = make();
      const { status, stderr } = lintCapped(typeof input === "string" ? { "bad.tf": input } : input);
      const bound = LIMITS[limit as keyof typeof LIMITS];
      expect(stderr).toMatch(new RegExp(`\\w:\\d+:\\d+: error: .* is past the limit of ${bound}\\b`));
      expect(status).toBe(2);
    },
  );
});

/** A second of the limit lasts a millisecond. */
const HURRY = `const real = setTimeout;
  globalThis.setTimeout = (then, ms, ...rest) => real(then, ms === ${LIMITS.downloadSeconds * 1000} ? ms / 1000 : ms, ...rest);`;

test.skipIf(process.platform === "win32")("a download that never ends is stopped", () => {
  const files = {
    "bad.tf": release("", 'chart = "web"\n  repository = "http://127.0.0.1:1"\n  version = "1.0.0"'),
    "bin/helm": `#!${process.execPath}\nsetInterval(() => {}, 1000);\n`,
    "preload.cjs": HURRY,
  };
  const { stderr } = lintCapped(files, (folder) => fs.chmodSync(path.join(folder, "bin/helm"), 0o755), ["--fetch"]);
  expect(stderr).toContain(`it took longer than the limit of ${LIMITS.downloadSeconds} seconds`);
});

describe.skipIf(process.platform === "win32")("a module's download is stopped, and nothing of it is kept", () => {
  const calls = (count: number) => times(count, (index) => `module "m${index}" {\n  source = "a/m${index}/helm"\n}\n`);
  const WAIT = "setInterval(() => {}, 1000);";
  const STUB =
    'const fs = require("node:fs"), stub = ".terraform/modules/stub"; fs.mkdirSync(stub, { recursive: true });';
  const node = (code: string) => `#!${process.execPath}\n${STUB}\n${code}\n`;
  // A second of the limit lasts a millisecond.
  const SPARSE = `fs.writeFileSync(stub + "/a", ""); fs.truncateSync(stub + "/a", ${LIMITS.downloadBytes + 1});`;
  const MANY = `for (let n = 0; n <= ${LIMITS.downloadFiles}; n++) fs.writeFileSync(stub + "/" + n, "");
    console.log("Downloading a 1.0.0 for stub...\\n- stub in " + stub);`;

  test.each([
    ["downloadSeconds", { "bin/terraform": node(WAIT), "preload.cjs": HURRY }],
    ["downloadBytes", { "bin/terraform": node(SPARSE + WAIT) }],
    ["downloadFiles", { "bin/terraform": node(MANY) }],
    ["downloads", { "bin/terraform": "#!/bin/sh\nexit 1\n", "bad.tf": calls(LIMITS.downloads + 1) }],
  ] as const)("past %s", (limit, files) => {
    let cwd = "";
    const prepare = (folder: string) => fs.chmodSync(path.join((cwd = folder), "bin/terraform"), 0o755);
    const { stderr } = lintCapped({ "bad.tf": calls(1), ...files }, prepare, ["--fetch", "--module-cache", "modules"]);
    expect(stderr).toMatch(new RegExp(`the limit of ${LIMITS[limit]}\\b`));
    expect(fs.existsSync(path.join(cwd, "modules"))).toBe(false);
  });
});

test("a plan past its limit is refused before it is read", async () => {
  const cwd = repositoryWith({ "main.tf": SOUND, "plan.json": "" });
  fs.truncateSync(path.join(cwd, "plan.json"), LIMITS.planBytes + 1);
  await expect(lint({ cwd, plan: "plan.json" })).rejects.toThrow(`is past the limit of ${LIMITS.planBytes}`);
});

test("a binary file gets a message", () => {
  const { status, stderr } = lintCapped({ "bad.tf": Buffer.from([0x7f, 0x45, 0xff, 0xfe, 0, 1]) });
  expect([status, stderr]).toEqual([2, expect.stringMatching(/bad\.tf:1:1: error: .*binary/)]);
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
  const { findings, errors, skipped, summary } = await lintFiles({
    "all.yaml": [..."abcdefghi", "Bad"].map(definition).join("---\n"),
    "main.tf": `${uses(LOOPS)}\nresource "kubectl_manifest" "all" {\n  for_each = toset(split("---\\n", file("all.yaml")))\n  yaml_body = each.value\n}\n`,
  });
  expect(findings.map(({ rule, location }) => `${rule} ${location.file}`)).toEqual(["invalid-name all.yaml"]);
  expect(errors).toMatchObject([{ message: expect.stringContaining("steps for one value") }]);
  expect(summary.objects).toBeGreaterThanOrEqual(10);
  expect(JSON.stringify(skipped)).not.toContain("switched off");
});
