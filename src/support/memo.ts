/** Something that holds what has been worked out for it. */
export interface Memoizing {
  readonly memos: Map<object, unknown>;
}

/**
 * Works something out once for each owner. A `WeakMap` would do the same, but V8 then keeps each root's objects until its
 * next full collection, which costs time and memory in a repository of many small roots.
 */
export function memoized<Owner extends Memoizing, T>(compute: (owner: Owner) => T): (owner: Owner) => T {
  return (owner) => {
    const known = owner.memos.get(compute);
    if (known !== undefined || owner.memos.has(compute)) return known as T;
    const result = compute(owner);
    owner.memos.set(compute, result);
    return result;
  };
}

const MOST_REMEMBERED = 20_000;

/** For texts that come again and again, in one root after another. */
export function rememberedByText<T>(compute: (text: string) => T): (text: string) => T {
  const answers = new Map<string, T>();
  return (text) => {
    const known = answers.get(text);
    if (known !== undefined || answers.has(text)) return known as T;
    if (answers.size >= MOST_REMEMBERED) answers.clear();
    const answer = compute(text);
    answers.set(text, answer);
    return answer;
  };
}
