import { expect, test } from "vitest";
import { checkAuditable } from "../../scripts/package/bundled-packages.js";

const bundleOf = (input: string) => [
  {
    inputs: {},
    outputs: { "a.js": { bytes: 1, imports: [], exports: [], inputs: { [input]: { bytesInOutput: 1 } } } },
  },
];

test("a bundle may hold only packages that npm audit --omit=dev looks at", () => {
  expect(() => checkAuditable(bundleOf("node_modules/js-yaml/dist/js-yaml.mjs"))).not.toThrow();
  expect(() => checkAuditable(bundleOf("node_modules/prettier/index.js"))).toThrow("node_modules/prettier");
});
