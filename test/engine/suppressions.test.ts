import { expect, test } from "vitest";
import { type Files, lintFiles } from "../support/lint.js";

const IGNORE = "# tfkubelint-ignore: invalid-name -- it is meant";
const bad = ({ above = "", beside = "", inside = "" } = {}, label = "a") =>
  `${above}\nresource "kubernetes_namespace_v1" "${label}" {\n  metadata {\n${inside}\n    name = "No-${label}" ${beside}\n  }\n}\n`;
const YAML = (comment: string) => `apiVersion: v1\nkind: Namespace\n${comment}\nmetadata:\n  name: No_1\n`;
const READS_YAML = 'resource "kubernetes_manifest" "a" {\n  manifest = yamldecode(file("a.yaml"))\n}\n';
const call = (name: string, above = "") =>
  `${above}\nmodule "${name}" {\n  source = "./child"\n  n = "No-${name}"\n}\n`;
const CHILD = {
  "child/main.tf":
    'variable "n" {}\nresource "kubernetes_namespace_v1" "a" {\n  metadata {\n    name = var.n\n  }\n}\n',
};

test.each<[string, Files, number]>([
  ["on the line", bad({ beside: IGNORE }) + bad({}, "b"), 1],
  ["on the line before", bad({ inside: IGNORE }) + bad({}, "b"), 1],
  [
    "above the block, past other comments",
    bad({ above: `${IGNORE}\n# more\n/*\n * and more\n */\n` }) + bad({}, "b"),
    1,
  ],
  [
    "in other comment styles",
    bad({ beside: "// tfkubelint-ignore: invalid-name" }) +
      bad({ above: "/* tfkubelint-ignore: invalid-name */" }, "b"),
    0,
  ],
  ["after two hash signs", bad({ above: `#${IGNORE}` }), 0],
  ["for a file", `# tfkubelint-ignore-file\n${bad()}${bad({}, "b")}`, 0],
  ["for a rule in a file", { "a.tf": `${bad()}# tfkubelint-ignore-file: invalid-name\n`, "b.tf": bad({}, "b") }, 1],
  ["at one module call", { ...CHILD, "main.tf": call("a", IGNORE) + call("b") }, 1],
  ["in YAML", { "main.tf": READS_YAML, "a.yaml": YAML(IGNORE) }, 0],
  ["above the block that reads the YAML", { "main.tf": `${IGNORE}\n${READS_YAML}`, "a.yaml": YAML("") }, 0],
  ["in a heredoc", `resource "kubectl_manifest" "a" {\n  yaml_body = <<Y\n${YAML(IGNORE)}Y\n}\n`, 0],
  [
    "in JSON",
    {
      "main.tf.json": JSON.stringify({
        resource: {
          kubernetes_namespace_v1: {
            a: { "//": IGNORE.slice(2), metadata: { name: "No" } },
            b: { metadata: { name: "No_2" } },
          },
        },
      }),
    },
    1,
  ],
  ["but not in a string", `locals {\n  a = "# tfkubelint-ignore-file"\n}\n${bad()}`, 1],
])("a suppression counts %s", async (_, files, left) => {
  const { findings, errors } = await lintFiles(files);
  expect(errors).toEqual([]);
  expect(findings.map(({ rule }) => rule)).toEqual(Array(left).fill("invalid-name"));
});

test("each rule of a comment that matches nothing is a note", async () => {
  const { findings, summary } = await lintFiles(
    bad({ beside: "# tfkubelint-ignore: invalid-name, ingress-path, invalid-nmae" }),
  );
  expect(findings.map(({ level, message }) => `${level}: ${message}`)).toEqual([
    'note: this suppression names "invalid-nmae", which is no rule; did you mean "invalid-name"?',
    "note: this suppression of ingress-path matches nothing",
  ]);
  expect(summary.suppressed).toBe(1);
});
