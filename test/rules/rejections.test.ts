import { describe, expect, test } from "vitest";
import { findingsOf, levelsOf } from "../support/lint.js";
import { deployment, manifest, type Manifest, service, spell, SPELLINGS } from "../support/spellings.js";

const UNKNOWN = "${var.unknown}";
const VARIABLES = 'variable "unknown" {}\nvariable "other" {}\n';

const secret = (type: string, data: object) => manifest("v1", "Secret", "web", { type, stringData: data });
const budget = (spec: object) => manifest("policy/v1", "PodDisruptionBudget", "web", { spec });
const resources = (requests: object, limits: object = {}) => deployment({ resources: { requests, limits } });
const mounting = (name: string, volume: string) =>
  deployment({ volumeMounts: [{ name, mountPath: "/cache" }] }, { volumes: [{ name: volume, emptyDir: {} }] });
const selecting = (app: string) => deployment({}, {}, { selector: { matchLabels: { app } } });
const sourced = (value: string) =>
  deployment({ env: [{ name: "NODE", value, valueFrom: { fieldRef: { fieldPath: "spec.nodeName" } } }] });
const portsNamed = (...names: string[]) =>
  deployment({ ports: names.map((name, index) => ({ name, containerPort: 80 + index })) });
const labelled = (labels: object) => ({ ...service(), metadata: { name: "web", namespace: "shop", labels } });
const probing = (livenessProbe: object) => deployment({ livenessProbe });

function cronJob(schedule: string, restartPolicy = "Never", apiVersion = "batch/v1") {
  const template = { spec: { restartPolicy, containers: [{ name: "report", image: "busybox" }] } };
  return manifest(apiVersion, "CronJob", "report", { spec: { schedule, jobTemplate: { spec: { template } } } });
}

/** For each rule: objects that draw one finding, and objects that draw none. */
const TABLE: Record<string, [failing: Manifest[], silent: Manifest[]]> = {
  "removed-api": [[cronJob("0 3 * * *", "Never", "batch/v1beta1")], [cronJob("0 3 * * *")]],
  "selector-mismatch": [[selecting("shop")], [selecting("web"), selecting(UNKNOWN)]],
  "service-ports": [
    [
      service({ ports: [{ name: "http", port: 80 }, { port: 443 }] }),
      service({ ports: ["a", "b"].map((name) => ({ name, port: 80 })) }),
      service({ ports: [{ port: 80, nodePort: 30080 }] }),
      service({ ports: [] }),
    ],
    [
      service({
        ports: [
          { name: "a", port: 53 },
          { name: "b", port: 53, protocol: "UDP" },
        ],
      }),
      service({ type: UNKNOWN, ports: [{ port: 80, nodePort: 30080 }] }),
      service({ clusterIP: UNKNOWN, ports: [] }),
    ],
  ],
  "mount-without-volume": [[mounting("cache", "caches")], [mounting("cache", UNKNOWN), mounting(UNKNOWN, "cache")]],
  "duplicate-name": [
    [portsNamed("http", "http"), deployment({}, { initContainers: [{ name: "web", image: "busybox" }] })],
    [portsNamed("http", "https"), portsNamed(UNKNOWN, "${var.other}"), portsNamed("", "")],
  ],
  "env-value-conflict": [[sourced("none")], [sourced(""), sourced(UNKNOWN)]],
  "invalid-label": [
    [labelled({ owner: "a@example.com" }), labelled({ image: `nginx:${UNKNOWN}` }), labelled({ "a/b/c": "x" })],
    [labelled({ "example.com/Owner": "Team_A.1" }), labelled({ owner: "" }), labelled({ owner: UNKNOWN })],
  ],
  "invalid-quantity": [
    [resources({ memory: "2GB" }), resources({ cpu: "-1" })],
    [resources({ memory: "129e6", cpu: ".5" }), resources({ memory: `${UNKNOWN}Mi` })],
  ],
  "request-exceeds-limit": [
    [resources({ cpu: "1" }, { cpu: "900m" })],
    [resources({ memory: "1Gi" }, { memory: "1024Mi" }), resources({ cpu: "1" }, { cpu: UNKNOWN })],
  ],
  "memory-in-millibytes": [
    [resources({ memory: "512m" }), resources({ "ephemeral-storage": `${UNKNOWN}m` })],
    [resources({ cpu: "512m" }), resources({ memory: "1181116006400m" })],
  ],
  "job-restart-policy": [
    [cronJob("0 3 * * *", "Always"), deployment({}, { restartPolicy: "Never" })],
    [cronJob("0 3 * * *", "OnFailure"), cronJob("0 3 * * *", UNKNOWN)],
  ],
  "invalid-schedule": [
    ["0 0 3 * * *", "60 * * * *", "0 0 L * *", "*/0 * * * *", "0 5-2 * * *", "@every day"].map((text) => cronJob(text)),
    ["*/15 0-6,22 ? JAN-jun mon-fri", "5/10 * * * *", "@every 1h30m", `${UNKNOWN} * *`].map((text) => cronJob(text)),
  ],
  "secret-required-keys": [
    [secret("kubernetes.io/tls", { "tls.crt": "x" }), secret("kubernetes.io/service-account-token", {})],
    [secret("kubernetes.io/basic-auth", { password: UNKNOWN }), secret(UNKNOWN, {})],
  ],
  "disruption-budget-conflict": [
    [budget({ minAvailable: 1, maxUnavailable: "25%" })],
    [budget({ minAvailable: 1 }), budget({ minAvailable: 1, maxUnavailable: UNKNOWN })],
  ],
  "invalid-value": [
    [
      portsNamed("prometheus-metrics"),
      mounting("my_cache", "my_cache"),
      probing({ httpGet: { port: 70000 } }),
      service({ type: "ExternalName", externalName: "https://example.com" }),
      manifest("v1", "ConfigMap", "web", { data: { "conf/app.ini": "x" } }),
    ],
    [portsNamed(UNKNOWN), mounting("cache", `cache-${UNKNOWN}`), probing({ httpGet: { port: "http" } })],
  ],
  "invalid-combination": [
    [
      probing({ httpGet: { port: 80 }, tcpSocket: { port: 80 } }),
      probing({ httpGet: { port: 80 }, successThreshold: 2 }),
      service({ externalTrafficPolicy: "Local" }),
      deployment({}, {}, { strategy: { rollingUpdate: { maxSurge: 0, maxUnavailable: "0%" } } }),
    ],
    [
      service({ type: UNKNOWN, externalTrafficPolicy: "Local" }),
      service({ externalIPs: ["192.0.2.1"], externalTrafficPolicy: "Local" }),
      deployment({}, {}, { strategy: { rollingUpdate: { maxUnavailable: 0 } } }),
    ],
  ],
};

describe.each(Object.entries(TABLE))("%s", (rule, [failing, silent]) => {
  test.each(SPELLINGS)("as %s", async (spelling) => {
    const countsOf = (objects: Manifest[]) =>
      Promise.all(objects.map(async (it) => (await findingsOf(rule, VARIABLES + spell(spelling, { it }))).length));
    expect(await countsOf(failing)).toEqual(failing.map(() => 1));
    expect(await countsOf(silent)).toEqual(silent.map(() => 0));
  });
});

/** A typed Pod with more in its container and in its spec. */
function pod(container: string, spec = "") {
  return `${VARIABLES}resource "kubernetes_pod_v1" "it" {
    metadata { name = "web" }
    spec {
      container {
        name  = "web"
        image = "nginx"
        ${container}
      }
      ${spec}
    }
  }`;
}

function only(condition: string, type: string, content: string) {
  return `dynamic "${type}" {\nfor_each = ${condition} ? [1] : []\ncontent {\n${content}\n}\n}\n`;
}

describe("blocks under conditions", () => {
  test("a condition that holds twice counts once", async () => {
    const ports = 'concat(var.a ? [{ name = "http", port = 80 }] : [], var.b ? [{ name = "http", port = 81 }] : [])';
    const text = `variable "a" {}\nvariable "b" {}\nresource "kubernetes_manifest" "s" {\n  count = var.a ? 1 : 0\n  manifest = { apiVersion = "v1", kind = "Service", metadata = { name = "s", namespace = "a" }, spec = { ports = ${ports} } }\n}\n`;
    expect(await levelsOf("service-ports", text)).toEqual(["error"]);
  });

  const MOUNT = 'volume_mount {\nname = "cache"\nmount_path = "/cache"\n}';

  test("two that may exclude each other are no repeat", async () => {
    const volumes = (a: string, b: string) => [a, b].map((when) => only(when, "volume", 'name = "cache"')).join("");
    expect(await levelsOf("duplicate-name", pod("", volumes("var.unknown", "var.other")))).toEqual([]);
    expect(await levelsOf("duplicate-name", pod("", volumes("var.unknown", "var.unknown")))).toEqual(["error"]);
  });

  test("two sources that exclude each other are no clash", async () => {
    const volume = (other: string) =>
      `volume {\nname = "cache"\n${only("var.unknown", "empty_dir", "")}${only(other, "host_path", 'path = "/a"')}}`;
    expect(await levelsOf("invalid-combination", pod("", volume("!var.unknown")))).toEqual([]);
    expect(await levelsOf("invalid-combination", pod("", volume("var.unknown")))).toEqual(["error"]);
  });

  test("a volume that may be there counts", async () => {
    const others = 'dynamic "volume" {\nfor_each = var.unknown\ncontent { name = volume.key }\n}';
    expect(await levelsOf("mount-without-volume", pod(MOUNT, others))).toEqual([]);
    expect(await levelsOf("mount-without-volume", pod(MOUNT, only("var.other", "volume", 'name = "cache"')))).toEqual(
      [],
    );
    expect(await levelsOf("mount-without-volume", pod(MOUNT, only("var.other", "volume", 'name = "logs"')))).toEqual([
      "error",
    ]);
  });

  test("a value that is wrong on one side only is no finding", async () => {
    const port = "port { container_port = var.unknown ? 80 : -1 }";
    expect(await levelsOf("invalid-value", pod(port))).toEqual([]);
  });

  test("a finding that rests on a default is a note", async () => {
    const text = `variable "memory" { default = "1GB" }\n${pod("resources { limits = { memory = var.memory } }")}`;
    expect(await levelsOf("invalid-quantity", text)).toEqual(["note"]);
  });
});

test("a message uses the user's spelling", async () => {
  const it = service({ externalTrafficPolicy: "Local" });
  const messageIn = async (text: string) => (await findingsOf("invalid-combination", text))[0]?.message;
  expect(await messageIn(spell("typed", { it }))).toContain("external_traffic_policy");
  expect(await messageIn(spell("manifest", { it }))).toContain("externalTrafficPolicy");
});

test("a secret that is not base64 is not printed", async () => {
  const it = manifest("v1", "Secret", "web", { data: { password: "hunter two" } });
  const findings = await findingsOf("invalid-value", spell("kubectl heredoc", { it }));
  expect(findings).toHaveLength(1);
  expect(JSON.stringify(findings)).not.toContain("hunter");
});

test("an API counts as removed from the version that removed it", async () => {
  const text = spell("typed", { it: cronJob("0 3 * * *", "Never", "batch/v1beta1") });
  expect(await levelsOf("removed-api", text, { kubernetesVersion: "1.24" })).toEqual([]);
  expect((await findingsOf("removed-api", text, { kubernetesVersion: "1.25" }))[0]?.help).toContain(
    "kubernetes_cron_job_v1",
  );
});

describe("what the server or the provider lets pass", () => {
  const autoscaler = (spec: object) =>
    manifest("autoscaling/v2", "HorizontalPodAutoscaler", "web", {
      spec: { maxReplicas: 3, scaleTargetRef: { kind: "Deployment", name: "web" }, ...spec },
    });

  test.each(SPELLINGS)("a ratio may be written in thousandths, as %s", async (spelling) => {
    const limiting = (field: string) =>
      spell(spelling, {
        it: manifest("v1", "LimitRange", "a", {
          spec: { limits: [{ type: "Container", [field]: { memory: "1500m" } }] },
        }),
      });
    expect(await levelsOf("memory-in-millibytes", limiting("maxLimitRequestRatio"))).toEqual([]);
    expect(await levelsOf("memory-in-millibytes", limiting("max"))).toEqual(["error"]);
  });

  test.each(SPELLINGS)("the selector of a metric holds any text, as %s", async (spelling) => {
    const metric = { name: "queue", selector: { matchLabels: { "resource|id": "orders/eu" } } };
    const it = autoscaler({
      metrics: [{ type: "External", external: { metric, target: { type: "Value", value: "1" } } }],
    });
    expect(await levelsOf("invalid-label", spell(spelling, { it }))).toEqual([]);
  });

  test("a typed resource does not send a negative minimum", async () => {
    const it = autoscaler({ minReplicas: -1 });
    expect(await levelsOf("invalid-value", spell("typed", { it }))).toEqual([]);
    expect(await levelsOf("invalid-value", spell("manifest", { it }))).toEqual(["error"]);
  });

  test("the server overwrites the name label of a Namespace", async () => {
    const labels = { "kubernetes.io/metadata.name": "my shop" };
    const it = { apiVersion: "v1", kind: "Namespace", metadata: { name: "shop", labels } };
    expect(await levelsOf("invalid-label", spell("kubectl heredoc", { it }))).toEqual([]);
  });

  test("a LimitRange needs no name", async () => {
    const levels = (kind: string) =>
      levelsOf("invalid-combination", spell("kubectl heredoc", { it: manifest("v1", kind, "") }));
    expect(await levels("LimitRange")).toEqual([]);
    expect(await levels("ConfigMap")).toEqual(["error"]);
  });
});
