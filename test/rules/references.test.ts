import { describe, expect, test } from "vitest";
import { findingsOf, levelsOf } from "../support/lint.js";
import { deployment, type Manifest, manifest, service, spell, SPELLINGS } from "../support/spellings.js";

const VARIABLES = 'variable "a" {}\nvariable "b" {}\n';
const HTTP = { ports: [{ name: "http", containerPort: 8080 }] };
const settings = (namespace = "shop", name = "settings") =>
  manifest("v1", "ConfigMap", name, { data: { mode: "fast" } }, namespace);
const asking = (key: string, more = {}) =>
  deployment({ env: [{ name: "MODE", valueFrom: { configMapKeyRef: { name: "@c", key, ...more } } }] });
const targeting = (targetPort: string) => service({ ports: [{ port: 80, targetPort }] });
const probing = (port: string | number) => deployment({ ...HTTP, livenessProbe: { httpGet: { port } } });
const scaler = (namespace = "shop", bounds = {}) =>
  manifest(
    "autoscaling/v2",
    "HorizontalPodAutoscaler",
    "web",
    { spec: { maxReplicas: 5, ...bounds, scaleTargetRef: { kind: "Deployment", name: "@d" } } },
    namespace,
  );
const binding = (namespace: string) =>
  manifest("rbac.authorization.k8s.io/v1", "RoleBinding", "web", {
    roleRef: { apiGroup: "rbac.authorization.k8s.io", kind: "ClusterRole", name: "view" },
    subjects: [{ kind: "ServiceAccount", name: "@a", namespace }],
  });
const account = manifest("v1", "ServiceAccount", "web");
const route = (backend: object) =>
  manifest(
    "gateway.networking.k8s.io/v1",
    "HTTPRoute",
    "web",
    { spec: { rules: [{ backendRefs: [{ name: "@s", port: 80, ...backend }] }] } },
    "edge",
  );
const grant = (from: string) =>
  manifest("gateway.networking.k8s.io/v1beta1", "ReferenceGrant", "g", {
    spec: { from: [{ kind: "HTTPRoute", namespace: from }], to: [{ kind: "Service" }] },
  });
const selecting = (selector: object, name = "front") => service({ selector }, "shop", name);

describe.each(SPELLINGS)("%s", (spelling) => {
  test.each<[string, string, Record<string, Manifest>, string[]]>([
    [
      "service-selects-nothing",
      "its namesake",
      { d: deployment(), s: selecting({ app: "other" }, "web") },
      ["warning"],
    ],
    ["service-selects-nothing", "a slip in a value", { d: deployment(), s: selecting({ app: "Web" }) }, ["warning"]],
    ["service-selects-nothing", "a slip in a key", { d: deployment(), s: selecting({ apps: "web" }) }, ["warning"]],
    [
      "service-selects-nothing",
      "another workload's name",
      { d: deployment(), s: selecting({ app: "web-canary" }) },
      [],
    ],
    [
      "service-selects-nothing",
      "a workload that has its Service",
      { d: deployment(), s: service(), t: selecting({ app: "webs" }) },
      [],
    ],
    [
      "service-selects-nothing",
      "a label set at run time",
      { d: deployment(), s: selecting({ app: "web", role: "leader" }, "web") },
      [],
    ],
    ["service-selects-nothing", "an unknown value", { d: deployment(), s: selecting({ app: "${var.a}" }, "web") }, []],
    [
      "service-selects-nothing",
      "its namesake in another namespace",
      { d: deployment(), s: service({}, "edge") },
      ["warning"],
    ],
    ["service-target-port", "a wrong name", { d: deployment(HTTP), s: targeting("web") }, ["error"]],
    [
      "service-target-port",
      "an unknown name",
      { d: deployment({ ports: [{ name: "${var.a}", containerPort: 1 }] }), s: targeting("web") },
      [],
    ],
    ["service-target-port", "a mesh's port", { d: deployment(HTTP), s: targeting("http-envoy-prom") }, []],
    ["probe-port", "a wrong name", { d: probing("web") }, ["error"]],
    ["probe-port", "an undeclared number", { d: probing(9000) }, []],
    ["cross-namespace-reference", "a ConfigMap", { c: settings("edge"), d: asking("mode") }, ["error"]],
    [
      "cross-namespace-reference",
      "an optional one",
      { c: settings("edge"), d: asking("mode", { optional: true }) },
      [],
    ],
    ["cross-namespace-reference", "one with a twin", { c: settings("edge"), t: settings(), d: asking("mode") }, []],
    [
      "cross-namespace-reference",
      "an account",
      { a: account, d: deployment({}, { serviceAccountName: "@a" }, {}, "edge") },
      ["error"],
    ],
    ["cross-namespace-reference", "a scale target", { d: deployment(), h: scaler("edge") }, ["error"]],
    ["cross-namespace-reference", "a route", { s: service(), r: route({}) }, ["error"]],
    ["missing-reference-grant", "none", { s: service(), r: route({ namespace: "shop" }) }, ["warning"]],
    [
      "missing-reference-grant",
      "one for others",
      { s: service(), r: route({ namespace: "shop" }), g: grant("other") },
      ["warning"],
    ],
    [
      "missing-reference-grant",
      "one that may fit",
      { s: service(), r: route({ namespace: "shop" }), g: grant("${var.a}") },
      [],
    ],
    ["ingress-backend-port", "a route", { s: service(), r: route({ namespace: "shop", port: 81 }) }, ["error"]],
    ["binding-subject-namespace", "another namespace", { a: account, b: binding("edge") }, ["error"]],
    ["binding-subject-namespace", "an unknown one", { a: account, b: binding("${var.a}") }, []],
    ["missing-key", "a wrong key", { c: settings(), d: asking("mood") }, ["error"]],
    ["missing-key", "an optional key", { c: settings(), d: asking("mood", { optional: true }) }, []],
    ["missing-key", "a placeholder", { c: manifest("v1", "ConfigMap", "settings"), d: asking("mood") }, []],
    [
      "duplicate-object",
      "one symbol twice",
      { x: settings("${var.a}"), y: settings("${var.a}") },
      [spelling.startsWith("kubectl") ? "warning" : "error"],
    ],
    ["duplicate-object", "two symbols", { x: settings("${var.a}"), y: settings("${var.b}") }, []],
    [
      "replicas-under-autoscaler",
      "a fixed count",
      { d: deployment({}, {}, { replicas: 2 }), h: scaler() },
      ["warning"],
    ],
    [
      "replicas-under-autoscaler",
      "a pinned autoscaler",
      { d: deployment({}, {}, { replicas: 5 }), h: scaler("shop", { minReplicas: 5 }) },
      [],
    ],
    ["invalid-name", "a partly known name", { c: settings("shop", "x_${var.a}") }, ["error"]],
    ["invalid-name", "one that may be fine", { c: settings("shop", "${var.a}-${var.b}") }, []],
    ["invalid-name", "a namespace", { c: settings("a.b") }, ["error"]],
    [
      "invalid-name",
      "a long CronJob name",
      { c: manifest("batch/v1", "CronJob", `${"x".repeat(53)}\${var.a}`) },
      ["error"],
    ],
    ["invalid-name", "a role", { c: manifest("rbac.authorization.k8s.io/v1", "Role", "A:b_c") }, []],
  ])("%s: %s", async (rule, _, objects, levels) => {
    expect(await levelsOf(rule, VARIABLES + spell(spelling, objects))).toEqual(levels);
  });

  test("id-used-as-name: an id in a pod, with its fix", async () => {
    const text =
      spell("typed", { c: settings() }) +
      spell(spelling, { d: deployment({ envFrom: [{ configMapRef: { name: "${kubernetes_config_map_v1.c.id}" } }] }) });
    expect(await findingsOf("id-used-as-name", text)).toMatchObject([
      { level: "error", help: "use kubernetes_config_map_v1.c.metadata[0].name" },
    ]);
  });
});

test("a name that a default makes wrong is a note; one that is wrong anyway, an error", async () => {
  const named = (name: string) =>
    `variable "a" {\n default = "No"\n}\n${spell("typed", { c: settings("shop", name) })}`;
  expect([
    await levelsOf("invalid-name", named("x-${var.a}")),
    await levelsOf("invalid-name", named("-${var.a}")),
  ]).toEqual([["note"], ["error"]]);
});

test("pods in a shape of another provider release are not taken to have no labels", async () => {
  const controller =
    'resource "kubernetes_replication_controller" "web" {\n metadata {\n name = "web"\n namespace = "shop"\n}\n spec {\n template {\n container {}\n}\n}\n}\n';
  expect(await levelsOf("service-selects-nothing", controller + spell("typed", { s: service() }))).toEqual([]);
});

test("keys that Terraform leaves to others are not missing", async () => {
  const text = spell("typed", { c: settings(), d: asking("mood") }).replace(
    "data = {",
    "lifecycle {\n ignore_changes = [data]\n}\ndata = {",
  );
  expect(await levelsOf("missing-key", text)).toEqual([]);
});

test("a Service's name may start with a digit only on a cluster that is said to be new enough", async () => {
  const on = (kubernetesVersion?: string) =>
    levelsOf("invalid-name", spell("typed", { s: service({}, "shop", "3d") }), { kubernetesVersion });
  expect([await on("1.35"), await on(), await on("1.36")]).toEqual([["error"], ["warning"], []]);
});

test("a Service that selects only a Job is told to look at its selector", async () => {
  const template = {
    metadata: { labels: { app: "web" } },
    spec: { containers: [{ name: "dump", image: "postgres" }] },
  };
  const job = manifest("batch/v1", "Job", "dump", { spec: { template } });
  const text = spell("typed", { job, s: service({ ports: [{ port: 5432, targetPort: "sql" }] }) });
  expect(await findingsOf("service-target-port", text)).toMatchObject([{ help: expect.stringContaining("selector") }]);
});
