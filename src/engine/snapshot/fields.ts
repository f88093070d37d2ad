import { groupOf, isBuiltInGroup } from "../../kubernetes/api/kinds.js";
import { shippedKinds } from "../../kubernetes/custom/shipped.js";
import type { Field } from "../../kubernetes/model/field.js";
import { MASK, sketch } from "../../values/describe.js";
import { deepMarks } from "../../values/marks.js";
import type { Value } from "../../values/value.js";

/** A value as plain data. It holds no secret, nor anything that is computed from a marked one. */
export type FieldSnapshot = { readonly mayBeAbsent?: true } & (
  | { readonly kind: "scalar"; readonly value: string | number | boolean | null }
  | { readonly kind: "secret" }
  | {
      readonly kind: "unknown";
      /** With `${…}` for what is not known. */
      readonly text: string;
    }
  | { readonly kind: "list"; readonly items: readonly FieldSnapshot[]; readonly isOpen: boolean }
  | { readonly kind: "map"; readonly entries: readonly (readonly [string, FieldSnapshot])[]; readonly isOpen: boolean }
);

/** Takes the secrets out of a key, or out of the text of the value `source`. */
export type Masking = (text: string, source?: Value) => string;

/**
 * For a part of an object. In a kind that we know, a number is a port or a size, even if a Secret holds it too. The API
 * version, and a chart's own text that no value of the user's reaches, hold a short secret only by chance.
 */
export function maskingIn(field: Field, masked: Masking): Masking {
  if (field.parent) return maskingIn(field.parent, masked);
  const apiVersion = field.get("apiVersion").value;
  const group = apiVersion.kind === "string" ? groupOf(apiVersion.value) : undefined;
  const isKnown = group !== undefined && (isBuiltInGroup(group) || shippedKinds(group).length > 0);
  const isGiven = (source: Value): boolean =>
    source === apiVersion || (source.at === field.owner.header && !source.from);
  return (text, source) =>
    isKnown && source?.kind === "number" ? text : masked(text, source && isGiven(source) ? undefined : source);
}

export function maskedKey(name: string, { key }: Value, masked: Masking): string {
  return masked(name, key && (key.computed ?? { kind: "string", value: name, at: key }));
}

/** Nulls in a map are left out, as the API does. */
export function fieldSnapshot(value: Value, masked: Masking, isSensitive = false): FieldSnapshot {
  const hidden = isSensitive || value.marks?.sensitive === true;
  const common = { mayBeAbsent: value.when ? (true as const) : undefined };
  switch (value.kind) {
    case "null":
      return { kind: "scalar", value: null, ...common };
    case "list": {
      const items = value.items.map((item) => fieldSnapshot(item, masked, hidden));
      return { kind: "list", items, isOpen: value.extent === "open", ...common };
    }
    case "object": {
      const entries = [...value.entries]
        .filter(([, member]) => member.kind !== "null")
        .map(([name, member], index) => {
          // A member carries the marks of its key, and the object's shape those of all keys.
          const isMarked = value.shape?.sensitive && member.marks?.sensitive;
          const shown = isMarked ? MASK : maskedKey(name, member, masked);
          // Two keys may differ only in what is masked.
          const key = shown === name ? name : `${shown} ${index + 1}`;
          return [key, fieldSnapshot(member, masked, hidden)] as const;
        });
      return { kind: "map", entries, isOpen: value.extent === "open", ...common };
    }
    case "unknown": {
      if (hidden || deepMarks(value)?.sensitive) return { kind: "secret", ...common };
      return { kind: "unknown", text: masked(sketch(value), value), ...common };
    }
    default: {
      const isSecretNumber = value.kind === "number" && masked(String(value.value), value) !== String(value.value);
      if (hidden || isSecretNumber) return { kind: "secret", ...common };
      return { kind: "scalar", value: value.kind === "string" ? masked(value.value, value) : value.value, ...common };
    }
  }
}

export type Plain = string | number | boolean | null | Plain[] | { [key: string]: Plain };

/**
 * How to show what is no plain value.
 * - text: `${…}` and `(sensitive)`, for people;
 * - marked: objects with the key `$unknown` or `$sensitive`, which a program cannot take for text.
 */
export type Notation = "text" | "marked";

/** A field as JSON data, as it would stand in a manifest. */
export function plainOf(field: FieldSnapshot, notation: Notation): Plain {
  const isMarked = notation === "marked";
  const memberOf = (member: FieldSnapshot): Plain => {
    const plain = plainOf(member, notation);
    return isMarked && member.mayBeAbsent ? { $unknown: "it may be absent", $value: plain } : plain;
  };
  switch (field.kind) {
    case "scalar":
      return field.value;
    case "secret":
      return isMarked ? { $sensitive: true } : MASK;
    case "unknown":
      return isMarked ? { $unknown: field.text } : field.text;
    case "list":
      return [...field.items.map(memberOf), ...(isMarked && field.isOpen ? [{ $unknown: "more items" }] : [])];
    case "map": {
      const plain = Object.fromEntries(field.entries.map(([key, member]) => [key, memberOf(member)]));
      return isMarked && field.isOpen ? { ...plain, $open: true } : plain;
    }
  }
}

/** A value as JSON data. Only what is marked as sensitive is masked, so it is not for a report. */
export function toPlain(value: Value, notation: Notation = "text"): Plain {
  return plainOf(
    fieldSnapshot(value, (text) => text),
    notation,
  );
}
