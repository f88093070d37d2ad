/** Each file with the texts that it may have. The first is the one that a test starts from. */
export type Variants = Record<string, readonly string[]>;

const configMap = (label: string, name: string) =>
  `resource "kubernetes_config_map_v1" "${label}" {\n  metadata {\n    name = ${name}\n  }\n}\n`;
export const manifest = (expression: string) =>
  `resource "kubernetes_manifest" "it" {\n  manifest = ${expression}\n}\n`;
const configMapYaml = (name: string) =>
  `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\n  namespace: default\n`;
const call = (name: string) => `module "app" {\n  source = "../modules/app"\n  name = ${name}\n}\n`;
const release = (source: string) =>
  `resource "helm_release" "it" {\n  name = "it"\n  ${source}\n  values = [yamlencode({ size = 1 })]\n}\n`;
const lock = (version: string) =>
  `provider "registry.terraform.io/hashicorp/kubernetes" {\n  version = "${version}"\n}\n`;
const policy = (expression: string) => `apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: { name: ours }
spec:
  matchConstraints:
    resourceRules: [{ apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [configmaps] }]
  validations: [{ expression: '${expression}' }]
`;
const definition = (type: string) => `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: { name: widgets.example.com }
spec:
  group: example.com
  scope: Cluster
  names: { kind: Widget, plural: widgets }
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties: { spec: { type: object, properties: { size: { type: ${type} } } } }
`;
const CONFIG = "crds: [crds]\npolicies: [policies]\n";

/** A repository whose roots read something of every kind. */
export const VARIANTS: Variants = {
  ".tfkubelint.yaml": [CONFIG, `${CONFIG}rules: { invalid-name: warning }\n`, `${CONFIG}exclude: [b]\n`],
  ".gitignore": ["", "yaml/\n"],
  "a/main.tf": [call('"a"'), call('"A_"'), "locals {}\n", "locals {\n"],
  "a/unversioned.tf": [configMap("old", '"old"').replace("_v1", "")],
  "a/.terraform.lock.hcl": [lock("2.38.0"), lock("3.0.0")],
  "b/main.tf": [`variable "name" {}\n${call("var.name")}`, call('"b"')],
  "b/terraform.tfvars": ['name = "b"\n', 'name = "B_"\n'],
  "modules/app/main.tf": [
    `variable "name" {}\n${configMap("it", "var.name")}`,
    `variable "name" {}\n# tfkubelint-ignore: invalid-name\n${configMap("it", "var.name")}`,
  ],
  "modules/app/more.tf": ["", configMap("more", '"More_"')],
  "yaml/main.tf": [manifest('yamldecode(file("../shared/one.yaml"))')],
  "listing/main.tf": [
    `resource "kubectl_manifest" "all" {\n  for_each = fileset("../shared", "**/*.yaml")\n  yaml_body = file("../shared/\${each.key}")\n}\n`,
  ],
  "shared/one.yaml": [configMapYaml("one"), configMapYaml("One_")],
  "shared/deep/two.yaml": [configMapYaml("Two_"), configMapYaml("two")],
  "widget/main.tf": [
    manifest('{ apiVersion = "example.com/v1", kind = "Widget", metadata = { name = "w" }, spec = { size = "big" } }'),
  ],
  "crds/.keep": [""],
  "crds/widget.yaml": [definition("string"), definition("integer")],
  "policies/.keep": [""],
  "policies/ours.yaml": [policy("true"), policy('object.metadata.name != "a"')],
  "local/main.tf": [release('chart = "../chart"')],
  "chart/Chart.yaml": ["apiVersion: v2\nname: chart\nversion: 1.0.0\n"],
  "chart/values.yaml": ["name: chart\n", "name: Chart_\n"],
  "chart/templates/it.yaml": [configMapYaml("{{ .Values.name }}"), configMapYaml("s{{ .Values.size }}")],
  "remote/main.tf": [release('repository = "https://charts.test"\n  chart = "chart"')],
  "live/root.hcl": ['inputs = { name = "root" }\n', 'inputs = { name = "Root_" }\n'],
  "live/first/terragrunt.hcl": [
    'include {\n  path = find_in_parent_folders("root.hcl")\n}\nterraform {\n  source = "../../modules//app"\n}\n',
  ],
  ...Object.fromEntries(
    ["second", "third"].map((unit) => [
      `live/${unit}/terragrunt.hcl`,
      [
        `terraform {\n  source = "../../modules//app"\n}\ndependency "base" {\n  config_path = "../base"\n}\ninputs = { name = dependency.base.outputs.name }\n`,
      ],
    ]),
  ),
  "live/base/terragrunt.hcl": [""],
  "live/base/main.tf": ['output "name" {\n  value = "base"\n}\n', 'output "name" {\n  value = "Base_"\n}\n'],
};
