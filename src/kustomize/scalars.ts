import { textOf } from "../files/source.js";
import { type Primitive, primitiveText, string, type Value } from "../values/value.js";
import { resolvePlain } from "../values/yaml/scalars.js";
import { standingAt } from "./nodes.js";

// Kustomize copies a scalar as it is written, and decides its type only when it prints the result.

/** `1.10` stays "1.10", though its value is 1.1. */
export function writtenText(value: Primitive): string {
  if (value.kind === "string" || !value.at) return primitiveText(value);
  const written = textOf(value.at);
  const meaning = resolvePlain(written, "kustomize");
  return meaning.kind === value.kind && meaning.value === value.value ? written : primitiveText(value);
}

/** A text that reads like a number has been given quotes, wherever it came from. */
export function isQuoted(value: Value): boolean {
  if (value.kind !== "string") return false;
  return (
    /["'|>]/.test(value.at?.file.text.charAt(value.at.start) ?? "") ||
    resolvePlain(value.value, "kustomize").kind !== "string"
  );
}

/** A number or boolean as a text. Whether `1.10` gives "1.10" or "1.1" depends on the steps before, so that is left open. */
export function asText(value: Primitive): Value {
  const text = primitiveText(value);
  return standingAt(
    value,
    value.kind !== "number" || !value.at || textOf(value.at) === text
      ? string(text)
      : { kind: "unknown", type: "string" },
  );
}
