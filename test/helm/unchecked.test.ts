import { describe, expect, test } from "vitest";
import { rootsOf } from "../../src/engine/roots/root.js";
import { openProject } from "../../src/engine/run/project.js";
import { uncheckedParts } from "../../src/kubernetes/releases/unchecked.js";
import { project } from "../support/lint.js";
import { chartYaml, configMap, type Files, release, withChart } from "./support.js";

function partsOf(files: Files): string[] {
  const roots = [...rootsOf(openProject(project(files, { chartCache: "cache" }), []))];
  return roots.flatMap(({ cluster }) => uncheckedParts(cluster).map(({ code, cause }) => `${code}: ${cause}`));
}

const VARIABLE = 'variable "x" {}\n';
const REPOSITORY = 'chart = "web"\n  repository = "https://me:hunter2@charts.test/a?token=hunter2"';

describe("a chart that is not at hand has its own cause", () => {
  test.each([
    [`${REPOSITORY}\n  version = "1.0.0"`, "not-in-cache: https://charts.test/a/web 1.0.0 is not in the chart cache"],
    [`${REPOSITORY}\n  version = var.x`, "unknown-source: its version depends on var.x, which is not known here"],
    [`${REPOSITORY}\n  devel = var.x`, "unknown-source: its devel depends on var.x, which is not known here"],
    [
      'chart = "web"\n  repository = "https://me:hunter2@${var.x}/a"',
      "unknown-source: its repository depends on var.x, which is not known here",
    ],
    ['chart = replace(var.x, "hunter2", "")', "unknown-source: its chart depends on var.x, which is not known here"],
    ['chart = sensitive("hunter2")', "secret-source: its chart is a sensitive value"],
    ['chart = "stable/web"', expect.stringMatching(/^repository-alias: its repository "stable"/)],
    ['chart = "./none"', "not-found: there is no chart at ./none"],
    ['chart = "../web"', expect.stringMatching(/^outside-repository/)],
  ])("%s", (source, part) => {
    expect(partsOf({ "main.tf": release("", source) + VARIABLE })).toEqual([part]);
  });
});

describe("what is given up on in a chart that is at hand", () => {
  const plain = { "templates/a.yaml": configMap("a: b") };
  const needing = (repository: string) => ({
    "Chart.yaml": chartYaml("web", `dependencies: [{ name: db, version: 1.0.0, repository: "${repository}" }]`),
  });

  test.each<[string, Files, string]>([
    ["postrender", plain, 'postrender = { binary_path = "./x" }'],
    ["unknown-values", plain, "values = [var.x]"],
    ["unknown-values", plain, "values = var.x"],
    ["unreadable-values", plain, 'values = [file("none.yaml")]'],
    ["unknown-document", { "templates/a.yaml": '{{ lookup "v1" "Secret" "a" "b" | toYaml }}' }, ""],
    ["unevaluated-function", { "templates/a.yaml": configMap('a: {{ b32enc "a" }}') }, ""],
    ["dependency-not-in-cache", needing("https://charts.test"), ""],
    ["missing-dependency", needing("@stable"), ""],
    ["limit", { "templates/a.yaml": '{{ define "a" }}{{ include "a" . }}{{ end }}{{ include "a" . }}' }, ""],
  ])("%s", (code, chart, body) => {
    expect(partsOf(withChart(chart, body, VARIABLE))).toEqual([expect.stringMatching(`^${code}: `)]);
  });

  test.each<[Files, string]>([
    [plain, 'values = ["a: ${var.x}", "", "# nothing"]'],
    [plain, 'values = ["a: b\\n c: d"]'],
    [{ "Chart.yaml": "name: web" }, ""],
  ])("nothing is listed for what was read, or is a finding (%#)", (chart, body) => {
    expect(partsOf(withChart(chart, body, VARIABLE))).toEqual([]);
  });
});
