import { LIMITS } from "../../support/limits.js";
import type { Field } from "../model/field.js";

/**
 * Why an expression has no value:
 * - error: it certainly ends in an error on the server;
 * - unknown: it depends on a value that is not known before the apply;
 * - unavailable: it needs something that tfkubelint never has;
 * - limit: it costs too much.
 *
 * It is thrown often, so it is no Error, whose stack trace is dear. No text in it holds a value of the object.
 */
export class Stop {
  constructor(
    readonly kind: "error" | "unknown" | "unavailable" | "limit",
    readonly cause = "",
    readonly cure = "",
  ) {}
}

/** Where two sides of `&&` or `||` stop, the later kind here says more: an unknown side may yet hide an error. */
const PRECEDENCE: readonly Stop["kind"][] = ["error", "unknown", "unavailable"];
const NOT_KNOWN = new Stop("unknown");
const LEAVE_TO_THE_CLUSTER = "take it out of the policy that tfkubelint reads, and leave it to the cluster";

export function notKnown(): never {
  throw NOT_KNOWN;
}

export function fail(cause: string): never {
  throw new Stop("error", cause);
}

export function unavailable(cause: string, cure = LEAVE_TO_THE_CLUSTER): never {
  throw new Stop("unavailable", cause, cure);
}

/** Gives a stop that another operand may make up for. Nothing makes up for the limit. */
export function attempt<T>(compute: () => T): T | Stop {
  try {
    return compute();
  } catch (error) {
    if (error instanceof Stop && error.kind !== "limit") return error;
    throw error;
  }
}

/** CEL's `||` and `&&` over any number of operands: one that gives `decisive` decides, even if others stop. */
export function decide<T>(decisive: boolean, operands: Iterable<T>, test: (operand: T) => boolean): boolean {
  let stop: Stop | undefined;
  for (const operand of operands) {
    const result = attempt(() => test(operand));
    if (result === decisive) return decisive;
    if (result instanceof Stop && (!stop || PRECEDENCE.indexOf(result.kind) > PRECEDENCE.indexOf(stop.kind)))
      stop = result;
  }
  if (stop) throw stop;
  return !decisive;
}

/** The evaluation under way. Every function and every lazy member adds to it. */
let current: { cost: number; readonly reads: Field[] } | undefined;

export function spend(cost: number): void {
  if (current && (current.cost += cost) > LIMITS.celSteps) throw new Stop("limit");
}

export function noteRead(field: Field): void {
  spend(1);
  current?.reads.push(field);
}

/** Computes once in each evaluation that asks, so that each knows the fields that its result rests on. */
export function oncePerEvaluation<T>(compute: () => T): () => T {
  let last: { readonly evaluation: typeof current; readonly result: T | Stop } | undefined;
  return () => {
    if (!last || last.evaluation !== current) last = { evaluation: current, result: attempt(compute) };
    if (last.result instanceof Stop) throw last.result;
    return last.result;
  };
}

export interface Outcome<T = unknown> {
  /** Nothing if it stopped. */
  readonly value?: T;
  readonly stop?: Stop;
  /** The fields that it read, in order. */
  readonly reads: readonly Field[];
}

export function outcomeOf<T>(compute: () => T): Outcome<T> {
  const reads: Field[] = [];
  const outer = current;
  current = { cost: 0, reads };
  try {
    return { value: compute(), reads };
  } catch (error) {
    if (!(error instanceof Stop)) throw error;
    return { stop: error, reads };
  } finally {
    current = outer;
  }
}

/** The field of an object that decided a result: CEL stops at it, so it is the last value or gap that was read. */
export function decidingField({ reads }: Outcome, object: Field): Field {
  const own = reads.filter(({ owner }) => owner === object.owner);
  return own.findLast(({ value }) => value.kind !== "object" && value.kind !== "list") ?? own.at(-1) ?? object;
}
