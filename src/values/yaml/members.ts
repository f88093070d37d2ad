import { copyWith } from "../copy.js";
import { either, testOf } from "../symbols.js";
import { areSame, negated } from "../conditions.js";
import type { Marks, Value } from "../value.js";

/** The members of a collection, while it is read. */
export class Members {
  readonly items: Value[] = [];
  readonly entries = new Map<string, Value>();
  unnamed: [key: Value, member: Value][] | undefined;
  isOpen = false;
  isUnreadable = false;
  /** The members that `setDefault` has set. */
  merged: Set<Value> | undefined;

  constructor(public shape: Marks | undefined) {}

  /** For a member from `<<` that gives way to the map's own keys, wherever those stand. */
  setDefault(key: string, value: Value): void {
    const earlier = this.entries.get(key);
    if (earlier && !this.merged?.has(earlier)) return;
    (this.merged ??= new Set()).add(value);
    this.entries.set(key, value);
  }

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
}
