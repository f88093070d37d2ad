import { describe, expect, test } from "vitest";
import { render } from "../../src/index.js";
import { lintFiles, project } from "../support/lint.js";
import { application, CHART, REMOTE, unchecked } from "./support.js";

/** An Application whose `values` are a block that a template fills. */
function filledWith(expression: string, more: Record<string, string> = {}, block = "values: |\n        ${lines}") {
  return {
    ...REMOTE,
    ...CHART,
    "app.yaml": application("shop", "charts/web", { source: `helm:\n      ${block}\n` }),
    "main.tf": `variable "count_of" {}
variable "hidden" {
  default   = "tiger-lily-77"
  sensitive = true
}
locals {
  values = {
    replicaCount = var.count_of
    colour       = "red"
  }
}
resource "kubectl_manifest" "it" {
  yaml_body = templatefile("app.yaml", { lines = ${expression} })
}
`,
    ...more,
  };
}

async function places(files: Record<string, string>) {
  const { findings } = await lintFiles(files);
  return findings.map(({ rule, location: { file, line, column } }) => `${rule} ${file}:${line}:${column}`);
}

describe("a value in a block that a template fills is shown where it is written", () => {
  const fromFile = (count: string) => `indent(8, templatefile("values.tpl", { n = ${count} }))`;
  const file = { "values.tpl": "# Ours\n\ncolour: red\nreplicaCount: ${n}\nshape: round\n" };

  test.each(["2", "var.count_of"])("in a file that is given %s", async (count) => {
    expect(await places(filledWith(fromFile(count), file))).toEqual([
      "helm-unread-value values.tpl:3:1",
      "helm-unread-value values.tpl:5:1",
    ]);
  });

  test("in the block itself, beside a hole", async () => {
    const block = "values: |\n        replicaCount: ${lines}\n        colour: red";
    expect(await places(filledWith("var.count_of", {}, block))).toEqual(["helm-unread-value app.yaml:15:9"]);
  });

  test.each(["local.values", "merge(local.values, { replicaCount = 2 })"])("in %s, encoded", async (values) => {
    const files = filledWith(`indent(8, yamlencode(${values}))`);
    expect(await places(files)).toEqual(["helm-unread-value main.tf:9:5"]);
    expect(await unchecked(files)).toEqual([]);
  });
});

test("encoded values that are partly unknown are read below a key too", async () => {
  const files = filledWith("indent(8, yamlencode(local.values))", {}, "valuesObject:\n        ${lines}");
  expect(await places(files)).toEqual(["helm-unread-value main.tf:9:5"]);
  expect(await unchecked(files)).toEqual([]);
});

describe("they stay unknown where they are not all that stands there", () => {
  test.each([
    ["indent(10, yamlencode(local.values))", undefined],
    ["yamlencode(local.values)", undefined],
    ["indent(6, yamlencode(local.values))", "valuesObject:\n      ${lines}"],
    ["indent(8, yamlencode(local.values))", "valuesObject:\n        ${lines}\n        ${lines}"],
    ["indent(6, yamlencode(local.values))", "values: |\n      ${lines}"],
    ["indent(8, yamlencode(local.values))", "values: |\n        ${lines}\n        more: 1"],
    ["indent(8, yamlencode(local.values))", "values: >\n        ${lines}"],
    // The line feeds at the end of the last text do not stay as they are.
    ['indent(8, yamlencode(merge(local.values, { z = "a\\n" })))', "values: |-\n        ${lines}"],
    ['indent(8, yamlencode(merge(local.values, { z = "a\\n\\n" })))', "valuesObject:\n        ${lines}"],
  ])("as %s in %j", async (expression, block) => {
    expect(await places(filledWith(expression, {}, block))).toEqual([]);
  });
});

test.each([
  "indent(8, yamlencode({ replicaCount = var.hidden, colour = var.count_of }))",
  "indent(8, yamlencode({ replicaCount = var.hidden, colour = 1 }))",
  'indent(8, sensitive(yamlencode({ replicaCount = "tiger-lily-77", colour = var.count_of })))',
  'sensitive(indent(8, yamlencode({ replicaCount = "tiger-lily-77", colour = 1 })))',
  'indent(8, sensitive("colour: 1\\nreplicaCount: tiger-lily-77\\n"))',
])("no finding shows the secret in %s", async (expression) => {
  for (const key of ["values: |", "valuesObject:"]) {
    const files = filledWith(expression, {}, `${key}\n        \${lines}`);
    const result = await lintFiles(files);
    expect(result.findings).not.toEqual([]);
    expect(JSON.stringify([result, await render(project(files))])).not.toContain("tiger-lily");
  }
});
