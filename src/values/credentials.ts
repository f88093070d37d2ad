import { copyWith } from "./copy.js";
import {
  isBlank,
  isCredentialByValue,
  isCredentialOption,
  isHiddenUnder,
  isKeyOfReference,
  mayNameCredential,
  namedByOthers,
  namesCredential,
  NAMING_KEYS,
} from "./credential-names.js";
import { marked, SENSITIVE } from "./marks.js";
import type { ObjectValue, Value } from "./value.js";

const NONE: ReadonlySet<number> = new Set();

type Change = (credential: Value) => Value;

function textOf(value: Value | undefined): string {
  return value?.kind === "string" ? value.value : "";
}

function isHiddenMember({ entries }: ObjectValue, key: string, isOuterHidden: boolean): boolean {
  if (!isOuterHidden && key !== "value" && key !== "data" && !mayNameCredential(key)) return false;
  if (key === "value" && NAMING_KEYS.some((name) => namesCredential(textOf(entries.get(name))))) return true;
  if (isCredentialByValue(key, textOf(entries.get(key)))) return true;
  // A whole Secret among a chart's values, as in extraObjects.
  if (key === "data" && textOf(entries.get("kind")) === "Secret") return true;
  return !isKeyOfReference(key, (other) => entries.has(other)) && isHiddenUnder(key, isOuterHidden);
}

/** The indexes of the items that another item shows to be credentials. */
function toldByNeighbours(items: readonly Value[]): ReadonlySet<number> {
  if (items.length < 2) return NONE;
  const indexes = [...items.keys()];
  const memberAt = (index: number, key: string): string => {
    const item = items[index];
    return item?.kind === "object" ? textOf(item.entries.get(key)) : "";
  };
  const followsOption = (index: number): boolean =>
    isCredentialOption(textOf(items[index - 1])) && !textOf(items[index]).startsWith("-");
  return new Set([...indexes.filter(followsOption), ...namedByOthers(indexes, memberAt)]);
}

/** Changes each scalar that stands under a key which names a credential. */
function atCredentials(value: Value, change: Change, isHidden = false): Value {
  switch (value.kind) {
    case "object": {
      let entries: Map<string, Value> | undefined;
      value.entries.forEach((member, key) => {
        const changed = atCredentials(member, change, isHiddenMember(value, key, isHidden));
        if (changed !== member) (entries ??= new Map(value.entries)).set(key, changed);
      });
      return entries ? copyWith(value, { entries }) : value;
    }
    case "list": {
      const told = toldByNeighbours(value.items);
      const items = value.items.map((item, index) => atCredentials(item, change, isHidden || told.has(index)));
      return items.every((item, index) => item === value.items[index]) ? value : copyWith(value, { items });
    }
    case "unknown": {
      if (isHidden || !value.choice) return isHidden ? change(value) : value;
      const [whenTrue, whenFalse] = [value.choice.whenTrue, value.choice.whenFalse].map((side) =>
        atCredentials(side, change),
      );
      const isSame = whenTrue === value.choice.whenTrue && whenFalse === value.choice.whenFalse;
      return isSame || !whenTrue || !whenFalse
        ? value
        : copyWith(value, { choice: { ...value.choice, whenTrue, whenFalse } });
    }
    case "string":
    case "number":
      return isHidden && !isBlank(String(value.value)) ? change(value) : value;
    default:
      return value;
  }
}

export function withCredentialsMarked(value: Value): Value {
  return atCredentials(value, (credential) => marked(credential, SENSITIVE));
}

export function credentialsIn(value: Value, isHidden = false): Value[] {
  const found: Value[] = [];
  atCredentials(value, (credential) => (found.push(credential), credential), isHidden);
  return found;
}
