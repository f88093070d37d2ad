import { describe, expect, test } from "vitest";
import { lintFiles } from "../support/lint.js";

const MODULE = `variable "name" {
  type    = string
  default = "CHANGE_ME"
}
variable "other" { default = null }
resource "kubernetes_config_map_v1" "a" {
  metadata {
    name = var.name
  }
}
output "name" { value = var.name }
`;
const SOURCE = 'terraform {\n  source = "${get_repo_root()}/module"\n}\n';

async function filesWithFindings(files: Record<string, string>, paths?: string[]): Promise<string[]> {
  const { findings, errors } = await lintFiles({ ".git/HEAD": "", "module/main.tf": MODULE, ...files }, { paths });
  expect(errors).toEqual([]);
  return findings.filter(({ rule }) => rule === "invalid-name").map(({ location }) => location.file);
}

describe("what a unit gets from others does not depend on which are linted with it", () => {
  const reading = (other: string, inputs: string) =>
    `${SOURCE}dependency "a" {\n  config_path = "../${other}"\n}\ninputs = { ${inputs} }\n`;
  const chain = (length: number, first: string) => ({
    "u0/terragrunt.hcl": first,
    ...Object.fromEntries(
      Array.from({ length }, (_, at) => [
        `u${at + 1}/terragrunt.hcl`,
        reading(`u${at}`, "name = dependency.a.outputs.name"),
      ]),
    ),
  });

  test("a long chain is followed to its end", async () => {
    const files = chain(150, `${SOURCE}inputs = { name = "Bad_Name" }`);
    expect(await filesWithFindings(files)).toHaveLength(151);
    expect(await filesWithFindings(files, ["u150"])).toEqual(["u150/terragrunt.hcl"]);
    expect(await filesWithFindings(chain(150, `${SOURCE}inputs = { name = "good" }`))).toEqual([]);
  });

  test.each([2, 20])("a ring of %i gives nothing to any of its units", async (length) => {
    const files = chain(length, reading(`u${length}`, 'name = "Bad_Name", other = dependency.a.outputs.name'));
    expect(await filesWithFindings(files)).toEqual(["u0/terragrunt.hcl"]);
    for (const folder of ["u1", `u${length}`]) expect(await filesWithFindings(files, [folder])).toEqual([]);
  });
});

describe("autoinclude is merged over a unit", () => {
  const STACK = "live/terragrunt.stack.hcl";
  const block = (name: string, body: string) =>
    `unit "${name}" {\n  source = "../units/a"\n  path = "${name}"\n  autoinclude {\n${body}\n  }\n}\n`;
  const stack = (text: string, own = "") => ({ [STACK]: text, "units/a/terragrunt.hcl": SOURCE + own });

  test.each([
    ["good", []],
    ["Bad_Name", [STACK]],
  ])("with the stack's locals: %s", async (name, files) => {
    const text = `locals {\n  name = "${name}"\n}\n${block("a", "inputs = { name = local.name }")}`;
    expect(await filesWithFindings(stack(text))).toEqual(files);
    expect(await filesWithFindings(stack(text, 'inputs = { name = "Own_Name" }'))).toEqual(files);
  });

  test("with a dependency on another unit of the stack", async () => {
    const second =
      'dependency "a" {\n config_path = unit.a.path\n}\ninputs = { name = "${dependency.a.outputs.name}_" }';
    const text = (inputs: string) => block("a", 'inputs = { name = "good" }') + block("b", inputs);
    expect(await filesWithFindings(stack(text(second)))).toEqual([STACK]);
    expect(await filesWithFindings(stack(text(second.replace('}_"', '}-b"'))))).toEqual([]);
  });

  test("from the file that a stack has written", async () => {
    const files = (name: string) => ({
      "a/terragrunt.hcl": SOURCE,
      "a/terragrunt.autoinclude.hcl": `inputs = { name = "${name}" }`,
    });
    expect(await filesWithFindings(files("good"))).toEqual([]);
    expect(await filesWithFindings(files("Bad_Name"))).toEqual(["a/terragrunt.autoinclude.hcl"]);
  });
});

test("the units of a file that a stack includes are not passed over in silence", async () => {
  const { skipped } = await lintFiles({ "terragrunt.stack.hcl": 'include "more" {\n  path = "more.hcl"\n}\n' });
  expect(skipped).toMatchObject([{ location: { file: "terragrunt.stack.hcl", line: 1 } }]);
});
