import { createHash } from "node:crypto";
import { concatenate } from "../values/concatenate.js";
import { symbolic } from "../values/symbols.js";
import { compareStrings, isPrimitive, isWhollyKnown, string, type Value } from "../values/value.js";
import { child, entriesAt, standingAt, withChild } from "./nodes.js";
import { isKnownText, remembered, type Resource, withValue } from "./resource.js";

/** Kustomize swaps these, so that a hash spells no word. */
const SWAPS: Readonly<Record<string, string>> = { 0: "g", 1: "h", 3: "k", a: "m", e: "t" };

/** As Go writes JSON: with sorted keys, and with HTML's characters escaped. */
function goJson(value: Value | undefined): string {
  if (value?.kind === "object") {
    const entries = entriesAt(value).sort(([a], [b]) => compareStrings(a, b));
    return `{${entries.map(([key, member]) => `${goJson(string(key))}:${goJson(member)}`).join()}}`;
  }
  const text = JSON.stringify(!value ? "" : isPrimitive(value) ? value.value : null);
  return text.replace(
    /[<>&\u2028\u2029]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** Gives a generated object the hash of its content. `onHash` gets each hash with what it is the hash of. */
export function withHashedName(resource: Resource, onHash: (hash: string, input: string) => void): Resource {
  const { value, id } = resource;
  const name = child(value, "metadata", "name");
  if (!resource.needsHash || !name) return resource;
  const optional = id.kind === "Secret" ? "stringData" : "binaryData";
  const fields = [optional, "data", "kind", "name", ...(id.kind === "Secret" ? ["type"] : [])]
    .filter((field) => field !== optional || child(value, field))
    .sort();
  const members = fields.flatMap((field) => child(value, field) ?? []);
  let hash: Value = symbolic(`hash(${id.kind} ${isKnownText(id.name) ? id.name : ""})`, "string");
  if (members.every(isWhollyKnown)) {
    const input = `{${fields.map((field) => `"${field}":${goJson(child(value, field))}`).join()}}`;
    const digits = createHash("sha256").update(input).digest("hex").slice(0, 10);
    hash = string(digits.replace(/[013ae]/g, (digit) => SWAPS[digit] ?? digit));
    onHash(hash.value, input);
  }
  return withValue(
    remembered(resource),
    withChild(value, ["metadata", "name"], standingAt(name, concatenate([name, string("-"), hash]))),
  );
}
