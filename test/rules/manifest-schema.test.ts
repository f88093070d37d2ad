import { describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { widget, withArgument } from "../support/custom-objects.js";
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

describe.each(MANIFEST_SPELLINGS)("manifest-schema, as %s", (spelling) => {
  const isKubectl = spelling.startsWith("kubectl");
  const levels = (it: ReturnType<typeof manifest>) => levelsOf("manifest-schema", spell(spelling, { it }));

  test("an unknown field is an error only where the apply fails", async () => {
    expect(await levels(deployment({ image_pull_policy: "Always" }))).toEqual(["warning"]);
    expect(await levels(deployment({}, {}, { replica: 2 }))).toEqual([isKubectl ? "warning" : "error"]);
  });

  test("a field of an inner spec is not named as one of the object's own", async () => {
    const it = deployment({}, { replicas: 2 });
    const [finding] = await findingsOf("manifest-schema", spell(spelling, { it }));
    expect(finding?.message).toContain("unknown field template.spec.replicas,");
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

describe("fixes", () => {
  test.each([[spell("kubectl heredoc", { it: deployment({ working_dir: "/" }) }), "workingDir", false]])(
    "the fix ends the finding, case %#",
    async (text, cure, safe) => {
      const [{ fix } = { fix: undefined }] = await findingsOf("manifest-schema", text);
      expect(fix?.safe).toBe(safe);
      const lines = text.split("\n");
      for (const { line, column, endColumn, text: written } of fix?.edits.toReversed() ?? [])
        lines[line - 1] = `${lines[line - 1]?.slice(0, column - 1)}${written}${lines[line - 1]?.slice(endColumn - 1)}`;
      expect(lines.join("\n")).toContain(cure);
      expect(await findingsOf("manifest-schema", lines.join("\n"))).toEqual([]);
    },
  );
});
