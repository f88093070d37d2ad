import { expect, test } from "vitest";
import { levelsOf, lintFiles } from "../support/lint.js";

const OLD = 'resource "kubernetes_ingress" "old" {\n  metadata {\n    name = "old"\n  }\n  spec {}\n}\n';
const levels = (config: string, options = {}, name = ".tfkubelint.yaml") =>
  levelsOf("deprecated-ingress", { [name]: config, "a/main.tf": OLD, "b/main.tf": OLD }, options);

test.each([
  ["", ["error", "error"]],
  ["rules:\n", ["error", "error"]],
  ["rules:\n  deprecated-ingress: off\n", []],
  ["rules:\n  deprecated-ingress: { level: note }\n", ["note", "note"]],
  ["exclude: [a/]\n", ["error"]],
  ["exclude: [\n  a/,\n]\n", ["error"]],
  ["rules: {\n  deprecated-ingress: off\n}\n", []],
  ["kubernetes-version: !!float 1.20\n", ["warning", "warning"]],
  ["overrides:\n  - &a { paths: [a], kubernetes-version: 1.21 }\n  - { <<: *a, paths: [b] }\n", ["warning", "warning"]],
  ["kubernetes-version: 1.20\n", ["warning", "warning"]],
  ["overrides:\n  - paths: [b]\n    kubernetes-version: 1.21\n", ["error", "warning"]],
  ["overrides:\n  - paths: ['a/*.tf']\n    rules: { deprecated-ingress: note }\n", ["note", "error"]],
])("%j", async (config, expected) => {
  expect(await levels(config)).toEqual(expected);
});

test("JSON is read too, from above the given path", async () => {
  expect(
    await levels('{\n\t"rules": { "deprecated-ingress": "note" }\n}', { paths: ["a"] }, ".tfkubelint.json"),
  ).toEqual(["note"]);
});

test("an option wins over the file", async () => {
  expect(await levels("kubernetes-version: 1.20\n", { kubernetesVersion: "1.30" })).toEqual(["error", "error"]);
});

test.each([
  ["exlude: []\n", '.tfkubelint.yaml:1:1: "exlude" is not a setting; did you mean "exclude"?'],
  ["rules:\n  deprecated-ingres: off\n", '2:3: "deprecated-ingres" is not a rule; did you mean "deprecated-ingress"?'],
  ["rules:\n  invalid-name: warnign\n", 'must be one of off, note, warning, error; did you mean "warning"?'],
  ["rules:\n  ingress-multiple-tls: { mex: 1 }\n", 'did you mean "max"?'],
  ["kubernetes-version: latest\n", '"kubernetes-version" must be a Kubernetes version such as "1.33"'],
  ["overrides:\n  - rules: {}\n", "2:5: \"overrides\" must have required property 'paths'"],
  ["rules: [\n", ".tfkubelint.yaml:2:1:"],
  ['baseline: "a\nexclude: []\n', "1:12: it is not valid YAML: a quote is not closed"],
  ["exclude:\n  - **/a\n", 'a value that starts with "*" needs quotes'],
  ["exclude:\n  - !a/**\n", "2:5: it is not valid YAML: a value that starts with this character needs quotes"],
  [`baseline: "a\\'b"\n`, "a backslash in double quotes"],
  ["rules: {}\nrules: {}\n", "2:1: it is not valid YAML: this key is written twice"],
  ["---\nrules: {}\n---\nexclude: []\n", "3:1: it holds more than one YAML document"],
  [`exclude: ${"[".repeat(300)}`, "the nesting of YAML is past the limit"],
  ["crds: [gone]\n", 'gone: the file or folder that "crds" names does not exist'],
])("%j is refused", async (config, message) => {
  await expect(levels(config)).rejects.toThrow(message);
});

test("aliases that multiply are refused without being expanded", async () => {
  const lists = Array.from({ length: 45 }, (_, index) => `&a${index + 1} [*a${index}, *a${index}]`);
  await expect(levels(`rules:\n  invalid-name:\n    level: [&a0 [x], ${lists.join(", ")}]\n`)).rejects.toThrow(
    '"level" must be one of',
  );
});

test("a root is linted once for each environment, and a finding names its files", async () => {
  const { findings } = await lintFiles({
    ".tfkubelint.yaml": "environments: ['env/*.tfvars']\n",
    "main.tf": 'variable "n" {}\nresource "kubernetes_namespace_v1" "a" {\n  metadata {\n    name = var.n\n  }\n}\n',
    "env/dev.tfvars": 'n = "dev"\n',
    "env/prod.tfvars": 'n = "Prod"\n',
  });
  expect(findings).toMatchObject([{ rule: "invalid-name", level: "error", varFiles: ["env/prod.tfvars"] }]);
});
