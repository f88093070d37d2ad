import { expect, test } from "vitest";
import { configMap, linesOf, withChart } from "./support.js";

const MAP = configMap("a: b");
const findingsIn = (template: string) => linesOf(withChart({ "templates/a.yaml": template }));

test.each([
  `${MAP}  c:\n  {{- toYaml "d\\ne\\n" | nindent 2 }}\n`,
  `${MAP}...\nc: d: e\n`,
  `# c\n${MAP.replace(/^(?=.)/gm, "  ")}c: d\n`,
  '{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}}\n}\n',
])("Helm takes %j", async (template) => {
  expect(await findingsIn(template)).toEqual([]);
});

test.each([`${MAP}c: d: e\n...\n`, `${MAP}---\n${MAP}c: d: e\n`, '{\n"a": "b"\n"c": "d"}\n'])(
  "Helm refuses %j",
  async (template) => {
    expect(await findingsIn(template)).toEqual([expect.stringContaining("does not give valid YAML")]);
  },
);
