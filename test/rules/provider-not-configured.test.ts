import { expect, test } from "vitest";
import { levelsOf } from "../support/lint.js";
import { typedBlock } from "../support/provider-blocks.js";

const provider = (name: string, body: string) => `provider "${name}" {\n${body}\n}\n`;
const KUBERNETES = provider("kubernetes", 'host = "https://shop.example.com"');
const RELEASE = 'resource "helm_release" "it" {\nname = "web"\nchart = "repo/web"\n}\n';
const MANIFEST = 'resource "kubectl_manifest" "it" {\nyaml_body = var.text\n}\n';
const source = (name: string, from: string) =>
  `terraform {\nrequired_providers {\n${name} = { source = "${from}" }\n}\n}\n`;
const call = (body = "") => `module "app" {\nsource = "./app"\n${body}\n}\n`;
const ALIASED = provider("helm", 'alias = "shop"\nkubernetes = { host = "https://shop.example.com" }');

test.each([
  ["no block at all", RELEASE, []],
  ["no block for a new cluster", `${provider("aws", "")}resource "aws_eks_cluster" "it" {}\n${RELEASE}`, ["note"]],
  ["an empty block", KUBERNETES + provider("helm", "") + RELEASE, ["note"]],
  ["both configured", KUBERNETES + provider("helm", "kubernetes {\nhost = var.host\n}") + RELEASE, []],
  [
    "Helm alone is configured",
    provider("helm", "kubernetes = { host = var.host }") + typedBlock("namespace_v1"),
    ["warning"],
  ],
  [
    "an optional path",
    `variable "path" { default = null }\n${provider("kubernetes", "config_path = var.path")}${RELEASE}`,
    [],
  ],
  ["kubectl beside the usual kubeconfig", provider("kubernetes", 'config_path = "~/.kube/config"') + MANIFEST, []],
  [
    "the same through a local",
    `locals { path = pathexpand("~/.kube/config") }\n${provider("kubernetes", "config_path = local.path")}${MANIFEST}`,
    [],
  ],
  ["kubectl beside a host", KUBERNETES + MANIFEST, ["warning"]],
  ["a template needs no cluster", KUBERNETES + RELEASE.replace('resource "helm_release"', 'data "helm_template"'), []],
  ["an alias that is not passed", { "main.tf": ALIASED + call(), "app/main.tf": RELEASE }, ["warning"]],
  [
    "an alias that is passed",
    { "main.tf": ALIASED + call("providers = { helm = helm.shop }"), "app/main.tf": RELEASE },
    [],
  ],
  [
    "a local name of its own",
    source("k8s", "hashicorp/kubernetes") + provider("k8s", "host = var.host") + typedBlock("namespace_v1"),
    [],
  ],
  ["a mistyped block", provider("kubernets", "host = var.host") + typedBlock("namespace_v1"), ["warning"]],
  [
    "a child without the source of kubectl",
    { "main.tf": source("kubectl", "alekc/kubectl") + call(), "app/main.tf": MANIFEST },
    ["error"],
  ],
])("%s", async (_, files, levels) => {
  expect(await levelsOf("provider-not-configured", files)).toEqual(levels);
});
