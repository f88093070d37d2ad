import { describe, expect, test } from "vitest";
import { levelsOf } from "../support/lint.js";
import { chartYaml, configMap, linesOf, release } from "./support.js";

const RULE = "helm-chart-source";

describe("a folder in repository", () => {
  const levelsWith = (repository: string) =>
    levelsOf(RULE, {
      "main.tf": release("", `chart = "web"\n  repository = ${repository}`),
      "charts/web/Chart.yaml": chartYaml(),
    });

  test.each([
    ['abspath("${path.module}/charts")', "error"],
    ['"${abspath(path.module)}/charts"', "error"],
    ['"${path.cwd}/charts"', "error"],
    ['"/srv/${var.x}"', "error"],
    ['"file://charts"', "warning"],
  ])("%s is taken for a server", async (repository, level) => {
    expect(await levelsWith(repository)).toEqual([level]);
  });

  test("a relative one is joined with the chart's name", async () => {
    expect(await levelsWith('"${path.module}/charts"')).toEqual([]);
  });
});

test("a chart is read through abspath", async () => {
  const files = {
    "main.tf": release('values = ["replica: 2"]', 'chart = abspath("${path.module}/web")'),
    "web/Chart.yaml": chartYaml(),
    "web/templates/a.yaml": configMap("a: b"),
  };
  expect(await linesOf(files)).toEqual([expect.stringContaining("never reads replica")]);
});

describe("only code takes a finding away, and no comment", () => {
  const running = (body: string) =>
    `resource "terraform_data" "a" {\n  provisioner "local-exec" {\n    ${body}\n  }\n}\n`;
  const provider = (body: string) => `provider "helm" {\n  ${body}\n}\n`;

  test.each([
    ['chart = "stable/web"', running, 'command = "helm repo add stable https://charts.test"'],
    ['chart = "stable/web"', provider, 'repository_config_path = "repositories.yaml"'],
  ])("%s (%#)", async (chart, block, code) => {
    const levels = (body: string) => levelsOf(RULE, { "main.tf": release("", chart) + block(body) });
    expect(await levels(code)).toEqual([]);
    expect(await levels(`# ${code}`)).toEqual(["warning"]);
  });
});
