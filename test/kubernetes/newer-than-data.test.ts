import { describe, expect, test } from "vitest";
import { NEWEST_KUBERNETES } from "../../src/kubernetes/api/kinds.js";
import { lintFiles } from "../support/lint.js";
import { deployment, type Manifest, manifest, service, spell } from "../support/spellings.js";

async function rulesFor(it: Manifest, kubernetesVersion?: string) {
  const { findings } = await lintFiles(spell("kubectl heredoc", { it }), { kubernetesVersion });
  return findings.map(({ rule }) => rule);
}

const NEWER: [string, Manifest][] = [
  ["a field of a pod", deployment({}, { evictionResponders: [] })],
  ["a name that another type has too", deployment({ livenessProbe: { httpGet: { port: 80, protocol: "HTTP2" } } })],
  ["a field of a volume", deployment({}, { volumes: [{ name: "a", emptyDir: { mode: 448 } }] })],
  ["another kind of probe", deployment({ livenessProbe: { udpSocket: { port: 80 } } })],
  ["a value", deployment({}, {}, { strategy: { type: "InPlace" } })],
];

describe.each([undefined, "1.99"])("on Kubernetes %s", (version) => {
  test.each(NEWER)("%s may be new", async (_, it) => {
    expect(await rulesFor(it, version)).toEqual([]);
  });

  test("so may a kind", async () => {
    expect(await rulesFor(manifest("v1", "Novelty", "web", {}), version)).toEqual([]);
  });

  test.each<[string, Manifest]>([
    ["a slip", deployment({ comand: ["a"] })],
    ["a singular", deployment({ arg: ["a"] })],
    ["a name of the wrong form", deployment({ pull_always: true })],
    ["a label outside the labels", { ...service(), metadata: { name: "web", namespace: "shop", team: "a" } }],
    ["a slip in a value", deployment({}, {}, { strategy: { type: "ReCreate" } })],
    ["a value of the wrong form", deployment({}, {}, { strategy: { type: "blue-green" } })],
    ["a protocol", deployment({ ports: [{ containerPort: 80, protocol: "HTTP" }] })],
    ["a slip in a kind", manifest("v1", "Configmap", "web", {})],
  ])("%s is a finding", async (_, it) => {
    expect(await rulesFor(it, version)).toEqual(["manifest-schema"]);
  });
});

test.each(NEWER)("%s is a finding on a release that our data has", async (_, it) => {
  expect(await rulesFor(it, NEWEST_KUBERNETES)).toEqual(["manifest-schema"]);
});

test.each<[string, Manifest]>([
  ["a field too far out", deployment({}, {}, { nodeSelector: { a: "b" } })],
  ["a field too far in", deployment({ nodeSelector: { a: "b" } })],
  ["a container's setting in the pod's context", deployment({}, { securityContext: { privileged: true } })],
])("%s is a finding, unless the release is named and newer", async (_, it) => {
  expect(await rulesFor(it)).toEqual(["manifest-schema"]);
  expect(await rulesFor(it, "1.99")).toEqual([]);
});
