import { describe, expect, test } from "vitest";
import { render } from "../../src/index.js";
import { project } from "../support/lint.js";
import { configMap, manifestsOf, withChart } from "./support.js";

const VARIABLE = 'variable "x" {}\n';

async function dataOf(template: string, body = "values = [yamlencode({ x = var.x })]") {
  const [manifest] = await manifestsOf(
    withChart({ "values.yaml": "a: one", "templates/a.yaml": configMap(template) }, body, VARIABLE),
  );
  return manifest?.data;
}

describe("an unknown value spreads only as far as it must", () => {
  test.each([
    ["a: {{ .Values.x | quote }}", { a: "${var.x}" }],
    ['a: {{ printf "%s-%v" .Values.a .Values.x }}', { a: "one-${var.x}" }],
    ["a: {{ .Values.x | upper }}\nb: {{ .Values.a }}", { a: "${?}", b: "one" }],
    ['a: {{ if .Values.x }}"p"{{ else }}"q"{{ end }}\nb: c', { a: "${?}", b: "c" }],
    ['{{ $v := "p" }}{{ if .Values.x }}{{ $v = "q" }}{{ end }}a: {{ $v }}', { a: "${?}" }],
    ['{{ $d := dict "k" "p" }}{{ if .Values.x }}{{ $_ := set $d "k" "q" }}{{ end }}a: {{ $d.k }}', { a: "${?}" }],
    ["a: {{ if and .Values.x false }}p{{ else }}q{{ end }}", { a: "q" }],
    ["a: {{ if or .Values.x true }}p{{ else }}q{{ end }}", { a: "p" }],
    ['a: {{ randAlphaNum 5 }}\nb: {{ if (lookup "v1" "Secret" "a" "b") }}p{{ end }}', { a: "${?}", b: "${?}" }],
    [
      '{{ $v := "p" }}{{ range list 1 2 }}{{ if $.Values.x }}{{ break }}{{ end }}{{ $v = "q" }}{{ end }}a: {{ $v }}',
      { a: "${?}" },
    ],
    ["a: b\n{{ toYaml .Values.x }}", { a: "b" }],
  ])("%s", async (template, data) => {
    expect(await dataOf(template)).toEqual(data);
  });

  test("an object under an unknown condition may not exist", async () => {
    const template = `{{ if .Capabilities.APIVersions.Has "example.com/v1" }}\n${configMap("a: b")}{{ end }}\n---\n${configMap("a: b", "other")}`;
    const { objects } = await render(project(withChart({ "templates/a.yaml": template })));
    expect(objects.map(({ conditional }) => conditional)).toEqual([true, false]);
  });

  test("capabilities follow the target", async () => {
    const files = withChart({
      "templates/a.yaml": configMap('a: {{ .Capabilities.APIVersions.Has "policy/v1beta1" }}'),
    });
    expect((await manifestsOf(files, { kubernetesVersion: "1.24" }))[0]?.data).toEqual({ a: true });
    expect((await manifestsOf(files, { kubernetesVersion: "1.25" }))[0]?.data).toEqual({ a: false });
  });
});

describe("values merge as the provider merges them", () => {
  const entry = (value: string) => `[{ name = "a", value = ${value} }]`;
  test.each([
    ['values = ["a: two", "a: three"]', "three"],
    [`set = ${entry('"two"')}\n  values = ["a: three"]`, "two"],
    [`set_list = ${entry('["two"]')}\n  set = ${entry('"three"')}`, "[two]"],
    [`set = ${entry('"null"')}`, "gone"],
    [`set_sensitive = ${entry('"two"')}\n  set_list = ${entry('["three"]')}`, "(sensitive)"],
    [`set_wo = ${entry('"two"')}\n  set_wo_revision = 1`, "(sensitive)"],
    [`set_wo = ${entry('"two"')}`, "one"],
    ['values = ["a: two", var.x]', "${?}"],
    ['values = [var.x, "a: two"]', "two"],
  ])("%s", async (body, a) => {
    expect(await dataOf('a: {{ .Values.a | default "gone" | quote }}', body)).toEqual({ a });
  });
});

describe("render", () => {
  test("masks a chart's Secrets, and whatever is made from a secret", async () => {
    const secret = "apiVersion: v1\nkind: Secret\nmetadata: { name: s }\ndata:\n  key: {{ .Values.open | b64enc }}\n";
    const chart = {
      "templates/a.yaml": configMap(
        'a: {{ .Values.hidden | upper | replace "T" "t" }}\nb: {{ tpl .Values.hidden . | b64enc }}',
      ),
      "templates/b.yaml": secret,
    };
    const body = 'values = ["open: first-secret"]\n  set_sensitive = [{ name = "hidden", value = "second-secret" }]';
    const manifests = await manifestsOf(withChart(chart, body));
    expect(manifests.flatMap(({ data }) => Object.values(data))).toEqual(["(sensitive)", "(sensitive)", "(sensitive)"]);
  });

  test("leaves out tests, and hooks that are turned off", async () => {
    const hook = (name: string, event: string) =>
      configMap("a: b", `${name}\n  annotations: { helm.sh/hook: ${event} }`);
    const chart = { "templates/a.yaml": `${hook("a", "test")}---\n${hook("b", "pre-install")}` };
    expect(await manifestsOf(withChart(chart))).toHaveLength(1);
    expect(await manifestsOf(withChart(chart, "disable_webhooks = true"))).toHaveLength(0);
  });

  test("shows the repository without its password, and the version", async () => {
    const { releases } = await render(
      project(withChart({}, 'repository = "https://me:pw@charts.test"\n  version = "1.2.3"')),
    );
    expect(releases[0]?.release).toMatchObject({ repository: "https://(sensitive)@charts.test", version: "1.2.3" });
  });
});

test("a chart's YAML has anchors and merges, and may have a comment right after a quote", async () => {
  const text = configMap('a: &a { b: one, c: one }\nd: &d { c: two }\ne:\n  <<: [*d, *a]\nf: "x"# y\ng: [1,\t2]');
  const [manifest] = await manifestsOf(withChart({ "templates/a.yaml": text }));
  expect(manifest?.data).toMatchObject({ e: { b: "one", c: "two" }, f: "x", g: [1, 2] });
});
