import { describe, expect, test } from "vitest";
import { release, withChart } from "../helm/support.js";
import { findingsOf, lintFiles } from "../support/lint.js";
import { BAD, configMap, GOOD } from "../support/snippets.js";

const OBJECT = '{ apiVersion = "v1", kind = "ConfigMap", metadata = { name = "Bad_Name" } }';

test.each<[string, Record<string, string>]>([
  ["module-empty", { "main.tf": 'module "m" {\n  source = "./m"\n}\n', "m/README.md": "" }],
  [
    "missing-include",
    {
      "m/main.tf": configMap(GOOD),
      "u/terragrunt.hcl": 'terraform {\n  source = "../m"\n}\ninclude {\n  path = "../root.hcl"\n}\n',
    },
  ],
  [
    "list-items",
    {
      "main.tf": `resource "kubectl_manifest" "m" {\n  yaml_body = yamlencode({ apiVersion = "v1", kind = "List", items = [${OBJECT}] })\n}\n`,
    },
  ],
  ["other-provider", { "main.tf": `resource "k8s_manifest" "m" {\n  content = jsonencode(${OBJECT})\n}\n` }],
])("%s is listed as not checked", async (reason, files) => {
  expect((await lintFiles(files)).skipped.flatMap((remark) => remark.reason ?? [])).toEqual([reason]);
});

test("a given file that is excluded is named, and fails no run", async () => {
  const files = { ".tfkubelint.yaml": "exclude: [a]", "a/main.tf": configMap(BAD) };
  const { skipped, errors } = await lintFiles(files, { paths: ["a/main.tf"], failOnUnchecked: true });
  expect([skipped, errors]).toMatchObject([[{ reason: "excluded-path" }], []]);
});

test.each([
  ["*.tfvars", "env", 1],
  ["*.tfvars", "envs", 0],
  ["env/", "env", 0],
])("with %s in .gitignore, environments in %s give %i warnings", async (ignored, folder, warnings) => {
  const files = {
    ".gitignore": ignored,
    ".tfkubelint.yaml": `environments: ["${folder}/*.tfvars"]`,
    "envs/README.md": "",
    "main.tf": configMap(GOOD),
  };
  expect(await findingsOf("unused-setting", files)).toHaveLength(warnings);
});

describe("the id of a policy", () => {
  const installed = `resource "kubectl_manifest" "p" {
  yaml_body = "{ apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy, metadata: { name: limits } }"
}
`;
  const files = { "a/main.tf": configMap(GOOD), "b/main.tf": installed };
  const configured = (id: string) => ({ ...files, ".tfkubelint.yaml": `rules: { ${id}: error }` });

  test("is refused in --rule if no root has it", async () => {
    await expect(lintFiles(files, { paths: ["a"], rules: ["policy/limitz"] })).rejects.toThrow('did you mean "limits"');
    expect((await lintFiles(files, { paths: ["a"], rules: ["policy/limits"] })).errors).toEqual([]);
  });

  test("gets a warning in the config, where it certainly matches nothing", async () => {
    const unseen = { "c/main.tf": release("", 'chart = "web"\n  repository = "https://charts.test"') };
    expect(await findingsOf("unused-setting", configured("policy/nope"))).toHaveLength(1);
    expect(await findingsOf("unused-setting", configured("policy/limits"))).toEqual([]);
    expect(await findingsOf("unused-setting", configured("policy/limits"), { paths: ["a"] })).toEqual([]);
    expect(await findingsOf("unused-setting", { ...configured("policy/nope"), ...unseen })).toEqual([]);
  });
});

test("an object under a chart's range over a variable is checked", async () => {
  const template = "{{ range .Values.l }}\n---\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: Bad_X\n{{ end }}\n";
  const files = withChart(
    { "templates/a.yaml": template },
    "values = [yamlencode({ l = var.l })]",
    'variable "l" {}\n',
  );
  expect(await findingsOf("invalid-name", files)).toHaveLength(1);
});
