import { order } from "./compare.js";
import { attempt, decide, fail, Stop } from "./evaluation.js";
import { contentsOf } from "./library/optionals.js";
import { noOverload } from "./library/overload.js";
import { type CelMap, type CelValue, is, listOf, mapOf, optional, UNKNOWN } from "./values.js";

/** One round of a loop. */
export interface Round {
  /** An index of a list, or a key of a map. */
  readonly key: CelValue;
  /** What a loop with one variable sees: an item of a list, or a key of a map. */
  readonly element: () => CelValue;
  /** Evaluates the macro's last argument. */
  readonly body: () => CelValue;
  /** Evaluates the filter before that, if there is one. */
  readonly isKept: () => boolean;
}

export interface Macro {
  /** For each number of arguments that it takes: how many of them name variables. */
  readonly variables: Readonly<Record<number, 1 | 2>>;
  readonly run: (rounds: readonly Round[]) => CelValue;
  /** Its receiver is an optional, and no list or map. */
  readonly takesOptional?: true;
}

export function truthOf(value: CelValue): boolean {
  return is(value, "bool") ? value : noOverload("a condition", [value]);
}

/** A result that is not known still takes its place, so that the others can be judged. */
function resultOf({ body }: Round): CelValue {
  const result = attempt(body);
  if (!(result instanceof Stop)) return result;
  if (result.kind === "unknown") return UNKNOWN;
  throw result;
}

function holds({ body }: Round): boolean {
  return truthOf(body());
}

function kept(rounds: readonly Round[]): Round[] {
  return rounds.filter(({ isKept }) => isKept());
}

function merged(rounds: readonly Round[]): CelMap {
  const entries = kept(rounds).flatMap(({ body }) => {
    const map = body();
    if (!is(map, "map")) return noOverload("transformMapEntry", [map]);
    return map.keys().map((key) => [key, map.get(key) ?? null] as const);
  });
  const map = mapOf(entries);
  return map.keys().length === entries.length ? map : fail("transformMapEntry() gives one key twice");
}

function sorted(rounds: readonly Round[]): CelValue {
  const keyed = rounds.map(({ body, element }) => ({ key: body(), element: element() }));
  return listOf(keyed.sort((a, b) => order(a.key, b.key)).map(({ element }) => element));
}

const ONE_OR_TWO = { 2: 1, 3: 2 } as const;
const TWO_AND_FILTER = { 3: 2, 4: 2 } as const;
const EXISTS_ONE: Macro = { variables: ONE_OR_TWO, run: (rounds) => rounds.filter(holds).length === 1 };
const transformed = (rounds: readonly Round[]): CelValue => listOf(kept(rounds).map(resultOf));

export const MACROS: ReadonlyMap<string, Macro> = new Map<string, Macro>([
  ["all", { variables: ONE_OR_TWO, run: (rounds) => decide(false, rounds, holds) }],
  ["exists", { variables: ONE_OR_TWO, run: (rounds) => decide(true, rounds, holds) }],
  ["exists_one", EXISTS_ONE],
  ["existsOne", EXISTS_ONE],
  ["filter", { variables: { 2: 1 }, run: (rounds) => listOf(rounds.filter(holds).map(({ element }) => element())) }],
  ["map", { variables: { 2: 1, 3: 1 }, run: transformed }],
  ["transformList", { variables: TWO_AND_FILTER, run: transformed }],
  [
    "transformMap",
    { variables: TWO_AND_FILTER, run: (rounds) => mapOf(kept(rounds).map((round) => [round.key, resultOf(round)])) },
  ],
  ["transformMapEntry", { variables: TWO_AND_FILTER, run: merged }],
  ["sortBy", { variables: { 2: 1 }, run: sorted }],
  ["optMap", { variables: { 2: 1 }, takesOptional: true, run: ([only]) => optional(only?.body()) }],
  [
    "optFlatMap",
    { variables: { 2: 1 }, takesOptional: true, run: ([only]) => optional(only && contentsOf(only.body())[0]) },
  ],
]);
