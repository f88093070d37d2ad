import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { main } from "../../src/cli/main.js";
import { credentialsInText } from "../../src/engine/secrets/in-text.js";
import { inspect } from "../../src/engine/workspace/inspect.js";
import { Workspace } from "../../src/engine/workspace/workspace.js";
import { baselineOf, lint } from "../../src/index.js";
import { FORMATS } from "../../src/report/index.js";
import { RULES } from "../../src/rules/index.js";
import { chartYaml, release } from "../helm/support.js";
import { repositoryWith, run } from "../support/command.js";

type Files = Record<string, string>;

/** A small seeded generator, so that a failure can be repeated. */
function seeded(seed: number) {
  let state = seed;
  return <T>(choices: readonly T[]) => choices[(state = (state * 48271) % 2147483647) % choices.length] as T;
}

const base64 = (text: string) => Buffer.from(text).toString("base64");
// A comment that suppresses nothing makes every format show its line.
const SHOW = "# tfkubelint-ignore: probe-port";
const NAMESPACE = 'resource "kubernetes_namespace" "n" {\n  metadata { name = "prod" }\n}\n';
const TWIN = 'resource "kubernetes_secret" "twin" {\n  metadata {\n    name = "db"\n    namespace = "prod"\n  }\n}\n';
const HEAD = "apiVersion: v1\nkind: Secret\nmetadata:\n  name: db\n  namespace: prod\n";

const DOCUMENTS: ((secret: string) => string)[] = [
  (secret) => `${HEAD}stringData:\n  password: ${secret} ${SHOW}\n`,
  (secret) => `stringData:\n  password: "${secret}" ${SHOW}\n${HEAD}`,
  (secret) => `${HEAD}data:\n  password: ${base64(secret)} ${SHOW}\n`,
  (secret) => `${HEAD}stringData:\n  app.ini: |\n    user = app\n    password = ${secret} ${SHOW}\n`,
  (secret) => `${HEAD}stringData:\n  password: ${secret}: does not parse\n`,
  (secret) =>
    `{ apiVersion: v1, kind: Secret, stringData: { p: ${secret} }, metadata: { name: db, namespace: prod } }\n`,
  (secret) => `{"stringData":{"p":"${secret}"},"apiVersion":"v1","kind":"Secret","metadata":{"name":"Bad_Name"}}\n`,
  (secret) =>
    `apiVersion: v1\nkind: List\nmetadata: { name: l }\nitems:\n- kind: Secret\n  stringData:\n    p: ${secret} ${SHOW}\n`,
];

const kubectl = (body: string, more = "") => `resource "kubectl_manifest" "m" {\n${more}\n  yaml_body = ${body}\n}\n`;
const READERS: ((document: string) => string)[] = [
  () => kubectl('file("s.yaml")'),
  () => kubectl('file("s.yaml")', "count = 0"),
  () => kubectl('templatefile("s.yaml", {})'),
  () => kubectl("each.value", 'for_each = toset(split("---\\n", file("s.yaml")))'),
  () => kubectl("each.key", 'for_each = { for text in [file("s.yaml")] : replace(text, "\\n", "\\n") => 1 }'),
  () => kubectl('"${file("s.yaml")}${var.unknown}"') + 'variable "unknown" {}\n',
  () => kubectl('regex("(?s).*", file("s.yaml"))'),
  (document) => kubectl(`<<YAML\n${document}YAML`),
  (document) => kubectl(`<<YAML\n${document}YAML`, "count = 0"),
  () => 'resource "kubernetes_manifest" "m" {\n  manifest = yamldecode(file("s.yaml"))\n}\n',
  () =>
    `data "kubectl_file_documents" "d" {\n  content = file("s.yaml")\n}\n${kubectl("each.value", "for_each = toset(data.kubectl_file_documents.d.documents)")}`,
  () => 'resource "kubernetes_config_map" "c" {\n  metadata { name = "c" }\n  data = { copy = file("s.yaml") }\n}\n',
];

const SOURCES: ((secret: string) => [expression: string, files: Files])[] = [
  (secret) => [`"${secret}"`, {}],
  (secret) => [`base64encode("${secret}")`, {}],
  (secret) => [`"user:${secret}@\${terraform.workspace}"`, {}],
  (secret) => [`split(",", "a,${secret}")[1]`, {}],
  (secret) => [`format("%s", "${secret}")`, {}],
  (secret) => ["local.all.p", { "l.tf": `locals {\n  all = { p = "${secret}" } ${SHOW}\n}\n` }],
  (secret) => ["var.p", { "v.tf": `variable "p" {\n  default = "${secret}" ${SHOW}\n}\n` }],
  (secret) => ["var.p", { "v.tf": 'variable "p" {\n  sensitive = true\n}\n', "terraform.tfvars": `p = ${secret}\n` }],
];

const secretBlock = (value: string, more = "", type = "kubernetes_secret") =>
  `resource "${type}" "s" {\n  data = { p = ${value} } ${SHOW}\n  metadata { name = "Bad_Name" }\n${more}\n}\n`;
const USERS: ((value: string) => string)[] = [
  (value) => secretBlock(value),
  (value) => secretBlock(value, "count = 0"),
  (value) => secretBlock(value, "", "kubernetes_secret_v1_data"),
  (value) =>
    `resource "kubernetes_manifest" "s" {\n  manifest = { apiVersion = "v1", kind = "Secret", metadata = { name = "No" }, data = { p = ${value} } }\n}\n`,
  (value) =>
    `resource "helm_release" "r" {\n  name = "r"\n  set_sensitive = [{ name = "a", value = ${value} }] ${SHOW}\n}\n`,
  (value) => `resource "kubernetes_config_map" "c" {\n  metadata { name = sensitive(${value}) }\n}\n`,
  (value) =>
    kubectl(
      `yamlencode({ apiVersion = "x.io/v1", kind = "Db", metadata = { name = "No" }, spec = { p = ${value} } })`,
      'sensitive_fields = ["spec.p"]',
    ),
];

const COMMANDS = [
  ...[...FORMATS.keys()].map((format) => ["--format", format]),
  ["render"],
  ["render", "--format", "json"],
  ["migrate"],
  ["migrate", "--helm"],
  ["--diff", "--fix-unsafe"],
];

async function everyOutput(files: Files) {
  const cwd = repositoryWith({ ...files, "other.tf": NAMESPACE + TWIN });
  let output = "";
  const write = (text: string) => void (output += text);
  for (const command of COMMANDS) {
    const verbose = command[0] === "migrate" ? [] : ["--verbose"];
    await main([...command, ...verbose], {
      cwd,
      out: write,
      err: write,
      isInteractive: false,
      colour: false,
      program: undefined,
    });
  }
  const stored = repositoryWith({});
  await lint({ cwd, resultCache: path.join(stored, "results") });
  for (const name of fs.readdirSync(path.join(stored, "results")))
    write(`\n${fs.readFileSync(path.join(stored, "results", name), "latin1")}\n`);
  return output + (await everyHover(cwd, files));
}

/** What the editor shows over each reference and call. */
async function everyHover(cwd: string, files: Files) {
  const workspace = new Workspace({ cwd }, RULES);
  await workspace.lint();
  const places = Object.entries(files).flatMap(([name, text]) =>
    name.endsWith(".tf")
      ? [...text.matchAll(/\w+[.(]/g)].map(({ index }) => [path.join(cwd, name), index] as const)
      : [],
  );
  return places
    .flatMap(([file, index]) => inspect(workspace, file, index, cwd)?.values.map(({ text }) => text) ?? [])
    .join("\n");
}

const pick = seeded(7);
const newSecret = () =>
  `Zq${Array.from({ length: pick([6, 12, 150]) }, () => pick([..."abcdefXYZ0123456789"])).join("")}`;

async function expectHidden(secret: string, files: Files) {
  const output = await everyOutput(files);
  expect(output).toContain("Would migrate");
  for (const form of [secret, base64(secret)])
    expect(
      output.split("\n").filter((line) => line.includes(form.slice(0, 8))),
      JSON.stringify(files),
    ).toEqual([]);
}

test.each(READERS.map((reader, index) => [index, reader] as const))(
  "a Secret's document, read in way %i",
  async (_, reader) => {
    for (const write of DOCUMENTS) {
      const secret = newSecret();
      await expectHidden(secret, { "main.tf": reader(write(secret)), "s.yaml": write(secret) });
    }
  },
);

test.each(USERS.map((user, index) => [index, user] as const))("a secret value, used in way %i", async (_, user) => {
  for (const source of SOURCES) {
    const secret = newSecret();
    const [value, files] = source(secret);
    await expectHidden(secret, { "main.tf": user(value), ...files });
  }
});

test("a name that a Secret holds too is still shown", async () => {
  const files = {
    "main.tf": `locals {\n  app = "nextcloud"\n}\n${secretBlock("local.app")}resource "kubernetes_config_map" "c" {\n  metadata { name = local.app }\n}\n`,
  };
  expect(await everyOutput(files)).toContain("name: nextcloud");
});

test("a patch leaves out the context that holds a secret, and says so where it cannot", async () => {
  const block = (gap: string) =>
    `resource "kubernetes_secret" "s" {\n${gap}  data = { p = "Hunter2Hunter2" }\n  metadata { name = "s" }\n}\n`;
  expect(await everyOutput({ "main.tf": block("\n") })).not.toContain("git apply cannot");
  expect(await everyOutput({ "main.tf": block("") })).toContain("git apply cannot");
});

const UNIT_INPUTS: ((secret: string) => string)[] = [
  (secret) => `inputs = { password = "${secret}" } ${SHOW}\n`,
  (secret) => `inputs = { pasword = "${secret}" }\n`,
  (secret) => `locals {\n  p = "${secret}" ${SHOW}\n}\ninputs = { password = "a:\${local.p}" }\n`,
  (secret) => `inputs = { password = get_env("P", "${secret}") } ${SHOW}\n`,
  (secret) => `inputs = merge({ password = base64encode("${secret}") }, {}) ${SHOW}\n`,
  (secret) =>
    `terraform {\n  extra_arguments "a" {\n    commands = ["plan"]\n    arguments = ["-var", "password=${secret}"] ${SHOW}\n  }\n}\n`,
  (secret) =>
    `generate "g" {\n  path = "g.tf"\n  contents = <<EOT\n${secretBlock(`"${secret}"`).replace('"s"', '"g"')}EOT\n}\n`,
];

test.each([
  ["a sensitive variable", 'variable "password" {\n  sensitive = true\n}\n'],
  ["a Secret", `variable "password" {}\n${secretBlock("var.password")}`],
])("what a Terragrunt unit passes to %s", async (_, module) => {
  for (const unit of UNIT_INPUTS) {
    const secret = newSecret();
    await expectHidden(secret, { "main.tf": module, "terragrunt.hcl": unit(secret) });
  }
});

const REMOTE = 'chart = "web"\n  repository = "https://charts.test"\n  version = "1.0.0"';
const OLD_SET = 'set {\n    name = "a"\n    value = "b"\n  }';

const VALUES: ((secret: string) => string)[] = [
  (secret) => `adminPassword: ${secret}\n`,
  (secret) => `auth:\n  apiKey: "${secret}"\n`,
  (secret) => `secrets:\n  stripe: ${secret}\n`,
  (secret) => `env:\n- name: DB_PASSWORD\n  value: ${secret}\n`,
  (secret) => `db: { url: "postgres://app:${secret}@db/app" }\n`,
  (secret) => `config: |\n  user = app\n  client_secret = ${secret}\n`,
  (secret) => `args: ["--token=${secret}"]\n`,
  (secret) => `tls:\n  key: |\n    -----BEGIN PRIVATE KEY-----\n    ${secret}\n    -----END PRIVATE KEY-----\n`,
  (secret) => `password: ${secret}: does not parse\n`,
  (secret) => `imagePullPassword: ${secret}1\ncreateUserPassword: ${secret}2\nbindpw: ${secret}3\n`,
  (secret) => `env:\n  DB_PASSWORD_PROD: ${secret}1\n  STRIPE_KEY: ${secret}2\n  GITHUB_PAT: ${secret}3\n`,
  (secret) => `env:\n- key: DB_PASSWORD\n  value: ${secret}\n`,
  (secret) => `a: ["--password", "${secret}1"]\nb:\n- --token\n- ${secret}2\nc: redis --requirepass ${secret}3\n`,
  (secret) => `a: <password>${secret}1</password>\nb: CREATE USER a PASSWORD '${secret}2'\n`,
  (secret) => `a: app:${secret}1@tcp(db)/app\nb: postgres://app:${secret.slice(0, 20)}/2@db/app\n`,
  (secret) => `a: https://hooks.slack.com/services/T0/B0/${secret}1\nb: ghp_${secret}${"2".repeat(20)}\n`,
  (secret) => `tls:\n  key: ${base64(`-----BEGIN RSA PRIVATE KEY-----\n\n${secret}`)}\n`,
];

test.each(VALUES.map((values, index) => [index, values] as const))(
  "values of a chart that is not at hand, way %i",
  async (_, values) => {
    for (const passed of [
      'file("v.yaml")',
      'templatefile("v.yaml", {})',
      'yamlencode(yamldecode(file("v.yaml")))',
      "local.text",
    ]) {
      const secret = newSecret();
      const text = `${release(`values = [${passed}]\n  ${OLD_SET}`, REMOTE)}locals {\n  text = <<YAML\n${values(secret)}YAML\n}\n`;
      await expectHidden(secret, { "main.tf": text, "v.yaml": values(secret) });
    }
  },
);

const POSITIONS: ((value: string) => string)[] = [
  (value) => release(`repository_password = ${value} ${SHOW}\n  ${OLD_SET}`, REMOTE),
  (value) => release(`set {\n    name = "auth.password"\n    value = ${value} ${SHOW}\n  }`, REMOTE),
  (value) => release(`values = [yamlencode({ a = { token = ${value} } })] ${SHOW}\n  ${OLD_SET}`, REMOTE),
  (value) =>
    release(
      `set {\n    name = "env[0].name"\n    value = "DB_PASSWORD"\n  }\n  set {\n    name = "env[0].value"\n    value = ${value} ${SHOW}\n  }`,
      REMOTE,
    ),
  (value) =>
    release(`set = [{ name = "env[0].value", value = ${value} }, { name = "env[0].name", value = "TOKEN" }]`, REMOTE),
  (value) => release(`values = [yamlencode({ args = ["--password", ${value}] })] ${SHOW}`, REMOTE),
  (value) => release(`values = [yamlencode({ s3 = { name = "a", accessKey = "b", secretKey = ${value} } })]`, REMOTE),
  (value) => `provider "helm" {\n  registry {\n    password = ${value} ${SHOW}\n  }\n}\n${release(OLD_SET, REMOTE)}`,
  (value) => `resource "aws_db_instance" "a" {\n  password = ${value} ${SHOW}\n}\n`,
  (value) =>
    `resource "kubernetes_config_map" "c" {\n  data = { DB_PASSWORD = ${value} } ${SHOW}\n  metadata { name = "c" }\n}\n`,
];

test.each(POSITIONS.map((user, index) => [index, user] as const))(
  "a credential by its position, way %i",
  async (_, user) => {
    for (const source of SOURCES) {
      const secret = newSecret();
      const [value, files] = source(secret);
      await expectHidden(secret, { "main.tf": user(value), ...files });
    }
  },
);

test("a login in a repository's address", async () => {
  const secret = newSecret();
  await expectHidden(secret, { "main.tf": release(OLD_SET, REMOTE.replace("//", `//me:${secret}@`)) });
});

test.each([
  "{{ toYaml .Values.config | b64enc }}",
  "{{ toJson .Values.config | b64enc }}",
  '{{ printf "%s:%s" .Values.config.b .Values.config.a | b64enc }}',
  "{{ tpl (toYaml .Values.config) . | b64enc }}",
])("what a chart turns into a Secret's data with %s", async (data) => {
  for (const body of [
    'values = [yamlencode({ config = { a = "x", b = "SECRET" }, nmae = 1 })]',
    'values = [file("v.yaml")]',
  ]) {
    const secret = newSecret();
    await expectHidden(secret, {
      "main.tf": release(body.replace("SECRET", secret)),
      "v.yaml": `config: { a: x, b: ${secret} } ${SHOW}\n`,
      "chart/Chart.yaml": chartYaml(),
      "chart/values.yaml": "name: a\nconfig: {}\n",
      "chart/templates/s.yaml": `apiVersion: v1\nkind: Secret\nmetadata:\n  name: {{ .Values.name }}\ndata:\n  c: ${data}\n`,
    });
  }
});

test("a baseline holds nothing that a secret could be guessed from", async () => {
  const baselineWith = async (secret: string) => {
    const text = release(`set = [{ value = "${secret},b", name = "auth.password" }]`, REMOTE);
    return JSON.parse(baselineOf(await lint({ cwd: repositoryWith({ "main.tf": text }) }), "b.json")).entries;
  };
  const entries = await baselineWith("one1");
  expect([entries.length, entries]).toEqual([1, await baselineWith("another2")]);
});

test("what only names a Secret, or switches something on, is shown", async () => {
  const values = {
    existingSecret: "db-login",
    secretName: "web-tls",
    passwordKey: "pw-key",
    useToken: "always",
    token: false,
    imagePullSecret: "registry-login",
    SSH_PUBLIC_KEY: "ssh-ed25519",
    command: "login --password --verbose",
    image: "http://registry:5000/web@sha256",
  };
  const output = await everyOutput({
    "main.tf": release(`values = [${JSON.stringify(JSON.stringify(values))}]`, REMOTE),
  });
  for (const [key, value] of Object.entries(values)) expect(output).toContain(`${key}: ${value}`);
});

test.each(["password=a ".repeat(60_000), `password: a${" ".repeat(200_000)}b`])(
  "a long line is searched in linear time, way %#",
  (text) => {
    const before = process.cpuUsage();
    expect(credentialsInText({ file: { path: "", text }, start: 0, end: text.length })).not.toEqual([]);
    expect(process.cpuUsage(before).user).toBeLessThan(3e6);
  },
);

test("render prints no line that a CI runner would obey, and its YAML still holds the text", async () => {
  const cwd = repositoryWith({
    "main.tf": 'resource "kubernetes_config_map" "c" {\n  data = { a = "x\\n::error::y\\n", b = "##[error]z" }\n}\n',
  });
  const { stdout } = run(cwd, ["render"]);
  expect(stdout).not.toMatch(/^\s*::|##\[/m);
  expect(parse(stdout).data).toEqual({ a: "x\n::error::y\n", b: "##[error]z" });
});
