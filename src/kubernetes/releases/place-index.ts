import { RangeIndex } from "../../files/range-index.js";
import { contains, type Range } from "../../files/source.js";
import { groupBy } from "../../support/group-by.js";

interface Placed<T> {
  readonly item: T;
  readonly range: Range;
  readonly order: number;
}

/** Finds the first of some things, in any files, whose place holds a range. */
export class PlaceIndex<T> {
  private readonly byFile = new Map<string, RangeIndex<Placed<T>>>();

  constructor(entries: readonly (readonly [Range, T])[]) {
    const placed = entries.map(([range, item], order) => ({ range, item, order }));
    for (const [file, inFile] of groupBy(placed, ({ range }) => range.file.path)) {
      // A loop gives any number of things one place.
      const firsts = new Map(inFile.toReversed().map((one) => [`${one.range.start} ${one.range.end}`, one]));
      this.byFile.set(file, new RangeIndex([...firsts.values()], ({ range }) => range));
    }
  }

  at(range: Range): T | undefined {
    const around = this.byFile.get(range.file.path)?.around(range.start) ?? [];
    return around.filter((one) => contains(one.range, range)).sort((a, b) => a.order - b.order)[0]?.item;
  }
}
