import { describe, expect, test } from "vitest";
import { findingsOf, levelsOf } from "../support/lint.js";

const PREFIX = "pod-security.kubernetes.io/enforce";
const namespace = (level: string, pinned = "latest") =>
  `resource "kubernetes_namespace_v1" "it" {\nmetadata {\nname = "shop"\nlabels = { "${PREFIX}" = "${level}", "${PREFIX}-version" = "${pinned}" }\n}\n}\n`;
const STRICT = {
  runAsNonRoot: true,
  allowPrivilegeEscalation: false,
  capabilities: { drop: ["ALL"] },
  seccompProfile: { type: "RuntimeDefault" },
};

function pod(spec: object, container: object = {}, annotations: object = {}) {
  const containers = [{ name: "web", image: "nginx", securityContext: STRICT, ...container }];
  const metadata = { name: "web", namespace: "shop", annotations };
  return `resource "kubernetes_manifest" "it" {\nmanifest = ${JSON.stringify({ apiVersion: "v1", kind: "Pod", metadata, spec: { containers, ...spec } })}\n}\n`;
}

const sysctl = (name: string) => pod({ securityContext: { sysctls: [{ name, value: "1" }] } });
const profile = (name: string) => pod({}, {}, { "container.apparmor.security.beta.kubernetes.io/web": name });
const AS_ROOT = pod({ hostUsers: false, securityContext: { runAsUser: 0 } });
const UNMASKED = pod({ hostUsers: false }, { securityContext: { ...STRICT, procMount: "Unmasked" } });
const PROBING = pod({}, { livenessProbe: { tcpSocket: { port: 80, host: "db" } } });

test.each([
  ["a sysctl from 1.37", namespace("baseline") + sysctl("net.ipv4.tcp_notsent_lowat"), "1.37", []],
  ["the same on no named version", namespace("baseline") + sysctl("net.ipv4.tcp_notsent_lowat"), undefined, []],
  ["the same on 1.36", namespace("baseline") + sysctl("net.ipv4.tcp_notsent_lowat"), "1.36", ["error"]],
  [
    "a sysctl from 1.32, pinned before",
    namespace("baseline", "v1.31") + sysctl("net.ipv4.tcp_rmem"),
    "1.34",
    ["error"],
  ],
  ["a sysctl that a later release may allow", namespace("baseline") + sysctl("net.ipv4.tcp_new"), "1.40", []],
  ["an unconfined annotation", namespace("baseline") + profile("unconfined"), undefined, ["error"]],
  ["a local profile", namespace("baseline") + profile("localhost/web"), undefined, []],
  ["root in a user namespace on 1.34", namespace("restricted") + AS_ROOT, "1.34", ["error"]],
  ["the same on 1.35", namespace("restricted") + AS_ROOT, "1.35", []],
  ["the same, pinned to 1.34", namespace("restricted", "v1.34") + AS_ROOT, undefined, ["error"]],
  ["an unmasked /proc on 1.34", namespace("baseline") + UNMASKED, "1.34", ["error"]],
  ["an unmasked /proc on 1.35", namespace("baseline") + UNMASKED, "1.35", []],
  ["the same when restricted", namespace("restricted") + UNMASKED, "1.35", ["error"]],
  ["a probe of another host on 1.34", namespace("baseline") + PROBING, "1.34", ["error"]],
  ["a probe of another host on 1.33", namespace("baseline") + PROBING, "1.33", []],
  ["a probe of another host on no named version", namespace("baseline") + PROBING, undefined, ["warning"]],
  ["a new type of volume", namespace("restricted") + pod({ volumes: [{ name: "a", novel: { a: 1 } }] }), undefined, []],
])("%s", async (_, files, kubernetesVersion, levels) => {
  expect(await levelsOf("pod-security", files, { kubernetesVersion })).toEqual(levels);
});

describe("the provider sends runAsNonRoot = false unasked", () => {
  const typed = (ofPod: string, ofContainer: string) => `${namespace("restricted")}resource "kubernetes_pod_v1" "it" {
    metadata {
      name      = "web"
      namespace = "shop"
    }
    spec {
      security_context { ${ofPod} }
      container {
        name  = "web"
        image = "nginx"
        security_context {
          ${ofContainer}
          allow_privilege_escalation = false
          capabilities { drop = ["ALL"] }
          seccomp_profile { type = "RuntimeDefault" }
        }
      }
    }
  }`;
  const NON_ROOT = "run_as_non_root = true";

  test.each([
    ["for a container", typed(NON_ROOT, "")],
    ["for a pod", typed("fs_group = 1", NON_ROOT)],
  ])("%s", async (_, files) => {
    expect(await findingsOf("pod-security", files)).toMatchObject([
      { level: "error", help: expect.stringContaining("the provider sends false") },
    ]);
  });

  test("but not where it is set, or for a pod's empty block", async () => {
    expect(await levelsOf("pod-security", typed(NON_ROOT, NON_ROOT))).toEqual([]);
    expect(await levelsOf("pod-security", typed("", NON_ROOT))).toEqual([]);
  });
});

test.each([
  ["pods", []],
  ["configmaps", ["warning"]],
])("a MutatingAdmissionPolicy for %s that sets the seccomp profile", async (resource, levels) => {
  const expression = 'Object{spec: Object.spec{securityContext: {"seccompProfile": {"type": "RuntimeDefault"}}}}';
  const rule = { apiGroups: [""], apiVersions: ["v1"], operations: ["CREATE"], resources: [resource] };
  const spec = { matchConstraints: { resourceRules: [rule] }, mutations: [{ applyConfiguration: { expression } }] };
  const files = {
    "main.tf": namespace("restricted") + pod({}, { securityContext: { ...STRICT, seccompProfile: null } }),
    "policy.yaml": JSON.stringify({ kind: "MutatingAdmissionPolicy", metadata: { name: "it" }, spec }),
    ".tfkubelint.yaml": "policies: [policy.yaml]",
  };
  expect(await levelsOf("pod-security", files)).toEqual(levels);
});
