import { expect, test } from "vitest";
import { fixProject } from "../../src/engine/fix/fix-project.js";
import { RULES } from "../../src/rules/index.js";
import { type Files, findingsOf, project, requiring } from "../support/lint.js";
import { deployment, ingress, type Manifest, manifest, service, spell } from "../support/spellings.js";

const VARIABLES = 'variable "a" {}\nvariable "off" {\n  default = false\n}\n';
const SERVICE = "kubernetes_service_v1.s";

/** Typed resources, with lines added to the blocks of some labels. */
function typed(objects: Record<string, Manifest>, additions: Record<string, string> = {}): string {
  return Object.entries(additions).reduce(
    (text, [label, lines]) => text.replace(`" "${label}" {\n`, `$&${lines}\n`),
    VARIABLES + spell("typed", objects),
  );
}

const gate = (condition: string) => `count = ${condition} ? 1 : 0`;
const ignoring = (path: string) => `lifecycle {\n ignore_changes = [${path}]\n}`;
const edge = (name: string, spec = {}) => ingress(name, { number: 80 }, spec, "edge");
const namespace = (name: string) => manifest("v1", "Namespace", name, {}, null);
const secret = (annotations?: unknown): Manifest => ({
  ...manifest("v1", "Secret", "db"),
  metadata: { name: "db", namespace: "shop", annotations },
});
const withTls = edge("web", { tls: [{ secretName: "@c" }] });
const asking = deployment({ env: [{ name: "A", valueFrom: { secretKeyRef: { name: "db", key: "password" } } }] });
const WITH_KEY = { c: 'data = { user = "x" }' };
const addingData = (name: string) =>
  `resource "kubernetes_secret_v1_data" "more" {\n metadata {\n name = "${name}"\n}\n data = var.a\n}\n`;
const labelled = (labels: unknown, annotations?: object) =>
  deployment({}, {}, { template: { metadata: { labels, annotations }, spec: { containers: [{ name: "web" }] } } });
const selecting = (selector: unknown, name = "front") => service({ selector }, "shop", name);
const targeting = (selector: unknown) => service({ selector, ports: [{ port: 80, targetPort: "metrics" }] });
const scaler = manifest("autoscaling/v2", "HorizontalPodAutoscaler", "web", {
  spec: { maxReplicas: 5, scaleTargetRef: { kind: "Deployment", name: "web" } },
});
const settings = (data: object, place = "shop") => manifest("v1", "ConfigMap", "settings", { data }, place);
const READ = `${SERVICE}.metadata[0].annotations["kubernetes.io/x"]`;

// Each row has a piece of every line that is to be reported.
test.each<[rule: string, what: string, files: string, lines: string[]]>([
  [
    "ingress-cross-namespace",
    "a name through join",
    typed({ s: service(), i: edge(`\${join(local.e, ${SERVICE}[*].metadata.0.name)}`) }, { s: "count = 1" }) +
      'locals {\n e = ""\n}\n',
    ["join("],
  ],
  [
    "ingress-backend-port",
    "ports that others manage",
    typed({ s: service(), i: ingress("web", { number: 81 }) }, { s: ignoring("spec[0].port") }),
    [],
  ],
  [
    "service-selects-nothing",
    "a workload's name as the label of other pods",
    typed({ d: deployment(), s: selecting({ owner: "@d" }) }),
    [],
  ],
  [
    "ingress-cross-namespace",
    "one side of a conditional",
    typed({ s: service(), i: edge(`\${var.a ? ${SERVICE}.metadata[0].name : var.a}`) }),
    ["var.a ?"],
  ],
  [
    "ingress-cross-namespace",
    "a side that the block's own condition rules out",
    typed({ s: service(), i: edge(`\${var.a ? var.a : ${SERVICE}.metadata[0].name}`) }, { i: gate("var.a") }),
    [],
  ],
  [
    "ingress-cross-namespace",
    "one() of a Service that may exist",
    typed({ s: service(), i: edge(`\${one(${SERVICE}[*].metadata[0].name)}`) }, { s: gate("var.a") }),
    ["one("],
  ],
  [
    "ingress-cross-namespace",
    "a Service that kubernetes_resource reads",
    `data "kubernetes_resource" "s" {\n api_version = "v1"\n kind = "Service"\n metadata {\n name = "web"\n namespace = "shop"\n}\n}\n${typed({ i: edge("${data.kubernetes_resource.s.object.metadata.name}") })}`,
    ["data.kubernetes_resource"],
  ],
  [
    "ingress-cross-namespace",
    "a Secret with a sync wave, which copies nothing",
    typed({ c: secret({ "argocd.argoproj.io/sync-wave": "1" }), i: withTls }),
    ["secret_name"],
  ],
  ["ingress-cross-namespace", "a Secret with unknown annotations", typed({ c: secret("${var.a}"), i: withTls }), []],
  [
    "ingress-path",
    "beta arguments in a v1 resource",
    typed({ i: ingress() }).replace("default_backend {", '$&\nservice_name = "web"'),
    ["service_name"],
  ],
  [
    "ingress-empty-tls",
    "a block whose changes are ignored",
    requiring("2.20.0") + typed({ i: edge("web", { tls: [{}] }) }, { i: ignoring("spec[0].tls") }),
    [],
  ],
  [
    "id-used-as-name",
    "one side of a conditional",
    typed({
      c: secret(),
      d: deployment({}, { imagePullSecrets: [{ name: "${var.a ? kubernetes_secret_v1.c.id : var.a}" }] }),
    }),
    [".id"],
  ],
  [
    "id-used-as-name",
    "the name of a data source",
    `${typed({ c: secret() })}data "kubernetes_secret_v1" "c" {\n metadata {\n name = kubernetes_secret_v1.c.id\n}\n}\n`,
    [".id"],
  ],
  [
    "missing-key",
    "data added to another Secret",
    typed({ c: secret(), d: asking }, WITH_KEY) + addingData("other"),
    ["password"],
  ],
  ["missing-key", "data added to this Secret", typed({ c: secret(), d: asking }, WITH_KEY) + addingData("db"), []],
  [
    "missing-key",
    "a Secret that an ExternalSecret of its name fills",
    typed({ c: secret(), d: asking, e: manifest("external-secrets.io/v1", "ExternalSecret", "db") }, WITH_KEY),
    [],
  ],
  [
    "binding-subject-namespace",
    "the account and its namesake elsewhere",
    typed({
      a: manifest("v1", "ServiceAccount", "web"),
      b: manifest("rbac.authorization.k8s.io/v1", "RoleBinding", "web", {
        subjects: ["shop", "edge"].map((place) => ({ kind: "ServiceAccount", name: "@a", namespace: place })),
      }),
    }),
    [],
  ],
  [
    "service-selects-nothing",
    "a namesake but for a suffix",
    typed({ d: deployment(), s: selecting({ app: "other" }, "web-svc") }),
    ["other"],
  ],
  [
    "service-selects-nothing",
    "another short word",
    typed({ d: labelled({ app: "db-rw" }), s: selecting({ app: "db-ro" }) }),
    [],
  ],
  [
    "service-selects-nothing",
    "an operator's label",
    typed({ d: deployment(), s: selecting({ "cnpg.io/cluster": "web" }, "web") }),
    [],
  ],
  [
    "service-selects-nothing",
    "a Job of its name",
    typed({ j: { ...deployment(), apiVersion: "batch/v1", kind: "Job" }, s: selecting({ app: "other" }, "web") }),
    [],
  ],
  [
    "service-selects-nothing",
    "the pods of a custom kind",
    typed({
      d: deployment(),
      r: { ...labelled({ app: "next" }), apiVersion: "argoproj.io/v1alpha1", kind: "Rollout" },
      s: selecting({ app: "next" }, "web"),
    }),
    [],
  ],
  [
    "service-selects-nothing",
    "a selector that is left to others",
    typed({ d: deployment(), s: selecting({ app: "none" }, "web") }, { s: ignoring("spec[0].selector") }),
    [],
  ],
  [
    "service-target-port",
    "one partly known map on both sides",
    `locals {\n all = merge(var.a, { app = "web" })\n}\n${typed({ d: labelled("${local.all}"), s: targeting("${local.all}") })}`,
    ["metrics"],
  ],
  [
    "service-target-port",
    "a sidecar that is asked for",
    typed({
      d: labelled({ app: "web" }, { "sidecar.opentelemetry.io/inject": "true" }),
      s: targeting({ app: "web" }),
    }),
    [],
  ],
  [
    "replicas-under-autoscaler",
    "a count that the autoscaler's switch makes null",
    typed({ d: deployment({}, {}, { replicas: "${var.off ? null : 2}" }), h: scaler }, { h: gate("var.off") }),
    [],
  ],
  [
    "invalid-name",
    "a name that is wrong only while its block is switched off",
    typed({ n: namespace("${var.off ? var.a : local.unused}") }, { n: gate("var.off") }) +
      'locals {\n unused = "-"\n}\n',
    [],
  ],
  [
    "invalid-name",
    "a valid namespace as the name of a Service",
    typed({ n: namespace("1st"), s: service({}, "shop", "@n") }),
    ["kubernetes_namespace_v1.n"],
  ],
  [
    "duplicate-object",
    "two local names of the provider",
    requiring("3.1.0", "kubernetes").replace("kubernetes =", "east =") +
      typed({ x: namespace("shop"), y: namespace("shop") }, { y: "provider = east" }),
    [],
  ],
  [
    "namespace-not-ordered",
    "an imported namespace",
    `${typed({ n: namespace("shop"), s: service() })}import {\n to = kubernetes_namespace_v1.n\n id = "shop"\n}\n`,
    [],
  ],
  [
    "duplicate-object",
    "two Helm releases of one name",
    ["x", "y"]
      .map((label) => `resource "helm_release" "${label}" {\n name = "web" # ${label}\n chart = "./web"\n}\n`)
      .join(""),
    ["# y"],
  ],
  [
    "invalid-name",
    "a prefix for generated names",
    ["Web-", "web-"]
      .map((generateName, index) => spell("typed", { [`c${index}`]: { ...settings({}), metadata: { generateName } } }))
      .join(""),
    ["Web-"],
  ],
  ["quoted-reference", "its own address", typed({ c: settings({ x: "kubernetes_config_map_v1.c.id" }) }), []],
  ["quoted-reference", "an index", typed({ c: settings({ x: 'var.a["k"]' }) }), ["var.a["]],
  ["quoted-reference", "a file name", `locals {\n conf = 1\n}\n${typed({ c: settings({ x: "local.conf" }) })}`, []],
  [
    "quoted-reference",
    "a text to replace",
    typed({ c: settings({ x: "TEXT" }) }).replace('"TEXT"', 'replace(var.off, "var.a", var.a)'),
    [],
  ],
  [
    "annotation-read-back",
    "a check",
    `${typed({ s: service() })}check "c" {\n assert {\n condition = ${READ} == ""\n}\n}\n`,
    ["condition"],
  ],
  [
    "annotation-read-back",
    "a provisioner",
    `${typed({ s: service() })}resource "terraform_data" "t" {\n provisioner "local-exec" {\n command = ${READ}\n}\n}\n`,
    ["command"],
  ],
])("%s: %s", async (rule, _, text, lines) => {
  const found = await findingsOf(rule, text, { kubernetesVersion: "1.34" });
  expect(found.map(({ location }) => text.split("\n")[location.line - 1])).toEqual(
    lines.map((piece): unknown => expect.stringContaining(piece)),
  );
});

test.each<[what: string, rule: string, files: Files]>([
  [
    "a namespace that differs between the instances of a block",
    "namespace-not-ordered",
    typed({ n: namespace("shop"), c: settings({}, "${each.key}") }, { c: 'for_each = toset(["shop", "edge"])' }),
  ],
  [
    "a namespace that another call of the module may set otherwise",
    "namespace-not-ordered",
    {
      "main.tf": 'module "app" {\n source = "./app"\n a = "shop"\n}\n',
      "app/main.tf": typed({ n: namespace("shop"), c: settings({}, "${var.a}") }),
    },
  ],
  [
    "two namespaces whose references would make a cycle together",
    "namespace-not-ordered",
    typed(
      { m: namespace("shop"), n: namespace("edge"), x: settings({}), y: settings({}, "edge") },
      { m: "depends_on = [kubernetes_config_map_v1.y]", n: "depends_on = [kubernetes_config_map_v1.x]" },
    ),
  ],
  [
    "a local that is called id",
    "id-used-as-name",
    `locals {\n id = kubernetes_secret_v1.c.id\n}\n${typed({ c: secret(), d: deployment({}, { imagePullSecrets: [{ name: "${local.id}" }] }) })}`,
  ],
])("no fix rewrites %s", async (_, rule, files) => {
  const { changes, result } = await fixProject(project(files), RULES, true);
  expect(changes.files).toEqual([]);
  expect(result.findings.map((finding) => finding.rule)).toContain(rule);
});

test("an instance is not told to refer to another of its own block", async () => {
  const objects = JSON.stringify({ n: namespace("shop"), c: settings({}) });
  const text = `resource "kubernetes_manifest" "all" {\n for_each = ${objects}\n manifest = each.value\n}\n`;
  const [found] = await findingsOf("manifest-namespace-literal", text);
  expect(found?.help).toContain("in a resource of its own");
});

test("a sensitive key of a selector is not shown", async () => {
  const selector = '{ (sensitive("hidden")) = "x" }';
  const [found] = await findingsOf(
    "service-selects-nothing",
    typed({ d: deployment(), s: selecting("SELECTOR", "web") }).replace('"SELECTOR"', selector),
  );
  expect(found?.message).toContain("have no label (sensitive)");
});
