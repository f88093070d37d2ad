import { expect, test } from "vitest";
import { levelsOf, requiring } from "../support/lint.js";
import { typedBlock } from "../support/provider-blocks.js";

const labels = (name: string, kind: string, value: string) =>
  `resource "kubernetes_labels" "it" {\napi_version = "v1"\nkind = "${kind}"\nmetadata { name = "${name}" }\nlabels = { team = "${value}" }\n}\n`;
const MANIFEST =
  'resource "kubernetes_manifest" "it" {\nmanifest = { apiVersion = "v1", kind = "Namespace", metadata = { name = "it", labels = { team = "shop" } } }\n}\n';

test.each([
  ["a kind without a namespace", typedBlock("namespace_v1") + labels("it", "Namespace", "shop"), ["warning"]],
  ["another object", typedBlock("namespace_v1") + labels("other", "Namespace", "shop"), []],
  [
    "all changes ignored",
    typedBlock("namespace_v1", "lifecycle { ignore_changes = all }") + labels("it", "Namespace", "shop"),
    [],
  ],
  [
    "the provider ignores labels",
    `provider "kubernetes" { ignore_labels = ["team"] }\n${typedBlock("namespace_v1")}${labels("it", "Namespace", "shop")}`,
    [],
  ],
  ["a manifest with the same value", MANIFEST + labels("it", "Namespace", "shop"), []],
  ["a manifest with another value", MANIFEST + labels("it", "Namespace", "bank"), ["warning"]],
])("%s", async (_, files, levels) => {
  expect(await levelsOf("two-owners", files)).toEqual(levels);
});

const writer = (name: string, type: string, body: string) =>
  `resource "kubernetes_${type}" "${name}" {\napi_version = "apps/v1"\nkind = "Deployment"\nmetadata { name = "it" }\n${body}\n}\n`;
const variable = (container: string) => `container = "${container}"\nenv {\nname = "A"\nvalue = "1"\n}`;

test.each([
  ["labels", 'labels = { a = "1" }', 'labels = { a = "1" }', []],
  ["labels", 'labels = { a = "1" }', "labels = { a = var.value }", []],
  ["labels", "labels = var.labels", "labels = var.labels", []],
  ["labels", 'labels = { a = "1" }', 'labels = { a = "2" }', ["warning"]],
  ["labels", 'labels = { a = "1" }', 'labels = { a = "1", b = "1" }', ["warning"]],
  ["env", variable("web"), variable("web"), []],
  ["env", variable("web"), variable("proxy"), ["warning"]],
])("two writers of %s: %j and %j", async (type, first, second, levels) => {
  expect(await levelsOf("two-owners", writer("a", type, first) + writer("b", type, second))).toEqual(levels);
});

test.each([
  ["template_annotations", "3.1.0", ["warning"]],
  ["template_annotations", "2.24.0", []],
  ["annotations", "3.1.0", []],
])("an internal key in %s on provider %s", async (argument, version, levels) => {
  const owner = typedBlock("deployment_v1", "spec {\ntemplate {\nmetadata {}\n}\n}");
  const restart = writer("it", "annotations", `${argument} = { "kubectl.kubernetes.io/restartedAt" = "now" }`);
  expect(await levelsOf("two-owners", requiring(version) + owner + restart)).toEqual(levels);
});
