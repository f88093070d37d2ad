import { nearest } from "../../support/nearest.js";
import { symbolOf } from "../../values/symbols.js";
import {
  isPrimitive,
  isWhollyKnown,
  list,
  type ListValue,
  type ObjectValue,
  unknown,
  type Value,
} from "../../values/value.js";
import { brokenBound } from "./bounds.js";
import { convertedTo, hasType } from "./scalars.js";
import type { Checks, Schema } from "./schema.js";

export type Path = (string | number)[];

/** `path` leads to the field at fault, also when that is missing. `value` is the field, or the object that lacks it. */
export type SchemaFault = { readonly path: Path; readonly value: Value } & (
  | { readonly kind: "unknown-field"; readonly nearest?: string }
  | { readonly kind: "wrong-type"; readonly expected: Schema["type"] }
  | { readonly kind: "missing-field" }
  | { readonly kind: "not-in-enum"; readonly allowed: NonNullable<Schema["allowed"]> }
  | { readonly kind: "out-of-bounds"; readonly must: string }
  | { readonly kind: "repeated-item"; readonly keys: readonly string[] }
);

export interface CheckOptions {
  /** Convert as `kubernetes_manifest` does: numbers and booleans to strings, and strings that spell them back. */
  readonly coerce: boolean;
}

function fieldFaults(value: ObjectValue, schema: Schema, path: Path): SchemaFault[] {
  const { fields, open, required = [] } = schema;
  const strangers =
    !fields || open ? [] : [...value.entries].filter(([name, member]) => !fields.has(name) && member.kind !== "null");
  const unknown = strangers.map(([name, member]) => ({
    kind: "unknown-field" as const,
    path: [...path, name],
    value: member,
    nearest: nearest(name, fields?.keys() ?? []),
  }));
  // A misspelt field is one mistake, though the right one is then missing too.
  const missing = (value.extent === "open" ? [] : required).filter(
    (name) => !value.entries.has(name) && !unknown.some((fault) => fault.nearest === name),
  );
  return [...missing.map((name): SchemaFault => ({ kind: "missing-field", path: [...path, name], value })), ...unknown];
}

function repeatedItems({ items }: ListValue, keys: readonly string[], path: Path): SchemaFault[] {
  const seen = new Set<string>();
  return items.flatMap((item, index): SchemaFault[] => {
    const parts =
      keys.length === 0 ? [item] : keys.map((key) => (item.kind === "object" && item.entries.get(key)) || unknown());
    const identity = item.when || !parts.every(isWhollyKnown) ? undefined : symbolOf(list(parts));
    if (identity === undefined) return [];
    return seen.has(identity)
      ? [{ kind: "repeated-item", path: [...path, index], value: item, keys }]
      : (seen.add(identity), []);
  });
}

/** `have exactly one of "a" and "b"`, where that is all that the alternatives ask. */
function alternativesInWords(amount: string, alternatives: readonly Schema[]): string {
  const names = alternatives.flatMap(({ required = [] }) => required);
  return names.length > 1
    ? `have ${amount} of ${[...new Set(names)].join(", ")}`
    : `fit ${amount} of the forms that its definition lists`;
}

function combinedFaults(value: Value, { oneOf, anyOf, allOf, not }: Checks, path: Path): SchemaFault[] {
  const fault = (must: string): SchemaFault[] => [{ kind: "out-of-bounds", path, value, must }];
  const fits = (schema: Schema): boolean => faultsIn(value, schema, path, false).length === 0;
  if (oneOf.length + anyOf.length > 0 || not) {
    if (!isWhollyKnown(value)) return [];
    if (oneOf.length > 0 && oneOf.filter(fits).length !== 1) return fault(alternativesInWords("exactly one", oneOf));
    if (anyOf.length > 0 && !anyOf.some(fits)) return fault(alternativesInWords("at least one", anyOf));
    if (not && fits(not))
      return fault(
        not.required?.length
          ? `not have ${not.required.join(" with ")}`
          : "not have the form that its definition rules out",
      );
  }
  return allOf.flatMap((schema) => faultsIn(value, schema, path, false));
}

function faultsIn(written: Value, schema: Schema, path: Path, coerce: boolean): SchemaFault[] {
  const { type, allowed, checks } = schema;
  if (written.kind === "unknown" || written.kind === "null" || (type === "any" && !checks)) return [];
  const value = coerce ? convertedTo(type, written) : written;
  if (!hasType(type, value)) return [{ kind: "wrong-type", path, value: written, expected: type }];
  // In a built-in kind, the server takes an empty string as "not set".
  if (allowed && isPrimitive(value) && !allowed.includes(value.value) && (checks || value.value !== ""))
    return [{ kind: "not-in-enum", path, value, allowed }];

  const faults = value.kind === "object" ? fieldFaults(value, schema, path) : [];
  const members = value.kind === "list" ? value.items.entries() : value.kind === "object" ? value.entries : [];
  for (const [step, member] of members) {
    const inner = schema.members ?? schema.fields?.get(String(step));
    if (inner) faults.push(...faultsIn(member, inner, [...path, step], coerce));
  }
  if (!checks) return faults;
  const must = brokenBound(value, checks);
  if (must) faults.push({ kind: "out-of-bounds", path, value, must });
  if (value.kind === "list" && checks.listKeys) faults.push(...repeatedItems(value, checks.listKeys, path));
  return faults.length > 0 ? faults : combinedFaults(value, checks, path);
}

/** What is certainly wrong in a manifest. Unknown values and nulls pass, and a member that may be there is judged as if it is. */
export function checkManifest(manifest: Value, schema: Schema, { coerce }: CheckOptions): SchemaFault[] {
  return faultsIn(manifest, schema, [], coerce);
}
