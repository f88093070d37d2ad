import type { BinaryOperator } from "../../hcl/ast.js";
import { toPrimitive, unlessItFails } from "../../values/convert.js";
import { equals } from "../../values/equality.js";
import { deepMarks, joinMarks, marked } from "../../values/marks.js";
import { exactResult, imprecise, quotient } from "../../values/numbers.js";
import { conditionOn, derived, mapChoice, testOf } from "../../values/symbols.js";
import { negated } from "../../values/conditions.js";
import { bool, EvaluationError, number, type UnknownValue, type Value } from "../../values/value.js";

type NumericOperator = Exclude<BinaryOperator, "&&" | "||" | "==" | "!=">;

const NUMERIC: Record<NumericOperator, (a: number, b: number) => Value> = {
  "<": (a, b) => bool(a < b),
  "<=": (a, b) => bool(a <= b),
  ">": (a, b) => bool(a > b),
  ">=": (a, b) => bool(a >= b),
  "+": (a, b) => exactResult(a + b, [a, b]),
  "-": (a, b) => exactResult(a - b, [a, b]),
  "*": (a, b) => exactResult(a * b, [a, b]),
  "/": quotient,
  "%": (a, b) => exactResult(b === 0 ? a : a % b || 0, [a, b]),
};

function operand(value: Value, type: "number" | "bool"): Value {
  if (value.kind === "null") throw new EvaluationError("an operand is null");
  return toPrimitive(value, type);
}

/** Just the answer, without the place or the history of the operand that gave it. */
function asCondition(value: UnknownValue, holds: boolean): UnknownValue {
  const condition = conditionOn(value);
  const test = testOf(holds ? condition : condition && negated(condition), [value]);
  return Object.assign(test, { reason: value.reason, marks: deepMarks(value) });
}

function not(value: Value): Value {
  if (value.kind === "unknown") return asCondition(value, false);
  return marked(bool(value.kind === "bool" && !value.value), value.marks);
}

export function applyUnary(operator: "-" | "!", value: Value): Value {
  if (operator === "!") return not(operand(value, "bool"));
  const amount = operand(value, "number");
  if (amount.kind !== "number") return derived([amount], ([symbol]) => `-${symbol}`, "number");
  return marked(amount.value === 0 ? imprecise() : number(-amount.value), amount.marks);
}

function logical(operator: "&&" | "||", left: Value, right: Value): Value {
  const decisive = operator === "||";
  const [a, b] = [toPrimitive(left, "bool"), toPrimitive(right, "bool")];
  const deciders = [a, b].filter((side) => side.kind === "bool" && side.value === decisive);
  // Either side is enough, so the answer rests on the one that assumes least.
  const decider = deciders.find((side) => !side.marks) ?? deciders[0];
  if (decider) return marked(bool(decisive), decider.marks);
  const marks = joinMarks(deepMarks(a), deepMarks(b));
  if (a.kind === "bool" && b.kind === "bool") return marked(bool(!decisive), marks);
  if (a.kind === "bool" && b.kind === "unknown") return marked(asCondition(b, true), marks);
  if (b.kind === "bool" && a.kind === "unknown") return marked(asCondition(a, true), marks);
  // A null comes here too: whether it is an error depends on the release of Terraform.
  return derived([a, b], ([x, y]) => `(${x} ${operator} ${y})`, "bool");
}

function equality(left: Value, right: Value): Value {
  const answer = equals(left, right);
  if (answer === undefined) return derived([left, right], ([a, b]) => `(${a} == ${b})`, "bool");
  // Whether a collection is null does not rest on its members.
  const marksOf = (value: Value, other: Value): Value["marks"] =>
    other.kind === "null" && value.kind !== "unknown" ? value.marks : deepMarks(value);
  return marked(bool(answer), joinMarks(marksOf(left, right), marksOf(right, left)));
}

function numeric(operator: NumericOperator, left: Value, right: Value): Value {
  const [a, b] = [operand(left, "number"), operand(right, "number")];
  if (a.kind === "number" && b.kind === "number") {
    const result = NUMERIC[operator](a.value, b.value);
    if (result.kind !== "unknown") return marked(result, joinMarks(a.marks, b.marks));
  } else if (a.kind === "unknown" && a.choice && b.kind === "number") {
    return mapChoice(a, (side) => unlessItFails(() => numeric(operator, side, b)));
  } else if (b.kind === "unknown" && b.choice && a.kind === "number") {
    return mapChoice(b, (side) => unlessItFails(() => numeric(operator, a, side)));
  }
  return derived([a, b], ([x, y]) => `(${x} ${operator} ${y})`, /[<>]/.test(operator) ? "bool" : "number");
}

export function applyBinary(operator: BinaryOperator, left: Value, right: Value): Value {
  if (operator === "&&" || operator === "||") return logical(operator, left, right);
  if (operator === "==") return equality(left, right);
  return operator === "!=" ? not(equality(left, right)) : numeric(operator, left, right);
}
