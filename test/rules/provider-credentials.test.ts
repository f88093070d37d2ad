import { expect, test } from "vitest";
import { findingsOf, levelsOf, requiring } from "../support/lint.js";
import { typedBlock } from "../support/provider-blocks.js";

const provider = (body: string, name = "kubernetes") =>
  `provider "${name}" {\n${body}\n}\n${typedBlock("namespace_v1")}`;
const authority = (value: string, more = "") =>
  `resource "azurerm_kubernetes_cluster" "it" {}\n${provider(`cluster_ca_certificate = ${value}\n${more}`)}`;
const AKS = "azurerm_kubernetes_cluster.it.kube_config.0.cluster_ca_certificate";
const EKS = 'module "eks" {\nsource = "terraform-aws-modules/eks/aws"\n}\n';
const ALPHA = 'api_version = "client.authentication.k8s.io/v1alpha1"';
const token = (name: string) =>
  `${EKS}data "aws_eks_cluster_auth" "it" {\nname = ${name}\n}\n${provider("host = module.eks.cluster_endpoint\ntoken = data.aws_eks_cluster_auth.it.token")}`;

test.each([
  ["not decoded", authority(AKS), ["error"]],
  ["decoded once", authority(`base64decode(${AKS})`), []],
  [
    "decoded twice, through a local",
    `locals { pem = base64decode(${AKS}) }\n${authority("base64decode(local.pem)")}`,
    ["error"],
  ],
  ["a client's key", provider(`client_key = ${AKS.replace("cluster_ca_certificate", "client_key")}`), ["error"]],
  [
    "one that may be empty, beside a token",
    provider(`token = var.token\nclient_key = ${AKS.replace("cluster_ca_certificate", "client_key")}`),
    [],
  ],
  ["a variable may be either", authority("var.certificate"), []],
  ["a module's output", EKS + authority("module.eks.cluster_certificate_authority_data"), ["error"]],
  [
    "PEM that is decoded",
    `resource "kind_cluster" "it" {}\n${authority("base64decode(kind_cluster.it.cluster_ca_certificate)")}`,
    ["error"],
  ],
  ["insecure beside a certificate", authority(`base64decode(${AKS})`, "insecure = true"), ["error"]],
  [
    "v1alpha1 in Helm 3",
    requiring("3.0.2", "helm") + provider(`kubernetes = { exec = { ${ALPHA} } }`, "helm"),
    ["error"],
  ],
  [
    "v1alpha1 in Helm 2.5",
    requiring("2.5.1", "helm") + provider(`kubernetes {\nexec {\n${ALPHA}\n}\n}`, "helm"),
    ["note"],
  ],
  ["arguments in the command", provider('exec {\ncommand = "aws eks get-token"\n}'), ["error"]],
  ["a token by a fixed name", token('"shop"'), ["warning"]],
  ["a token that waits for the cluster", token("module.eks.cluster_name"), []],
])("%s", async (_, files, levels) => {
  expect(await levelsOf("provider-credentials", files)).toEqual(levels);
});

test("a key and a token are not printed, wherever they are written", async () => {
  const key = Buffer.from("-----BEGIN PRIVATE KEY-----").toString("base64");
  const findings = await findingsOf("provider-credentials", {
    "main.tf": `variable "key" {}\n${provider('kubernetes = { client_key = var.key, token = "hunter2-token" }', "helm")}`,
    "terraform.tfvars": `key = "${key}"\n`,
  });
  expect(findings).toHaveLength(1);
  expect(JSON.stringify(findings)).toContain("client_key = var.key");
  expect(JSON.stringify(findings)).not.toMatch(new RegExp(`hunter2|${key}`));
});

test.each([
  ["gavinbunney", "1.14.0", "note"],
  ["gavinbunney", "1.19.0", "error"],
  ["gavinbunney", ">= 1.14.0", "warning"],
  ["alekc", "2.1.3", "error"],
])("v1alpha1 in %s/kubectl %s", async (owner, version, level) => {
  const required = requiring(version, "kubectl").replace("hashicorp", owner);
  expect(await levelsOf("provider-credentials", required + provider(`exec {\n${ALPHA}\n}`, "kubectl"))).toEqual([
    level,
  ]);
});
