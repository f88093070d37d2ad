import { describe, expect, it } from "vitest";
import { compareObjects } from "../../scripts/prove/compare-objects.js";
import { readRecording, SUITES, withConfiguration } from "../../scripts/prove/object-suites.js";
import { render } from "../../src/index.js";

describe("typed resources, against what a server stored", () => {
  it.each(SUITES)("$name: every rendered field is equal", async (suite) => {
    const stored = readRecording(suite.name);
    const { objects } = await withConfiguration(suite, (folder) => render({ paths: [folder] }));
    expect(objects.map(({ address }) => address).sort()).toEqual(Object.keys(stored).sort());
    expect(compareObjects(objects, stored).differences).toEqual([]);
  });

  it("notices a field that differs", () => {
    const stored = { web: { apiVersion: "v1", kind: "Service", metadata: { name: "web" } } };
    const { differences } = compareObjects([{ address: "web", manifest: { metadata: { name: "shop" } } }], stored);
    expect(differences).toEqual(['web: Service.metadata.name is "shop", and the server has "web"']);
  });
});
