import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { render } from "../../src/index.js";
import { type Files, lintFiles, project } from "../support/lint.js";

const PAGE = [...readFileSync("docs/policies.md", "utf8").matchAll(/^```yaml\n(apiVersion[^]*?)^```/gm)].map(
  ([, text]) => text,
);

function lintUnder(policies: string, files: Files, config = "") {
  const own = typeof files === "string" ? { "main.tf": files } : files;
  return lintFiles({ ...own, "policies/all.yaml": policies, ".tfkubelint.yaml": `policies: [policies]\n${config}` });
}

async function found(...inputs: Parameters<typeof lintUnder>) {
  const { findings, errors } = await lintUnder(...inputs);
  expect(errors).toEqual([]);
  return findings
    .filter(({ rule }) => rule.startsWith("policy/"))
    .map(({ rule, level, location }) => `${location.line} ${level} ${rule}`);
}

const deployment = (image: string, limits = 'memory = "1Gi"') => `variable "tag" {}
resource "kubernetes_deployment_v1" "web" {
  metadata { name = "web" }
  spec {
    selector { match_labels = { app = "web" } }
    template {
      metadata { labels = { app = "web" } }
      spec {
        container {
          name  = "web"
          image = ${image}
          resources { limits = { ${limits} } }
        }
      }
    }
  }
}`;
const namespace = (labels: string) =>
  `variable "labels" {}\nresource "kubernetes_namespace_v1" "shop" {\n  metadata {\n    name = "shop"\n    labels = ${labels}\n  }\n}\n`;
const service = (space: string) => `resource "kubernetes_manifest" "web" {
  manifest = { apiVersion = "v1", kind = "Service", metadata = { name = "web", namespace = "${space}" }, spec = {
    type = "LoadBalancer", ports = [{ port = 80 }] } }
}`;
const release = (version: string) =>
  `resource "helm_release" "web" {\n  name = "web"\n  chart = "web"\n  repository = "https://charts.example.com"\n  ${version}\n}`;
const OURS = '"registry.example.com/web:1"';

function policy(expression: string, more = "") {
  return `apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: { name: own }
spec:
  matchConstraints:
    resourceRules: [{ apiGroups: ["*"], apiVersions: ["*"], operations: [CREATE], resources: ["*"] }]
  validations: [{ expression: '${expression}' }]
  ${more}\n`;
}
const binding = (spec: string) =>
  `---\n{ apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, metadata: { name: own }, spec: { policyName: own, ${spec} } }\n`;

describe("the policies in the manual", () => {
  test("are five", () => expect(PAGE).toHaveLength(5));

  test.each([
    [
      "11 error policy/our-registry",
      deployment('"docker.io/nginx:${var.tag}"'),
      deployment('"registry.example.com/web:${var.tag}"'),
    ],
    ["12 error policy/memory-limits", deployment(OURS, 'cpu = "1"'), deployment(OURS)],
    ["5 error policy/has-an-owner", namespace('{ team = "a" }'), namespace('{ owner = "a" }')],
    ["3 error policy/no-load-balancers", service("shop"), service("ingress")],
    ["5 error policy/pinned-charts", release('version = "~> 1.2"'), release('version = "1.2.3"')],
    ["1 error policy/pinned-charts", release(""), release("version = terraform.workspace")],
  ])("%s", async (finding, failing, passing) => {
    expect(await found(PAGE.join("---\n"), failing)).toEqual([finding]);
    expect(await found(PAGE.join("---\n"), passing)).toEqual([]);
  });

  test("an unknown value is no finding", async () => {
    expect(await found(PAGE.join("---\n"), deployment("var.tag"))).toEqual([]);
    expect(await found(PAGE.join("---\n"), namespace('merge(var.labels, { team = "a" })'))).toEqual([]);
  });
});

describe("a policy", () => {
  const SHOP = namespace('{ team = "a" }');

  test.each([
    ['"team" in object.metadata.labels && size(object.metadata.labels) == 2', 0],
    ['object.metadata.labels.exists_one(key, key == "owner")', 1],
    ['object.metadata.labels.?team.orValue("") == "b"', 1],
    ['object.metadata.labels.owner == "a"', 1],
    ['object.metadata.uid == "a" || object.metadata.labels.owner == "a"', 0],
    ['quantity("1Gi").isLessThan(quantity("1G"))', 1],
    ['sets.contains(["a"], [object.metadata.name])', 1],
    ['sets.contains(["shop"], [object.metadata.name])', 0],
    ['url(object.metadata.labels.team).getHost() == ""', 1],
    ['object.kind == "Namespace" || request.userInfo.username == "admin"', 0],
  ])("%s", async (expression, count) => {
    expect(await found(policy(expression), SHOP)).toHaveLength(count);
  });

  test("may have an expression in quotes over several lines that are not indented", async () => {
    const lines = `validations:\n    - expression: "object.kind == 'a' ||\n    'x\n  y' != 'x y'"\n      message: 'one\n      two'`;
    const { findings } = await lintUnder(policy("").replace(/validations: .*/, lines), SHOP);
    expect(findings).toMatchObject([{ message: expect.stringMatching(/one two$/), related: [{ line: 8 }] }]);
  });

  test("may ignore its errors", async () => {
    expect(await found(policy('object.metadata.labels.owner == "a"', "failurePolicy: Ignore"), SHOP)).toEqual([]);
  });

  test("sees the namespace that is made here", async () => {
    const owned = policy('object.kind == "Namespace" || "owner" in namespaceObject.metadata.labels');
    expect(await found(owned, SHOP + service("shop"))).toHaveLength(1);
    expect(await found(owned, SHOP + service("other"))).toEqual([]);
  });

  test("takes its level and its parameters from a binding", async () => {
    const withTeam = (team: string) =>
      policy("object.metadata.labels.team == params.data.team", "paramKind: { apiVersion: v1, kind: ConfigMap }") +
      binding("validationActions: [Warn], paramRef: { name: teams }") +
      `---\n{ apiVersion: v1, kind: ConfigMap, metadata: { name: teams }, data: { team: ${team} } }`;
    expect(await found(withTeam("b"), SHOP)).toEqual(["5 warning policy/own"]);
    expect(await found(withTeam("a"), SHOP)).toEqual([]);
  });

  test("takes levels and suppressions like a rule", async () => {
    expect(await found(policy("false"), SHOP, "rules: { policy/own: note }")).toEqual(["2 note policy/own"]);
    expect(await found(policy("false"), SHOP, "rules: { admission-policy: off }")).toEqual([]);
    const { findings } = await lintUnder(
      policy("false"),
      SHOP.replace("resource", "# tfkubelint-ignore policy/own\nresource"),
    );
    expect(findings).toEqual([]);
  });

  test("that does not compile is an error at its line", async () => {
    const { errors } = await lintUnder(policy("object.kind =="), SHOP);
    expect(errors).toMatchObject([
      { location: { file: "policies/all.yaml", line: 7 }, message: expect.stringContaining("does not compile") },
    ]);
  });

  test("judges the known items of a list beside those that are not known", async () => {
    const images = policy('object.spec.template.spec.containers.map(c, c.image).all(image, image == "web:1")');
    expect(await found(images, deployment('"other:${var.tag}"'))).toHaveLength(1);
    expect(await found(images, deployment('"web:${var.tag}"'))).toEqual([]);
  });

  test("computes a variable once, however often a loop reads it", async () => {
    const looping = policy(
      "lists.range(2000).all(i, variables.sum > i)",
      "variables: [{ name: sum, expression: 'lists.range(2000).sum()' }]",
    );
    expect(await found(looping, SHOP)).toEqual([]);
  });

  test("shows no key of a secret map in its message", async () => {
    const keys = `'object.metadata.labels.map(key, key).join()'`;
    const telling = policy("false").replace("}]\n  \n", `, messageExpression: ${keys} }]\n`);
    const messageFor = async (labels: string) => (await lintUnder(telling, namespace(labels))).findings[0]?.message;
    expect(await messageFor('{ hunter2 = "a" }')).toContain("hunter2");
    expect(await messageFor('sensitive({ hunter2 = "a" })')).toContain("failed expression");
  });

  test("shows no secret in its message", async () => {
    const telling = policy("false").replace("}]\n  \n", ", messageExpression: object.metadata.labels.team }]\n");
    const result = await lintUnder(telling, namespace('{ team = sensitive("hunter2hunter2") }'));
    expect(result.findings).toHaveLength(1);
    expect(JSON.stringify(result)).not.toContain("hunter2");
  });
});

describe("a policy that cannot be evaluated makes the run incomplete", () => {
  const SHOP = namespace('{ team = "a" }');
  const PARAMETERS = "paramKind: { apiVersion: v1, kind: ConfigMap }";
  const BY_USER = `matchConditions: [{ name: user, expression: 'request.userInfo.username != "admin"' }]`;

  test.each(["policy/own", "admission-policy"])("but not where %s is off", async (id) => {
    const { errors } = await lintUnder(policy("false", BY_USER), SHOP, `rules: { ${id}: off }`);
    expect(errors).toEqual([]);
  });

  test.each([
    ["asks the authorizer", policy('authorizer.group("").resource("pods").check("get").allowed()')],
    ["request.userInfo", policy("false", BY_USER)],
    ["calls math.greatest()", policy("math.greatest(1, 2) == 2")],
    ["(string, int)", policy("object.metadata.name > 1")],
    ["past the limit", policy("lists.range(2000).all(a, lists.range(2000).all(b, true))")],
    ["its parameters", policy('params.data.team == "a"', PARAMETERS)],
    [
      "its parameters",
      policy("false", PARAMETERS) +
        binding("validationActions: [Deny], paramRef: { name: none, parameterNotFoundAction: Allow }"),
    ],
  ])("%s", async (cause, policies) => {
    const { errors, findings } = await lintUnder(policies, SHOP);
    expect(findings).toEqual([]);
    expect(errors).toMatchObject([
      { location: { file: "policies/all.yaml" }, message: expect.stringContaining(cause) },
    ]);
  });

  test("but not if the object passes anyway, or only a value is unknown", async () => {
    expect(await found(policy("true", BY_USER), SHOP)).toEqual([]);
    expect(await found(policy("isURL(object.metadata.labels.team)"), namespace("var.labels"))).toEqual([]);
  });
});

describe("a MutatingAdmissionPolicy comes first", () => {
  const SHOP = namespace('{ team = "a" }');
  const OWNED = policy('"owner" in object.metadata.labels');
  const mutation = (patch: string, expression: string, resource = "namespaces") => `---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicy
metadata: { name: default }
spec:
  matchConstraints:
    resourceRules: [{ apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [${resource}] }]
  mutations: [{ ${patch}: { expression: '${expression}' } }]\n`;
  const setting = (label: string) => `Object{metadata: Object.metadata{labels: {"${label}": "x"}}}`;
  const adding = (path: string) => `[JSONPatch{op: "add", path: ${path}, value: "x"}]`;

  test.each([
    [mutation("applyConfiguration", setting("owner")), 0],
    [mutation("applyConfiguration", setting("other")), 1],
    [mutation("applyConfiguration", setting("owner"), "pods"), 1],
    [mutation("jsonPatch", adding('"/metadata/labels/owner"')), 0],
    [mutation("jsonPatch", adding('"/metadata/labels/" + jsonpatch.escapeKey("owner")')), 0],
    [mutation("jsonPatch", adding('"/metadata/annotations/owner"')), 1],
    [mutation("jsonPatch", "variables.patches"), 0],
  ])("%#", async (mutating, count) => {
    expect(await found(OWNED + mutating, SHOP)).toHaveLength(count);
  });
});

test.each([
  ["namespaces", "5 note policy/own"],
  ["pods", "5 error policy/own"],
])("a mutating webhook for %s", async (resource, finding) => {
  const rule = `{ apiGroups = [""], apiVersions = ["v1"], operations = ["CREATE"], resources = ["${resource}"] }`;
  const webhook = `resource "kubernetes_manifest" "hook" {
    manifest = { apiVersion = "admissionregistration.k8s.io/v1", kind = "MutatingWebhookConfiguration", webhooks = [{ rules = [${rule}] }] }\n}`;
  const owned = policy('object.kind != "Namespace" || "owner" in object.metadata.labels');
  expect(await found(owned, namespace('{ team = "a" }') + webhook)).toEqual([finding]);
});

test("a label that kubernetes_labels adds to a namespace may be there", async () => {
  const owned = policy('object.kind == "Namespace" || "owner" in namespaceObject.metadata.labels');
  const adding = (key: string) =>
    `${namespace('{ team = "a" }') + service("shop")}\nresource "kubernetes_labels" "it" {\napi_version = "v1"\nkind = "Namespace"\nmetadata { name = "shop" }\nlabels = { ${key} = "a" }\n}`;
  expect(await found(owned, adding("owner"))).toEqual([]);
  expect(await found(owned, adding("other"))).toHaveLength(1);
});

test.each([
  ['!("token" in object.data)', 'data = { token = "hunter2" }', 1],
  ['!("token" in object.data)', 'data = { other = "hunter2" }', 0],
  ['object.data.token == ""', 'data = { token = "hunter2" }', 0],
  ["has(object.data)", "", 1],
  ["has(object.data)", 'data_wo = { token = "hunter2" }', 0],
])("a policy sees the keys of a Secret: %s with %s", async (expression, data, count) => {
  const secret = `resource "kubernetes_secret_v1" "it" {\nmetadata { name = "it" }\n${data}\n}`;
  expect(await found(policy(expression), secret)).toHaveLength(count);
});

test("render can mark unknowns and secrets, so that they are not taken for text", async () => {
  const files = namespace('merge(var.labels, { a = "x-${terraform.workspace}${uuid()}", b = sensitive("hunter2") })');
  const { objects } = await render({ ...project(files), unknowns: "marked" });
  expect(objects[0]?.manifest).toMatchObject({
    metadata: { labels: { a: { $unknown: expect.any(String) }, b: { $sensitive: true }, $open: true } },
  });
});

test.each([
  ["key: team, operator: In, values: [a, b]", 1],
  ["key: team, operator: In, values: [b]", 0],
  ["key: team, operator: NotIn, values: [b]", 1],
  ["key: team, operator: NotIn, values: [a]", 0],
  ["key: other, operator: NotIn, values: [a]", 1],
  ["key: team, operator: Exists", 1],
  ["key: other, operator: Exists", 0],
  ["key: team, operator: DoesNotExist", 0],
  ["key: other, operator: DoesNotExist", 1],
])("a binding that selects %s gives %d findings", async (expression, count) => {
  const selecting = binding(
    `validationActions: [Deny], matchResources: { objectSelector: { matchExpressions: [{ ${expression} }] } }`,
  );
  expect(await found(policy("false") + selecting, namespace('{ team = "a" }'))).toHaveLength(count);
});
