import { groupBy } from "../support/group-by.js";

export interface Pair<T> {
  readonly before: T | undefined;
  readonly after: T | undefined;
  /** Several things on one side fitted, so these two may not be each other's. */
  readonly isAmbiguous: boolean;
}

/** Gives the same text for two things that belong together. */
export type Likeness<T> = (thing: T, isEarlier: boolean) => string | undefined;

/** Pairs things by the first likeness that they share. What is left over stands alone. */
export function paired<T>(olds: readonly T[], news: readonly T[], likenesses: readonly Likeness<T>[]): Pair<T>[] {
  const left = new Set(olds);
  const partners = new Map<T, Pair<T>>();
  for (const likeness of likenesses) {
    const candidates = groupBy(left, (thing) => likeness(thing, true));
    const unpaired = news.filter((thing) => !partners.has(thing));
    for (const [key, alike] of groupBy(unpaired, (thing) => likeness(thing, false))) {
      const earlier = candidates.get(key) ?? [];
      for (const [index, before] of earlier.entries()) {
        const after = alike[index];
        if (after === undefined) break;
        left.delete(before);
        partners.set(after, { before, after, isAmbiguous: earlier.length > 1 || alike.length > 1 });
      }
    }
  }
  return [
    ...news.map((after) => partners.get(after) ?? { before: undefined, after, isAmbiguous: false }),
    ...[...left].map((before) => ({ before, after: undefined, isAmbiguous: false })),
  ];
}
