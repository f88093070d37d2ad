import { MASK } from "../../values/describe.js";
import { negated } from "../../values/conditions.js";
import { type Data, Dict, HOLE, type Known, TemplateFailure, type Text, Unknown } from "../data/data.js";
import { areEqual, isNil, plain, shapeOf, truthOf } from "../data/inspect.js";
import { typeNameOf } from "../data/print.js";
import { stringOf } from "../data/text.js";
import { assumedPart, marksOf, traced, traceOf, unknownFrom, withMarks } from "../data/trace.js";
import { type Builtin, computing, type Family, passing } from "./define.js";

const KINDS = new Map([
  ["<nil>", "invalid"],
  ["[]interface {}", "slice"],
  ["map[string]interface {}", "map"],
  ["map[string]string", "map"],
  ["chartutil.Values", "map"],
]);

/** A choice among data rests on whatever the data that decided it rests on. */
export function chosenBy(deciders: readonly Data[], chosen: Data): Data {
  return withMarks(chosen, assumedPart(traceOf(deciders)?.marks));
}

function negation(data: Data): Data {
  const truth = truthOf(data);
  if (truth !== undefined) return verdict(!truth, [data]);
  const condition = data instanceof Unknown ? negated(data.condition) : undefined;
  return new Unknown({ kind: "unknown", type: "bool", marks: assumedPart(marksOf(data)) }, undefined, condition);
}

/** That a secret is set, or equals something, is no secret. */
export function verdict(holds: boolean | undefined, operands: readonly Data[]): Data {
  const trace = traceOf(operands);
  const marks = assumedPart(trace?.marks);
  if (holds === undefined) return new Unknown({ kind: "unknown", type: "bool", marks });
  return traced(holds, trace && { kind: "null", at: trace.at, marks });
}

function mismatch(left: Data, right: Data): TemplateFailure {
  const [a, b] = [left, right].map((data) => shapeOf(plain(data) as Known));
  return new TemplateFailure(`cannot compare ${a} with ${b}`, traceOf([left])?.at ? left : right, "shape");
}

function equals(left: Data, right: Data): boolean | undefined {
  const [a, b] = [plain(left), plain(right)];
  if (a instanceof Unknown || b instanceof Unknown) {
    const [text, other] = a instanceof Unknown ? [left, b] : [right, a];
    return other === "" && truthOf(text) ? false : undefined;
  }
  if (isNil(a) || isNil(b)) return isNil(a) && isNil(b);
  // Go compares its own structs and pointers.
  if (a instanceof Dict && b instanceof Dict && a.type?.isStruct && b.type?.isStruct) return undefined;
  if (typeof a !== typeof b || typeof a === "object") throw mismatch(left, right);
  return a === b;
}

function ordering(holds: (a: string | number | bigint, b: string | number | bigint) => boolean): Builtin {
  return passing("dd", (left, right) => {
    const [a, b] = [plain(left), plain(right)];
    if (a instanceof Unknown || b instanceof Unknown) return verdict(undefined, [left, right]);
    if (typeof a !== typeof b || typeof a === "object" || typeof a === "boolean" || a === undefined)
      throw mismatch(left, right);
    return verdict(holds(a, b as typeof a), [left, right]);
  });
}

/** The first that is not empty. */
function firstSet(candidates: readonly Data[], otherwise: Data): Data {
  const index = candidates.findIndex((candidate) => truthOf(candidate) !== false);
  if (index < 0) return chosenBy(candidates, otherwise);
  const found = candidates[index];
  if (truthOf(found)) return chosenBy(candidates.slice(0, index), found);
  // An unknown is its own default where the default is empty too.
  const rest = [...candidates.slice(index + 1), otherwise];
  if (found instanceof Dict && rest.every((other) => other instanceof Dict && truthOf(other) === false)) return found;
  return new Unknown(unknownFrom([...candidates, otherwise]).source, rest.some(truthOf) || undefined);
}

function typeTest(name: (data: Data) => string | undefined): Builtin {
  return passing("sd", (wanted, data) => {
    const actual = name(data);
    if (typeof plain(data) === "bigint" && !actual && !/^int(64)?$/.test(wanted)) return verdict(false, [data]);
    return verdict(actual === undefined ? undefined : actual === wanted, [data]);
  });
}

function kindOf(data: Data): string | undefined {
  const type = typeNameOf(data);
  if (data instanceof Dict && data.type && !KINDS.has(data.type.name)) return undefined;
  return type && (KINDS.get(type) ?? type);
}

function quantifier(decisive: boolean): Builtin {
  return (args) => {
    const truths = args.map(truthOf);
    return verdict(truths.includes(decisive) ? decisive : truths.includes(undefined) ? undefined : !decisive, args);
  };
}

function refusal(message: string | Text, culprit: Data): TemplateFailure {
  const text = marksOf(message)?.sensitive ? MASK : stringOf(message).replaceAll(HOLE, "…");
  return new TemplateFailure(text.trim(), culprit, "refusal");
}

const pick = passing("ddb", (whenTrue, whenFalse, condition) => (condition ? whenTrue : whenFalse));

export const LOGIC: Family = {
  not: passing("d", negation),
  empty: passing("d", negation),
  eq: passing("dd*d", (left, right, others) => {
    let holds: boolean | undefined = false;
    for (const other of [right, ...others]) {
      const isEqual: boolean | undefined = holds || equals(left, other);
      if (isEqual !== false) holds = isEqual;
    }
    return verdict(holds, [left, right, ...others]);
  }),
  ne: passing("dd", (left, right) => negation(verdict(equals(left, right), [left, right]))),
  lt: ordering((a, b) => a < b),
  le: ordering((a, b) => a <= b),
  gt: ordering((a, b) => a > b),
  ge: ordering((a, b) => a >= b),
  deepEqual: passing("dd", (left, right) => verdict(areEqual(left, right), [left, right])),
  default: passing("d*d", (fallback, given) => firstSet(given.slice(0, 1), fallback)),
  coalesce: passing("*d", (candidates) => firstSet(candidates, null)),
  all: quantifier(false),
  any: quantifier(true),
  ternary: (args, call) => chosenBy(args.slice(2), pick(args, call)),
  typeOf: computing("d", (data) => typeNameOf(data) ?? new Unknown()),
  kindOf: computing("d", (data) => kindOf(data) ?? new Unknown()),
  typeIs: typeTest(typeNameOf),
  typeIsLike: typeTest(typeNameOf),
  kindIs: typeTest(kindOf),
  required: passing("td", (message, data) => {
    if (isNil(data) || plain(data) === "") throw refusal(message, data);
    return data;
  }),
  fail: passing("t", (message) => {
    throw refusal(message, message);
  }),
};
