import { describe, expect, test } from "vitest";
import { findingsOf, levelsOf } from "../support/lint.js";
import { manifest, MANIFEST_SPELLINGS, spell, type Spelling, SPELLINGS } from "../support/spellings.js";

const REFERENCE = "kubernetes_namespace_v1.n.metadata[0].name";
const adding = (line: string, text: string) => text.replace("{\n", `{\n${line}\n`);
const namespace = (line = "", name = "shop") =>
  adding(line, spell("typed", { n: manifest("v1", "Namespace", name, {}, null) }));
const member = (spelling: Spelling, line = "", name = "shop") =>
  adding(line, spell(spelling, { c: manifest("v1", "ConfigMap", "c", {}, name) }));
const release = (body: string) => `resource "helm_release" "r" {\n name = "r"\n${body}\n}\n`;

describe.each(SPELLINGS)("a namespace spelt out in %s", (spelling) => {
  const rule = spelling === "typed" ? "namespace-not-ordered" : "manifest-namespace-literal";
  const whenOrdered = spelling === "typed" ? [] : ["note"];
  const inChild = (line: string) => ({
    "child/main.tf": member(spelling),
    "main.tf": `${namespace()}module "m" {\n source = "./child"\n${line}\n}\n`,
  });

  test("is a warning that gives the reference", async () => {
    expect(await findingsOf(rule, namespace() + member(spelling))).toMatchObject([
      { level: "warning", help: expect.stringContaining(REFERENCE) },
    ]);
  });

  test("is one whatever the default of a variable that both use", async () => {
    expect(
      await levelsOf(
        rule,
        `variable "n" {\n default = "x"\n}\n${namespace("", "${var.n}")}${member(spelling, "", "${var.n}")}`,
      ),
    ).toEqual(["warning"]);
  });

  test("is ordered by depends_on, through locals and on its module too", async () => {
    expect(
      await levelsOf(
        rule,
        `locals {\n l = ${REFERENCE}\n}\n${namespace()}${member(spelling, "depends_on = [local.l]")}`,
      ),
    ).toEqual(whenOrdered);
    expect(await levelsOf(rule, inChild("depends_on = [kubernetes_namespace_v1.n]"))).toEqual(whenOrdered);
    expect(await levelsOf(rule, inChild(""))).toEqual(["warning"]);
  });

  test("is not spelt out when it is computed from the resource", async () => {
    expect(await levelsOf(rule, namespace() + member(spelling, "", `\${lower(${REFERENCE})}`))).toEqual([]);
    const each =
      namespace('for_each = toset(["shop"])', "${each.key}") +
      member(spelling, "for_each = kubernetes_namespace_v1.n", "${each.key}");
    expect(await levelsOf(rule, each)).toEqual([]);
  });

  test("gets no reference that would make a cycle, or that may not exist", async () => {
    const address = /"(\w+)"/.exec(member(spelling))?.[1];
    const [cyclic] = await findingsOf(rule, namespace(`depends_on = [${address}.c]`) + member(spelling));
    const [optional] = await findingsOf(
      rule,
      `variable "c" {}\n${namespace("count = var.c ? 1 : 0")}${member(spelling)}`,
    );
    expect(cyclic).toMatchObject({ help: expect.stringContaining("would make a cycle"), fix: undefined });
    expect(optional).toMatchObject({ help: "add depends_on = [kubernetes_namespace_v1.n]", fix: undefined });
  });

  test("gets no index into a block that a caller can switch off, or whose order can change", async () => {
    const child = `variable "create" {\n default = true\n}\n${namespace("count = var.create ? 1 : 0")}`;
    const called = (text: string) => ({ "main.tf": 'module "m" {\n source = "./m"\n}\n', "m/main.tf": child + text });
    const names = 'locals {\n names = ["shop", "other"]\n}\n';
    const listed = names + namespace("count = 2", "${local.names[count.index]}") + member(spelling);
    for (const files of [called(member(spelling)), listed]) {
      expect(await findingsOf(rule, files)).toMatchObject([
        { help: "add depends_on = [kubernetes_namespace_v1.n]", fix: undefined },
      ]);
    }
    const [alike] = await findingsOf(rule, called(member(spelling, "count = var.create ? 1 : 0")));
    expect(alike?.help).toContain("kubernetes_namespace_v1.n[0]");
  });

  test("is one finding for all calls of the module that holds both", async () => {
    const call = (name: string) => `module "${name}" {\n source = "./m"\n n = "${name}"\n}\n`;
    const child = `variable "n" {}\n${namespace("", "${var.n}")}${member(spelling, "", "${var.n}")}`;
    expect(await levelsOf(rule, { "main.tf": call("a") + call("b"), "m/main.tf": child })).toEqual(["warning"]);
  });

  test("is not spelt out when a partly known name is read from the resource", async () => {
    const files = {
      "main.tf": `variable "env" {}\n${namespace("", "${var.env}-apps")}module "m" {\n source = "./m"\n n = ${REFERENCE}\n}\n`,
      "m/main.tf": `variable "n" {}\n${member(spelling, "", "${var.n}")}`,
    };
    expect(await levelsOf(rule, files)).toEqual([]);
    const spelt = { ...files, "main.tf": files["main.tf"].replace(`n = ${REFERENCE}`, 'n = "${var.env}-apps"') };
    expect(await findingsOf(rule, spelt)).toMatchObject([{ level: "warning", location: { file: "m/main.tf" } }]);
  });

  test("may be made by a Helm release, unless that waits for it", async () => {
    const creating = 'namespace = "shop"\ncreate_namespace = true\nchart = "c"';
    const address = /"(\w+)"/.exec(member(spelling))?.[1];
    expect(await levelsOf(rule, release(creating) + member(spelling))).toEqual(["warning"]);
    expect(await levelsOf(rule, release(`${creating}\ndepends_on = [${address}.c]`) + member(spelling))).toEqual([]);
  });
});

test("a Helm release waits for its namespace too", async () => {
  expect(await levelsOf("namespace-not-ordered", namespace() + release('namespace = "shop"'))).toEqual(["warning"]);
  expect(
    await levelsOf("namespace-not-ordered", namespace() + release('namespace = "shop"\ncreate_namespace = true')),
  ).toEqual([]);
});

test("under kubernetes-alpha it is an error, and for a custom kind the help says when a reference is not enough", async () => {
  expect(
    await levelsOf("manifest-namespace-literal", namespace() + member("manifest", "provider = kubernetes-alpha")),
  ).toEqual(["error"]);
  const [custom] = await findingsOf(
    "manifest-namespace-literal",
    namespace() + spell("manifest", { w: manifest("example.com/v1", "Widget", "w") }),
  );
  expect(custom?.help).toContain("has no schema");
});

test.each([
  ["ClusterIssuer", undefined, 0],
  ["Issuer", undefined, 1],
  ["Issuer", "Cluster", 0],
  ["ClusterIssuer", "Namespaced", 1],
])("the namespace of a custom kind counts only if the kind has one: %s, %s", async (kind, scope, count) => {
  const spec = { group: "example.com", scope, names: { kind } };
  const definition = manifest("apiextensions.k8s.io/v1", "CustomResourceDefinition", "d.example.com", { spec }, null);
  const objects = { w: manifest("example.com/v1", kind, "w"), ...(scope ? { definition } : {}) };
  expect(await findingsOf("manifest-namespace-literal", namespace() + spell("kubectl heredoc", objects))).toHaveLength(
    count,
  );
});

describe("crd-in-same-apply", () => {
  const custom = (spelling: Spelling, apiVersion: string, kind: string, line = "") =>
    adding(line, spell(spelling, { w: manifest(apiVersion, kind, "w") }));
  const chart = (name: string, more = "") =>
    release(`repository = "https://charts.example.com"\nchart = "${name}"\n${more}`);

  test.each(MANIFEST_SPELLINGS)("a definition beside the object, as %s", async (spelling) => {
    const definition = spell(spelling, {
      d: manifest(
        "apiextensions.k8s.io/v1",
        "CustomResourceDefinition",
        "widgets.example.com",
        { spec: { group: "example.com", names: { kind: "Widget" } } },
        null,
      ),
    });
    expect(
      await levelsOf("crd-in-same-apply", definition + custom("manifest from YAML", "example.com/v1", "Widget")),
    ).toEqual(["error"]);
    expect(
      await levelsOf("crd-in-same-apply", definition + custom("kubectl heredoc", "example.com/v1", "Widget")),
    ).toEqual([]);
  });

  test.each([
    [chart("cert-manager"), "cert-manager.io/v1", "Issuer", "", 0],
    [chart("cert-manager", 'set {\n name = "installCRDs"\n value = true\n}'), "cert-manager.io/v1", "Issuer", "", 1],
    [chart("cert-manager", 'values = ["crds: { enabled: true }"]'), "cert-manager.io/v1", "Issuer", "", 1],
    [chart("keda"), "keda.sh/v1alpha1", "ScaledObject", "", 1],
    [chart("keda"), "keda.sh/v1alpha1", "ScaledObject", "count = 1", 1],
    [chart("keda"), "keda.sh/v1alpha1", "ScaledObject", "count = var.ready ? 1 : 0", 0],
    [chart("keda", "values = [var.ready]"), "keda.sh/v1alpha1", "ScaledObject", "", 0],
    [chart("traefik", "skip_crds = true"), "traefik.io/v1alpha1", "Middleware", "", 0],
    [chart("traefik"), "traefik.io/v1alpha1", "Middleware", "", 1],
    [chart("traefik"), "traefik.containo.us/v1alpha1", "Middleware", "", 0],
    [chart("traefik", 'version = "27.0.2"'), "traefik.containo.us/v1alpha1", "Middleware", "", 1],
    [chart("traefik", 'version = "~21.2"'), "traefik.io/v1alpha1", "Middleware", "", 0],
    [chart("argo-cd"), "argoproj.io/v1alpha1", "Rollout", "", 0],
    [chart("base"), "networking.istio.io/v1", "Gateway", "", 0],
  ])("a chart, case %#", async (installer, apiVersion, kind, line, count) => {
    expect(
      await findingsOf(
        "crd-in-same-apply",
        `variable "ready" {}\n${installer}${custom("manifest", apiVersion, kind, line)}`,
      ),
    ).toHaveLength(count);
  });
});

test("a namespace that replace() puts into a YAML file is not spelt out", async () => {
  const main = `${namespace()}resource "kubectl_manifest" "c" {\n yaml_body = replace(file("c.yaml"), "PLACE", ${REFERENCE})\n}\n`;
  const yaml = (place: string) => `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: c\n  namespace: ${place}\n`;
  expect(await levelsOf("manifest-namespace-literal", { "main.tf": main, "c.yaml": yaml("PLACE") })).toEqual([]);
  expect(await levelsOf("manifest-namespace-literal", { "main.tf": main, "c.yaml": yaml("shop") })).toEqual(["note"]);
});
