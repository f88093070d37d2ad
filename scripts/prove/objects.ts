import { render } from "../../src/index.js";
import { compareObjects } from "./compare-objects.js";
import { SUITES, withConfiguration, writeRecording } from "./object-suites.js";
import type { Proof } from "./proof.js";
import { recordObjects } from "./record-objects.js";

/** Holds `render` to what a server stores for typed resources, and records that for `npm test`. */
export const proveObjects: Proof = async () => {
  const failures: string[] = [];
  for (const suite of SUITES) {
    const stored = await recordObjects(suite);
    writeRecording(suite.name, stored);
    const { objects } = await withConfiguration(suite, (folder) => render({ paths: [folder] }));
    const { fields, differences } = compareObjects(objects, stored);
    console.log(`${suite.name}: ${Object.keys(stored).length} objects, ${fields} fields, ${differences.length} differ`);
    failures.push(...differences);
  }
  return failures;
};
