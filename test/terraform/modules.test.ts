import { describe, expect, test } from "vitest";
import { render } from "../../src/index.js";
import { admittedRange, shareIn } from "../../src/terraform/version-constraint.js";
import { type Files, findingsOf, levelsOf, lintFiles, project } from "../support/lint.js";

const map = (label: string, name: string, extra = "") =>
  `resource "kubernetes_config_map_v1" "${label}" {\n${extra}\n  metadata {\n    name = ${name}\n  }\n}\n`;
const variable = (name: string, body = "") => `variable "${name}" {\n${body}\n}\n`;
const call = (name: string, body = "", source = "./child") =>
  `module "${name}" {\n  source = "${source}"\n${body}\n}\n`;
const CHILD = {
  "child/main.tf": `${variable("name", 'default = "fallback"')}${map("a", "var.name")}output "name" {\n value = kubernetes_config_map_v1.a.metadata[0].name\n}\n`,
};

async function made(files: Files) {
  const { objects } = await render(project(files));
  return objects.map(
    ({ address, manifest, conditional }) =>
      `${address.replace("kubernetes_config_map_v1.", "")} ${(manifest as { metadata: { name: string } }).metadata.name}${conditional ? " ?" : ""}`,
  );
}

describe("a variable's value", () => {
  const bad = (body: string) => variable("n", body) + map("a", "var.n");

  test("is assumed when it is the default of a module that nothing calls", async () => {
    expect(await findingsOf("invalid-name", bad('default = "No"'))).toMatchObject([
      { level: "note", assumptions: ["var.n"], message: expect.stringContaining("if var.n keeps its default") },
    ]);
  });

  test("is certain from a variable file, which is shown", async () => {
    const findings = await findingsOf("invalid-name", { "main.tf": bad(""), "terraform.tfvars": 'n = "No"\n' });
    expect(findings).toMatchObject([{ level: "error", related: [{ file: "terraform.tfvars" }] }]);
  });

  test("is certain from a call, which is shown", async () => {
    const findings = await findingsOf("invalid-name", {
      ...CHILD,
      "main.tf": call("a", 'name = "No"') + call("b", 'name = "fine"'),
    });
    expect(findings).toMatchObject([
      { level: "error", location: { file: "child/main.tf" }, related: [{ file: "main.tf", line: 3 }] },
    ]);
  });

  test.each(["", 'default = ""', "default = null"])("is symbolic with %j", async (body) => {
    expect(await made(bad(body))).toEqual(["a ${var.n}"]);
  });

  test("takes its type's optional defaults, and its own default for null if it is not nullable", async () => {
    const child =
      variable("o", 'type = object({ n = optional(string, "opt") })') +
      variable("s", 'default = "own"\nnullable = false') +
      map("a", '"${var.o.n}-${var.s}"');
    expect(await made({ "child/main.tf": child, "main.tf": call("m", "o = {}\ns = null") })).toEqual([
      "module.m.a opt-own",
    ]);
  });
});

describe("count and for_each", () => {
  test.each([
    ["count = 2", '"n${count.index}"', ["a[0] n0", "a[1] n1"]],
    ["count = 0", '"n"', []],
    ['for_each = toset(["y", "x"])', "each.value", ['a["x"] x', 'a["y"] y']],
    ["count = var.off ? 1 : 0", '"n"', ["a[0] n ?"]],
    ["for_each = var.off ? { x = 1 } : {}", "each.key", ['a["x"] x ?']],
    ["for_each = { for k, v in { x = 1 } : k => v if var.off }", "each.key", ['a["x"] x ?']],
    ["for_each = var.any", "each.value.name", ["a[key(var.any[each])] ${var.any[each].name} ?"]],
  ])("%s", async (repetition, name, expected) => {
    expect(await made(variable("off", "default = false") + variable("any") + map("a", name, repetition))).toEqual(
      expected,
    );
  });

  test("an instance of an unknown for_each can be read by its key", async () => {
    const text =
      variable("any") +
      map("a", '"p-${each.key}"', "for_each = var.any") +
      map("b", 'kubernetes_config_map_v1.a["x"].metadata[0].name');
    expect((await made(text))[1]).toBe("b p-x");
  });

  test("instances that fail alike are one finding", async () => {
    expect(await levelsOf("invalid-name", map("a", '"No${count.index}"', "count = 3"))).toEqual(["error"]);
  });
});

describe("modules", () => {
  test("nest, repeat, and pass outputs on", async () => {
    const files = {
      ...CHILD,
      "outer/main.tf": `${variable("p")}${call("inner", 'count = 1\nname = "${var.p}-in"', "../child")}output "o" {\n value = module.inner[0].name\n}\n`,
      "main.tf":
        call("m", 'for_each = toset(["x", "y"])\np = each.key', "./outer") + map("b", '"${module.m["y"].o}-b"'),
    };
    expect(await made(files)).toEqual([
      "b y-in-b",
      'module.m["x"].module.inner[0].a x-in',
      'module.m["y"].module.inner[0].a y-in',
    ]);
  });

  test("may take each other's outputs", async () => {
    const child = `${variable("i")}${map("a", "var.i")}output "o" {\n value = "out"\n}\n`;
    expect(
      await made({ "child/main.tf": child, "main.tf": call("a", "i = module.b.o") + call("b", "i = module.a.o") }),
    ).toEqual(["module.a.a out", "module.b.a out"]);
  });

  test("one that is only called with count = 0 is linted by itself", async () => {
    expect(await made({ ...CHILD, "main.tf": call("m", "count = 0") })).toEqual(["a fallback"]);
  });

  test("a resource that every call switches off is listed as not seen", async () => {
    const child = { "child/main.tf": variable("on") + map("a", '"a"', "count = var.on ? 1 : 0") };
    const skipped = async (main: string) =>
      (await lintFiles({ ...child, "main.tf": main })).skipped.map(({ message }) => message);
    expect(await skipped(call("m", "on = false"))).toEqual([
      expect.stringContaining("kubernetes_config_map_v1.a is switched off"),
    ]);
    expect(await skipped(call("m", "on = false") + call("n", "on = true"))).toEqual([]);
  });

  test("a downloaded one is read, and its findings go on the argument", async () => {
    const main = call("m", 'name = "No"', "acme/x/kubernetes") + map("b", '"b-${module.m.name}"');
    const downloaded = {
      ".terraform/modules/m/main.tf": CHILD["child/main.tf"],
      ".terraform/modules/modules.json": JSON.stringify({ Modules: [{ Key: "m", Dir: ".terraform/modules/m" }] }),
    };
    expect(await made(main)).toEqual(["b b-${module.m.name}"]);
    const findings = await findingsOf("invalid-name", { "main.tf": main, ...downloaded });
    expect(findings[0]?.location).toMatchObject({ file: "main.tf", line: 3 });
    expect(JSON.stringify(findings)).not.toContain(".terraform");
  });

  test("provider aliases are separate worlds, through a providers map too", async () => {
    const twice = (second: string) => ({
      ...CHILD,
      "main.tf": `provider "kubernetes" {\n alias = "b"\n host = "b"\n}\n${call("a")}${call("b", second)}`,
    });
    expect(await levelsOf("duplicate-object", twice(""))).toEqual(["error"]);
    expect(await levelsOf("duplicate-object", twice("providers = { kubernetes = kubernetes.b }"))).toEqual([]);
  });

  test.each([
    ['config_context = "edge"', 'config_context = "hub"', []],
    ['config_context = "edge"', "config_context = local.hub", []],
    ['host = "https://edge.test"', 'host = "https://hub.test"', []],
    ['config_path = "edge.yaml"', 'config_path = "hub.yaml"', []],
    ['config_context = "hub"', "config_context = local.hub", ["error"]],
    ['host = "hub.test"', 'host = "https://hub.test:443/"', ["error"]],
    ['config_path = "hub.yaml"', 'config_path = "${path.module}/hub.yaml"', ["error"]],
    ["host = data.cloud.a.endpoint", "host = cloud.a.endpoint", ["error"]],
  ])("Kubernetes with %s and Helm with %s", async (kubernetes, helm, levels) => {
    for (const opening of ["kubernetes {", "kubernetes = {"]) {
      const main = `locals {\n hub = "hub"\n}
provider "kubernetes" {\n ${kubernetes}\n}
provider "helm" {\n ${opening}\n ${helm}\n }\n}
resource "helm_release" "keda" {\n name = "keda"\n repository = "https://kedacore.github.io/charts"\n chart = "keda"\n}
resource "kubernetes_manifest" "a" {
  manifest = { apiVersion = "keda.sh/v1alpha1", kind = "ScaledObject", metadata = { name = "a", namespace = "default" } }
}\n`;
      expect(await levelsOf("crd-in-same-apply", main)).toEqual(levels);
    }
  });

  test.each([
    ["helm_release", 'provider "helm" {\n kubernetes {\n config_context = "hub"\n }\n}', 'name = "inner"'],
    [
      "kubectl_manifest",
      'provider "kubectl" {\n config_context = "hub"\n}',
      'yaml_body = yamlencode({ apiVersion = "v1", kind = "Namespace", metadata = { name = "inner" } })',
    ],
  ])("a Kubernetes provider that refers to a %s makes no cycle", async (type, provider, body) => {
    const { skipped, errors } = await lintFiles(`${provider}
provider "kubernetes" {\n config_context = ${type}.a.name\n}
resource "${type}" "a" {\n ${body}\n}\n${map("b", `${type}.a.name`)}`);
    expect([skipped.filter(({ kind }) => !kind), errors]).toEqual([[], []]);
  });
});

describe("what cannot be seen is unknown, and is listed", () => {
  const manifest = (body: string) => `resource "kubernetes_manifest" "a" {\n  manifest = ${body}\n}\n`;
  test.each<[Files, string]>([
    [`locals {\n a = local.b\n b = local.a\n}\n${manifest("local.a")}`, "local.a depends on itself"],
    [manifest("kubernetes_manifest.a.manifest"), "depends on itself"],
    [call("m", "", "./") + manifest("module.m.x"), "it calls itself"],
    [call("m") + manifest("module.m.x"), 'module "m" is not checked: its folder is missing'],
    [manifest('yamldecode(file("gone.yaml"))'), "gone.yaml cannot be read"],
    [
      { "main.tf": manifest('yamldecode(file("a.yaml"))'), "a.yaml": "a: !b!c d\n" },
      "a less strict parser may read it",
    ],
    [manifest('tonumber("x")'), "not a number"],
  ])("%#", async (files, reason) => {
    const { skipped, errors, findings, summary } = await lintFiles(files);
    expect(skipped.map(({ message }) => message).join("\n")).toContain(reason);
    expect([errors, findings, summary.unreadObjects]).toEqual([[], [], 1]);
  });
});

test.each([
  ["", "some"],
  ["2.24.0", "all"],
  ["~> 2.24.0", "all"],
  ["~> 2.24", "some"],
  ["~> 2", "some"],
  ["> 2.24.0", "none"],
  [">= 2.24.0, != 2.24.0", "none"],
  [">=2.0,<2.25", "all"],
  ["v3.0.0-beta1", "none"],
])("the constraint %j admits %s of the releases up to 2.24.0", (constraint, share) => {
  expect(shareIn(admittedRange([constraint]) ?? "none", { last: "2.24.0", next: "2.25.0" })).toBe(share);
});

test("every admitted release lies in a span without bounds", () => {
  expect(shareIn(admittedRange(["< 2"]) ?? "none", {})).toBe("all");
});

test.each([["latest"], ["> 3, < 2"], ["^2.0"]])("the constraint %j tells nothing", (constraint) => {
  expect(admittedRange([constraint])).toBeUndefined();
});
