import { describe, expect, test } from "vitest";
import { levelsOf } from "../support/lint.js";
import { countsOf, UNKNOWN } from "../support/single-objects.js";
import { manifest, service, spell, SPELLINGS } from "../support/spellings.js";

const labelled = (labels: object) => ({ ...service(), metadata: { name: "web", namespace: "shop", labels } });

test.each(SPELLINGS)("one finding for each wrong object, and none for the others, as %s", async (spelling) => {
  const failing = [
    labelled({ owner: "a@example.com" }),
    labelled({ image: `nginx:${UNKNOWN}` }),
    labelled({ "a/b/c": "x" }),
  ];
  const silent = [labelled({ "example.com/Owner": "Team_A.1" }), labelled({ owner: "" }), labelled({ owner: UNKNOWN })];
  expect(await countsOf("invalid-label", spelling, failing)).toEqual(failing.map(() => 1));
  expect(await countsOf("invalid-label", spelling, silent)).toEqual(silent.map(() => 0));
});

describe("what the server or the provider lets pass", () => {
  const autoscaler = (spec: object) =>
    manifest("autoscaling/v2", "HorizontalPodAutoscaler", "web", {
      spec: { maxReplicas: 3, scaleTargetRef: { kind: "Deployment", name: "web" }, ...spec },
    });

  test.each(SPELLINGS)("the selector of a metric holds any text, as %s", async (spelling) => {
    const metric = { name: "queue", selector: { matchLabels: { "resource|id": "orders/eu" } } };
    const it = autoscaler({
      metrics: [{ type: "External", external: { metric, target: { type: "Value", value: "1" } } }],
    });
    expect(await levelsOf("invalid-label", spell(spelling, { it }))).toEqual([]);
  });

  test("the server overwrites the name label of a Namespace", async () => {
    const labels = { "kubernetes.io/metadata.name": "my shop" };
    const it = { apiVersion: "v1", kind: "Namespace", metadata: { name: "shop", labels } };
    expect(await levelsOf("invalid-label", spell("kubectl heredoc", { it }))).toEqual([]);
  });
});

test.each([
  ["enforce", "restrictive", "Namespace", ["error"]],
  ["warn", "Baseline", "Namespace", ["error"]],
  ["audit-version", "1.30", "Namespace", ["error"]],
  ["enforce", "restricted", "Namespace", []],
  ["audit-version", "v1.30", "Namespace", []],
  ["enforce", UNKNOWN, "Namespace", []],
  ["enforce", "restrictive", "ConfigMap", []],
])("the Pod Security label %s = %s of a %s", async (mode, value, kind, levels) => {
  const labels = { [`pod-security.kubernetes.io/${mode}`]: value };
  const it = { apiVersion: "v1", kind, metadata: { name: "shop", labels } };
  const writer = `resource "kubernetes_labels" "it" {\napi_version = "v1"\nkind = "${kind}"\nmetadata { name = "shop" }\nlabels = ${JSON.stringify(labels)}\n}\n`;
  expect(await levelsOf("invalid-label", spell("kubectl heredoc", { it }))).toEqual(levels);
  expect(await levelsOf("invalid-label", writer)).toEqual(levels);
});
