// A run reads a few rows of a large table in `data`, and to parse the others takes a tenth of its time.
import { readFileSync } from "node:fs";
import type { Plugin } from "esbuild";

const MANY_ROWS = 100;
/** Below this, a row is parsed sooner with the others than on its own. */
const LONG_ROW = 100;

/** Takes a list or a map of JSON texts, and gives one in which each is parsed when it is first read. */
const ON_FIRST_READ = `const onFirstRead = (texts) => new Proxy(texts, {
  get: (rows, key) => (typeof rows[key] === "string" ? (rows[key] = JSON.parse(rows[key])) : rows[key]),
});`;

function isCollection(value: unknown): value is object {
  return typeof value === "object" && value !== null;
}

function isLargeTable(value: object): boolean {
  const rows: unknown[] = Object.values(value);
  return rows.length >= MANY_ROWS && rows.every(isCollection) && JSON.stringify(value).length > LONG_ROW * rows.length;
}

function holdsLargeTable(value: unknown): value is object {
  return isCollection(value) && (isLargeTable(value) || Object.values(value).some(holdsLargeTable));
}

function literal(value: object, member: (inner: unknown) => string): string {
  if (Array.isArray(value)) return `[${value.map(member).join(",")}]`;
  const members = Object.entries(value).map(([key, inner]) => `${JSON.stringify(key)}:${member(inner)}`);
  return `{${members.join(",")}}`;
}

function quotedJson(value: unknown): string {
  return JSON.stringify(JSON.stringify(value));
}

function expressionFor(value: unknown): string {
  if (!holdsLargeTable(value)) return `JSON.parse(${quotedJson(value)})`;
  return isLargeTable(value) ? `onFirstRead(${literal(value, quotedJson)})` : literal(value, expressionFor);
}

/** A module whose default export equals the JSON text's value. */
export function lazyModule(json: string): string {
  return `${ON_FIRST_READ}\nexport default ${expressionFor(JSON.parse(json))};`;
}

export const lazyTables: Plugin = {
  name: "lazy-tables",
  setup(plugin) {
    plugin.onLoad({ filter: /\.json$/ }, ({ path }) => ({ contents: lazyModule(readFileSync(path, "utf8")) }));
  },
};
