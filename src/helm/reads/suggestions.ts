import { distance } from "fastest-levenshtein";
import { nearest } from "../../support/nearest.js";
import { type Data, Dict } from "../data/data.js";
import type { Step } from "../values/set-parser.js";
import { fold, keysNear, placesOfKey } from "./key-index.js";
import type { Position } from "./position.js";

/** What was probably meant in place of a key that the chart never reads. */
export interface Suggestion {
  /**
   * - spelling: a key beside it, of which it is plainly a misspelling;
   * - similar: a key beside it that is like it;
   * - depth: the same key at another depth;
   * - wrapper: the keys inside it belong one level up, as when they were written for a parent chart;
   * - dots: its dots were meant as steps into maps.
   */
  readonly kind: "spelling" | "similar" | "depth" | "wrapper" | "dots";
  readonly path: readonly Step[];
}

const DEEPEST_SEARCH = 6;
const SHARED_LETTERS = 7;
/** Nearly every map has these, so finding one elsewhere says nothing. */
const COMMON_KEY = /^(enabled|create|name|type)$/;

/** How many of the keys inside a value the chart knows at a position, less how many it does not. */
function fit(position: Position, data: Data): number {
  if (!(data instanceof Dict) || position.isWhole) return 0;
  return [...data.keys()].reduce((sum, key) => sum + (position.child(key).isKnown ? 1 : -1), 0);
}

function isSubsequence(short: readonly Step[], long: readonly Step[]): boolean {
  return long.reduce<number>((matched, step) => matched + Number(step === short[matched]), 0) === short.length;
}

function withDotsAsSteps(position: Position, key: string): Step[] | undefined {
  const parts = key.split(".");
  let reached = position;
  for (const [index, part] of parts.entries()) {
    if (index > 0 && (reached.isWhole || reached.readsEveryKey))
      return [...parts.slice(0, index), parts.slice(index).join(".")];
    reached = reached.child(part);
    if (!reached.isKnown) return undefined;
  }
  return parts;
}

/** The best place for a key, with levels added to its path or taken out of it. Of equals, values.yaml lists the main one first. */
function atAnotherDepth(top: Position, path: readonly Step[], key: string, data: Data): Step[] | undefined {
  const candidates = placesOfKey(top, key, Math.min(path.length + 2, DEEPEST_SEARCH))
    .filter(
      ({ above, position }) => (isSubsequence(path, above) || isSubsequence(above, path)) && fit(position, data) >= 0,
    )
    .map(({ above, position }) => ({
      path: [...above, key],
      cost: Math.abs(above.length - path.length) * 100 - fit(position, data),
    }));
  return candidates.sort((a, b) => a.cost - b.cost)[0]?.path;
}

/** As `replicas` and `replicaCount`, or `securityContext` and `podSecurityContext`. */
function areAlike(a: string, b: string): boolean {
  const [short = "", long = ""] = [fold(a), fold(b)].sort((one, other) => one.length - other.length);
  return (
    short.length >= Math.max(SHARED_LETTERS, long.length * 0.6) &&
    (long.endsWith(short) || long.startsWith(short.slice(0, Math.max(SHARED_LETTERS, short.length - 2))))
  );
}

function isWrapper(position: Position, data: Data): boolean {
  const members = data instanceof Dict ? [...data] : [];
  return (
    !position.readsEveryKey &&
    members.some(([key]) => !COMMON_KEY.test(key)) &&
    fit(position, data) === members.length &&
    members.every(([key, member]) => fit(position.child(key), member) >= 0)
  );
}

export function suggestionFor(
  top: Position,
  position: Position,
  path: readonly Step[],
  key: string,
  data: Data,
  siblings: Dict,
): Suggestion | undefined {
  const steps = key.includes(".") && withDotsAsSteps(position, key);
  if (steps) return { kind: "dots", path: [...path, ...steps] };
  const known = keysNear(position, key).filter((name) => fit(position.child(name), data) >= 0);
  const folded = fold(key);
  const gap = (name: string): number => distance(fold(name), folded);
  const isSlip = (name: string, size: number): boolean =>
    size <= (key.length > 3 ? 1 : 0) || (size === 2 && [...name].sort().join() === [...key].sort().join());
  const [only, ...others] = known.filter((name) => isSlip(name, gap(name)));
  if (only && others.length === 0) return { kind: siblings.has(only) ? "similar" : "spelling", path: [...path, only] };
  const unset = known.filter((name) => !siblings.has(name));
  const similar = nearest(key, unset) ?? unset.filter((name) => areAlike(name, key)).sort((a, b) => gap(a) - gap(b))[0];
  const moved = COMMON_KEY.test(key) ? undefined : atAnotherDepth(top, path, key, data);
  // A key that is alike and beside it is nearer than the same key anywhere but one level down.
  if (moved && (similar === undefined || moved.length === path.length + 2)) return { kind: "depth", path: moved };
  if (similar !== undefined) return { kind: "similar", path: [...path, similar] };
  return isWrapper(position, data) ? { kind: "wrapper", path } : undefined;
}
