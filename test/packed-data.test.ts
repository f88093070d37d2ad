import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { pack } from "../scripts/package/pack-data.js";
import { unpack } from "../src/support/packed-data.js";

const files = readdirSync("data", { recursive: true }).filter((name) => name.endsWith(".json"));
const rows = Array.from({ length: 200 }, (_, index) => ({ text: `é\n${index}`.repeat(100) }));

test.each(files)("the built form of %s has the file's value", (name) => {
  const json = readFileSync(`data/${name}`, "utf8");
  expect(JSON.stringify(unpack(pack(json)))).toBe(JSON.stringify(JSON.parse(json)));
});

test("a row of a large table is the same object at each read, and a missing row is nothing", () => {
  const table = unpack(pack(JSON.stringify({ rows }))).rows;
  expect(table[7]).toEqual(rows[7]);
  expect(table[7]).toBe(table[7]);
  expect([Array.isArray(table), table.length, table[200]]).toEqual([true, 200, undefined]);
});

test("a row is not parsed before it is read", () => {
  const bytes = pack(JSON.stringify({ first: rows[0], ...rows, length: rows[1] }));
  bytes.fill("!", bytes.indexOf("\n") + 1, bytes.indexOf("\n") + 2);
  const table = unpack(bytes);
  expect([table.first, table.length]).toEqual([rows[0], rows[1]]);
  expect(() => table[0]).toThrow(SyntaxError);
});
