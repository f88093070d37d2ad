import { digestOf } from "../support/digest.js";
import { copyWith } from "./copy.js";
import { allMarks, deepMarks, joinMarks } from "./marks.js";
import {
  checkSize,
  type Condition,
  isPrimitive,
  primitiveText,
  sizeOf,
  sortedEntries,
  type UnknownValue,
  type Value,
} from "./value.js";

const LONGEST_SYMBOL = 240;

/** Symbols nest, so without a bound they would double with each step of a chain of locals. */
export function shortSymbol(symbol: string): string {
  return symbol.length > LONGEST_SYMBOL ? `${symbol.slice(0, 60)}…${digestOf(symbol)}` : symbol;
}

export function symbolic(symbol: string, type?: UnknownValue["type"]): UnknownValue {
  return { kind: "unknown", symbol: shortSymbol(symbol), type };
}

function symbolsOf(values: Iterable<Value>): string[] | undefined {
  const symbols: string[] = [];
  for (const value of values) {
    const symbol = symbolOf(value);
    if (symbol === undefined) return undefined;
    symbols.push(symbol);
  }
  return symbols;
}

/** Text that only equal values share, or nothing if a part is merely unknown. It may hold secrets: see `describe`. */
export function symbolOf(value: Value): string | undefined {
  if (value.kind === "null") return "null";
  if (isPrimitive(value)) return value.kind === "string" ? JSON.stringify(value.value) : primitiveText(value);
  if (value.kind === "unknown" || value.extent !== "exact") return value.symbol;
  if (value.kind === "list") {
    const items = symbolsOf(value.items)?.join(", ");
    return items === undefined ? undefined : value.flavor === "set" ? `toset([${items}])` : `[${items}]`;
  }
  const entries = sortedEntries(value);
  const members = symbolsOf(entries.map(([, member]) => member));
  return members && `{${entries.map(([key], index) => `${JSON.stringify(key)} = ${members[index]}`).join(", ")}}`;
}

function reasonIn(value: Value): string | undefined {
  return value.kind === "unknown" ? value.reason : undefined;
}

/** The unknown result of a pure operation: symbolic if every operand is, and marked as they are. */
export function derived(
  operands: readonly Value[],
  name: (symbols: string[]) => string,
  type?: UnknownValue["type"],
): UnknownValue {
  const symbols = symbolsOf(operands);
  return {
    kind: "unknown",
    symbol: symbols && shortSymbol(name(symbols)),
    reason: symbols ? undefined : operands.map(reasonIn).find(Boolean),
    type,
    marks: allMarks(operands, deepMarks),
  };
}

let unnamedConditions = 0;

/** A condition that holds together with no other. */
export function unnamedCondition(): Condition {
  unnamedConditions += 1;
  return `?${unnamedConditions}`;
}

export function isUnnamed(condition: Condition): boolean {
  return /^!?\?/.test(condition);
}

export function negated(condition: Condition): Condition {
  return condition.startsWith("!") ? condition.slice(1) : `!${condition}`;
}

/** One of two values, by a condition that is unknown. */
export function either(condition: Value, whenTrue: Value, whenFalse: Value): UnknownValue {
  const typeOf = (value: Value): UnknownValue["type"] =>
    isPrimitive(value) ? value.kind : value.kind === "unknown" ? value.type : undefined;
  const type = typeOf(whenTrue) === typeOf(whenFalse) ? typeOf(whenTrue) : undefined;
  checkSize(sizeOf(whenTrue) + sizeOf(whenFalse));
  return copyWith(
    derived([condition, whenTrue, whenFalse], ([c, a, b]) => `(${c} ? ${a} : ${b})`, type),
    {
      choice: { condition: symbolOf(condition), whenTrue, whenFalse },
    },
  );
}

/** Applies `change` to both sides of a choice. Sides that come out equal are no longer a choice. */
export function mapChoice(value: UnknownValue, change: (side: Value) => Value): Value {
  if (!value.choice) return change(value);
  const { condition, whenTrue, whenFalse } = value.choice;
  const test: UnknownValue = { kind: "unknown", symbol: condition, marks: value.marks };
  return eitherOrBoth(test, change(whenTrue), change(whenFalse));
}

/** As `either`, but two equal values are that value. */
export function eitherOrBoth(condition: Value, whenTrue: Value, whenFalse: Value): Value {
  const symbol = symbolOf(whenTrue);
  const sameFlavor = !("flavor" in whenTrue && "flavor" in whenFalse) || whenTrue.flavor === whenFalse.flavor;
  if (symbol === undefined || !sameFlavor || symbol !== symbolOf(whenFalse))
    return either(condition, whenTrue, whenFalse);
  // Keep the side that reads a resource: it says which object is meant.
  const [kept, other] = whenFalse.read && !whenTrue.read ? [whenFalse, whenTrue] : [whenTrue, whenFalse];
  return copyWith(kept, { marks: joinMarks(kept.marks, deepMarks(other)) });
}
