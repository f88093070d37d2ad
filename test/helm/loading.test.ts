import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { lint } from "../../src/index.js";
import { repositoryWith } from "../support/command.js";
import { requiring } from "../support/lint.js";
import { archive, chartYaml, configMap, inFolder, linesOf, manifestsOf, release, withChart } from "./support.js";

// Each verdict is that of `helm template` 3.19.

type Contents = Record<string, string | Buffer>;

const TEMPLATE = configMap("a: {{ .Values.a | quote }}");
const LARGE = Buffer.alloc(5 * 1024 * 1024 + 1);
const latin1 = (text: string) => Buffer.from(text, "latin1");
const utf16 = (text: string) => Buffer.from(`\ufeff${text}`, "utf16le");
const metadata = (more: string) => ({ "Chart.yaml": chartYaml("web", more) });

/** A text that starts with `->` is a link. */
async function findingsWith(contents: Contents, more = requiring("3.1.2", "helm")) {
  const cwd = repositoryWith(withChart({ "templates/a.yaml": TEMPLATE }, "", more));
  for (const [name, content] of Object.entries(contents)) {
    const file = path.join(cwd, "chart", name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    if (typeof content === "string" && content.startsWith("->")) fs.symlinkSync(content.slice(2), file);
    else fs.writeFileSync(file, content);
  }
  const { findings, errors } = await lint({ cwd });
  expect(errors).toEqual([]);
  return findings.map(({ level, rule, message }) => `${level} ${rule}: ${message}`);
}

describe("what Helm does not load is an error with its cause", () => {
  const subchart = { "charts/db/Chart.yaml": chartYaml("db") };
  test.each<[string, Contents, Contents]>([
    [
      "charts/README.md is no chart",
      { "charts/README.md": "a" },
      { "charts/_README.md": "a", "charts/a.tgz.prov": "" },
    ],
    ["charts/a.tgz is a folder", { "charts/a.tgz/b": "" }, subchart],
    [
      "in charts/db.tgz, it is not a gzipped",
      { "charts/db.tgz": "a" },
      { "charts/db.tgz": archive({ "db/Chart.yaml": chartYaml("db") }) },
    ],
    ["in charts/db, its values.yaml is not a map", { ...subchart, "charts/db/values.yaml": "a" }, subchart],
    ["a is a link that leads nowhere", { a: "->none", ".helmignore": "a" }, { "b/a": "->none", ".helmignore": "b" }],
    ["big in chart web is larger than 5 MiB", { big: LARGE }, { big: LARGE, ".helmignore": "big" }],
    [
      "charts/db.tgz/big in chart web is larger",
      { "charts/db.tgz": archive({ "db/Chart.yaml": chartYaml("db"), "db/big": LARGE }) },
      { big: LARGE.subarray(1) },
    ],
    ["**/a holds **", { ".helmignore": "**/a" }, { ".helmignore": "# **/a\n*/a" }],
    ["a[b is no valid pattern", { ".helmignore": "a[b" }, { ".helmignore": "a[b-d]\nx*[" }],
    [".helmignore hides Chart.yaml", { ".helmignore": "!keep.md" }, { ".helmignore": "keep.md" }],
    [
      "line 1: its encoding is not UTF-8",
      { "values.yaml": latin1("# café\na: b") },
      { "values.yaml": utf16("# café\na: b") },
    ],
    ["control character U+001B", { "values.yaml": "a: b # \x1b" }, { "values.yaml": 'a: "\\e \ufffd"' }],
    [
      "its encoding is not UTF-8",
      { "templates/b.yaml": latin1("# café") },
      { "templates/b.yaml": latin1("{{/* café */}}") },
    ],
    [
      "templates/a.yaml:1 is saved as UTF-16",
      { "templates/a.yaml": utf16(TEMPLATE) },
      { "templates/a.yaml": utf16(configMap("a: b", "c")) },
    ],
    ["is plain text, and not an object", { "templates/README.md": "Read me" }, { "templates/_README.md": "Read me" }],
    ["is a list, and not an object", { "templates/b.yaml": "- a" }, { "templates/b.yaml": "# - a" }],
    ["values.schema.json is empty", { "values.schema.json": "" }, { "values.schema.json": "\ufeff{}" }],
    ["# must be an object", { "values.schema.json": "[]" }, { "values.schema.json": "true" }],
    [
      "#/properties/a/required must be a list",
      { "values.schema.json": '{"properties": {"a": {"required": true}}}' },
      { "values.schema.json": '{"properties": {"required": true}}' },
    ],
    ["type must be application or library", metadata("type: app"), metadata("type: application")],
    ["keywords must be a list", metadata("keywords: a"), metadata("keywords: [1, true]")],
    ["maintainers[0] must be a map", metadata("maintainers: [a]"), metadata("maintainers: [{ name: a }]")],
    ["annotations.a must be a string", metadata("annotations: { a: [1] }"), metadata("annotations: { a: 1 }")],
    ["deprecated must be true or false", metadata('deprecated: "true"'), metadata("deprecated: true")],
    ["dependencies has an empty item", metadata("dependencies: [null]"), metadata("dependencies: []")],
    ['the alias "a.b"', metadata("dependencies: [{ name: a, alias: a.b }]"), metadata("other: [a]")],
    ['two dependencies have the name or alias "a"', metadata("dependencies: [{ name: a }, { name: b, alias: a }]"), {}],
    ['the name must not hold a "/"', { "Chart.yaml": chartYaml("a/b") }, { "Chart.yaml": "Name: a\nVersion: 1.0" }],
    [
      "in its Chart.lock, generated must be a time",
      { "Chart.lock": "generated: a" },
      { "Chart.lock": 'generated: "2024-01-01T00:00:00Z"' },
    ],
    ["its requirements.lock is not valid YAML", { "requirements.lock": "a: b\n c: d" }, { "requirements.lock": "" }],
  ])("%s", async (cause, refused, loaded) => {
    const findings = await findingsWith(refused);
    expect(findings).toEqual([expect.stringContaining(cause)]);
    expect(findings[0]).toMatch(/^error helm-broken-chart/);
    expect(await findingsWith(loaded)).toEqual([]);
  });

  test("a large file loads before provider 3.1", async () => {
    expect(await findingsWith({ big: LARGE }, requiring("~> 2.17", "helm"))).toEqual([]);
  });
});

describe("a lone CR ends a line", () => {
  const yaml = "# note\ra: Bad_Name\rb: c\r";
  const chart = { "templates/a.yaml": configMap("b: {{ .Values.b }}", "{{ .Values.a }}") };

  test.each([
    ["in values", { ...withChart(chart, 'values = [file("a.yaml")]'), "a.yaml": yaml }],
    ["for yamldecode", { ...withChart(chart, 'values = [yamlencode(yamldecode(file("a.yaml")))]'), "a.yaml": yaml }],
    ["in a chart's own values", withChart({ ...chart, "values.yaml": yaml })],
    ["in a template", withChart({ "templates/a.yaml": configMap("b: c", "Bad_Name").replaceAll("\n", "\r") })],
    [
      "in a manifest",
      {
        "main.tf": 'resource "kubectl_manifest" "a" {\n  yaml_body = file("a.yaml")\n}\n',
        "a.yaml": `# note\n${configMap("b: c", "Bad_Name")}`.replaceAll("\n", "\r"),
      },
    ],
  ])("%s", async (_, files) => {
    expect(await manifestsOf(files)).toMatchObject([{ metadata: { name: "Bad_Name" }, data: { b: "c" } }]);
  });
});

test("a fault of a subchart names its folder", async () => {
  const files = {
    "main.tf": release(),
    ...inFolder("chart", { "Chart.yaml": chartYaml(), "charts/db/values.yaml": "" }),
  };
  expect(await linesOf(files)).toEqual([expect.stringContaining("in charts/db, it has no Chart.yaml")]);
});
