import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import {
  errorCounts,
  originals,
  ROWS,
  rowsBrokenBy,
  tableMutants,
  type Verdicts,
  VERDICTS,
} from "../../scripts/prove/table-rows.js";

// `npm run prove tables` records what the API server answers.
const RECORDED = JSON.parse(readFileSync(VERDICTS, "utf8")) as Verdicts;
const MUTANTS = tableMutants(originals());

function mutantsThatWere(verdict: "accepted" | "refused") {
  const found = MUTANTS.filter(({ place, action }) => RECORDED[place]?.[verdict]?.includes(action));
  expect(found).toHaveLength(Object.values(RECORDED).flatMap((one) => one[verdict] ?? []).length);
  return found;
}

test.each(["accepted", "refused"] as const)("only what the server refused gets an error: %s", async (verdict) => {
  const mutants = mutantsThatWere(verdict);
  const errors = await errorCounts(mutants);
  const wrong = mutants.filter((_, index) => (errors[index] === 0) !== (verdict === "accepted"));
  expect(wrong.map(({ change }) => change)).toEqual([]);
});

test("for every row, the server refused an object that breaks that row alone", () => {
  const broken = mutantsThatWere("refused").map(({ object }) => rowsBrokenBy(object));
  const proven = new Set(broken.filter((rows) => rows.length === 1).flat());
  expect(ROWS.map(({ name }) => name).filter((name) => !proven.has(name))).toEqual([]);
});
