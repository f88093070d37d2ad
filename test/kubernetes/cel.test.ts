import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { celExpressions, ourAnswerTo, RECORDING } from "../../scripts/prove/cel-answers.js";

// `npm run prove cel` records what the API server answers.
const ANSWERS = JSON.parse(readFileSync(RECORDING, "utf8")) as Record<string, string>;

test.each(celExpressions())("%s", async (expression) => {
  expect(await ourAnswerTo(expression)).toBe(ANSWERS[expression]);
});
