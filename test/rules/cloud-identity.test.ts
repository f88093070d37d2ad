import { describe, expect, onTestFinished, test, vi } from "vitest";
import { Field } from "../../src/kubernetes/model/field.js";
import { levelsOf } from "../support/lint.js";

const levels = (files) => levelsOf("cloud-identity", files);
const WEB = "sts:AssumeRoleWithWebIdentity";

function account(key, value, namespace = '"shop"') {
  return `variable "issuer" {}\nresource "kubernetes_service_account_v1" "web" {
  metadata {
    name = "web"
    namespace = ${namespace}
    annotations = { "${key}" = ${value} }
  }
}\n`;
}

const role = (policy) => `resource "aws_iam_role" "web" {\n  name = "web"\n  assume_role_policy = ${policy}\n}\n`;
const statement = (operator, subject) =>
  `{ "Effect": "Allow", "Action": "${WEB}", "Condition": { "${operator}": { "\${var.issuer}:aud": "sts", "\${var.issuer}:sub": "${subject}" } } }`;
const POLICIES = {
  jsonencode: (...test) => role(`jsonencode({ Statement = [${statement(...test)}] })`),
  heredoc: (...test) => role(`<<JSON\n{ "Statement": [${statement(...test)}] }\nJSON`),
  document: (operator, subject) => `${role("data.aws_iam_policy_document.web.json")}
data "aws_iam_policy_document" "web" {
  statement {
    actions = ["${WEB}"]
    condition {
      test = "${operator}"
      variable = "\${var.issuer}:sub"
      values = ["${subject}"]
    }
  }
}\n`,
};
const ARN = "eks.amazonaws.com/role-arn";
const WITH_ROLE = account(ARN, "aws_iam_role.web.arn");
const WRONG = POLICIES.jsonencode("StringEquals", "system:serviceaccount:default:web");

describe.each(Object.entries(POLICIES))("a trust policy as %s", (_, policy) => {
  test.each([
    ["StringEquals", "system:serviceaccount:shop:web", []],
    ["StringEquals", "system:serviceaccount:shop:api", ["warning"]],
    ["StringEquals", "shop:web", ["warning"]],
    ["StringEquals", "system:serviceaccount:shop:*", ["warning"]],
    ["StringLike", "system:serviceaccount:*:w?b", []],
    ["StringLike", "system:serviceaccount:edge:*", ["warning"]],
    ["StringNotEquals", "system:serviceaccount:shop:api", []],
    ["StringEquals", "system:serviceaccount:${var.issuer}:web", []],
  ])("%s %s", async (operator, subject, expected) => {
    expect(await levels(WITH_ROLE + policy(operator, subject))).toEqual(expected);
  });
});

test("any statement may admit the account, also one that is not seen", async () => {
  const others = statement("StringEquals", "system:serviceaccount:shop:api");
  for (const more of [`[{ Action = "sts:*" }]`, "var.issuer"])
    expect(await levels(WITH_ROLE + role(`jsonencode({ Statement = concat([${others}], ${more}) })`))).toEqual([]);
});

test("the role may be named by an ARN that is put together, and the account come from a chart", async () => {
  expect(await levels(account(ARN, '"arn:aws:iam::${var.issuer}:role/web"') + WRONG)).toEqual(["warning"]);
  expect(await levels(account(ARN, 'try(aws_iam_role.web.arn, "")') + WRONG)).toEqual(["warning"]);
  expect(await levels(account(ARN, "coalesce(var.issuer, aws_iam_role.web.arn)") + WRONG)).toEqual([]);
  expect(await levels(account(ARN, '"arn:aws:iam::111122223333:role/web"') + WRONG)).toEqual([]);
  const files = {
    "main.tf": `variable "issuer" {}\n${WRONG}resource "helm_release" "web" {
  name = "web"
  namespace = "shop"
  chart = "./chart"
  set = [{ name = "role", value = aws_iam_role.web.arn }]
}\n`,
    "chart/Chart.yaml": "apiVersion: v2\nname: web\nversion: 1.0.0\n",
    "chart/templates/a.yaml": `apiVersion: v1\nkind: ServiceAccount\nmetadata:\n  name: web\n  annotations:\n    ${ARN}: {{ .Values.role | quote }}\n`,
  };
  expect(await levels(files)).toEqual(["warning"]);
});

test.each([
  ["web", "shop", '["sts:AssumeRole", "sts:TagSession"]', []],
  ["web", "shop", '"sts:AssumeRole"', ["warning"]],
  ["Web", "shop", '"sts:*"', ["warning"]],
  ["web", "default", '"sts:*"', ["note"]],
  ["ebs-csi-controller-sa", "shop", '"sts:*"', []],
])("Pod Identity for %s in %s with %s", async (name, namespace, actions, expected) => {
  const trust = role(
    `jsonencode({ Statement = [{ Action = ${actions}, Principal = { Service = "pods.eks.amazonaws.com" } }] })`,
  );
  const association = `resource "aws_eks_pod_identity_association" "web" {
  service_account = "${name}"
  namespace = "${namespace}"
  role_arn = aws_iam_role.web.arn
}\n`;
  expect(await levels(account("a", '"b"') + trust + association)).toEqual(expected);
});

describe("Google", () => {
  const unread = (input) => `module "a" {\n  source = "a/b/c"\n  ${input}\n}\n`;
  const base = `${account("iam.gke.io/gcp-service-account", "google_service_account.web.email")}resource "google_service_account" "web" {}\n`;
  const grant = (subject, label = "web", type = "service_account") => `resource "google_${type}_iam_member" "${label}" {
  ${type === "project" ? "" : "service_account_id = google_service_account.web.name"}
  role = "roles/iam.workloadIdentityUser"
  member = "serviceAccount:\${var.issuer}.svc.id.goog[${subject}]"
}\n`;

  test.each([
    ["the right member", grant("shop/web"), []],
    ["another member", grant("default/web"), ["warning"]],
    ["no grant here", "", []],
    ["a grant on the project", grant("default/web") + grant("shop/web", "all", "project"), []],
    ["a module that is not at hand", grant("default/web") + unread("a = 1"), ["warning"]],
    ["such a module that gets the identity", grant("default/web") + unread("a = google_service_account.web.id"), []],
  ])("%s", async (_, grants, expected) => {
    expect(await levels(base + grants)).toEqual(expected);
  });
});

describe("Azure", () => {
  const base = (
    subject,
  ) => `${account("azure.workload.identity/client-id", "azurerm_user_assigned_identity.web.client_id")}
resource "azurerm_user_assigned_identity" "web" {}
resource "azurerm_federated_identity_credential" "web" {
  parent_id = azurerm_user_assigned_identity.web.id
  subject = "system:serviceaccount:${subject}"
}\n`;
  const pod = (map) => `resource "kubernetes_pod_v1" "web" {
  metadata {
    name = "web"
    namespace = "shop"
    ${map} = { "azure.workload.identity/use" = "true" }
  }
  spec { service_account_name = "web" }
}\n`;

  test.each([
    ["shop:web", pod("labels"), []],
    ["shop:api", "", ["warning"]],
    ["shop:web", pod("annotations"), ["warning"]],
  ])("%s (%#)", async (subject, pods, expected) => {
    expect(await levels(base(subject) + pods)).toEqual(expected);
  });
});

test.each([
  ['"system:serviceaccount:shop:web"', []],
  ["var.issuer", []],
  ['"system:serviceaccount:shop:jobs"', ["warning"]],
])("a second condition with the same test and variable adds %s", async (subject, expected) => {
  const second = `condition {\n test = "StringEquals"\n variable = "\${var.issuer}:sub"\n values = [${subject}]\n }\n`;
  const dynamic = `dynamic "condition" {\n for_each = var.issuer\n ${second.replace("condition", "content")} }\n`;
  const policy = POLICIES.document("StringEquals", "system:serviceaccount:shop:api");
  for (const block of [second, dynamic])
    expect(await levels(WITH_ROLE + policy.replace("condition {", () => `${block}condition {`))).toEqual(expected);
});

test("a role may get its policy, or its Pod Identity association, elsewhere", async () => {
  const ignoring = WRONG.replace(/\}\n$/, "lifecycle { ignore_changes = [assume_role_policy] }\n}\n");
  const forPods = role(
    'jsonencode({ Statement = [{ Action = "sts:AssumeRole", Principal = { Service = "pods.eks.amazonaws.com" } }] })',
  );
  for (const text of [ignoring, forPods]) expect(await levels(WITH_ROLE + text)).toEqual([]);
});

test("a thousand associations are not each compared with every account", async () => {
  const files = `locals {
    teams = toset([for pair in setproduct(range(25), range(40)) : "team-\${pair[0]}-\${pair[1]}"])
  }
  resource "kubernetes_service_account_v1" "a" {
    for_each = local.teams
    metadata {\n name = "web"\n namespace = each.key\n }
  }
  resource "aws_eks_pod_identity_association" "a" {
    for_each = local.teams
    service_account = "web"
    namespace = each.key
  }\n`;
  const compare = vi.spyOn(Field.prototype, "compare");
  onTestFinished(() => compare.mockRestore());
  expect(await levels(files)).toEqual([]);
  expect(compare.mock.calls.length).toBeLessThan(100_000);
});
