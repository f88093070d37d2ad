import { describe, expect, test } from "vitest";
import { findingsOf, levelsOf } from "../support/lint.js";
import { countsOf, mounting, pod, portsNamed, probedBy, UNKNOWN } from "../support/single-objects.js";
import { manifest, service, spell, SPELLINGS } from "../support/spellings.js";

test.each(SPELLINGS)("one finding for each wrong object, and none for the others, as %s", async (spelling) => {
  const failing = [
    portsNamed("prometheus-metrics"),
    mounting("my_cache", "my_cache"),
    probedBy({ httpGet: { port: 70000 } }),
    service({ type: "ExternalName", externalName: "https://example.com" }),
    manifest("v1", "ConfigMap", "web", { data: { "conf/app.ini": "x" } }),
  ];
  const silent = [portsNamed(UNKNOWN), mounting("cache", `cache-${UNKNOWN}`), probedBy({ httpGet: { port: "http" } })];
  expect(await countsOf("invalid-value", spelling, failing)).toEqual(failing.map(() => 1));
  expect(await countsOf("invalid-value", spelling, silent)).toEqual(silent.map(() => 0));
});

describe("blocks under conditions", () => {
  test("a value that is wrong on one side only is no finding", async () => {
    const port = "port { container_port = var.unknown ? 80 : -1 }";
    expect(await levelsOf("invalid-value", pod(port))).toEqual([]);
  });
});

test("a secret that is not base64 is not printed", async () => {
  const it = manifest("v1", "Secret", "web", { data: { password: "hunter two" } });
  const findings = await findingsOf("invalid-value", spell("kubectl heredoc", { it }));
  expect(findings).toHaveLength(1);
  expect(JSON.stringify(findings)).not.toContain("hunter");
});

describe("what the server or the provider lets pass", () => {
  const autoscaler = (spec: object) =>
    manifest("autoscaling/v2", "HorizontalPodAutoscaler", "web", {
      spec: { maxReplicas: 3, scaleTargetRef: { apiVersion: "apps/v1", kind: "Deployment", name: "web" }, ...spec },
    });

  test("a typed resource does not send a negative minimum", async () => {
    const it = autoscaler({ minReplicas: -1 });
    expect(await levelsOf("invalid-value", spell("typed", { it }))).toEqual([]);
    expect(await levelsOf("invalid-value", spell("manifest", { it }))).toEqual(["error"]);
  });
});

test.each([
  ["v1", "configmap", ["write ConfigMap"]],
  ["v1", "pods", ["write Pod"]],
  ["v1", "Deployment", ["use api_version apps/v1"]],
  ["v1", "ConfigMap", []],
  ["example.com/v1", "configmap", []],
])("labels for %s %s", async (version, kind, helps) => {
  const text = `resource "kubernetes_labels" "it" {\napi_version = "${version}"\nkind = "${kind}"\nmetadata { name = "a" }\nlabels = { a = "b" }\n}\n`;
  expect((await findingsOf("invalid-value", text)).map(({ help }) => help)).toEqual(helps);
});
