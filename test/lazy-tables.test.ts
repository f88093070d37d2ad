import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { lazyModule } from "../scripts/package/lazy-tables.js";

const valueOf = (json) => new Function(lazyModule(json).replace("export default", "return"))();
const files = readdirSync("data", { recursive: true }).filter((name) => name.endsWith(".json"));

test.each(files)("the built form of %s has the file's value", (name) => {
  const json = readFileSync(`data/${name}`, "utf8");
  expect(JSON.stringify(valueOf(json))).toBe(JSON.stringify(JSON.parse(json)));
});

test("a row of a large table is the same object at each read, and a missing row is nothing", () => {
  const rows = Array.from({ length: 200 }, (_, index) => ({ text: `${index}`.repeat(100) }));
  const json = JSON.stringify({ rows });
  const table = valueOf(json).rows;
  expect(lazyModule(json)).toContain('"rows":onFirstRead(');
  expect(table[7]).toBe(table[7]);
  expect([Array.isArray(table), table.length, table[200]]).toEqual([true, 200, undefined]);
});
