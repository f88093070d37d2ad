import { textOf } from "../../files/source.js";
import { expressionAt, referencesIn } from "../../hcl/walk.js";
import { readableSymbol } from "../../values/symbols.js";
import type { Value } from "../../values/value.js";
import type { Field } from "../model/field.js";

const MOST_NAMES = 3;

/** A name with a quote in it holds a text of the user's, which may be a URL with a password. */
function isSafe(name: string | undefined): name is string {
  return name !== undefined && !name.includes('"');
}

function symbolsIn(value: Value): (string | undefined)[] {
  if (value.kind !== "unknown") return [];
  return value.parts ? value.parts.flatMap(symbolsIn) : [value.symbol && readableSymbol(value.symbol)];
}

/** Ends a sentence that starts with the field's name: `depends on var.x, which is not known`. */
export function whyUnknown({ value, range }: Field): string {
  const symbols = symbolsIn(value);
  const expression = expressionAt(range);
  const written = expression ? referencesIn(expression).filter(({ name }) => name !== "path") : [];
  const isNamed = symbols.length > 0 && symbols.every(isSafe);
  if (!isNamed && value.kind === "unknown" && value.reason) return `is not known: ${value.reason}`;
  const names = [...new Set(isNamed ? symbols : written.map(textOf).filter(isSafe))].slice(0, MOST_NAMES);
  if (names.length === 0) return "is not known before Terraform runs";
  return `depends on ${names.join(" and ")}, which ${names.length > 1 ? "are" : "is"} not known here`;
}
