import { expect, test } from "vitest";
import { levelsOf } from "../support/lint.js";

const app = (content: string, keys = "data.kubectl_file_documents.it.manifests") =>
  `variable "role" {}\ndata "kubectl_file_documents" "it" {\ncontent = ${content}\n}\nresource "kubectl_manifest" "it" {\nfor_each = ${keys}\nyaml_body = each.value\n}\n`;
const called = (body: string, child: string) => ({
  "main.tf": `resource "aws_iam_role" "it" {}\nmodule "app" {\nsource = "./app"\n${body}\n}\n`,
  "app/main.tf": child,
});

test.each([
  ["an ARN through a variable", called("role = aws_iam_role.it.arn", app("var.role")), ["warning"]],
  ["a name may be known", called("role = aws_iam_role.it.name", app("var.role")), []],
  ["a module that waits", called('role = "a"\ndepends_on = [aws_iam_role.it]', app("var.role")), ["warning"]],
  [
    "fixed keys",
    called("role = aws_iam_role.it.arn", app("var.role", "{ one = data.kubectl_file_documents.it.documents[0] }")),
    [],
  ],
  [
    "switched off",
    called("role = aws_iam_role.it.arn", app("var.role", "false ? data.kubectl_file_documents.it.manifests : {}")),
    [],
  ],
  ["a variable of the root", app("var.role"), []],
])("%s", async (_, files, levels) => {
  expect(await levelsOf("unknown-at-plan", files)).toEqual(levels);
});

test.each([
  ['cluster_id = "blue"', "cluster_id", []],
  ['tags = { cluster_id = "blue" }', "tags.cluster_id", []],
  ['network {\nvpc_id = "blue"\n}', "network[0].vpc_id", []],
  ['network {\nname = "blue"\n}', "network[0].vpc_id", ["warning"]],
  ["cluster_id = aws_vpc.it.id", "cluster_id", ["warning"]],
  ["cluster_id = null", "cluster_id", ["warning"]],
])("a resource with %j, and its %s", async (body, path, levels) => {
  const files = called(`role = aws_thing.it.${path}`, app("var.role"));
  files["main.tf"] += `resource "aws_vpc" "it" {}\nresource "aws_thing" "it" {\n${body}\n}\n`;
  expect(await levelsOf("unknown-at-plan", files)).toEqual(levels);
});
