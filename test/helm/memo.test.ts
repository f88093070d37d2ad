import fs from "node:fs";
import path from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { merged } from "../../scripts/helm/charts.js";
import { DiskCache } from "../../src/files/disk-cache.js";
import { archiveFiles } from "../../src/helm/chart/archive.js";
import { Allowance } from "../../src/helm/chart/files.js";
import { loadArchive } from "../../src/helm/chart/load.js";
import { ArchiveMemo, Memo } from "../../src/helm/chart/memo.js";
import { treeOf } from "../../src/helm/chart/tree.js";
import { unreadValues } from "../../src/helm/reads/unread.js";
import { renderChart } from "../../src/helm/render/render.js";
import { Executor } from "../../src/helm/template/executor.js";
import { lint } from "../../src/index.js";
import { fullDigestOf } from "../../src/support/digest.js";
import { isPrimitive, string, type Value } from "../../src/values/value.js";
import { repositoryWith } from "../support/command.js";
import { archive, chartYaml, configMap, inFolder, release } from "./support.js";

/** Makes a block long enough to be parsed only when it runs. */
const PADDING = `{{/* ${"-".repeat(150)} */}}`;
const TEMPLATES = {
  "_helpers.tpl": `{{ define "size" }}${PADDING}{{ .context.Values.size }}{{ end }}`,
  "plain.yaml": configMap("size: {{ .Values.size }}"),
  "included.yaml": configMap('size: {{ include "size" (dict "context" $) }}'),
  "indexed.yaml": configMap('colour: {{ index .Values "a-b" "colour" }}'),
  "nested.yaml": configMap("{{ toYaml .Values.map }}"),
  "switched.yaml": `{{ if .Values.isOn }}${PADDING}{{ range $i := until 2 }}${PADDING}{{ if $i }}{{ break }}{{ end }}\n${configMap("a: b", "{{ $.Release.Name }}")}{{ end }}{{ end }}`,
  "dot-as-map.yaml": configMap('size: {{ get (get . "Values") "size" }}'),
  // Templates run from z to a.
  "z-changes-values.yaml": '{{ if .Values.changes }}{{ $_ := set .Values.map "added" "yes" }}{{ end }}',
  "z-changes-dot.yaml": '{{ if .Values.changes }}{{ $_ := set $ "note" "left" }}{{ end }}',
  "z-always-changes.yaml": '{{ $_ := set .Values.other "added" "always" }}',
  "reads-changes.yaml": configMap("note: {{ .note | quote }}\nadded: {{ .Values.other.added }}"),
  "cluster.yaml": configMap(
    'has: {{ .Capabilities.APIVersions.Has "x/v1" }}\nv: {{ .Capabilities.KubeVersion.Minor }}',
  ),
  "hashed.yaml": configMap('sum: {{ "a" | sha256sum }}'),
  "hash-of-other.yaml": configMap('sum: {{ include (print $.Template.BasePath "/plain.yaml") . | sha256sum }}'),
  "subchart.yaml": configMap("size: {{ .Subcharts.sub.Values.size }}"),
  ...Object.fromEntries(Array.from({ length: 40 }, (_, index) => [`filler-${index}.yaml`, configMap("a: b")])),
};
const DEFAULTS =
  "size: 1\na-b: {colour: red}\nmap: {a: b}\nother: {}\nisOn: true\nchanges: false\npassword: hunter2-of-chart\n";

function definition(properties: string) {
  const filler = Array.from({ length: 99 }, (_, index) => `filler${index}:\n  type: string\n`).join("");
  const spec = `spec:\n  type: object\n  properties:\n${(properties + filler).replace(/^(?=.)/gm, "    ")}`;
  return `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: { name: things.example.com }
spec:
  group: example.com
  scope: Namespaced
  names: { kind: Thing, plural: things }
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
${spec.replace(/^(?=.)/gm, " ".repeat(12))}`;
}

const ARCHIVE = archive(
  inFolder("web", {
    "Chart.yaml": chartYaml(),
    "values.yaml": DEFAULTS,
    "crds/things.yaml": definition(""),
    ...inFolder("templates", TEMPLATES),
    "charts/sub/Chart.yaml": chartYaml("sub"),
    "charts/sub/values.yaml": "size: 5\n",
    "charts/sub/templates/a.yaml": configMap("size: {{ .Values.size }}\nall: {{ .Values.global.all | quote }}"),
  }),
);

/** With its places, and what it was made from. */
function described(value: Value): unknown {
  const place = [value.at?.start, value.key?.start, value.from?.kind];
  if (value.kind === "object") return [place, [...value.entries].map(([key, member]) => [key, described(member)])];
  if (value.kind === "list") return [place, value.items.map(described)];
  return [place, value.kind, isPrimitive(value) && value.value];
}

function install(
  cache: DiskCache | undefined,
  values: string,
  { name = "one", serves = true, kubernetes = "1.34" } = {},
) {
  const tree = treeOf(loadArchive(ARCHIVE, "web.tgz", cache));
  const at = { file: { path: "main.tf", text: "" }, start: 999, end: 999 };
  const given = merged(values);
  const { documents, ...rest } = renderChart(tree, {
    name: { ...string(name), at },
    namespace: string("apps"),
    values: given.values,
    target: { kubernetes, serves: () => serves },
    at,
    isEditable: () => false,
  });
  const unread = unreadValues(tree, given).map(({ path: steps, suggestion }) => [steps, suggestion]);
  const shown = documents.map(({ template, value }) => [template, described(value)]);
  tree.chart.memo?.save();
  expect(rest.failures).toEqual([]);
  return { ...rest, unread, documents: shown };
}

function filledCache() {
  const cache = new DiskCache(path.join(repositoryWith({}), "kept"));
  install(cache, "sise: 1");
  return cache;
}

describe("what is kept of an archive", () => {
  test.each([
    "sise: 2",
    "size: 2",
    "size: 1",
    "size: null",
    "a-b: {colour: blue}",
    "map: {c: d}",
    "map: {a: null}",
    "isOn: false",
    "isOn: true",
    "changes: true",
    "sub: {size: 6}",
    "global: {all: x}",
    'extra: "{{ .Values.mine }}"\nmine: 1',
  ])("changes no result with the values %j, or after them", (values) => {
    const cache = filledCache();
    expect(install(cache, values)).toEqual(install(undefined, values));
    expect(install(cache, "sise: 3")).toEqual(install(undefined, "sise: 3"));
  });

  test.each([{ name: "two" }, { serves: false }, { kubernetes: "1.30" }])("changes no result with %j", (other) => {
    expect(install(filledCache(), "sise: 1", other)).toEqual(install(undefined, "sise: 1", other));
  });

  test("spares the templates that no value reaches", () => {
    const cache = filledCache();
    const render = vi.spyOn(Executor.prototype, "render");
    onTestFinished(() => render.mockRestore());
    install(cache, "map: {c: d}");
    const names = render.mock.calls.map(([{ file }]) => path.basename(file.path));
    expect(names).toEqual(["z-always-changes.yaml", "nested.yaml", "dot-as-map.yaml"]);
  });

  test("cannot be read without the archive, and is the same whatever the values were", () => {
    const filesAfter = (values: string) => {
      const cache = new DiskCache(path.join(repositoryWith({}), "kept"));
      install(cache, values);
      return fs.readdirSync(cache.folder).map((name) => fs.readFileSync(path.join(cache.folder, name), "latin1"));
    };
    const [short, long] = [filesAfter("sise: 1\nsize: a"), filesAfter(`sise: 1\nsize: ${"a".repeat(500)}`)];
    expect(short.map(({ length }) => length)).toEqual(long.map(({ length }) => length));
    expect(short).toHaveLength(2);
    expect(short.join()).not.toMatch(/hunter2|ConfigMap/);
  });

  test("spares the third run the unpacking, until it needs a file that the second did not", () => {
    const cache = filledCache();
    install(cache, "sise: 2");
    const unpack = vi.fn(() => ARCHIVE);
    const files = archiveFiles(
      unpack,
      "web.tgz",
      new Allowance(),
      new Memo(new ArchiveMemo(cache, fullDigestOf(ARCHIVE))),
    );
    const textOf = (name) => Buffer.from(files.get(`templates/${name}`).read()).toString();
    expect(textOf("dot-as-map.yaml")).toBe(TEMPLATES["dot-as-map.yaml"]);
    expect(unpack).not.toHaveBeenCalled();
    expect(textOf("plain.yaml")).toBe(TEMPLATES["plain.yaml"]);
    expect(unpack).toHaveBeenCalledOnce();
  });

  test("is ignored when it is damaged", () => {
    const cache = filledCache();
    for (const name of fs.readdirSync(cache.folder)) fs.appendFileSync(path.join(cache.folder, name), "x");
    expect(install(cache, "sise: 1")).toEqual(install(undefined, "sise: 1"));
  });
});

describe("the schema of a downloaded chart's definition", () => {
  async function messagesWith(properties: string) {
    const cwd = repositoryWith({
      "main.tf": release('values = ["spec: {count: many, cuont: 1}"]', 'chart = "./web.tgz"'),
    });
    const thing =
      "apiVersion: example.com/v1\nkind: Thing\nmetadata: { name: a }\nspec:\n{{ toYaml .Values.spec | indent 2 }}";
    const files = { "Chart.yaml": chartYaml(), "crds/a.yaml": definition(properties), "templates/a.yaml": thing };
    fs.writeFileSync(path.join(cwd, "web.tgz"), archive(inFolder("web", files)));
    const { findings, errors, skipped } = await lint({ cwd });
    expect([...errors, ...skipped]).toEqual([]);
    return findings.map(({ rule }) => rule);
  }

  test("is decoded as deep as the user's values reach", async () => {
    expect(await messagesWith("count:\n  type: integer\n")).toEqual(["manifest-schema", "manifest-schema"]);
  });

  test("gives no finding where a part of it cannot be decoded", async () => {
    expect(await messagesWith("count:\n  type: [\n")).toEqual([]);
  });
});
