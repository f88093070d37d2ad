import { digestOf } from "../support/digest.js";
import { conditionText, namedCondition } from "./conditions.js";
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

/** For a message: without the digests, which only tell long symbols apart. */
export function readableSymbol(text: string): string {
  return text.replace(/\u2026[\da-f]{16}/g, "…");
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
    term: { kind: "operation", operands },
    reason: symbols ? undefined : operands.map(reasonIn).find(Boolean),
    type,
    marks: allMarks(operands, deepMarks),
  };
}

/** As `derived`, for the result of a function. */
export function called(name: string, args: readonly Value[], type?: UnknownValue["type"]): UnknownValue {
  const result = derived(args, (symbols) => `${name}(${symbols.join(", ")})`, type);
  return Object.assign(result, { term: { kind: "call", name, operands: args } });
}

/** That a bool is true. Nothing if it is merely unknown. */
export function conditionOn(test: Value): Condition | undefined {
  if (test.kind === "unknown" && test.term?.kind === "test") return test.term.condition;
  const symbol = symbolOf(test);
  return symbol === undefined ? undefined : namedCondition(symbol);
}

/** The unknown bool that says whether a condition holds. */
export function testOf(condition: Condition | undefined, operands: readonly Value[] = []): UnknownValue {
  // The number in an unnamed condition depends on what the thread did before, and must not reach a message.
  const symbol = condition && condition.restsOn !== "nothing known" ? conditionText(condition) : undefined;
  return { kind: "unknown", type: "bool", symbol, term: condition && { kind: "test", condition, operands } };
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
      choice: { condition: conditionOn(condition), whenTrue, whenFalse },
    },
  );
}

/** Applies `change` to both sides of a choice. Sides that come out equal are no longer a choice. */
export function mapChoice(value: UnknownValue, change: (side: Value) => Value): Value {
  if (!value.choice) return change(value);
  const { condition, whenTrue, whenFalse } = value.choice;
  const test = copyWith(
    testOf(condition, value.term && "operands" in value.term ? value.term.operands.slice(0, 1) : []),
    { marks: value.marks },
  );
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
