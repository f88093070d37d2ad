import { describe, expect, test } from "vitest";
import { findingsOf, lintFiles } from "../support/lint.js";
import { chartYaml, configMap, type Files, inFolder, linesOf, release, withChart } from "./support.js";

const yaml = (text: string) => `values = [${JSON.stringify(text)}]`;
const set = (name: string, value: string) => `set = [{ name = ${JSON.stringify(name)}, value = ${value} }]`;

async function unread(template: string, values: string, more: Files = {}) {
  const chart = { "templates/a.yaml": configMap("a: b"), "templates/NOTES.txt": template, ...more };
  const findings = await findingsOf("helm-unread-value", withChart(chart, yaml(values)));
  return findings.map(({ message }) => /never reads (\S+),/.exec(message)?.[1]);
}

describe("a value is unread only if no template can reach it", () => {
  test("a value's own template that calls tpl with a new dot comes to an end", async () => {
    const helpers = '{{ define "render" }}{{ tpl .value (merge (dict "Scope" 1) .context) }}{{ end }}';
    const call = (value: string) => `{{ include "render" (dict "value" .Values.${value} "context" $) }}`;
    const values = `a: '${call("b")}'\nb: "{{ .Values.c }}"\nc: 1\nd: 1`;
    expect(await unread(`a: "${call("a")}"`, values, { "templates/_helpers.tpl": helpers })).toEqual(["d"]);
  });

  test.each([
    ["{{ if false }}{{ .Values.a.b }}{{ end }}"],
    ["{{ with .Values.a }}{{ .b }}{{ end }}"],
    ["{{ $x := .Values }}{{ $x = $x.a }}{{ $x.b }}"],
    ['{{ index .Values "a" "b" }}'],
    ['{{ dig "a" "b" "" .Values.AsMap }}'],
    ["{{ (.Values.a | default dict).b }}"],
    ['{{ hasKey .Values.a "b" }}'],
    ['{{ toYaml (pick .Values.a "b") }}'],
    ["{{ (merge dict .Values.a).b }}"],
    ['{{ $_ := set $ "copy" .Values.a }}{{ $.copy.b }}'],
    ['{{ $_ := set .Values "copy" .Values.a }}{{ .Values.copy.b }}'],
    ['{{ define "x" }}{{ .inner.b }}{{ end }}{{ include "x" (dict "inner" .Values.a) }}'],
    ['{{ define "x" }}{{ (index . 1).b }}{{ end }}{{ include "x" (list $ .Values.a) }}'],
    ['{{ define "web.x" }}{{ .Values.a.b }}{{ end }}{{ include (printf "%s.x" .Chart.Name) . }}'],
    ['{{ define "key" }}{{ print "b" }}{{ end }}{{ index .Values.a (include "key" .) }}'],
    [
      '{{ define "fill" }}{{ $_ := set .out "v" .in }}{{ end }}{{ $o := dict }}{{ include "fill" (dict "out" $o "in" .Values.a) }}{{ $o.v.b }}',
    ],
    ['{{ range $name := list "a" }}{{ (index $.Values $name).b }}{{ end }}'],
    ['{{ tpl "{{ .Values.a.b }}" . }}'],
  ])("%s reads a.b and no more", async (template) => {
    expect(await unread(template, "a: {b: 1, c: 2}\nd: 3")).toEqual(["a.c", "d"]);
  });

  test.each([
    ["{{ toYaml .Values.a }}"],
    ["{{ range $k, $v := .Values.a }}{{ $k }}{{ end }}"],
    ["{{ index .Values.a .Release.Name }}"],
    ['{{ toJson (omit .Values.a "b") }}'],
    ["{{ len .Values.a }}"],
    [
      '{{ define "walk" }}{{ range . }}{{ if kindIs "map" . }}{{ include "walk" . }}{{ end }}{{ end }}{{ end }}{{ include "walk" .Values.a }}',
    ],
  ])("%s reads all of a", async (template) => {
    expect(await unread(template, "a: {b: 1, c: 2}\nd: 3")).toEqual(["d"]);
  });

  test("a loop may walk to any depth", async () => {
    const template =
      '{{ $v := .Values }}{{ range splitList "." "a.b.c.e" }}{{ $v = index $v . }}{{ end }}{{ if $v }}{{ end }}';
    expect(await unread(template, "a: {b: {c: {e: 1}}}\nd: 3")).toEqual(["d"]);
  });

  test("templates in values and in files read too", async () => {
    const template = '{{ tpl .Values.text . }}{{ tpl (.Files.Get "config.ini") . }}';
    expect(
      await unread(template, "text: '{{ .Values.a }}'\na: 1\nb: 2\nc: 3", { "config.ini": "{{ .Values.b }}" }),
    ).toEqual(["c"]);
  });

  test("one key in several items is one finding", async () => {
    expect(
      await unread(
        "{{ range .Values.hosts }}{{ .name }}{{ end }}",
        "hosts: [{name: a, other: 1}, {name: b, other: 2}]",
      ),
    ).toEqual(["hosts[0].other"]);
  });

  test("the items of a list are checked", async () => {
    expect(await unread("{{ range .Values.hosts }}{{ .name }}{{ end }}", "hosts: [{name: a}, {nmae: b}]")).toEqual([
      "hosts[1].nmae",
    ]);
  });

  test("the keys of values.yaml, anchors, nulls and a key that makes a map true are left alone", async () => {
    const values = "listed: 1\nshared: &x 1\ngone: null\nproxy: {any: 1}";
    expect(await unread("{{ if .Values.proxy }}{{ end }}", values, { "values.yaml": "listed: 0" })).toEqual([]);
  });

  test("a subchart reads under its alias, with globals, conditions and tags", async () => {
    const chart = {
      "Chart.yaml": chartYaml(
        "web",
        "dependencies: [{name: db, version: 1.0.0, alias: store, condition: store.on_, tags: [data]}]",
      ),
      ...inFolder("charts/db", {
        "Chart.yaml": chartYaml("db"),
        "templates/NOTES.txt": "{{ .Values.size }}{{ .Values.global.zone }}",
      }),
    };
    const values =
      "store: {on_: false, size: 1, sise: 2}\ndb: {size: 1}\nglobal: {zone: a, zon: b}\ntags: {data: true}";
    expect(await unread("", values, chart)).toEqual(["db", "global.zon", "store.sise"]);
  });

  test("a file that two charts share may hold keys for either", async () => {
    const both = (name: string) =>
      release('values = [file("shared.yaml")]', `chart = "./${name}"`).replaceAll("web", name);
    const chart = (name: string) =>
      inFolder(name, { "Chart.yaml": chartYaml(name), "templates/NOTES.txt": `{{ .Values.${name} }}` });
    const lines = await linesOf({
      "main.tf": both("one") + both("two"),
      "shared.yaml": "one: 1\ntwo: 2\nthree: 3\n",
      ...chart("one"),
      ...chart("two"),
    });
    expect(lines).toEqual([expect.stringMatching(/^shared.yaml:3 warning .* never reads three/)]);
  });
});

describe("the help for an unread value", () => {
  const chart = {
    "values.yaml": "replicaCount: 1\nserver: {logLevel: info, port: 80}\nannotations: {}",
    "templates/NOTES.txt":
      "{{ .Values.replicaCount }}{{ .Values.server.logLevel }}{{ .Values.server.port }}{{ toYaml .Values.annotations }}",
  };
  test.each([
    [set("server.loglevel", "1"), "write server.logLevel", "logLevel"],
    ["values = [yamlencode({ sevrer = { port = 1 } })]", "write server", "server"],
    [yaml("replicas: 2"), "did you mean replicaCount? If not, remove it"],
    [yaml("logLevel: a"), "the chart reads server.logLevel; if that is meant, move the key there"],
    [yaml("web: {replicaCount: 2}"), "the chart reads the keys inside it at the top: take this level out"],
    [yaml("web: {server: {port: 1, sidecar: a, image: b}}"), expect.stringMatching(/^remove it/)],
    [yaml("server.port: 1"), "these dots are part of one key; the chart reads server.port"],
    [set("annotations\\.a\\.b/c", "1"), "these dots are part of one key; the chart reads annotations.a\\.b/c"],
  ])("%s", async (body, help, fix?: string) => {
    const findings = await findingsOf("helm-unread-value", withChart(chart, body));
    expect(findings.map((found) => [found.help, found.fix?.edits[0]?.text])).toEqual([[help, fix]]);
  });
});

const DEPLOYMENT = `apiVersion: apps/v1
kind: Deployment
metadata: { name: web }
spec:
  replicas: {{ .Values.replicas | default 1 }}
  selector: { matchLabels: { app: web } }
  template:
    metadata:
      labels: { app: web }
      annotations:
        debug: {{ .Values.debug | default "no-debug" }}
    spec:
      containers:
        - name: web
          image: web
          resources:
            {{- toYaml .Values.resources | nindent 12 }}
`;
const SERVICE =
  "apiVersion: v1\nkind: Service\nmetadata:\n  name: {{ .Release.Name }}-http\nspec: { selector: { app: web }, ports: [{ port: 80 }] }\n";
const BUDGET =
  "{{ if .Values.budget }}\napiVersion: policy/v1beta1\nkind: PodDisruptionBudget\nmetadata: { name: web }\n{{ end }}";
const WEB = { "templates/a.yaml": DEPLOYMENT, "templates/b.yaml": SERVICE, "templates/c.yaml": BUDGET };
const ingress = (namespace: string, port: number) => `resource "kubernetes_ingress_v1" "i" {
  metadata {
    name = "web"
    namespace = "${namespace}"
  }
  spec {
    default_backend {
      service {
        name = "\${helm_release.web.name}-http"
        port { number = ${port} }
      }
    }
  }
}\n`;
const service = (name: string, annotations = "{}") => `resource "kubernetes_service_v1" "s" {
  metadata {
    name = "${name}"
    annotations = ${annotations}
  }
  spec {
    type = "ExternalName"
    external_name = "a.example.com"
  }
}\n`;
const password = (more: string) => `resource "random_password" "p" {\n  length = 9\n  ${more}\n}\n`;
const DEFINITION = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: queues.example.com
spec:
  group: example.com
  scope: Namespaced
  names: { kind: Queue, plural: queues }
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          description: ${"long ".repeat(500)}
          properties:
            spec: { type: object, properties: { size: { type: integer } } }
`;
const queue = (spec: string) =>
  `{ apiVersion = "example.com/v1", kind = "Queue", metadata = { name = "q", namespace = "default" }, spec = ${spec} }`;
const asKubectl = (spec: string) =>
  `resource "kubectl_manifest" "q" {\n  yaml_body = yamlencode(${queue(spec)})\n  depends_on = [helm_release.web]\n}\n`;
const asManifest = `resource "kubernetes_manifest" "q" {\n  manifest = ${queue("{}")}\n}\n`;
const rendered = (use: string, more = "") => ({
  ...withChart(WEB),
  "main.tf": `data "helm_template" "t" {\n  name = "web"\n  chart = "./chart"\n  ${more}\n}\nresource "kubectl_manifest" "m" {\n  ${use}\n}\n`,
});
const EACH_FILE = "for_each = data.helm_template.t.manifests\n  yaml_body = each.value";
const schema = (text: object) => ({ ...WEB, "values.schema.json": JSON.stringify(text) });
const ENUM = schema({
  properties: { debug: { anyOf: [{ enum: ["a"] }, { $ref: "#/$defs/long" }] } },
  $defs: { long: { type: "string", pattern: "^long" } },
});
const NEEDS = {
  "templates/a.yaml": configMap('a: {{ if .Values.tls }}{{ required "give a host" .Values.host }}{{ else }}x{{ end }}'),
};

describe("each mistake is found once, where the user can mend it, and its corrected twin is clean", () => {
  test.each<[string, Files, RegExp, Files]>([
    [
      "a second document of values",
      withChart(WEB, yaml("debug: a\n---\nreplicas: 2")),
      /warning helm-unread-value: .*only the first/,
      withChart(WEB, yaml("---\ndebug: a\nreplicas: 2\n---\n")),
    ],
    [
      "an unread key in one of two texts",
      withChart(WEB, 'values = [var.x ? "replica: 2" : ""]', 'variable "x" {}'),
      /never reads replica,/,
      withChart(WEB, 'values = [var.x ? "replicas: 2" : ""]', 'variable "x" {}'),
    ],
    [
      "a required value beside empty texts",
      withChart(NEEDS, 'values = ["tls: true", "# nothing", "", null]'),
      /give a host/,
      withChart(NEEDS, 'values = ["# nothing", "", null]'),
    ],
    [
      "a value that makes a bad object",
      {
        ...withChart(WEB, 'values = [file("v.yaml")]'),
        "v.yaml": "resources:\n  requests: {memory: 2Gi}\n  limits: {memory: 1Gi}",
      },
      /^v.yaml:2 error request-exceeds-limit/,
      withChart(WEB, yaml("resources: {requests: {memory: 1Gi}, limits: {memory: 2Gi}}")),
    ],
    [
      "an unknown field in a value",
      withChart(WEB, yaml("resources: {limit: {cpu: 1}}")),
      /^main.tf:4 warning manifest-schema/,
      withChart(WEB, yaml("resources: {limits: {cpu: 1}}")),
    ],
    [
      "a string that the template does not quote",
      withChart(WEB, yaml("debug: 'true'")),
      /^main.tf:4 error manifest-schema: .*must be a string/,
      withChart(WEB, yaml("debug: all")),
    ],
    [
      "a switch that turns on a removed API",
      withChart(WEB, set("budget", "true")),
      /^chart.templates.c.yaml:2 error removed-api/,
      withChart(WEB, set("budget", "false")),
    ],
    [
      "an Ingress in another namespace",
      withChart(WEB, 'namespace = "shop"', ingress("default", 80)),
      /error ingress-cross-namespace/,
      withChart(WEB, 'namespace = "shop"', ingress("shop", 80)),
    ],
    [
      "an Ingress to another port",
      withChart(WEB, "", ingress("default", 81)),
      /ingress-backend-port/,
      withChart(WEB, "", ingress("default", 80)),
    ],
    [
      "an object made twice",
      withChart(WEB, "", service("web-http")),
      /error duplicate-object/,
      withChart(WEB, "", service("web-http", '{ "meta.helm.sh/release-name" = "web" }')),
    ],
    [
      "a custom kind in the same apply",
      withChart({ "crds/q.yaml": DEFINITION }, "", asManifest),
      /error crd-in-same-apply/,
      withChart({ "crds/q.yaml": DEFINITION }, "skip_crds = true", asManifest),
    ],
    [
      "a field that the chart's definition lacks",
      withChart({ "templates/q.yaml": DEFINITION }, "", asKubectl("{ sise = 1 }")),
      /manifest-schema: .*sise/,
      withChart({ "templates/q.yaml": DEFINITION }, "", asKubectl("{ size = 1 }")),
    ],
    [
      "all of helm_template in one manifest",
      rendered("yaml_body = data.helm_template.t.manifest"),
      /error manifest-shape/,
      rendered(EACH_FILE),
    ],
    [
      "an unread value of helm_template",
      rendered(EACH_FILE, set("replica", "1")),
      /never reads replica,/,
      rendered(EACH_FILE, set("replicas", "1")),
    ],
    [
      "helm_template without kube_version",
      { ...rendered(EACH_FILE), "chart/Chart.yaml": chartYaml("web", "kubeVersion: '>=1.25.0-0'") },
      /error helm-chart-refusal: .*assumes 1.20/,
      {
        ...rendered(EACH_FILE, 'kube_version = "1.30"'),
        "chart/Chart.yaml": chartYaml("web", "kubeVersion: '>=1.25.0-0'"),
      },
    ],
    [
      "a type against the schema",
      withChart(schema({ properties: { replicas: { type: "integer" } } }), yaml("replicas: two")),
      /^main.tf:4 error helm-invalid-value: .*replicas must be a whole number/,
      withChart(schema({ properties: { replicas: { type: "integer" } } }), set("replicas", "2")),
    ],
    [
      "no form of anyOf",
      withChart(ENUM, yaml("debug: b")),
      /debug fits none of its forms/,
      withChart(ENUM, yaml("debug: longer")),
    ],
    [
      "a key that the schema forbids",
      withChart(schema({ properties: { debug: {} }, additionalProperties: false }), yaml("debgu: a")),
      /helm-invalid-value: .*debgu is not a key/,
      withChart(schema({ properties: { debug: {} }, additionalProperties: false }), yaml("debug: a")),
    ],
    [
      "a value that breaks the YAML",
      withChart(WEB, yaml("debug: 'a: b'")),
      /^main.tf:4 error helm-invalid-value: .*valid YAML/,
      withChart(WEB, yaml("debug: a-b")),
    ],
    [
      "a null for a map that is needed",
      withChart({ "values.yaml": "a: {b: x}", "templates/a.yaml": configMap("b: {{ .Values.a.b }}") }, yaml("a: null")),
      /^main.tf:4 error helm-invalid-value: .*needs a map/,
      withChart(
        { "values.yaml": "a: {b: x}", "templates/a.yaml": configMap("b: {{ .Values.a.b }}") },
        yaml("a: {b: z}"),
      ),
    ],
    [
      "a switch that requires a value",
      withChart(NEEDS, yaml("tls: true")),
      /^main.tf:4 error helm-chart-refusal: .*give a host/,
      withChart(NEEDS, yaml("tls: true\nhost: a")),
    ],
    [
      "a brace in an item of set_list",
      withChart(WEB, 'set_list = [{ name = "debug", value = ["a}b"] }]'),
      /error helm-set-value: .*ends the list/,
      withChart(WEB, set("debug", '"a}b"')),
    ],
    [
      "a password with a comma",
      withChart(WEB, set("debug", "random_password.p.result"), password('override_special = "!,"')),
      /warning helm-set-value: .*may hold ","/,
      withChart(WEB, set("debug", "random_password.p.result"), password('override_special = "!"')),
    ],
    [
      "a password that may start with a brace",
      withChart(WEB, set("debug", "random_password.p.result"), password("")),
      /note helm-set-value/,
      withChart(WEB, set("debug", "random_password.p.result"), password("special = false")),
    ],
    [
      "a folder without Chart.yaml",
      { "main.tf": release(), "chart/web/Chart.yaml": chartYaml() },
      /helm-broken-chart: .*no Chart.yaml/,
      withChart({}),
    ],
    [
      "a library chart",
      withChart({ "Chart.yaml": chartYaml("web", "type: library") }),
      /library chart/,
      withChart({ "Chart.yaml": chartYaml("web", "type: application") }),
    ],
    [
      "a chart that hides a remote one",
      { "main.tf": release('repository = "https://charts.test"', 'chart = "web"'), "web/Chart.yaml": chartYaml() },
      /warning helm-chart-source/,
      { "main.tf": release('repository = "oci://charts.test"', 'chart = "web"'), "web/Chart.yaml": chartYaml() },
    ],
    [
      "a name without a repository",
      { "main.tf": release("", 'chart = "web"') },
      /has no repository/,
      { "main.tf": release("", 'chart = "oci://charts.test/web"') },
    ],
    [
      "an alias as the repository",
      { "main.tf": release('repository = "stable"', 'chart = "web"') },
      /^main.tf:4 warning helm-chart-source/,
      { "main.tf": release('repository = "https://charts.test"', 'chart = "web"') },
    ],
  ])("%s", async (_, bad, finding, corrected) => {
    expect(await linesOf(bad)).toEqual([expect.stringMatching(finding)]);
    expect(await linesOf(corrected)).toEqual([]);
  });
});

describe("what is not known is no finding", () => {
  const variable = 'variable "x" {}\n';
  test.each([
    ["a whole document", 'values = ["tls: true", var.x]'],
    ["a list of documents", 'values = concat(["tls: true"], var.x)'],
    ["the switch", "values = [yamlencode({ tls = var.x })]"],
    ["the value", "values = [yamlencode({ tls = true, host = var.x })]"],
    ["a name in set", `${yaml("tls: true")}\n  set = [{ name = var.x, value = "a" }]`],
    ["a dynamic block", `${yaml("tls: true")}\n  set = var.x`],
    ["a setting that may be missing", 'set = var.x ? [{ name = "tls", value = true }] : []'],
  ])("%s", async (_, body) => {
    expect(await linesOf(withChart({ ...NEEDS, "templates/c.yaml": BUDGET }, body, variable))).toEqual([]);
  });

  test("a finding that rests on a default is a note", async () => {
    const files = withChart(NEEDS, "values = [yamlencode({ tls = var.x })]", 'variable "x" { default = true }\n');
    expect(await linesOf(files)).toEqual([
      expect.stringMatching(/note helm-chart-refusal: .*if var.x keeps its default/),
    ]);
  });

  test("a dependency that is not at hand may bring values and templates", async () => {
    const chart = {
      "Chart.yaml": chartYaml("web", "dependencies: [{name: db, version: 1.0.0, repository: 'https://charts.test'}]"),
      "templates/a.yaml": configMap('a: "{{ .Values.db.auth.user.name }}{{ include "db.name" .Subcharts.db }}"'),
    };
    expect(await linesOf(withChart(chart, `dependency_update = true\n  ${yaml("db: {auth: {key: 1}}")}`))).toEqual([]);
  });

  test("a function that is not evaluated is listed", async () => {
    const { skipped } = await lintFiles(withChart({ "templates/a.yaml": configMap('a: {{ b32enc "a" }}') }));
    expect(skipped.map(({ message }) => message)).toEqual([
      expect.stringContaining("the template function b32enc is not evaluated"),
    ]);
  });
});

test("a comment in a template, in a values file or on the release suppresses a finding", async () => {
  const budget = { "templates/c.yaml": BUDGET.replace("v1beta1", "v1beta1 # tfkubelint-ignore: removed-api") };
  const files = {
    ...withChart(budget, 'values = [file("v.yaml")]'),
    "v.yaml": "budget: true\nother: 1 # tfkubelint-ignore: helm-unread-value\n",
  };
  expect(await linesOf(files)).toEqual([]);
  expect(
    await linesOf({ ...withChart({}), "main.tf": `# tfkubelint-ignore: helm-unread-value\n${release(yaml("a: 1"))}` }),
  ).toEqual([]);
});

test("a value that is there to force an upgrade is not reported", async () => {
  expect(await unread("", "_hash: 1\nchartChecksum: 1\nforceUpdate: 1\nhashing: 1")).toEqual(["hashing"]);
  const files = withChart({ "templates/a.yaml": configMap("a: b") }, set("stamp", "timestamp()"));
  expect(await findingsOf("helm-unread-value", files)).toEqual([]);
});

test("among thousands of keys, a slip at the start, in the middle or at the end still gets its spelling", async () => {
  const word = (index: number) =>
    [...String(index)].map((digit) => "bcdfghjklm".charAt(Number(digit)).repeat(3)).join("");
  const names = Array.from({ length: 2000 }, (_, index) => `setting${word(index + 1000)}Name`);
  const meant = `setting${word(1234)}Name`;
  const slips = [meant.slice(1), meant.replace("ddd", "dd"), meant.slice(0, -1)];
  const chart = { "values.yaml": names.map((name) => `${name}: a\n`).join("") };
  const helpsFor = async (keys: string[]) =>
    (await findingsOf("helm-unread-value", withChart(chart, yaml(keys.map((key) => `${key}: b\n`).join(""))))).map(
      ({ help }) => help,
    );
  expect(await helpsFor(slips)).toEqual(slips.map(() => `write ${meant}`));
  expect(await helpsFor([meant])).toEqual([]);
});

test.each([
  ["timestamp()", 0],
  ['lower(/* timestamp() */ "a")', 1],
  ['"timestamp()"', 1],
])("only a call makes %s a trigger", async (value, count) => {
  expect(await findingsOf("helm-unread-value", withChart({}, set("rolled", value)))).toHaveLength(count);
});
