import { firstIndex } from "../../files/range-index.js";
import type { Step } from "../values/set-parser.js";
import type { Position } from "./position.js";

// Holding every unread key against every known one would take quadratic time.

/** How many keys on each side are compared, in a map that has too many to compare all. */
const NEIGHBOURS = 32;

export function fold(key: string): string {
  return key.toLowerCase().replace(/[-_]/g, "");
}

function foldBackwards(key: string): string {
  return [...fold(key)].reverse().join("");
}

type Sorted = readonly { readonly text: string; readonly index: number }[];

const sortedKeys = new WeakMap<Position, readonly [Sorted, Sorted]>();

function sortedBy(keys: readonly string[], view: (key: string) => string): Sorted {
  return keys.map((key, index) => ({ text: view(key), index })).sort((a, b) => (a.text < b.text ? -1 : 1));
}

function around(sorted: Sorted, text: string): number[] {
  const at = firstIndex(sorted, (entry) => entry.text >= text);
  return sorted.slice(Math.max(at - NEIGHBOURS, 0), at + NEIGHBOURS).map(({ index }) => index);
}

/** The keys of a position that may be like one, in their own order. Of very many, those that start or end most like it. */
export function keysNear(position: Position, key: string): readonly string[] {
  const { keys } = position;
  if (keys.length <= 4 * NEIGHBOURS) return keys;
  const sorted = sortedKeys.get(position) ?? [sortedBy(keys, fold), sortedBy(keys, foldBackwards)];
  sortedKeys.set(position, sorted);
  const indexes = new Set([...around(sorted[0], fold(key)), ...around(sorted[1], foldBackwards(key))]);
  return [...indexes].sort((a, b) => a - b).flatMap((index) => keys[index] ?? []);
}

export interface KeyPlace {
  readonly above: readonly Step[];
  readonly position: Position;
}

const placesByDepth = new WeakMap<Position, Map<string, KeyPlace[]>[]>();

function placesUnder(top: Position, deepest: number): Map<string, KeyPlace[]> {
  const places = new Map<string, KeyPlace[]>();
  const search = (parent: Position, above: readonly Step[]): void => {
    if (parent.isWhole || parent.readsEveryKey || above.length > deepest) return;
    for (const name of parent.keys) {
      const position = parent.child(name);
      if (!places.has(name)) places.set(name, []);
      places.get(name)?.push({ above, position });
      search(position, [...above, name]);
    }
  };
  search(top, []);
  return places;
}

/** Where the chart knows a key, with at most `deepest` levels above it. */
export function placesOfKey(top: Position, key: string, deepest: number): readonly KeyPlace[] {
  const byDepth = placesByDepth.get(top) ?? [];
  placesByDepth.set(top, byDepth);
  return (byDepth[deepest] ??= placesUnder(top, deepest)).get(key) ?? [];
}
