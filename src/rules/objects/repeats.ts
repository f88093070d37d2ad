import { coexist, type Field, identityOf } from "../api.js";

/** Each item whose key an earlier one certainly has too, with that earlier one. */
export function* repeats(items: readonly Field[], keyOf: (item: Field) => Field[]): Generator<[Field, Field]> {
  const seen = new Map<string, Field>();
  for (const item of items) {
    const key = keyOf(item);
    // An unknown key may be null, and two null keys are not duplicates.
    const identity = key.every((part) => part.isSet && !part.isEmpty) ? identityOf(...key) : undefined;
    if (identity === undefined) continue;
    const first = seen.get(identity);
    if (!first) seen.set(identity, item);
    else if (coexist(first, item)) yield [item, first];
  }
}
