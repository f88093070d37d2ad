import { describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { findingsOf, levelsOf } from "../support/lint.js";
import { deployment, manifest, MANIFEST_SPELLINGS, spell } from "../support/spellings.js";

const DEFINITION = manifest(
  "apiextensions.k8s.io/v1",
  "CustomResourceDefinition",
  "widgets.example.com",
  {
    spec: {
      group: "example.com",
      scope: "Namespaced",
      names: { kind: "Widget", plural: "widgets" },
      versions: [
        {
          name: "v1",
          schema: {
            openAPIV3Schema: {
              type: "object",
              properties: { spec: { type: "object", properties: { size: { type: "integer" } } } },
            },
          },
        },
      ],
    },
  },
  null,
);
const widget = (spec: object) => manifest("example.com/v1", "Widget", "web", { spec });
const withArgument = (text: string, argument: string) => text.replace("{\n", `{\n${argument}\n`);

describe.each(MANIFEST_SPELLINGS)("manifest-schema, as %s", (spelling) => {
  const isKubectl = spelling.startsWith("kubectl");
  const levels = (it: ReturnType<typeof manifest>) => levelsOf("manifest-schema", spell(spelling, { it }));

  test("an unknown field is an error only where the apply fails", async () => {
    expect(await levels(deployment({ image_pull_policy: "Always" }))).toEqual(["warning"]);
    expect(await levels(deployment({}, {}, { replica: 2 }))).toEqual([isKubectl ? "warning" : "error"]);
  });

  test("only kubernetes_manifest converts scalars", async () => {
    expect(await levels(deployment({ env: [{ name: "PORT", value: 80 }] }))).toEqual(isKubectl ? ["error"] : []);
  });

  test("wrong shapes, wrong words and missing fields fail", async () => {
    expect(await levels(deployment({ args: "run", imagePullPolicy: "always", ports: [{ name: "http" }] }))).toEqual([
      "error",
      "error",
      "error",
    ]);
  });

  test("an unknown field does not rest on the default in its value", async () => {
    const text = `variable "account" { default = "web" }\n${spell(spelling, { it: deployment({ serviceAccountName: "${var.account}" }) })}`;
    expect(await levelsOf("manifest-schema", text)).toEqual(["warning"]);
  });

  test("a custom kind is held to a definition in the configuration", async () => {
    const helps = async (spec: object) =>
      (await findingsOf("manifest-schema", spell(spelling, { it: widget(spec), definition: DEFINITION }))).map(
        ({ help }) => help,
      );
    expect(await helps({ sise: 1 })).toEqual(["write size"]);
    expect(await helps({ size: 1 })).toEqual([]);
    expect(await levels(widget({ sise: 1 }))).toEqual([]);
  });

  test("or to one in a folder that the config names", async () => {
    const files = {
      "main.tf": spell(spelling, { it: widget({ size: [] }) }),
      ".tfkubelint.json": '{ "crds": ["crds"] }',
      "crds/example/widgets.yaml": stringify(DEFINITION),
    };
    expect(await levelsOf("manifest-schema", files)).toEqual(["error"]);
  });
});

test("what a patch leaves out is not missing", async () => {
  const text = spell("kubectl heredoc", {
    it: manifest("apps/v1", "DaemonSet", "agent", { spec: { minReadySeconds: 5 } }),
  });
  expect(await levelsOf("manifest-schema", text)).toEqual(["error"]);
  expect(await levelsOf("manifest-schema", withArgument(text, "force_conflicts = true"))).toEqual([]);
});

describe("manifest-drift", () => {
  const requesting = (memory: unknown) => deployment({ resources: { requests: { memory } } });

  test.each([
    ["0.5", "500m"],
    ["1000m", "1"],
    [2000, "2k"],
    ["1024Mi", "1Gi"],
    ["1.5Gi", "1536Mi"],
    ["0.1Gi", "107374182400m"],
    ["1000M", "1G"],
    ["0Mi", "0"],
  ])("%s is stored as %s", async (written, stored) => {
    const findings = await findingsOf("manifest-drift", spell("manifest", { it: requesting(written) }));
    expect(findings.map(({ help }) => help)).toEqual([`write "${stored}"`]);
  });

  test.each(["1000Mi", "1500m", 1, "129e6", "${var.memory}"])("%s draws nothing", async (written) => {
    expect(await levelsOf("manifest-drift", spell("manifest", { it: requesting(written) }))).toEqual([]);
  });

  test.each(["typed", "kubectl heredoc"] as const)("%s takes any form", async (spelling) => {
    expect(await levelsOf("manifest-drift", spell(spelling, { it: requesting("1024Mi") }))).toEqual([]);
  });

  test.each([
    ['["spec.template.spec.containers[0].resources"]', []],
    ["var.computed", []],
    ['["spec.template.spec.containers[1]"]', ["error"]],
  ])("with computed_fields = %s", async (fields, expected) => {
    const text = withArgument(spell("manifest", { it: requesting("1024Mi") }), `computed_fields = ${fields}`);
    expect(await levelsOf("manifest-drift", text)).toEqual(expected);
  });

  test("empty values count only where the server drops them", async () => {
    const levels = (it: ReturnType<typeof manifest>) => levelsOf("manifest-drift", spell("manifest", { it }));
    expect(await levels(deployment({ tty: false }, { nodeSelector: {} }))).toEqual(["error", "error"]);
    expect(await levels(deployment({ resources: {} }, { enableServiceLinks: false }, { replicas: 0 }))).toEqual([]);
    expect(await levels({ ...widget({ items: [] }) })).toEqual([]);
  });
});

describe("manifest-shape", () => {
  test.each(MANIFEST_SPELLINGS)("a pasted object, as %s", async (spelling) => {
    const it = {
      apiVersion: "v1",
      kind: "ConfigMap",
      metadata: { name: "web", uid: "1", creationTimestamp: null },
      status: {},
    };
    expect(await findingsOf("manifest-shape", spell(spelling, { it }))).toHaveLength(
      spelling.startsWith("kubectl") ? 0 : 3,
    );
  });

  test("separators around one document are no second one", async () => {
    const text =
      'resource "kubectl_manifest" "it" {\nyaml_body = "# header\\n---\\nkind: Namespace\\n---\\n# footer\\n"\n}';
    expect(await levelsOf("manifest-shape", text)).toEqual([]);
  });
});

test("the subject of a FlowSchema is not held to the fields of an RBAC subject", async () => {
  const rules = [{ subjects: [{ kind: "Group", group: { name: "batch" } }] }];
  const flow = manifest("flowcontrol.apiserver.k8s.io/v1", "FlowSchema", "batch", { spec: { rules } }, null);
  expect(await levelsOf("manifest-drift", spell("manifest", { flow }))).toEqual([]);
});
