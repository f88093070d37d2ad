import { convert, toPrimitive } from "../../values/convert.js";
import { marked } from "../../values/marks.js";
import type { Text } from "../../values/spans.js";
import { ANY, type Type } from "../../values/types.js";
import {
  EvaluationError,
  isWhollyKnown,
  list,
  type ListValue,
  NULL,
  type ObjectValue,
  string,
  type UnknownValue,
  type Value,
} from "../../values/value.js";
import type { CallContext } from "./context.js";

export interface Builtin {
  /** The least and the most arguments. */
  readonly arity: readonly [number, number];
  readonly returns?: UnknownValue["type"];
  /**
   * How the arguments' marks reach the result. By default all of them taint all of it.
   * - rearranges: members keep their own, and the arguments' shapes give the result's shape;
   * - selects: the result is a member, chosen by the first argument's shape;
   * - manages: `run` sees to them.
   */
  readonly marks?: "rearranges" | "selects" | "manages";
  /** Gives nothing where the answer cannot be known. */
  run(args: Arguments, context: CallContext): Value | undefined;
}

export type Family = Readonly<Record<string, Builtin>>;

/** Thrown when a function needs what is not known. It is made once, since this is common and a stack trace is dear. */
export const NOT_KNOWN = new Error("an argument is not known");

export function fail(message: string): never {
  throw new EvaluationError(message);
}

export function textOf(value: Value): string {
  const text = toPrimitive(value, "string");
  if (text.kind === "unknown") throw NOT_KNOWN;
  return text.kind === "string" ? text.value : fail("a string is required, not null");
}

export function numberOf(value: Value): number {
  const amount = toPrimitive(value, "number");
  if (amount.kind === "unknown") throw NOT_KNOWN;
  return amount.kind === "number" ? amount.value : fail("a number is required, not null");
}

/** The members of a list, each with the marks of the whole. */
export function itemsOf(value: ListValue): readonly Value[] {
  return value.marks ? value.items.map((item) => marked(item, value.marks)) : value.items;
}

export function stringList(texts: readonly string[], flavor: ListValue["flavor"] = "list"): ListValue {
  return list(
    texts.map((text) => string(text)),
    flavor,
  );
}

/** Reads arguments as the types that a function declares. A read of something unknown ends the call as unknown. */
export class Arguments {
  constructor(readonly all: readonly Value[]) {}

  nullable(index: number): Value {
    return this.all[index] ?? NULL;
  }

  value(index: number): Value {
    const value = this.nullable(index);
    return value.kind === "null" ? fail(`argument ${index + 1} is null`) : value;
  }

  known(index: number): Value {
    const value = this.value(index);
    if (!isWhollyKnown(value)) throw NOT_KNOWN;
    return value;
  }

  text(index: number): string {
    return textOf(this.value(index));
  }

  /** A string that may have holes, or be one. */
  partialText(index: number): Text {
    const text = toPrimitive(this.value(index), "string");
    if (text.kind === "string" || (text.kind === "unknown" && !text.choice)) return text;
    throw NOT_KNOWN;
  }

  number(index: number): number {
    return numberOf(this.value(index));
  }

  integer(index: number): number {
    const value = this.number(index);
    if (!Number.isInteger(value)) fail(`argument ${index + 1} is not a whole number`);
    if (!Number.isSafeInteger(value)) throw NOT_KNOWN;
    return value;
  }

  /** A tuple, list or set, exact or not. */
  sequence(index: number): ListValue {
    const value = this.value(index);
    if (value.kind === "unknown") throw NOT_KNOWN;
    return value.kind === "list" ? value : fail(`argument ${index + 1} is not a list`);
  }

  /** A tuple or list whose positions are known. */
  ordered(index: number): ListValue {
    const value = this.sequence(index);
    if (value.flavor === "set") fail(`argument ${index + 1} is a set, which has no order`);
    if (value.extent !== "exact") throw NOT_KNOWN;
    return value;
  }

  /** The members of a tuple or list, by position. */
  positions(index: number): readonly Value[] {
    return itemsOf(this.ordered(index));
  }

  /** The members after conversion to a list. */
  elements(index: number, element: Type = ANY): readonly Value[] {
    const value = convert(this.sequence(index), { kind: "list", element });
    if (value.kind !== "list" || value.extent !== "exact") throw NOT_KNOWN;
    return itemsOf(value);
  }

  mapping(index: number): ObjectValue {
    const value = this.value(index);
    if (value.kind === "unknown") throw NOT_KNOWN;
    return value.kind === "object" ? value : fail(`argument ${index + 1} is not a map`);
  }
}

/** A function from one string to another. */
export function textFunction(change: (text: string) => string | undefined): Builtin {
  return {
    arity: [1, 1],
    returns: "string",
    run(args) {
      const result = change(args.text(0));
      return result === undefined ? undefined : string(result);
    },
  };
}
