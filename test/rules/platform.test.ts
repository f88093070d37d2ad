import { describe, expect, test } from "vitest";
import { findingsOf, levelsOf, lintFiles, requiring } from "../support/lint.js";
import { deployment, ingress, manifest, service, spell, SPELLINGS } from "../support/spellings.js";

const code = (objects) => spell("kubectl yamlencode", objects);
const release = (body) => `resource "helm_release" "it" {\n  name = "it"\n  ${body}\n}\n`;

describe("service-address", () => {
  const settings = (url) => manifest("v1", "ConfigMap", "settings", { data: { url } });
  const api = service({ ports: [{ port: 80, targetPort: 8080 }] }, "shop", "catalog");
  const edge = manifest("v1", "Namespace", "edge", {}, null);

  test.each(SPELLINGS)("in %s", async (spelling) => {
    const objects = { api, it: settings("http://catalog.shop.svc:8080") };
    expect(await findingsOf("service-address", spell(spelling, objects))).toMatchObject([{ help: "use the port 80" }]);
  });

  test.each([
    ["catalog.shop.svc.cluster.local:81/a", ["warning"]],
    ["shop.catalog.svc", ["warning"]],
    ["@api.default.svc", ["warning"]],
    ["catalog.edge.svc", ["note"]],
    ["catalogs.shop.svc", ["note"]],
    ["catalog.shop.svc:80", []],
    ["@api.shop.svc,catalog.staging.svc", []],
    ["catalog.other.svc:81", []],
    ["pod-0.catalog.shop.svc:81", []],
    ["${var.a}catalog.shop.svc:81", []],
    ["catalog.shop.svc:8${var.a}", []],
    ["catalog.shop.svc:8$(DIGIT) catalog.shop.svc:8{{ n }} catalog.shop.svc:8[01] catalog.shop.svc:8%d", []],
    ["catalog.shop.svc.example.com:81", []],
    ["catalog.shop.svc.cluster.local:53 {", []],
    ["# catalog.shop.svc:81", []],
    ["url: catalog.shop.svc:80 # was catalog.shop.svc:81", []],
  ])("%s", async (url, levels) => {
    expect(await levelsOf("service-address", spell("typed", { api, edge, it: settings(url) }))).toEqual(levels);
  });

  test("a headless Service has any port, and the values of a release count", async () => {
    const headless = service({ clusterIP: "None" }, "shop", "catalog");
    expect(await levelsOf("service-address", code({ headless, it: settings("catalog.shop.svc:81") }))).toEqual([]);
    const values = release('chart = "oci://charts.test/a"\n  values = ["url: catalog.shop.svc:81"]');
    expect(await levelsOf("service-address", code({ api }) + values)).toEqual(["warning"]);
  });
});

describe("api-resource-name", () => {
  const role = (...rules) => manifest("rbac.authorization.k8s.io/v1", "Role", "it", { rules });
  const rule = (group, resource, verb = "get") => ({
    apiGroups: group.split(","),
    resources: [resource],
    verbs: [verb],
  });

  test.each([
    [[rule("", "Pod")], ["warning"]],
    [[rule("", "secerts")], ["warning"]],
    [[rule("", "pods/logs")], ["warning"]],
    [[rule("apps", "jobs")], ["warning"]],
    [[rule("apps/v1", "deployments")], ["warning"]],
    [[rule("core", "pods")], ["warning"]],
    [[rule("", "pods", "LIST")], ["warning"]],
    [[rule("cert-manager.io", "certificate")], ["warning"]],
    [[rule("extensions", "ingresses")], ["note"]],
    [[rule("extensions", "ingresses"), rule("networking.k8s.io", "*")], []],
    [[rule("extensions,networking.k8s.io", "ingresses")], []],
    [[rule("metrics.k8s.io", "pods")], []],
    [[rule("*", "deployments")], []],
    [[rule("", "users", "impersonate")], []],
    [[rule("authentication.k8s.io", "serviceaccounts", "impersonate:serviceaccount")], []],
    [[rule("", "nodes/pods")], []],
    [[rule("", "routes", "admin")], []],
    [[rule("policy", "podsecuritypolicies", "use")], []],
  ])("%j", async (rules, levels) => {
    expect(await levelsOf("api-resource-name", code({ it: role(...rules) }))).toEqual(levels);
  });
});

test.each([
  [{}, { sectionName: "https" }, {}, 1],
  [{}, { sectionName: "http", port: 80 }, {}, 0],
  [{ protocol: "TCP" }, {}, {}, 1],
  [{ hostname: "*.example.com" }, {}, { hostnames: ["example.com"] }, 1],
  [{ hostname: "*.example.com" }, {}, { hostnames: ["a.example.org", "a.b.example.com"] }, 0],
  [{ hostname: "a.example.com" }, {}, { hostnames: ["*.example.com"] }, 0],
  [{}, { kind: "Service", group: "", sectionName: "https" }, {}, 0],
])("route-not-attached: the listener %j, the parent %j, the route %j", async (listener, parent, more, count) => {
  const version = "gateway.networking.k8s.io/v1";
  const listeners = [{ name: "http", port: 80, protocol: "HTTP", ...listener }];
  const gateway = manifest(version, "Gateway", "public", { spec: { gatewayClassName: "a", listeners } });
  const route = manifest(version, "HTTPRoute", "web", {
    spec: { parentRefs: [{ name: "public", ...parent }], ...more },
  });
  expect(await findingsOf("route-not-attached", code({ gateway, route }))).toHaveLength(count);
});

test("classes are references too", async () => {
  const nodes = {
    template: { spec: { nodeClassRef: { group: "karpenter.k8s.aws", kind: "EC2NodeClass", name: "defualt" } } },
  };
  const objects = {
    ingressClass: manifest("networking.k8s.io/v1", "IngressClass", "internal", {}, null),
    ingress: ingress("web", { number: 80 }, { ingressClassName: "internl" }),
    storage: manifest("storage.k8s.io/v1", "StorageClass", "fast-ssd", { provisioner: "a" }, null),
    claim: manifest("v1", "PersistentVolumeClaim", "data", { spec: { storageClassName: "fast-sdd" } }),
    nodeClass: manifest("karpenter.k8s.aws/v1", "EC2NodeClass", "default", {}, null),
    pool: manifest("karpenter.sh/v1", "NodePool", "all", { spec: nodes }, null),
  };
  expect(await levelsOf("unmatched-reference", code(objects))).toEqual(["note", "note", "note"]);
});

describe("unschedulable-pods", () => {
  const cluster = (pool, more = "") => `resource "azurerm_kubernetes_cluster" "main" {
  default_node_pool { only_critical_addons_enabled = true }
}
resource "azurerm_kubernetes_cluster_node_pool" "apps" {\n  ${pool}\n}
provider "kubernetes" { host = azurerm_kubernetes_cluster.main.kube_config[0].host }
${more}\n`;
  const TAINTED = 'node_taints = ["team=a:NoSchedule"]';
  const TOLERANT = `resource "kubernetes_namespace_v1" "shop" {
  metadata {
    name = "shop"
    annotations = { "scheduler.alpha.kubernetes.io/defaultTolerations" = jsonencode([{ operator = "Exists" }]) }
  }
}`;
  const LABELLED = 'node_labels = { pool = "apps" }';

  test.each([
    ["a group without a taint", cluster(""), {}, 0],
    ["all tainted", cluster(TAINTED), {}, 1],
    ["tolerated", cluster(TAINTED), { tolerations: [{ key: "team", value: "a" }] }, 0],
    ["another value", cluster(TAINTED), { tolerations: [{ key: "team", value: "b" }] }, 1],
    ["only preferred", cluster('node_taints = ["team=a:PreferNoSchedule"]'), {}, 0],
    ["another label", cluster(LABELLED), { nodeSelector: { pool: "app" } }, 1],
    ["a label of the cloud", cluster(LABELLED), { nodeSelector: { pool: "apps", "kubernetes.io/os": "linux" } }, 0],
    ["a module that is not at hand", cluster(TAINTED, 'module "a" { source = "a/b/c" }'), {}, 0],
    ["Karpenter", cluster(TAINTED, release('chart = "oci://charts.test/karpenter"')), {}, 0],
    ["tolerations of the namespace", cluster(TAINTED, TOLERANT), {}, 0],
    ["a taint that goes", cluster('node_taints = ["readiness.k8s.io/net=a:NoSchedule"]'), {}, 0],
    ["a compute class", cluster(TAINTED), { nodeSelector: { "cloud.google.com/compute-class": "a" } }, 0],
    ["Flux", cluster(TAINTED, 'resource "flux_bootstrap_git" "a" {}'), {}, 0],
    ["a command", cluster(TAINTED, 'resource "terraform_data" "a" {\n  provisioner "local-exec" {}\n}'), {}, 0],
    ["no command", cluster(TAINTED, 'resource "terraform_data" "a" {}'), {}, 1],
    ["labels on a node", cluster(TAINTED, 'resource "kubernetes_labels" "a" { kind = "Node" }'), {}, 0],
    ["on a storage class", cluster(TAINTED, 'resource "kubernetes_labels" "a" { kind = "StorageClass" }'), {}, 1],
    ["InfluxDB", cluster(TAINTED, release('chart = "oci://charts.test/influxdb"')), {}, 1],
    ["a webhook", cluster(TAINTED, 'resource "kubernetes_mutating_webhook_configuration_v1" "a" {}'), {}, 0],
    ["an unknown manifest", cluster(TAINTED, 'resource "kubernetes_manifest" "a" { manifest = var.a }'), {}, 0],
    ["another cluster", cluster(TAINTED).replace(/host = .*\}/, 'host = "a" }'), {}, 0],
  ])("%s", async (_, nodes, pod, count) => {
    expect(await findingsOf("unschedulable-pods", nodes + spell("typed", { it: deployment({}, pod) }))).toHaveLength(
      count,
    );
  });
});

describe("retired-source", () => {
  test.each([
    ["registry-1.docker.io/bitnami/redis:7", ["warning"]],
    ["bitnami/redis:7.${var.a}", ["warning"]],
    ["k8s.gcr.io/pause:3", ["note"]],
    ["bitnami/redis", []],
    ["bitnami/redis:latest", []],
    ["bitnami/redis:${var.a}", []],
    ["bitnami/redis:latest${var.a}${var.b}", []],
    ["bitnami/redis:${var.a}-debian-12", ["warning"]],
    ["bitnami/sealed-secrets-controller:0.27.0", []],
    ["mirror.example.com/bitnami/redis:7", []],
  ])("the image %s", async (image, levels) => {
    expect(await levelsOf("retired-source", code({ it: deployment({ image }) }))).toEqual(levels);
  });

  test.each([
    ["https://charts.bitnami.com/bitnami", "20.11.3", "2.17.0", "warning"],
    ["https://charts.bitnami.com/bitnami", "19.0.0", "2.17.0", "note"],
    ["https://charts.bitnami.com/bitnami", "20.11.3", "3.1.2", "note"],
    ["https://kubernetes-charts.storage.googleapis.com/", "10.0.0", "3.1.2", "error"],
    ["https://charts.helm.sh/stable", "10.0.0", "3.1.2", "note"],
  ])("%s, redis %s, provider %s", async (repository, version, provider, level) => {
    const text = release(`repository = "${repository}"\n  chart = "redis"\n  version = "${version}"`);
    expect(await levelsOf("retired-source", requiring(provider, "helm") + text)).toEqual([level]);
  });

  test("an image that is never pulled, kept or replaced is no finding", async () => {
    const from = (rest) => release(`repository = "https://charts.bitnami.com/bitnami"\n  ${rest}`);
    for (const text of [
      code({ it: deployment({ image: "bitnami/redis:7", imagePullPolicy: "Never" }) }),
      from('chart = "sealed-secrets"'),
      from('chart = "redis"\n  values = [yamlencode({ image = { repository = "bitnamilegacy/redis" } })]'),
    ])
      expect(await levelsOf("retired-source", text)).toEqual([]);
  });
});

test.each([
  ["3.0.2", "upgrade_install = true", 1],
  [">= 3.0", "upgrade_install = true", 0],
  ["2.17.0", "upgrade_install = true", 0],
  [">= 2.0", "create_namepsace = true", 1],
  [">= 2.0", "rollback_budget = 1", 0],
  ["~> 2.12", 'set {\n name = "a"\n value = null\n }', 1],
  ["3.1.2", 'set = [{ name = "a", value = null }]', 0],
  ["3.1.2", 'set = [{ value = "a" }]', 1],
  ["~> 2.12", 'dynamic "postrender" {\n for_each = [1, 2]\n content { binary_path = "a" }\n }', 1],
  ["~> 2.12", 'dynamic "postrender" {\n for_each = var.a\n content { binary_path = "a" }\n }', 0],
])("provider-argument: Helm provider %s with %s", async (version, body, count) => {
  const text = requiring(version, "helm") + release(`chart = "oci://charts.test/a"\n  ${body}`);
  expect(await findingsOf("provider-argument", text)).toHaveLength(count);
});

test.each([
  ["repository_password = TOKEN.password", 1],
  ['values = [yamlencode({ auth = base64encode("AWS:${TOKEN.password}") })]', 1],
  ["repository_username = TOKEN.user_name", 0],
  ['set_wo = [{ name = "a", value = TOKEN.password }]', 0],
  ["repository_password = TOKEN.password\n  lifecycle { ignore_changes = [repository_password] }", 0],
  ["description = timestamp()", 0],
  ["repository_password = try(TOKEN.password, null)", 1],
  ['description = TOKEN.password != ""', 0],
  ["description = jsonencode(merge({ a = TOKEN.password }, { a = var.a }))", 0],
])("short-lived-value: %s", async (body, count) => {
  const text = release(
    `chart = "oci://charts.test/a"\n  ${body.replace("TOKEN", "data.aws_ecr_authorization_token.a")}`,
  );
  expect(await findingsOf("short-lived-value", `data "aws_ecr_authorization_token" "a" {}\n${text}`)).toHaveLength(
    count,
  );
});

test.each([
  ["karpenter.sh/v1", "EC2NodeClass", {}, ["error"]],
  ["karpenter.sh/v1", "NodePool", { disruption: { consolidationPolicy: "WhenUnderutilized" } }, ["warning"]],
  ["karpenter.sh/v1", "NodePool", { disruption: { consolidationPolicy: "Balanced" } }, []],
  ["cert-manager.io/v1", "Certificate", { privateKey: { rotationPolicy: "always" } }, ["warning"]],
  ["monitoring.coreos.com/v1", "ServiceMonitor", { endpoints: [{ scheme: "HTTPS" }] }, []],
])("the shipped kind %s %s with %j", async (apiVersion, kind, spec, levels) => {
  expect(await levelsOf("manifest-schema", code({ it: manifest(apiVersion, kind, "a", { spec }) }))).toEqual(levels);
});

test.each([
  ["kubernetes_cron_job_v1", "spec {}", 2],
  ["kubernetes_role_v1", 'rule { resources = ["pods"] }', 2],
  ["kubernetes_ingress_v1", 'spec {\n default_backend {\n service { name = "a" }\n }\n }', 1],
])("what a %s lacks is reported by one rule", async (type, body, count) => {
  const { findings } = await lintFiles(`resource "${type}" "a" {\n metadata { name = "a" }\n ${body}\n}\n`);
  expect(findings.filter(({ level }) => level === "error")).toHaveLength(count);
});

test.each([
  ["~> 2.23", 1],
  [">= 2.23", 0],
])("typed-schema: with the provider %s, a name that is like no other", async (version, count) => {
  const secret = 'resource "kubernetes_secret_v1" "a" {\n  metadata { name = "a" }\n  contents = {}\n}\n';
  expect(await findingsOf("typed-schema", requiring(version) + secret)).toHaveLength(count);
});
