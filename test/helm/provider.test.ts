import { describe, expect, test } from "vitest";
import { findingsOf, levelsOf, requiring } from "../support/lint.js";
import { configMap, linesOf, manifestsOf, release, withChart } from "./support.js";

const SHOWS_VALUES = { "templates/a.yaml": configMap("values: {{ toJson .Values | quote }}") };

async function valuesWith(body: string): Promise<unknown> {
  const [manifest] = await manifestsOf(withChart(SHOWS_VALUES, body));
  return JSON.parse(String(manifest?.data.values));
}

const block = (type: string, name: string, value: string) => `${type} {\n name = "${name}"\n value = ${value}\n}\n`;

describe("settings reach the chart as the provider passes them", () => {
  test.each([
    ['set = [{ name = "a.b", value = "c,d", type = "literal" }]', { "a.b": "c,d" }],
    ['set = [{ name = "a", value = "{b: [1, true]}", type = "literal" }]', { a: { b: [1, true] } }],
    ['values = ["a: {b: 1}"]\n set = [{ name = "a", value = "{c: 2}", type = "literal" }]', { a: { c: 2 } }],
    ['set = [{ name = "a.b", value = "c" }]', { a: { b: "c" } }],
    [block("set_list", "a", '["b", "", "c"]'), { a: ["b", "c"] }],
    ['set_list = [{ name = "a", value = ["b", "", null, "c"] }]', { a: ["b", "", "c"] }],
    ['set = [{ name = "a", value = "1" }, { name = "a", value = "2" }]', { a: 2 }],
  ])("%s", async (body, values) => {
    expect(await valuesWith(body)).toEqual(values);
  });
});

test.each([
  ['"a: b"', ["error"]],
  ['"[a"', ["error"]],
  ['jsonencode("a: b")', []],
  ['"${var.unknown}: b"', []],
])("a literal is YAML: %s", async (value, levels) => {
  const body = `set = [{ name = "a", value = ${value}, type = "literal" }]`;
  expect(await levelsOf("helm-set-value", withChart({}, body))).toEqual(levels);
});

describe("two entries for one value, where set has no order", () => {
  const levels = (body: string) => levelsOf("helm-set-value", withChart({}, body));

  test.each([
    [block("set", "a", '"1"') + block("set", "a", '"2"')],
    [block("set", "a[1]", '"1"') + block("set", "a", '"{b,c}"')],
    [block("set_sensitive", "a", '"1"') + block("set_sensitive", "a", '"2"')],
  ])("are a warning (%#)", async (body) => {
    expect(await levels(body)).toEqual(["warning"]);
  });

  test.each([
    [block("set", "a", '"1"') + block("set", "a", '"1"')],
    [block("set", "a[0]", '"1"') + block("set", "a[1]", '"2"') + block("set", "ab", '"3"')],
    [block("set", "a", '"1"') + block("set_sensitive", "a", '"2"')],
    [block("set", "a", '"1"') + block("set", "a", "var.unknown")],
    ['set = [{ name = "a", value = "1" }, { name = "a", value = "2" }]'],
  ])("are none if the result is certain, or may be the same (%#)", async (body) => {
    expect(await levels(body)).toEqual([]);
  });

  test("leave the value unknown", async () => {
    const chart = { "templates/a.yaml": configMap("a: b", "{{ .Values.a }}") };
    const files = withChart(chart, block("set", "a", '"good"') + block("set", "a", '"Bad_Name"'));
    expect(await levelsOf("invalid-name", files)).toEqual([]);
  });
});

describe("the releases of a provider under another name are not known", () => {
  const body = release(block("set", "a", '"1"'), 'chart = "oci://registry.test/web"');
  const from = (source: string, version: string) => requiring(version, "helm").replace("hashicorp/helm", source) + body;

  test.each([
    ["registry.test/platform/helm", "2.17.0", []],
    ["registry.test/platform/helm-fork", "5.0.0", []],
    ["registry.test/hashicorp/helm", "3.0.2", ["error"]],
  ])("%s %s", async (source, version, levels) => {
    expect(await levelsOf("helm-set-syntax", from(source, version))).toEqual(levels);
  });
});

describe("a hook is sent only if Helm knows all its events", () => {
  const hooked = (events: string) =>
    `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n  annotations:\n    helm.sh/hook: ${events}\n`;

  test.each([
    ["crd-install", 0],
    ["pre-install,crd-install", 0],
    ["test-failure", 0],
    ["Test", 0],
    ['""', 0],
    ["", 0],
    ["Pre-Install, post-upgrade", 1],
    ["test,pre-install", 1],
  ])("%s", async (events, count) => {
    expect(await manifestsOf(withChart({ "templates/a.yaml": hooked(events) }))).toHaveLength(count);
  });

  test("in the crds folder, the annotation means nothing", async () => {
    expect(await manifestsOf(withChart({ "crds/a.yaml": hooked("crd-install") }))).toHaveLength(1);
  });
});

describe("a failure that rests on a guess about the cluster is a note", () => {
  const compare = (constraint: string) => `semverCompare "${constraint}" .Capabilities.KubeVersion.Version`;
  const failingIf = (test: string) => ({ "templates/a.yaml": `{{ if ${test} }}{{ fail "no" }}{{ end }}` });

  test.each([
    [compare("<1.34.2-0"), "1.34.3", []],
    [compare("<1.34.2-0"), "1.34", ["note"]],
    [compare("<1.34.2-0"), "1.34.1", ["error"]],
    [compare(">=1.33-0"), undefined, ["note"]],
    [compare(">=1.33-0"), "1.34", ["error"]],
    [compare("<1.29-0 || >=1.31-0"), undefined, ["note"]],
    [compare(">=1.19-0"), undefined, ["error"]],
    ["gt (int .Capabilities.KubeVersion.Minor) 30", undefined, ["note"]],
    ['not (.Capabilities.APIVersions.Has "autoscaling/v2beta2")', undefined, ["note"]],
    ['not (contains "-eks-" .Capabilities.KubeVersion.GitVersion)', "1.34.3", ["note"]],
  ])("%s on %s", async (test, kubernetesVersion, levels) => {
    expect(await levelsOf("helm-chart-refusal", withChart(failingIf(test)), { kubernetesVersion })).toEqual(levels);
  });

  test.each([
    ["1.34.3", []],
    ["1.34", ["error"]],
  ])("helm_template guesses nothing with kube_version %s", async (version, levels) => {
    const files = withChart(failingIf(compare("<1.34.2")), `kube_version = "${version}"`);
    const main = files["main.tf"]?.replace('resource "helm_release"', 'data "helm_template"') ?? "";
    expect(await levelsOf("helm-chart-refusal", { ...files, "main.tf": main })).toEqual(levels);
  });
});

test.each([
  ["first .Capabilities.APIVersions | quote"],
  ['join "," (sortAlpha .Capabilities.APIVersions) | quote'],
  ['has "example.com/v1" .Capabilities.APIVersions | quote'],
  ['(semver "1.0.0").IncMinor.String | quote'],
  ['(semver "1.0.0").SetPrerelease "a" | quote'],
])("%s is no failure", async (action) => {
  expect(await linesOf(withChart({ "templates/a.yaml": configMap(`a: {{ ${action} }}`) }))).toEqual([]);
});

describe("a version that an operator has removed", () => {
  const STORE =
    "apiVersion: external-secrets.io/v1beta1\nkind: ClusterSecretStore\nmetadata: { name: a }\nspec: { provider: {} }\n";
  const withOperator = (body: string) =>
    `${release(body, 'chart = "oci://registry.test/external-secrets"\n version = "1.0.0"')}
    resource "kubectl_manifest" "a" {\n yaml_body = ${JSON.stringify(STORE)}\n}\n`;

  test.each([
    ["", ["error"]],
    ['values = ["crds: { unsafeServeV1Beta1: false }"]', ["error"]],
    ['values = ["crds: { unsafeServeV1Beta1: true }"]', []],
    ['set = [{ name = "crds.unsafeServeV1Beta1", value = var.unknown }]', []],
    ['set = [{ name = "installCRDs", value = false }]', ["note"]],
  ])("with %s", async (body, levels) => {
    expect(await levelsOf("unserved-version", withOperator(body))).toEqual(levels);
  });

  test("is found in the user's own chart", async () => {
    const levels = (text: string) => levelsOf("unserved-version", withChart({ "templates/a.yaml": text }));
    expect(await levels(STORE)).toEqual(["note"]);
    expect(await levels(STORE.replace("v1beta1", "v1"))).toEqual([]);
  });
});

describe("YAML that a caller's value breaks", () => {
  const findingsWith = (extra: string, variable = "") =>
    findingsOf("invalid-yaml", {
      "main.tf": `module "a" {\n  source = "./a"\n  extra = "${extra}"\n}\n`,
      "a/a.tpl": `${configMap("a: b", "a")}  \${first}\n  \${extra}\n`,
      "a/main.tf": `variable "extra" { ${variable} }
        resource "kubectl_manifest" "a" {\n yaml_body = templatefile("\${path.module}/a.tpl", { first = "", extra = var.extra })\n}\n`,
    });
  const places = async (variable?: string) =>
    (await findingsWith("- text", variable)).flatMap(({ related }) =>
      related.map(({ file, line }) => `${file}:${line}`),
    );

  test("shows that value, unless it is secret", async () => {
    expect(await places()).toContain("main.tf:3");
    expect(await places("sensitive = true")).not.toContain("main.tf:3");
    expect(await findingsWith("c: d")).toEqual([]);
  });
});
