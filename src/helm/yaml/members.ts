import { copyWith } from "../../values/copy.js";
import { either, testOf } from "../../values/symbols.js";
import { areSame, negated } from "../../values/conditions.js";
import type { Marks, Value } from "../../values/value.js";

/** The members of a collection, while it is read. */
export class Members {
  readonly items: Value[] = [];
  readonly entries = new Map<string, Value>();
  isOpen = false;
  isUnreadable = false;

  constructor(public shape: Marks | undefined) {}

  /** Of a key that is written twice, the last counts. */
  set(key: string, value: Value): void {
    const earlier = value.when && this.entries.get(key);
    if (!earlier) {
      this.entries.set(key, value);
      return;
    }
    const condition = value.when?.length === 1 ? value.when[0] : undefined;
    const isAlwaysThere = !earlier.when || (condition && areSame(earlier.when, [negated(condition)]));
    const choice = either(
      testOf(condition),
      copyWith(value, { when: undefined }),
      copyWith(earlier, { when: undefined }),
    );
    this.entries.set(
      key,
      copyWith(choice, { at: value.at, key: value.key, when: isAlwaysThere ? undefined : value.when }),
    );
  }

  merge(value: Value): void {
    for (const source of value.kind === "list" ? value.items.toReversed() : [value]) {
      if (source.kind !== "object" || value.when) this.isUnreadable = true;
      else {
        this.isOpen ||= source.extent === "open";
        for (const [name, member] of source.entries) this.set(name, member);
      }
    }
  }
}
