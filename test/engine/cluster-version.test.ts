import { expect, test } from "vitest";
import type { LintOptions } from "../../src/index.js";
import { application, REMOTE } from "../gitops/support.js";
import { chartYaml, configMap, inFolder, manifestsOf, release } from "../helm/support.js";
import { remoteState, S3 } from "../support/environments.js";
import { type Files, lintFiles } from "../support/lint.js";

/** Kubernetes 1.32 removed this API. */
const FLOW = `resource "kubectl_manifest" "flow" {
  yaml_body = yamlencode({
    apiVersion = "flowcontrol.apiserver.k8s.io/v1beta3"
    kind       = "FlowSchema"
    metadata   = { name = "batch" }
    spec       = { priorityLevelConfiguration = { name = "workload-low" } }
  })
}
`;
const block = (header: string, ...lines: string[]) => `${header} {\n${lines.join("\n")}\n}\n`;
const talksTo = (host: string) => block('provider "kubectl"', `host = ${host}`) + FLOW;
const eks = (version: string) => block('resource "aws_eks_cluster" "c"', `version = ${version}`);
const ON_EKS = talksTo("aws_eks_cluster.c.endpoint");
const HOSTS = eks('"1.31"') + block("locals", 'hosts = { own = aws_eks_cluster.c.endpoint, hub = "https://a" }');

async function verdict(files: Files, options?: LintOptions) {
  const { findings, inferred = [] } = await lintFiles(files, options);
  const versions = inferred.flatMap(({ message }) => /Kubernetes (.*)/.exec(message)?.[1] ?? []);
  return [...findings.map(({ level, rule, workspaces = [] }) => [level, rule, ...workspaces].join(" ")), ...versions];
}

const SERVED = ["note deprecated-api", "1.31"];
const MAY_BE_NEWER = ["note deprecated-api", "1.31, or may run a newer one"];
const REMOVED = ["error removed-api"];
const aks = (more: string) =>
  block('resource "azurerm_kubernetes_cluster" "c"', 'kubernetes_version = "1.31.2"', more) +
  talksTo("azurerm_kubernetes_cluster.c.kube_config[0].host");
const module = (source: string, argument: string) =>
  block('module "c"', `source = "${source}"`, `${argument} = "1.31"`);

test.each([
  ["EKS", eks('"1.31"') + ON_EKS, SERVED],
  ["a number", eks("1.31") + ON_EKS, SERVED],
  ["a number that has lost its 0", eks("1.30") + ON_EKS, REMOVED],
  ["a version that has removed it", eks('"1.32"') + ON_EKS, [...REMOVED, "1.32"]],
  [
    "a cluster that the provider does not talk to",
    eks('"1.31"') + block("locals", 'host = "https://a"') + talksTo("local.host"),
    REMOVED,
  ],
  [
    "a version whose changes are ignored",
    eks('"1.31"\nlifecycle { ignore_changes = [version] }') + ON_EKS,
    MAY_BE_NEWER,
  ],
  ["other changes that are ignored", eks('"1.31"\nlifecycle { ignore_changes = [tags] }') + ON_EKS, SERVED],
  ["its entry in a map", HOSTS + talksTo("local.hosts.own"), SERVED],
  ["another entry of that map", HOSTS + talksTo("local.hosts.hub"), REMOVED],
  ["any entry of that map", HOSTS + talksTo("local.hosts[timestamp()]"), MAY_BE_NEWER],
  ["one of two addresses", HOSTS + talksTo("coalesce(local.hosts.hub, local.hosts.own)"), MAY_BE_NEWER],
  ["an address or none", HOSTS + talksTo('try(local.hosts.own, "")'), SERVED],
  [
    "a module that takes another version",
    module("git::https://git.test/eks", "chart_version") + talksTo("module.c.host"),
    REMOVED,
  ],
  ["AKS", aks('automatic_upgrade_channel = "patch"'), SERVED],
  ["AKS that upgrades itself", aks('automatic_upgrade_channel = "stable"'), MAY_BE_NEWER],
  [
    "GKE",
    block('resource "google_container_cluster" "c"', 'min_master_version = "1.31.1-gke.100"') +
      talksTo('"https://${google_container_cluster.c.endpoint}"'),
    MAY_BE_NEWER,
  ],
  ["a default", block('variable "v"', 'default = "1.31"') + eks("var.v") + ON_EKS, MAY_BE_NEWER],
  [
    "Talos",
    block('data "talos_machine_configuration" "c"', 'kubernetes_version = "v1.31.0"') +
      block('resource "talos_cluster_kubeconfig" "c"') +
      talksTo("talos_cluster_kubeconfig.c.kubernetes_client_configuration.host"),
    SERVED,
  ],
  [
    "a well-known module",
    module("terraform-aws-modules/eks/aws", "kubernetes_version") + talksTo("module.c.cluster_endpoint"),
    SERVED,
  ],
  [
    "another module",
    module("someone/eks/aws", "kubernetes_version") + talksTo("module.c.cluster_endpoint"),
    MAY_BE_NEWER,
  ],
  [
    "a data source",
    module("terraform-aws-modules/eks/aws", "cluster_version") +
      block('data "aws_eks_cluster" "c"', "name = module.c.cluster_name") +
      talksTo("data.aws_eks_cluster.c.endpoint"),
    SERVED,
  ],
  [
    "providers that may talk to different clusters",
    eks('"1.31"') +
      ON_EKS +
      block('provider "kubernetes"', 'config_path = "other"') +
      block('resource "kubernetes_namespace_v1" "n"', 'metadata { name = "n" }'),
    REMOVED,
  ],
])("%s", async (_, text, expected) => {
  expect(await verdict(text)).toEqual(expected);
});

test("the cluster may be in a local module, or in another state", async () => {
  const cluster = eks('"1.31"') + block('output "host"', "value = aws_eks_cluster.c.endpoint");
  const caller = block('module "c"', 'source = "./cluster"') + talksTo("module.c.host");
  expect(await verdict({ "cluster/main.tf": cluster, "main.tf": caller })).toEqual(SERVED);
  const reader =
    remoteState("s3", 'bucket = "b", key = "platform"') + talksTo("data.terraform_remote_state.other.outputs.host");
  expect(await verdict({ "cluster/main.tf": S3 + cluster, "apps/main.tf": reader })).toEqual(SERVED);
});

test("the flag and the config win", async () => {
  const main = eks('"1.31"') + ON_EKS;
  expect(await verdict(main, { kubernetesVersion: "1.33" })).toEqual(REMOVED);
  expect(await verdict({ "main.tf": main, ".tfkubelint.yaml": 'kubernetes-version: "1.33"' })).toEqual(REMOVED);
});

test("each workspace has its own version", async () => {
  const byWorkspace = (dev: string) => eks(`{ dev = "${dev}", prod = "1.31" }[terraform.workspace]`) + ON_EKS;
  expect(await verdict(byWorkspace("1.31"))).toEqual(["note deprecated-api dev prod", "1.31"]);
  expect(await verdict(byWorkspace("1.32"))).toContain("warning removed-api dev");
});

test("a chart sees the version", async () => {
  const chart = {
    "Chart.yaml": chartYaml(),
    "templates/a.yaml": configMap("v: {{ .Capabilities.KubeVersion.Version }}"),
  };
  const provider = block('provider "helm"', "kubernetes = { host = aws_eks_cluster.c.endpoint }");
  const [manifest] = await manifestsOf({
    "main.tf": eks('"1.31"') + provider + release(),
    ...inFolder("chart", chart),
  });
  expect(manifest?.data).toEqual({ v: "v1.31.0" });
});

test.each([
  ['"1.31"', ["note deprecated-api"]],
  ['"1.32"', ["error removed-api"]],
])("what is started by hand may be for the cluster of another root, at %s", async (version, expected) => {
  const { findings } = await lintFiles({
    ...REMOTE,
    "eks/main.tf":
      eks(version) +
      block('provider "kubernetes"', "host = aws_eks_cluster.c.endpoint") +
      block('resource "kubernetes_namespace_v1" "a"', 'metadata { name = "a" }'),
    "argo/app.yaml": application("shop", "apps"),
    "apps/flow.yaml":
      "apiVersion: flowcontrol.apiserver.k8s.io/v1beta3\nkind: FlowSchema\nmetadata: { name: a }\nspec: { priorityLevelConfiguration: { name: a } }\n",
  });
  expect(findings.map(({ level, rule }) => `${level} ${rule}`)).toEqual(expected);
});
