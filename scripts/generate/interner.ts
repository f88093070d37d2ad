/** A table in which equal JSON is stored once. */
export class Interner<T> {
  readonly items: T[] = [];
  private readonly indexes = new Map<string, number>();

  indexOf(item: T): number {
    const text = JSON.stringify(item);
    const index = this.indexes.get(text) ?? this.items.push(item) - 1;
    this.indexes.set(text, index);
    return index;
  }
}
