import { copyWith } from "../../values/copy.js";
import { called } from "../../values/symbols.js";
import { isPrimitive, NULL, type Primitive, primitiveText, type Value } from "../../values/value.js";
import type { Conversion, Field } from "./schema.js";

const INTEGER = /^[+-]?\d+$/;
const DECIMAL = /^[+-]?\d+(\.\d+)?$/;

export function defaultOf(field: Field): Primitive | undefined {
  const value = field.default;
  if (value === undefined) return undefined;
  if (typeof value === "string") return { kind: "string", value };
  return typeof value === "number" ? { kind: "number", value } : { kind: "bool", value };
}

function convertedPrimitive(value: Primitive, conversion: Conversion): Value {
  if (value.kind === conversion) return value;
  const text = primitiveText(value);
  switch (conversion) {
    case "string":
      return { ...value, kind: "string", value: text };
    case "bool":
      return text === "true" || text === "false" ? { ...value, kind: "bool", value: text === "true" } : value;
    case "number":
      return DECIMAL.test(text) ? { ...value, kind: "number", value: Number(text) } : value;
    case "int-or-string":
      return INTEGER.test(text) ? { ...value, kind: "number", value: Number(text) } : value;
    case "octal":
      return /^[0-7]+$/.test(text) ? { ...value, kind: "number", value: parseInt(text, 8) } : value;
    case "base64":
      return { ...value, kind: "string", value: Buffer.from(text).toString("base64"), spans: undefined };
  }
}

/** A scalar as another type, from the same place. What cannot be converted stays as it is, for rules to judge. */
export function convertedScalar(value: Value, conversion: Conversion): Value {
  if (isPrimitive(value)) return convertedPrimitive(value, conversion);
  if (value.kind !== "unknown") return value;
  if (conversion === "base64") {
    const { symbol, term } = called("base64encode", [value]);
    return copyWith(value, { symbol, term, type: "string", parts: undefined, choice: undefined });
  }
  const type = conversion === "int-or-string" ? undefined : conversion === "octal" ? "number" : conversion;
  const retyped = value.type === undefined || value.type === type ? value : copyWith(value, { type });
  return withSides(retyped, (side) => convertedScalar(side, conversion));
}

/** Changes both sides of a choice and keeps its provenance. A side that is left out becomes null. */
export function withSides(value: Value, change: (side: Value) => Value | undefined): Value {
  if (value.kind !== "unknown" || !value.choice) return value;
  const { condition, whenTrue, whenFalse } = value.choice;
  return copyWith(value, {
    choice: { condition, whenTrue: change(whenTrue) ?? NULL, whenFalse: change(whenFalse) ?? NULL },
  });
}
