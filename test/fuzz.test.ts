import { expect, test } from "vitest";
import { Dice } from "../scripts/fuzz/hcl-text.js";
import { fuzz, TARGETS } from "../scripts/fuzz/targets.js";

test.each(Object.entries(TARGETS))("a slice of the fuzzing: %s", async (_, target) => {
  expect(await fuzz(target, new Dice(7), target.share / 250)).toEqual([]);
});
