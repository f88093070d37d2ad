import { expect, test } from "vitest";
import { findingsOf, levelsOf } from "../support/lint.js";

const OPTIONAL = `variable "metrics" { default = false }
resource "kubernetes_config_map_v1" "always" {
  metadata { name = "always" }
}
resource "kubernetes_config_map_v1" "metrics" {
  count = var.metrics ? 1 : 0
  metadata { name = "Not_Valid" }
}
`;

test("what an example leaves switched off is still linted, unlike what a real caller does", async () => {
  const calledFrom = (folder: string) => ({
    "main.tf": OPTIONAL,
    [`${folder}/basic/main.tf`]: 'module "m" { source = "../.." }',
  });
  expect(await levelsOf("invalid-name", calledFrom("examples"))).toEqual(["error"]);
  expect(await levelsOf("invalid-name", calledFrom("envs"))).toEqual([]);
});

test("a finding shows the variable file that gave a piece of its text", async () => {
  const files = {
    "main.tf":
      'variable "team" {}\nresource "kubernetes_config_map_v1" "c" {\nmetadata { name = "cache-${var.team}" }\n}\n',
    "team.tfvars": 'team = ""\n',
  };
  expect(await findingsOf("invalid-name", files, { varFiles: ["team.tfvars"] })).toMatchObject([
    { related: [{ file: "team.tfvars", label: "set here" }] },
  ]);
});
