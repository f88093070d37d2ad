import { symlinkSync } from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { lint, render } from "../src/index.js";
import { patchOf } from "../src/engine/secrets/patch.js";
import { migrateProject } from "../src/migrate/migrate-project.js";
import { STATE_FILE } from "../src/migrate/state.js";
import { RULES } from "../src/rules/index.js";
import { repositoryWith } from "./support/command.js";
import { type Files, PROJECT, project, requiring } from "./support/lint.js";

const resource = (type: string, body = "", metadata = 'name = "a"') =>
  `resource "kubernetes_${type}" "a" {\n  metadata {\n    ${metadata}\n  }\n${body}}\n`;
const ingress = (port: string, more = "") =>
  resource(
    "ingress",
    `  spec {\n    backend {\n      service_name = "web"\n      service_port = ${port}\n    }\n  }\n${more}`,
  );

async function migrated(files: Files, options = {}) {
  const migration = await migrateProject(project(files, options), RULES);
  const text = (name = "main.tf") => migration.changes.source(path.join(PROJECT, name)).text;
  return {
    ...migration,
    text,
    state: text(STATE_FILE),
    reasons: migration.left.map(({ message }) => message).join("\n"),
  };
}

describe.each(["ingress", "unversioned"])("the configuration that the lab migrates: %s", (name) => {
  const cwd = path.join(import.meta.dirname, "fixtures", "migrate", name);

  test("makes the same objects, draws no finding and has nothing left to migrate", async () => {
    const { changes, left } = await migrateProject({ cwd }, RULES);
    const after = { cwd, fileSystem: changes.fileSystem };
    const identities = async (options: object) =>
      (await render(options)).objects.map(({ manifest }) => (manifest as { metadata: object }).metadata);
    expect(left).toEqual([]);
    expect(await identities(after)).toEqual(await identities({ cwd }));
    expect((await lint(after)).findings).toEqual([]);
    expect((await migrateProject(after, RULES)).changes.files).toEqual([]);
  });

  test("gives the patch that was proven", async () => {
    await expect(patchOf((await migrateProject({ cwd }, RULES)).changes, { cwd }, []).text).toMatchFileSnapshot(
      `${cwd}.patch`,
    );
  });
});

describe("a service_port", () => {
  test.each([
    ['"80"', "", 'number = "80"'],
    ['"use-annotation"', "", 'name = "use-annotation"'],
    ["var.p", 'variable "p" {\n  type = number\n}\n', "number = var.p"],
    ["var.p", 'variable "p" {\n  type = number\n  default = 80\n}\n', "number = var.p"],
    ["local.p[var.env]", 'variable "env" {\n  default = "a"\n}\nlocals {\n  p = { a = 80 }\n}\n', "number = local.p"],
    ["local.p", 'locals {\n  p = "http"\n}\n', "name = local.p"],
    ['"web-${var.p}"', 'variable "p" {}\n', 'name = "web-${var.p}"'],
    ["data.kubernetes_service_v1.s.spec[0].port[0].port", 'data "kubernetes_service_v1" "s" {}\n', "number = data."],
  ])("%s has a known type", async (port, rest, expected) => {
    expect((await migrated(ingress(port) + rest)).text()).toContain(`        port {\n          ${expected}`);
  });

  test.each(["", 'default = "http"', "default = 80", "type = string\ndefault = 80"])(
    "from a variable with %j is left, whole, for the user",
    async (body) => {
      const { changes, reasons } = await migrated(`${ingress("var.p")}variable "p" {\n${body}\n}\n`);
      expect(changes.files).toEqual([]);
      expect(reasons).toContain("service_port on line 8 may be a number or a name");
    },
  );
});

test("references follow in every place but moved blocks, strings and comments", async () => {
  const rest = (type: string) =>
    `# kubernetes_secret.a\nmoved {\n  from = kubernetes_secret.z\n  to   = kubernetes_secret.a\n}\noutput "o" {\n  depends_on = ["${type}.a"]\n  value      = ["kubernetes_secret.a", "\${${type}.a.id}", resource.${type}.a]\n}\n`;
  const { text } = await migrated({
    "main.tf": resource("secret") + rest("kubernetes_secret"),
    "override.tf": "resource kubernetes_secret a {}\n",
  });
  expect(text()).toBe(resource("secret_v1") + rest("kubernetes_secret_v1"));
  expect(text("override.tf")).toBe("resource kubernetes_secret_v1 a {}\n");
});

test("a name that a for binds is no reference", async () => {
  const output = (type: string) =>
    `output "o" {\n  value = [for kubernetes_secret in [${type}.a] : kubernetes_secret.a]\n}\n`;
  const { text } = await migrated(resource("secret") + output("kubernetes_secret"));
  expect(text()).toBe(resource("secret_v1") + output("kubernetes_secret_v1"));
});

describe("a read of an Ingress's backend", () => {
  const reading = (value: string) =>
    `${ingress("80")}locals {\n  first = kubernetes_ingress.a\n  spec  = local.first.spec[0]\n}\noutput "o" {\n  value = ${value}\n}\n`;

  test.each([
    "local.spec.backend[0].service_name",
    "[for one in kubernetes_ingress.a.spec : one.backend[0].service_name]",
    'lookup(kubernetes_ingress.a.spec[0].backend[0], "service_name", "")',
    'lookup(local.spec, "backend", [])',
    'kubernetes_ingress.a.spec[0]["backend"][0].service_name',
    "one(kubernetes_ingress.a.spec).backend",
  ])("as %s leaves the Ingress for the user", async (value) => {
    const { changes, reasons } = await migrated(reading(value));
    expect(reasons).toContain("main.tf:17 reads its backend");
    expect(changes.files).toEqual([]);
  });

  test("in one piece follows, and other backends do not matter", async () => {
    const { text } = await migrated(
      reading("[kubernetes_ingress.a.spec[0].backend[0].service_name, local.first.id, var.app.backend, local.backend]"),
    );
    expect(text()).toContain("[kubernetes_ingress_v1.a.spec[0].default_backend[0].service[0].name, local.first.id,");
  });
});

test("ignore_changes follows the new shape of an Ingress", async () => {
  const { text } = await migrated(
    ingress("80", "  lifecycle {\n    ignore_changes = [spec[0].backend[0].service_name]\n  }\n"),
  );
  expect(text()).toContain("[spec[0].default_backend[0].service[0].name]");
});

test.each([
  [resource("cron_job"), "cron_job_v1"],
  [resource("daemonset"), "daemon_set_v1"],
  [resource("horizontal_pod_autoscaler"), "horizontal_pod_autoscaler_v1"],
  [resource("horizontal_pod_autoscaler", "  spec {\n    metric {}\n  }\n"), "horizontal_pod_autoscaler_v2"],
  [resource("horizontal_pod_autoscaler_v2beta2"), "horizontal_pod_autoscaler_v2"],
])("%s becomes %s", async (text, type) => {
  expect((await migrated(text)).text()).toContain(`resource "kubernetes_${type}" "a"`);
});

test.each<[Files, string]>([
  [resource("secret") + resource("secret_v1"), "kubernetes_secret_v1.a exists already"],
  [resource("secret") + requiring("1.13.3"), "needs provider 2.7.0"],
  [resource("secret", "  immutable = true\n  binary_data = {}\n"), "would be replaced"],
  [resource("pod_security_policy"), "no kind takes their place"],
  [resource("pod_disruption_budget", "  spec {\n    selector {}\n  }\n"), "every pod in policy/v1"],
  [{ "main.tf": resource("secret"), "b.tf": "locals {" }, "does not parse"],
  [{ "main.tf": resource("secret"), "b.tf.json": '{ "locals": { "l": "${kubernetes_secret.a.id}" } }' }, "JSON file"],
  [
    {
      "main.tf":
        'module "m" {\n  source = "./m"\n  count = 1\n}\nimport {\n  to = module.m[0].kubernetes_secret.a\n  id = "default/a"\n}\n',
      "m/main.tf": resource("secret"),
    },
    "an import block in . names it",
  ],
])("it says why not: %#", async (files, reason) => {
  const { changes, reasons } = await migrated(files);
  expect(reasons).toContain(reason);
  expect(changes.files).toEqual([]);
});

describe("state", () => {
  test("an id holds in every environment, whatever terraform.tfvars says", async () => {
    const { state } = await migrated({
      "main.tf": 'variable "env" {}\nmodule "m" {\n  source = "./m"\n  name   = "web-${var.env}"\n}\n',
      "m/main.tf": `variable "name" {}\n${resource("secret", "", "name = var.name")}`,
      "terraform.tfvars": 'env = "dev"\n',
    });
    expect(state).toContain('to = module.m.kubernetes_secret_v1.a\n  id = "default/web-${var.env}"');
  });

  test("an id holds when the namespace turns out to be null", async () => {
    const { state } = await migrated({
      "main.tf": 'variable "ns" {\n  default = null\n}\nmodule "m" {\n  source = "./m"\n  ns = var.ns\n}\n',
      "m/main.tf": `variable "ns" {}\n${resource("secret", "", 'name = "a"\n    namespace = var.ns')}`,
    });
    expect(state).toContain('id = "${coalesce(var.ns, "default")}/a"');
  });

  test.each<[string, Files]>([
    [
      "a name that ignore_changes keeps",
      resource(
        "secret",
        "  lifecycle {\n    ignore_changes = [metadata[0].name]\n  }\n",
        'name = "a-${formatdate("YYYY", timestamp())}"',
      ),
    ],
    ["a generated name", resource("secret", "", 'generate_name = "a-"')],
    [
      "a sensitive name",
      `variable "n" {\n  default   = "a"\n  sensitive = true\n}\n${resource("secret", "", "name = var.n")}`,
    ],
    ["a module for others to call", `variable "required" {}\n${resource("secret")}`],
  ])("%s takes commands, and is never destroyed meanwhile", async (_, files) => {
    const { state, states } = await migrated(files);
    expect(state).toContain("from = kubernetes_secret.a");
    expect(state).not.toContain("import {");
    expect(states.get(".")?.commands).toContain("kubernetes_secret kubernetes_secret_v1 a\n");
  });

  test("a Terraform before 1.7 gets commands alone", async () => {
    const { state, states } = await migrated(`terraform {\n  required_version = "~> 1.5.0"\n}\n${resource("secret")}`);
    expect([state, states.get(".")?.commands]).toEqual(["", expect.stringContaining("terraform import")]);
  });

  test("a data source has none", async () => {
    const { changes } = await migrated(resource("secret").replace("resource", "data"));
    expect(changes.files).toEqual([path.join(PROJECT, "main.tf")]);
  });

  test("a module outside the given paths is not written", async () => {
    const { changes, reasons } = await migrated(
      { "a/main.tf": 'module "m" {\n  source = "../m"\n}\n', "m/main.tf": resource("secret") },
      { paths: ["a"] },
    );
    expect([changes.files, reasons]).toEqual([[], expect.stringContaining("is not under the given paths")]);
  });
});

describe("a block that another state holds too", () => {
  const calling = (name: string) => `module "m" {\n  source = "../${name}"\n}\n`;

  test.each([[["m"]], [["m", "prod"]]])("is left when only %j is migrated", async (paths) => {
    const files = {
      "dev/main.tf": calling("between"),
      "between/main.tf": calling("m"),
      "prod/main.tf": calling("m"),
      "m/main.tf": resource("secret"),
    };
    const { changes, reasons } = await migrated(files, { paths });
    expect([changes.files, reasons]).toEqual([[], expect.stringContaining("uses it too")]);
  });

  test.each([
    ["is not under the given paths", ["a"], ""],
    ["has to leave it", ["."], resource("secret_v1")],
  ])("is left when a module that links to its file %s", async (_, paths, other) => {
    const cwd = repositoryWith({ "a/main.tf": resource("secret"), "b/other.tf": other });
    symlinkSync("../a/main.tf", path.join(cwd, "b/main.tf"));
    const { changes, left } = await migrateProject({ cwd, paths }, RULES);
    expect(changes.files).toEqual([]);
    expect(left.map(({ message }) => message).join()).toMatch(/uses it too|links to its file/);
  });
});

test("a block in the form of provider 1 is left, since the versioned types have never taken that", async () => {
  const text =
    'resource "kubernetes_pod" "a" {\n  spec {\n    container {\n      resources {\n        limits {}\n      }\n    }\n  }\n}\n';
  const migration = await migrated({ "main.tf": text });
  expect([migration.text(), migration.reasons]).toEqual([
    text,
    expect.stringContaining("spec.container.resources.limits"),
  ]);
});
