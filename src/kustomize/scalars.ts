import { textOf } from "../files/source.js";
import { type Primitive, primitiveText, type Value } from "../values/value.js";
import { resolvePlain } from "../values/yaml/scalars.js";

// Kustomize copies a scalar as it is written, and decides its type only when it prints the result.

/** `1.10` stays "1.10", though its value is 1.1. */
export function writtenText(value: Primitive): string {
  if (value.kind === "string" || !value.at) return primitiveText(value);
  const written = textOf(value.at);
  const meaning = resolvePlain(written, "kustomize");
  return meaning.kind === value.kind && meaning.value === value.value ? written : primitiveText(value);
}

export function isQuoted({ kind, at }: Value): boolean {
  return kind === "string" && at !== undefined && /["'|>]/.test(at.file.text.charAt(at.start));
}
