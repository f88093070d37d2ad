import { expect, test } from "vitest";
import { render } from "../../src/index.js";
import { project } from "../support/lint.js";

/** A local chart whose objects go through kustomize. */
const postrendered = (values: string, template: string, kustomization: string) => ({
  "main.tf": `variable "given" { default = "Bad_name" }
resource "helm_release" "it" {
  name   = "it"
  chart  = "./chart"
  values = [yamlencode(${values})]
  postrender = { binary_path = "./post/run.sh" }
}`,
  "post/run.sh": 'cd "$(dirname "$0")"\ncat > all.yaml\nkustomize build .\n',
  "post/kustomization.yaml": `resources: [all.yaml]\n${kustomization}`,
  "chart/Chart.yaml": "apiVersion: v2\nname: it\nversion: 1.0.0\n",
  "chart/templates/all.yaml": template,
});

const shown = async (files: Record<string, string>) => JSON.stringify((await render(project(files))).objects);

test("a secret image stays hidden when it gets a new tag", async () => {
  const pod =
    "apiVersion: v1\nkind: Pod\nmetadata: { name: a }\nspec:\n  containers:\n  - name: a\n    image: {{ .Values.image }}\n";
  const values = '{ image = sensitive("hidden.test/web:1") }';
  const objects = await shown(postrendered(values, pod, 'images: [{ name: ".*/web", newTag: "2" }]'));
  expect(objects).toContain('"image":"(sensitive)"');
});

test("a secret stays hidden when a replacement puts a default into a part of it", async () => {
  const map =
    "apiVersion: v1\nkind: ConfigMap\nmetadata: { name: a }\ndata:\n  from: {{ .Values.from }}\n  to: {{ .Values.to }}\n";
  const replacement = `replacements:
- source: { kind: ConfigMap, fieldPath: data.from }
  targets: [{ select: { kind: ConfigMap }, fieldPaths: [data.to], options: { delimiter: "/", index: 1 } }]`;
  const objects = await shown(postrendered('{ from = var.given, to = sensitive("hidden/old") }', map, replacement));
  expect(objects).toContain('"to":"(sensitive)"');
});
