import type { Chart } from "../chart/chart.js";
import { ChartError } from "../chart/files.js";

const FILE = "values.schema.json";
const TYPES = new Set<unknown>(["null", "boolean", "integer", "number", "string", "array", "object"]);

function isRecord(json: unknown): json is Record<string, unknown> {
  return typeof json === "object" && json !== null && !Array.isArray(json);
}

/** The common mistakes that make a schema invalid in every draft that Helm reads. */
function problemIn(schema: unknown, pointer: string): string | undefined {
  if (typeof schema === "boolean") return undefined;
  if (!isRecord(schema)) return `${pointer} must be an object`;
  // In older drafts, nothing beside a reference counts.
  if ("$ref" in schema) return undefined;
  const { type = [], required = [], properties, items } = schema;
  if (![type].flat().every((name) => TYPES.has(name))) return `${pointer}/type names no type of JSON`;
  if (!Array.isArray(required)) return `${pointer}/required must be a list of names`;
  const inner = Object.entries(isRecord(properties) ? properties : {});
  return (
    inner.map(([name, property]) => problemIn(property, `${pointer}/properties/${name}`)).find(Boolean) ??
    (isRecord(items) ? problemIn(items, `${pointer}/items`) : undefined)
  );
}

function parsed(chart: Chart): unknown {
  const { text } = chart.source(FILE);
  if (chart.isUtf16(FILE)) throw chart.refusal(`its ${FILE} is saved as UTF-16, and not as UTF-8`);
  try {
    return JSON.parse(text);
  } catch {
    throw chart.refusal(`its ${FILE} is ${text.trim() === "" ? "empty" : "not valid JSON"}`);
  }
}

const schemas = new WeakMap<Chart, unknown>();

/** Nothing for a chart without one. Throws a `ChartError` where Helm refuses the file. */
export function schemaOf(chart: Chart): unknown {
  if (chart.files.has(FILE) && !schemas.has(chart)) {
    const schema = parsed(chart);
    const problem = problemIn(schema, "#");
    if (problem) throw chart.refusal(`its ${FILE} is no valid schema: ${problem}`);
    schemas.set(chart, schema);
  }
  return schemas.get(chart);
}

const requiredKeys = new WeakMap<Chart, string[]>();

function requiredIn(chart: Chart): string[] {
  const found: string[] = [];
  try {
    const pending = [schemaOf(chart)];
    for (const json of pending) {
      if (isRecord(json) && Array.isArray(json.required)) found.push(...json.required.map(String));
      if (typeof json === "object" && json !== null) for (const member of Object.values(json)) pending.push(member);
    }
  } catch (error) {
    // It matters only if the chart is on, and is a finding then.
    if (!(error instanceof ChartError)) throw error;
  }
  return found;
}

/** The names that a chart's schema requires, at any depth. */
export function requiredKeysOf(chart: Chart): readonly string[] {
  const keys = requiredKeys.get(chart) ?? requiredIn(chart);
  requiredKeys.set(chart, keys);
  return keys;
}
