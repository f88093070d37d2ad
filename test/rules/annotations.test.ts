import { describe, expect, test } from "vitest";
import { findingsOf, levelsOf } from "../support/lint.js";
import { deployment, ingress, manifest, service, spell, SPELLINGS } from "../support/spellings.js";

const ALB = "alb.ingress.kubernetes.io/";
const NGINX = "nginx.ingress.kubernetes.io/";
const TRAEFIK = "traefik.ingress.kubernetes.io/";

function annotated(object, annotations) {
  return { ...object, metadata: { ...object.metadata, annotations } };
}

const on = (annotations, spec = {}) => annotated(ingress("web", { number: 80 }, spec), annotations);
// An @ in a text stands for a reference only before the label of an object.
const code = (objects) => spell("kubectl yamlencode", objects);

describe("annotation-key", () => {
  test.each(SPELLINGS)("in %s", async (spelling) => {
    const [finding] = await findingsOf("annotation-key", spell(spelling, { it: on({ [`${ALB}target_type`]: "ip" }) }));
    expect(finding?.help).toContain(`${ALB}target-type`);
  });

  test.each([
    [`${ALB}group-name`, `${ALB}group.name`],
    [`${ALB}action.redirect`, `${ALB}actions.redirect`],
    ["ngnix.ingress.kubernetes.io/ssl-redirect", `${NGINX}ssl-redirect`],
    [`${TRAEFIK}router.middleware`, `${TRAEFIK}router.middlewares`],
    ["cert-manager.io/clusterIssuer", "cert-manager.io/cluster-issuer"],
    ["external-dns.alpha.kubernetes.io/hostnames", "external-dns.alpha.kubernetes.io/hostname"],
  ])("%s is a slip of %s", async (key, meant) => {
    expect(await findingsOf("annotation-key", code({ it: on({ [key]: "a" }) }))).toMatchObject([
      { help: `did you mean "${meant}"?` },
    ]);
  });

  test.each([
    { [`${ALB}failover-budget`]: "2" },
    { [`${ALB}wafv3-acl-arn`]: "a" },
    { [`${TRAEFIK}router.entryPoints`]: "web" },
    { [`${ALB}subnet`]: "a", [`${ALB}subnets`]: "a" },
  ])("%j is no finding", async (annotations) => {
    expect(await findingsOf("annotation-key", code({ it: on(annotations) }))).toEqual([]);
  });
});

test.each([
  [`${ALB}scheme`, "public", "internal"],
  [`${ALB}ssl-redirect`, "true", "443"],
  [`${ALB}listen-ports`, "[{HTTP: 80}]", '[{"HTTP": 80}]'],
  [`${ALB}actions.moved`, "redirect", "{}"],
  [`${ALB}tags`, "team=a,prod", "team=a\\,b, env=,"],
  [`${ALB}ip-address-type`, "dual-stack", "ipv6-only"],
  [`${NGINX}proxy-read-timeout`, "60s", ""],
  [`${NGINX}proxy-body-size`, "50MB", "50M"],
  [`${NGINX}enable-cors`, "yes", "True"],
  [`${NGINX}backend-protocol`, "htps", "HTTPS"],
  [`${NGINX}whitelist-source-range`, "10.0.0.0/8 10.1.0.0/16", "10.0.0.0/8, 192.0.2.1,2001:db8::/32"],
  [`${NGINX}auth-tls-secret`, "ca", "shop/ca"],
  [`${TRAEFIK}router.middlewares`, "limit", "limit@file"],
  ["cert-manager.io/duration", "90d", "2160h30m"],
  ["external-dns.alpha.kubernetes.io/ttl", "1 min", "60"],
])("annotation-value: %s takes no %j, but %j", async (key, wrong, right) => {
  const levels = (value) => levelsOf("annotation-value", code({ it: on({ [key]: value }) }));
  expect([await levels(wrong), await levels(right), await levels("${var.x}")]).toEqual([["warning"], [], []]);
});

describe("annotation-ignored", () => {
  const role = { "eks.amazonaws.com/role-arn": "arn:aws:iam::1:role/a" };
  const account = manifest("v1", "ServiceAccount", "web");
  const evict = { "cluster-autoscaler.kubernetes.io/safe-to-evict": "true" };
  const balancer = { "service.beta.kubernetes.io/aws-load-balancer-scheme": "internal" };
  const own = manifest("networking.k8s.io/v1", "IngressClass", "alb", { spec: { controller: "example.com/a" } }, null);
  const login = { [`${NGINX}auth-url`]: "https://login" };

  test.each([
    ["a role on a Deployment", { it: annotated(deployment(), role), account }, ["warning"]],
    ["one map on all objects", { it: annotated(deployment(), role), account: annotated(account, role) }, []],
    ["a pod's key on its Deployment", { it: annotated(deployment(), evict) }, ["warning"]],
    ["a custom resource", { it: annotated(manifest("example.com/v1", "App", "a"), role) }, []],
    ["a Service's key on an Ingress of AWS", { it: on(balancer, { ingressClassName: "alb" }) }, ["warning"]],
    ["the same under Cilium", { it: on(balancer, { ingressClassName: "cilium" }) }, []],
    ["AWS's key on a Service", { it: annotated(service(), { [`${ALB}healthcheck-path`]: "/" }) }, []],
    ["a login of nginx under AWS", { it: on(login, { ingressClassName: "alb" }) }, ["warning"]],
    ["another setting", { it: on({ [`${NGINX}app-root`]: "/a" }, { ingressClassName: "alb" }) }, ["note"]],
    ["both controllers", { it: on({ ...login, [`${ALB}scheme`]: "internal" }, { ingressClassName: "alb" }) }, []],
    ["a class of another controller", { it: on(login, { ingressClassName: "alb" }), own }, []],
  ])("%s", async (_, objects, levels) => {
    expect(await levelsOf("annotation-ignored", code(objects))).toEqual(levels);
  });
});

describe("annotation-target", () => {
  const middleware = manifest("traefik.io/v1alpha1", "Middleware", "rate.limit");

  test.each([
    ["rate.limit", 1],
    ["shop/rate.limit", 1],
    ["shop-rate-limit", 0],
    ["other-rate-limit", 0],
  ])("the Middleware %s", async (name, count) => {
    const it = on({ [`${TRAEFIK}router.middlewares`]: `a@file, ${name}@kubernetescrd` });
    expect(await findingsOf("annotation-target", code({ it, middleware }))).toHaveLength(count);
  });

  test.each([
    ["ssl-redirect", "scheme", 1],
    ["ssl-redirect", "actions.ssl-redirect", 0],
    ["weighted", "actions.wieghted", 1],
    ["rollout-root", "scheme", 0],
    ["api-8080", "scheme", 0],
  ])("the action %s with %s", async (name, key, count) => {
    const it = annotated(ingress(name, { name: "use-annotation" }), { [ALB + key]: "{}" });
    expect(await findingsOf("annotation-target", code({ it }))).toHaveLength(count);
  });
});

test("annotation-value: a pod may be evicted on completion", async () => {
  const pod = annotated(manifest("v1", "Pod", "a"), {
    "cluster-autoscaler.kubernetes.io/safe-to-evict": "on-completion",
  });
  expect(await levelsOf("annotation-value", code({ pod }))).toEqual([]);
});

test("annotation-value: Alibaba Cloud's controller takes other values under AWS's prefix", async () => {
  const redirect = { [`${ALB}ssl-redirect`]: "true" };
  const spec = { controller: "ingress.k8s.alibabacloud/alb" };
  const own = manifest("networking.k8s.io/v1", "IngressClass", "alb", { spec }, null);
  for (const objects of [{ it: on(redirect), own }, { it: on({ ...redirect, [`${ALB}healthcheck-enabled`]: "true" }) }])
    expect(await levelsOf("annotation-value", code(objects))).toEqual([]);
});

test("annotation-value: a long value takes no long time", async () => {
  const it = on({
    "cert-manager.io/duration": `${"1".repeat(200_000)}x`,
    [`${NGINX}proxy-body-size`]: `1${" ".repeat(200_000)}x`,
  });
  expect(await levelsOf("annotation-value", code({ it }))).toEqual(["warning", "warning"]);
});

test.each([
  ['values = [yamlencode({ a = [{ podAnnotations = { "eks.amazonaws.com/role_arn" = "a" } }] })]', 1],
  [String.raw`set = [{ name = "a.annotations.eks\\.amazonaws\\.com/role_arn", value = "a" }]`, 1],
  [String.raw`set = [{ name = "a.annotations.eks\\.amazonaws\\.com/role-arn", value = "a" }]`, 0],
  ['values = [yamlencode({ labels = { "eks.amazonaws.com/role_arn" = "a" } })]', 0],
])("annotation-key: a chart that is not at hand gets %s", async (body, count) => {
  const text = `resource "helm_release" "it" {\n  name = "it"\n  chart = "oci://charts.test/a"\n  ${body}\n}\n`;
  expect(await findingsOf("annotation-key", text)).toHaveLength(count);
});
