import { expect, test } from "vitest";
import { render } from "../../src/index.js";
import { renderedYaml } from "../../src/report/rendered-yaml.js";
import { project } from "../support/lint.js";

test.each(["0X1F", "0B1", "-0o7", "1_0e3", "\ta\nb", "\n\ta\n"])(
  "%j is quoted, as Kubernetes' parser would not read it back",
  async (text) => {
    const quoted = JSON.stringify(text);
    const manifest = `{ apiVersion = "a.test/v1", kind = "A", metadata = { name = "a" }, spec = { a = ${quoted}, b = 1 } }`;
    const files = { "main.tf": `resource "kubernetes_manifest" "a" {\n  manifest = ${manifest}\n}\n` };
    expect(renderedYaml(await render(project(files)))).toContain(`  a: ${quoted}\n  b: 1\n`);
  },
);
