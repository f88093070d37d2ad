import { expect, test } from "vitest";
import { readRecording, SUITES, withConfiguration } from "../../scripts/prove/object-suites.js";
import { defineRule } from "../../src/engine/rule.js";
import { lintProject } from "../../src/engine/run/lint.js";
import { toPlain } from "../../src/engine/snapshot/fields.js";
import { subjectsIn } from "../../src/kubernetes/policies/subjects.js";

function isMap(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}

/** Where we are sure of something that the server does not have, or sure that it lacks something that it has. */
function differences(ours: unknown, stored: unknown, path: string): string[] {
  if (isMap(ours) && "$unknown" in ours) return [];
  if (!isMap(ours) || !isMap(stored))
    return ours === stored || (isMap(ours) && "$sensitive" in ours)
      ? []
      : [`${path}: ${JSON.stringify(ours)}, and the server has ${JSON.stringify(stored)}`];
  // Terraform keeps some lists of strings as sets, whose order is its own.
  if (
    Array.isArray(ours) &&
    Array.isArray(stored) &&
    `${ours.toSorted()}` === `${stored.toSorted()}` &&
    typeof ours[0] === "string"
  )
    return [];
  const keys = new Set([...Object.keys(ours), ...(ours["$open"] ? [] : Object.keys(stored))]);
  keys.delete("$open");
  return [...keys].flatMap((key) => differences(ours[key], stored[key] ?? undefined, `${path}.${key}`));
}

test.each(SUITES.slice(0, 2))("$name: a policy sees what the server stored, where we claim to know", async (suite) => {
  const stored = readRecording(suite.name);
  const found: string[][] = [];
  const probe = defineRule({
    id: "probe",
    summary: "",
    level: "note",
    check({ cluster }) {
      for (const { source, object } of subjectsIn(cluster)) {
        const address = source.owner.name;
        found.push(differences(toPlain(object().value, "marked"), stored[address], address));
      }
    },
  });
  await withConfiguration(suite, (folder) => lintProject({ paths: [folder] }, [probe]));
  expect(found.length).toBeGreaterThan(40);
  expect(found.flat()).toEqual([]);
});
