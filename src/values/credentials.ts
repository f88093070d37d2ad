import { copyWith } from "./copy.js";
import { isBlank, isHiddenUnder, isKeyOfReference, namesCredential } from "./credential-names.js";
import { marked, SENSITIVE } from "./marks.js";
import type { ObjectValue, Value } from "./value.js";

type Change = (credential: Value) => Value;

function isHiddenMember({ entries }: ObjectValue, key: string, isOuterHidden: boolean): boolean {
  const name = entries.get("name");
  // An environment variable, or an entry of set.
  if (key === "value" && name?.kind === "string" && namesCredential(name.value)) return true;
  return !isKeyOfReference(key, (other) => entries.has(other)) && isHiddenUnder(key, isOuterHidden);
}

/** Changes each scalar that stands under a key which names a credential. */
export function atCredentials(value: Value, change: Change, isHidden = false): Value {
  switch (value.kind) {
    case "object": {
      let entries: Map<string, Value> | undefined;
      for (const [key, member] of value.entries) {
        const changed = atCredentials(member, change, isHiddenMember(value, key, isHidden));
        if (changed !== member) (entries ??= new Map(value.entries)).set(key, changed);
      }
      return entries ? copyWith(value, { entries }) : value;
    }
    case "list": {
      const items = value.items.map((item) => atCredentials(item, change, isHidden));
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
