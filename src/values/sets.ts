import { copyWith } from "./copy.js";
import { allMarks, deepMarks } from "./marks.js";
import { derived, symbolOf } from "./symbols.js";
import { unnamedCondition } from "./conditions.js";
import {
  compareStrings,
  isWhollyKnown,
  list,
  type ListValue,
  primitiveText,
  sortedEntries,
  type Value,
} from "./value.js";

/** Terraform orders a set of collections by a text of this form. */
function sortText(value: Value): string {
  const each = (members: readonly Value[]): string => members.map((member) => `${sortText(member)};`).join("");
  switch (value.kind) {
    case "string":
      return JSON.stringify(value.value);
    case "number":
      return primitiveText(value);
    case "bool":
      return value.value ? "T" : "F";
    case "list":
      return value.flavor === "tuple" ? `<${each(value.items)}>` : `[${each(value.items)}]`;
    case "object": {
      const entries = sortedEntries(value);
      if (value.flavor === "object") return `<${each(entries.map(([, member]) => member))}>`;
      return `{${entries.map(([key, member]) => `${JSON.stringify(key)}:${sortText(member)};`).join("")}}`;
    }
    default:
      return "~";
  }
}

function inSetOrder(items: readonly Value[]): Value[] {
  const keyed = items.map((item) => ({ item, text: item.kind === "string" ? item.value : sortText(item) }));
  keyed.sort((a, b) => {
    if (a.item.kind === "null" || b.item.kind === "null") return Number(a.item.kind === "null") || -1;
    if (a.item.kind === "number" && b.item.kind === "number") return a.item.value - b.item.value;
    return compareStrings(a.text, b.text);
  });
  return keyed.map(({ item }) => item);
}

/** Drops each member that is certainly a repeat. */
export function withoutRepeats(items: readonly Value[]): Value[] {
  const certain = new Set<string>();
  return items.filter((item) => {
    const symbol = symbolOf(item);
    if (symbol === undefined) return true;
    if (certain.has(symbol)) return false;
    if (!item.when) certain.add(symbol);
    return true;
  });
}

/** A member that is not wholly known may equal another and has no known place, so it comes first and may be missing. */
export function setOf(members: readonly Value[], open = false): ListValue {
  const items = withoutRepeats(members);
  const doubtful = items.length > 1 ? items.filter((item) => !isWhollyKnown(item)) : [];
  const ordered = [
    ...doubtful.map((item) => copyWith(item, { when: item.when ?? [unnamedCondition()] })),
    ...inSetOrder(doubtful.length > 0 ? items.filter(isWhollyKnown) : items),
  ];
  const shape = members.length > 1 ? allMarks(members, deepMarks) : undefined;
  const symbol =
    doubtful.length > 0 ? derived([list(members, "tuple", open)], ([s]) => `toset(${s})`).symbol : undefined;
  return copyWith(list(ordered, "set", open), { shape, symbol });
}
