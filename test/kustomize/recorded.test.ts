import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { compareBuild } from "../../scripts/kustomize/compare.js";
import { RECORDED, recordedInputs } from "../../scripts/kustomize/recorded.js";
import { withRead } from "../../src/files/file-system.js";
import { applicationSet, configMap, withArgo } from "../gitops/support.js";
import { lint } from "../../src/index.js";
import { PROJECT, project } from "../support/lint.js";

const answers = JSON.parse(fs.readFileSync(RECORDED, "utf8")) as Record<string, string | null>;
const verdicts = recordedInputs().map(([name, files]) => ({
  name,
  ...compareBuild(PROJECT, path.join(PROJECT, "overlay"), answers[name] ?? undefined, project(files).fileSystem),
}));

test.each(verdicts)("$name: we agree with kustomize", ({ name, outcome, detail }) => {
  expect(answers).toHaveProperty([name]);
  expect(outcome, detail).not.toBe("differs");
});

test("only repeated keys and odd numbers in the seeded ones leave a field unknown", () => {
  const open = verdicts.filter(({ outcome }) => outcome !== "equal" && outcome !== "both refuse");
  expect(open.filter(({ name }) => !name.startsWith("seeded"))).toEqual([]);
  expect(open.length).toBeLessThan(verdicts.length / 3);
});

test("a base is read once, however many overlays use it", async () => {
  const overlays = ["a", "b", "c"];
  const set = applicationSet(`[{ list: { elements: [${overlays.map((name) => `{ app: ${name} }`)}] } }]`, {
    name: "{{app}}",
    path: "{{app}}",
    namespace: "{{app}}",
  });
  const files = Object.fromEntries(overlays.map((name) => [`${name}/kustomization.yaml`, "resources: [../base]"]));
  const options = project(
    withArgo({ ...files, "base/kustomization.yaml": "resources: [a.json]", "base/a.json": configMap("a") }, set),
  );
  const { fileSystem } = options;
  const reads: string[] = [];
  const { summary } = await lint({
    ...options,
    fileSystem: fileSystem && withRead(fileSystem, (file) => (reads.push(file), fileSystem.read(file))),
  });
  expect([summary.objects, reads.filter((file) => file.endsWith("a.json"))]).toEqual([
    4,
    [path.join(PROJECT, "base/a.json")],
  ]);
});
