import { Ajv } from "ajv";
import { expect, test } from "vitest";
import { findingsOf } from "../support/lint.js";
import { withChart } from "./support.js";

const VALUES = [0, 1, 2, 2.5, "", "ab", "abc", true, [], [1], [1, "a"], {}, { b: 1 }, { b: "x", c: 1 }];

test.each<object | boolean>([
  false,
  { type: "integer" },
  { type: ["string", "array"] },
  { const: 1 },
  { minimum: 1, maximum: 2 },
  { exclusiveMinimum: 0, exclusiveMaximum: 2 },
  { minLength: 1, maxLength: 2 },
  { minItems: 1, maxItems: 1 },
  { items: { type: "number" } },
  { required: ["b"], properties: { b: { type: "number" } } },
  { patternProperties: { "^b": { type: "number" } }, additionalProperties: false },
  { additionalProperties: { type: "number" } },
  { allOf: [{ type: "number" }, { minimum: 2 }] },
  { oneOf: [{ type: "integer" }, { type: "number", minimum: 2 }] },
  { not: { type: "string" } },
  { if: { type: "string" }, then: { minLength: 3 }, else: { type: "boolean" } },
])("values.schema.json with %j refuses what another validator refuses", async (rule) => {
  const schema = { properties: { a: rule } };
  const isValid = new Ajv({ strict: false }).compile(schema);
  const refused = [];
  for (const a of VALUES) {
    const chart = { "values.schema.json": JSON.stringify(schema) };
    const files = withChart(chart, `values = [jsonencode(${JSON.stringify({ a })})]`);
    if ((await findingsOf("helm-invalid-value", files)).length > 0) refused.push(a);
  }
  expect(refused).toEqual(VALUES.filter((a) => !isValid({ a })));
});
