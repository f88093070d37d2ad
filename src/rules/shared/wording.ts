import type { Field, KubeObject } from "../api.js";

/** `a, b or c`. */
export function oneOf(words: readonly string[]): string {
  return words.length < 2 ? words.join("") : `${words.slice(0, -1).join(", ")} or ${words.at(-1)}`;
}

/** A field and the block or object that holds it, in the user's spelling: `http_get.port`. */
export function fieldLabel(object: KubeObject, field: Field): string {
  const named = (from: Field | undefined): Field | undefined => (typeof from?.name === "number" ? from.parent : from);
  const own = named(field);
  return [named(own?.parent), own].flatMap((step) => (step?.parent ? [object.spell(step)] : [])).join(".");
}
