import { describe, expect, test } from "vitest";
import { findingsOf, levelsOf, requiring } from "../support/lint.js";
import { manifest, spell, SPELLINGS } from "../support/spellings.js";

describe("annotation-read-back", () => {
  const block = (mode: string, more = "") =>
    `${mode} "kubernetes_service_v1" "s" {\n metadata {\n name = "s"\n${more}\n}\n}\n`;
  const output = (value: string) => `output "o" {\n value = ${value}\n}\n`;
  const metadata = "kubernetes_service_v1.s.metadata";
  const KEY = '"a.kubernetes.io/b"';

  test.each([
    output(`${metadata}[0].annotations[${KEY}]`),
    output(`${metadata}.0.labels[${KEY}]`),
    output(`try(${metadata}[0].annotations[${KEY}], null)`),
    output(`lookup(one(${metadata}).annotations, ${KEY}, "")`),
    `locals {\n m = ${metadata}[0]\n}\n${output(`local.m.annotations[${KEY}]`)}`,
    `resource "aws_route53_record" "r" {\n name = ${metadata}[0].annotations[${KEY}]\n}\n`,
  ])("sees the read in %s", async (read) => {
    expect(await levelsOf("annotation-read-back", block("resource") + read)).toEqual(["error"]);
  });

  test.each([
    ["resource", `annotations = { ${KEY} = "x" }`, KEY, "", []],
    ["resource", "annotations = var.any", KEY, "", []],
    ["resource", "", '"app.kubernetes.io/name"', "", []],
    ["resource", "", '"service.beta.kubernetes.io/x"', requiring("2.9.0"), ["error"]],
    ["resource", "", '"service.beta.kubernetes.io/x"', requiring(">= 2.10"), []],
    [
      "resource",
      "",
      '"example.com/x"',
      'provider "kubernetes" {\n ignore_annotations = ["^example\\\\.com"]\n}\n',
      ["error"],
    ],
    ["data", "", KEY, "", ["warning"]],
  ])("%s %s %s %s", async (mode, declared, key, rest, levels) => {
    const read = output(`${mode === "data" ? "data." : ""}${metadata}[0].annotations[${key}]`);
    expect(await levelsOf("annotation-read-back", `variable "any" {}\n${block(mode, declared)}${read}${rest}`)).toEqual(
      levels,
    );
  });
});

describe("quoted-reference", () => {
  const DECLARED = 'variable "tag" {}\nlocals {\n l = 1\n dev = 1\n}\nresource "random_id" "r" {}\n';

  test.each(SPELLINGS)("in %s", async (spelling) => {
    const data = {
      a: "var.tag",
      b: "local.l",
      c: "random_id.r.hex",
      d: "var.other",
      e: "random_id.r",
      f: "see var.tag",
      g: "local.dev",
      "var.tag": "key",
    };
    const findings = await findingsOf(
      "quoted-reference",
      DECLARED + spell(spelling, { c: manifest("v1", "ConfigMap", "c", { data }) }),
    );
    expect(findings.map(({ help }) => /(var|local|random_id)[\w.]+/.exec(help)?.[0])).toEqual([
      "var.tag",
      "local.l",
      "random_id.r.hex",
    ]);
  });

  test("in a Helm value, but not in its name or in depends_on", async () => {
    const release =
      'resource "helm_release" "h" {\n depends_on = ["random_id.r.hex"]\n set = [{ name = "local.l", value = "$var.tag" }]\n}\n';
    expect(await findingsOf("quoted-reference", DECLARED + release)).toMatchObject([
      { fix: { safe: false, edits: [{ text: "var.tag" }] } },
    ]);
  });
});

test.each([
  ['provider "kubernetes-alpha" {}\n', 1],
  [
    'terraform {\n required_providers {\n k8s = { source = "hashicorp/kubernetes-alpha" }\n}\n}\nresource "kubernetes_manifest" "a" {\n provider = k8s.east\n}\n',
    2,
  ],
  ['terraform {\n required_providers {\n kubernetes-alpha = { source = "hashicorp/kubernetes" }\n}\n}\n', 0],
])("retired-provider in %s", async (text, count) => {
  expect(await findingsOf("retired-provider", text)).toHaveLength(count);
});
