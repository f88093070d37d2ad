import fs from "node:fs";
import { expect, test } from "vitest";
import { predictionsFor, trialsOf, WAYS } from "../../scripts/prove/change-trials.js";
import { RECORDED_FATES } from "../../scripts/prove/changes.js";
import { diff, type DiffResult } from "../../src/index.js";
import { diffReport } from "../../src/report/diff.js";
import { git, run } from "../support/command.js";
import { changed, claim, diffOf, manifest, release, settings } from "./support.js";

const FORMATS = ["pretty", "markdown", "json"];
const documents = (...objects: object[]) => objects.map((object) => JSON.stringify(object)).join("\n---\n");

test("the dangerous comes first, and what many objects share is one line", async () => {
  const labelled = (version: string) =>
    ["a", "b", "c"].map((name) => ({ ...settings({}, name), metadata: { name, labels: { version } } }));
  const policy = {
    apiVersion: "networking.k8s.io/v1",
    kind: "NetworkPolicy",
    metadata: { name: "deny" },
    spec: { podSelector: {} },
  };
  const result = await diffOf(
    release(documents(...labelled("1"), settings({}, "old"))),
    release(
      documents(...labelled("2"), { apiVersion: "v1", kind: "ServiceAccount", metadata: { name: "new" } }, policy),
      { version: "2.0.0" },
    ),
  );
  const lines = diffReport("pretty", result, false)
    .split("\n")
    .filter((line) => /^[-+~] /.test(line));
  expect(lines.map((line) => line.replace(/ {2}.*/, ""))).toEqual([
    "- ConfigMap default/old (its chart no longer has it)",
    "+ NetworkPolicy default/deny",
    "+ ServiceAccount default/new",
    "~ Helm release default/app",
    '~ metadata.labels.version: "1" → "2", in 3 objects (ConfigMap)',
  ]);
});

test("lists are matched by their keys, and a field leads to the line that causes it", async () => {
  const pod = (...env: object[]) =>
    manifest({
      apiVersion: "v1",
      kind: "PodTemplate",
      metadata: { name: "a" },
      template: { spec: { containers: [{ name: "web", env }] } },
    });
  const { changes } = await diffOf(
    pod({ name: "B", value: "1" }),
    `locals { b = "2" }\n${pod({ name: "A", value: "0" }, { name: "B", value: "${local.b}" })}`,
  );
  expect(changes.flatMap(({ fields }) => fields)).toMatchObject([
    { path: "template.spec.containers[web].env[A]", change: "added" },
    {
      path: "template.spec.containers[web].env[B].value",
      before: "1",
      after: "2",
      location: { file: "main.tf", line: 1 },
    },
  ]);
});

test("a secret shows only that it changes, and a random value is no change", async () => {
  const secret = (password: string) =>
    `apiVersion: v1\nkind: Secret\nmetadata: { name: a }\nstringData:\n  given: {{ .Values.login.password }}\n  random: {{ randAlphaNum 9 }}\n  url: db://me:${password}@host\n`;
  const side = (password: string) =>
    release(secret(password), {
      more: `values = [yamlencode({ login = { password = "${password}" } })]`,
      rest: manifest(settings({ url: `db://me:${password}@host` })),
    });
  const result = await diffOf(side("hunter2-old"), side("hunter2-new"));
  expect(result.changes.flatMap(({ fields }) => fields.map(({ path, change }) => `${path} ${change}`)).sort()).toEqual([
    "data.url secret changed",
    "stringData.given secret changed",
    "stringData.url secret changed",
    "values[0].login.password secret changed",
  ]);
  for (const format of FORMATS) expect(diffReport(format, result, false)).not.toContain("hunter2");
});

test("a secret of three characters is masked wherever its value goes", async () => {
  const template =
    "apiVersion: v1\nkind: Secret\nmetadata: { name: a }\ndata:\n  a: {{ toYaml .Values.map | b64enc }}\n  b: {{ .Values.pin | toString | b64enc }}\n";
  const side = (mark: string) =>
    release(template, {
      more: `values = [yamlencode({ map = { a = "Qa${mark}", b = "Qb${mark}" }, pin = 73${mark}, open = "op${mark}" })]`,
      rest: `locals {\n  password = "Qc${mark}"\n  plain = "Qd${mark}"\n}
        resource "kubernetes_secret_v1" "b" {\n  metadata { name = "b" }\n  data = { a = local.plain }\n}
        resource "kubernetes_config_map_v1" "c" {
          metadata { name = "c" }
          data = { a = "glued\${local.plain}", b = base64encode(local.plain) }
        }
        resource "kubectl_manifest" "d" {
          yaml_body = "{ apiVersion: v1, kind: ConfigMap, metadata: { name: d }, data: { a: as \${local.password} } }"
        }\n`,
    });
  const result = await diffOf(side("1"), side("2"));
  const fields = result.changes.flatMap((change) => change.fields);
  expect(fields.filter(({ change }) => change !== "secret changed").map(({ after }) => after)).toEqual(["op2"]);
  expect(fields).toHaveLength(10);
});

test("a login in base64 is masked, though no key names it", async () => {
  const side = (mark: string) =>
    `locals {\n  password = "tiger-lily-${mark}"\n  pin = "Qd${mark}"\n}
    resource "kubernetes_secret_v1" "b" {\n  metadata { name = "b" }\n  data = { a = local.pin }\n}
    resource "kubernetes_config_map_v1" "c" {
      metadata { name = "c" }
      data = { a = "Basic \${base64encode("user:\${local.password}")}", b = base64encode("somebody:\${local.pin}") }
    }\n`;
  const { changes } = await diffOf(side("1"), side("2"));
  expect(changes.flatMap(({ fields }) => fields.map(({ change }) => change))).toEqual(Array(3).fill("secret changed"));
});

test("a checksum of a Secret's data changes with it", async () => {
  const side = (text: string) =>
    `resource "kubernetes_secret_v1" "a" {\n  metadata { name = "a" }\n  data = { a = "${text}" }\n}\n` +
    manifest(settings({ sum: "${sha256(jsonencode(kubernetes_secret_v1.a.data))}" }));
  const { changes } = await diffOf(side("old"), side("new"));
  expect(changes.map(({ fields }) => fields.map(({ change }) => change))).toEqual([
    ["secret changed"],
    ["secret changed"],
  ]);
});

test("a secret key is not named in the path of a field under it", async () => {
  const widget = (size: number) => `resource "kubernetes_manifest" "a" {
  manifest = { apiVersion = "example.com/v1", kind = "Widget", metadata = { name = "a" }, spec = { (sensitive("hunt")) = { size = ${size} } } }
}`;
  const result = await diffOf(widget(1), widget(2));
  expect(result.changes.flatMap(({ fields }) => fields)).toHaveLength(1);
  for (const format of FORMATS) expect(diffReport(format, result, false)).not.toContain("hunt");
});

test("a secret key is not named as the reason for a replacement", async () => {
  const side = (text: string) =>
    `resource "kubernetes_config_map_v1" "a" {\n  metadata { name = "a" }\n  immutable = true\n  data = { (sensitive("hunt")) = "${text}" }\n  lifecycle { prevent_destroy = true }\n}\n`;
  const result = await diffOf(side("old"), side("new"));
  expect(result.changes.map(({ action }) => action)).toEqual(["replace"]);
  for (const format of FORMATS) expect(diffReport(format, result, false)).not.toContain("hunt");
});

test.each([
  ["true", 0],
  ["false", 1],
])("with core.autocrlf %s, other line ends make %i changes", async (setting, changes) => {
  const text = 'resource "kubernetes_config_map_v1" "a" {\n  metadata { name = "a" }\n  data = { a = <<E\na\nE\n}\n}\n';
  const cwd = changed(text, `# edited\n${text}`.replaceAll("\n", "\r\n"));
  git(cwd, "config", "core.autocrlf", setting);
  expect((await diff({ cwd })).changes).toHaveLength(changes);
});

const part = (value: string) =>
  `resource "kubernetes_config_map_v1_data" "a" {\n  metadata { name = "a" }\n  data = { a = "${value}" }\n}\n`;
const merged = (name: string) =>
  `variable "${name}" {}\nresource "kubernetes_config_map_v1" "a" {\n  metadata { name = "a" }\n  data = merge(var.${name}, { a = "1" })\n}\n`;

test.each([
  [
    "a chart that is not at hand",
    release(settings()),
    'resource "helm_release" "app" {\n  name = "app"\n  repository = "https://charts.test"\n  chart = "app"\n}\n',
    "its chart is not at hand",
  ],
  [
    "a file that does not parse",
    { "main.tf": claim(), "b.tf": "" },
    { "main.tf": "resource {{", "b.tf": "" },
    "a file does not parse",
  ],
  ["a commit that does not parse", "resource {{", claim(), "at HEAD"],
  [
    "a module that is not downloaded",
    { "main.tf": 'module "a" { source = "./m" }\n', "m/main.tf": claim() },
    'module "a" { source = "a/b/c" }\n',
    "module.a is not at hand",
  ],
  [
    "keys that are not known",
    claim({ name: "each.key", more: 'for_each = toset(["a"])' }),
    `variable "all" {}\n${claim({ name: "each.key", more: "for_each = var.all" })}`,
    "for_each is not known",
  ],
  [
    "a root that is gone",
    { "a/main.tf": claim(), "b/main.tf": claim() },
    { "b/main.tf": claim() },
    "this folder is gone",
  ],
  [
    "an environment that is gone",
    { "main.tf": claim(), "dev.tfvars": "", "prod.tfvars": "" },
    { "main.tf": claim(), "dev.tfvars": "" },
    "this file is gone",
  ],
  [
    "a deleted call of a module that is not at hand",
    `module "a" { source = "a/b/c" }\n${claim()}`,
    claim(),
    "its call is gone",
  ],
  ["another provider", claim(), claim({ more: "provider = kubernetes.other" }), "another provider configuration"],
  [
    "a new condition",
    claim(),
    `variable "on" {}\n${claim({ more: "count = var.on ? 1 : 0" })}`,
    "something else decides whether it exists",
  ],
  ["a change to a part of another's object", part("1"), part("2"), "its arguments change"],
])("%s is said, and nothing is shown as added or deleted", async (_, before, after, words) => {
  const result = await diffOf(before, after);
  expect(result.changes.filter(({ action }) => action !== "update")).toEqual([]);
  for (const format of FORMATS) expect(diffReport(format, result, false).replaceAll("\\", "")).toContain(words);
});

test("a change to an unknown map that is merged in is shown", async () => {
  const result = await diffOf(merged("a"), merged("b"));
  expect(diffReport("pretty", result, false)).toContain("data: something unknown in it may change");
});

test("names and values stay text", async () => {
  const result = await diffOf(manifest(settings()), manifest(settings({ a: "<img src=x> [a](b) @team \u001b[2J" })));
  expect(diffReport("markdown", result, false)).toContain("\\<img src=x\\> \\[a\\](b) \\@team");
  for (const format of FORMATS) expect(diffReport(format, result, false)).not.toContain("\u001b");
});

test("the command compares with HEAD, exits as a lint does, and says what to do about a commit that is not there", () => {
  const cwd = changed(claim(), claim({ storageClass: "fast" }));
  const env = { PATH: process.env.PATH };
  expect(run(cwd, ["diff"], env)).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("Since HEAD: 1 replaced."),
  });
  expect(run(cwd, ["diff", "nowhere"], env)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("git knows no such commit"),
  });
});

test.each(WAYS)("what the lab did with changes to a %s object is foretold", async (way) => {
  const recorded = JSON.parse(fs.readFileSync(RECORDED_FATES, "utf8"))[way];
  const trials = trialsOf(way).filter(({ change }) => Object.hasOwn(recorded, change));
  const said = await predictionsFor(trials);
  const all = trials.map(({ change }, index) => ({ change, fate: recorded[change], said: said[index] }));
  const harmful = all.filter(({ fate }) => fate !== "applies");
  expect(all.filter(({ fate, said }) => fate === "applies" && said !== "applies")).toEqual([]);
  expect(harmful.filter(({ said }) => said !== "applies").length / harmful.length).toBeGreaterThanOrEqual(0.95);
});

test("environments are named once, and so is a checksum that differs among them", async () => {
  const side = (salt: string) => ({
    "main.tf": `variable "size" {}\n${manifest(settings({ sum: `\${sha256("${salt}\${var.size}")}` })).replaceAll('\\"', '"')}`,
    "env/dev.tfvars": "size = 1\n",
    "env/prod.tfvars": "size = 2\n",
  });
  expect(diffReport("pretty", await diffOf(side("a"), side("b")), false)).toMatch(
    /^Updated\n~ ConfigMap \S+\n +data.sum: a new checksum .*\n\nSince HEAD, in . \(dev, prod\): 1 updated.\n$/,
  );
});

test.each([
  ["inferred", {}],
  ["in the config", { ".tfkubelint.yaml": 'environments: ["env/{common,ENV}.tfvars"]\n' }],
])("an environment that is %s stays the same one when a shared file comes or goes", async (_, config) => {
  const plain = {
    ...config,
    "main.tf": `variable "tier" {}\nvariable "size" { default = "1" }\n${manifest(settings({ size: "${var.size}" }))}`,
    "env/prod.tfvars": 'tier = "gold"\n',
  };
  const shared = { ...plain, "env/common.tfvars": 'size = "2"\n' };
  const update = (before: string, after: string) => [
    { action: "update", environment: "prod", fields: [{ path: "data.size", before, after }] },
  ];
  const inProd = ({ changes }: DiffResult) => changes.filter(({ environment }) => environment === "prod");
  expect(inProd(await diffOf(plain, shared))).toMatchObject(update("1", "2"));
  expect(inProd(await diffOf(shared, plain))).toMatchObject(update("2", "1"));
});

test("an object that is let go of and taken over is not replaced", async () => {
  const removed = "removed {\n  from = kubectl_manifest.it\n  lifecycle { destroy = false }\n}\n";
  const { changes, findings } = await diffOf(
    release(settings({}, "other"), { rest: manifest(settings()) }),
    release(documents(settings({}, "other"), settings()), {
      version: "2.0.0",
      more: "take_ownership = true",
      rest: removed,
    }),
  );
  expect([findings, changes.filter(({ kind }) => kind === "ConfigMap")]).toMatchObject([
    [],
    [{ action: "update", fields: [] }],
  ]);
});

test("a commit's hash is shown, though it looks like a checksum", async () => {
  const side = (digit: string) => manifest(settings({ revision: digit.repeat(40) }));
  expect(diffReport("pretty", await diffOf(side("a"), side("b")), false)).toMatch(/data.revision: "a+.* → "b+/);
});

test("a secret that is a key is masked in a field's path, and in what a function makes of it", async () => {
  const side = (secret: string, mark: string) =>
    `locals { a = "${secret}" }
    resource "kubernetes_secret_v1" "b" {\n  metadata { name = "b" }\n  data = { a = local.a }\n}
    resource "kubernetes_config_map_v1" "c" {
      metadata { name = "c" }
      data = { (local.a) = "${mark}", "\${local.a}.conf" = "${mark}", (upper(local.a)) = "${mark}", open = "${mark}" }
    }\n`;
  for (const later of ["zq7x", "pp3r"]) {
    const shown = JSON.stringify(await diffOf(side("zq7x", "one"), side(later, "two")));
    expect(shown).not.toMatch(/zq7x|pp3r/i);
    expect(shown).toContain("data.open");
  }
});
