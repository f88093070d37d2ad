import type { Range } from "../../files/source.js";
import { unknown, type Value } from "../../values/value.js";
import type { Run } from "../evaluate/run.js";

const UNDER_WAY = Symbol("under way");

/** Computes each named thing once. Asking for one while it is being computed is a cycle, and gives nothing. */
export class Once<T> {
  private readonly results = new Map<unknown, T | typeof UNDER_WAY>();

  /** Nothing unless it has been computed. */
  peek(key: unknown): T | undefined {
    const known = this.results.get(key);
    return known === UNDER_WAY ? undefined : known;
  }

  get(key: unknown, compute: () => T): T | undefined {
    const known = this.results.get(key);
    if (known !== undefined) return known === UNDER_WAY ? undefined : known;
    this.results.set(key, UNDER_WAY);
    try {
      const result = compute();
      this.results.set(key, result);
      return result;
    } catch (error) {
      this.results.delete(key);
      throw error;
    }
  }
}

export function cycleAt(run: Run, at: Range, name: string): Value {
  const reason = `${name} depends on itself`;
  run.skips.push({ at, reason, isLimit: false });
  run.mayFail = true;
  return unknown(reason);
}
