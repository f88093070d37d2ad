import { firstIndex } from "../../files/range-index.js";

const MOST_COMPARED_IN_FULL = 50;
const NEIGHBOURS = 8;

function backwards(text: string): string {
  return [...text].reverse().join("");
}

/**
 * Finds the items whose text may be a slip of the pen away from a word, without comparing it with each of them.
 * A slip leaves the start or the end of a word as it was, so such a text sorts next to it, forwards or backwards.
 */
export class Lookalikes<T> {
  private readonly orders: readonly (readonly (readonly [text: string, item: T])[])[];

  constructor(
    private readonly items: readonly T[],
    textOf: (item: T) => string,
  ) {
    const sorted = (view: (text: string) => string): (readonly [string, T])[] =>
      items.map((item) => [view(textOf(item)), item] as const).sort(([a], [b]) => (a < b ? -1 : a > b ? 1 : 0));
    this.orders = items.length > MOST_COMPARED_IN_FULL ? [sorted(String), sorted(backwards)] : [];
  }

  candidatesFor(word: string): readonly T[] {
    if (this.orders.length === 0) return this.items;
    const neighbours = this.orders.flatMap((order, direction) => {
      const sought = direction === 0 ? word : backwards(word);
      const place = firstIndex(order, ([text]) => text >= sought);
      return order.slice(Math.max(0, place - NEIGHBOURS), place + NEIGHBOURS).map(([, item]) => item);
    });
    return [...new Set(neighbours)];
  }
}
