import { type Range, textOf } from "../../files/source.js";
import type { Binary, Conditional, Expression, Literal, ObjectLiteral, Reference, Step } from "../../hcl/ast.js";
import { LimitError, LIMITS } from "../../support/limits.js";
import { toPrimitive } from "../../values/convert.js";
import { copyWith, located } from "../../values/copy.js";
import { isAssumed, joinMarks, marked } from "../../values/marks.js";
import { certainlyHas, member } from "../../values/members.js";
import { derived, eitherOrBoth, mapChoice, symbolic } from "../../values/symbols.js";
import { EvaluationError, list, type Marks, object, string, unknown, type Value } from "../../values/value.js";
import { evaluateCall } from "./calls.js";
import { orFallback } from "./fallback.js";
import { evaluateFor } from "./for.js";
import { applyBinary, applyUnary } from "./operators.js";
import { oncePerOperands, oncePerScope } from "./reuse.js";
import type { Attempt } from "./run.js";
import { boundValue, type Resolved, type Scope } from "./scope.js";
import { evaluateTemplate } from "./template.js";
import { unifyBranch } from "./unify.js";

const EXACT_DIGITS = 15;

/** The value of an expression, placed at that expression. A failure is noted in the run and gives an unknown. */
export function evaluate(expression: Expression, scope: Scope, key?: Range): Value {
  const { run } = scope;
  run.spend(1);
  if (expression.kind === "literal") return literal(expression, key);
  if ((run.depth += 1) > LIMITS.evaluationDepth)
    throw new LimitError("the depth of evaluation", LIMITS.evaluationDepth);
  const value = compute(expression, scope);
  run.depth -= 1;
  return located(value, expression, key);
}

/** As `evaluate`, for an expression that stands by itself: a failure or a passed limit ends here, as a skip. */
export function settledValue(expression: Expression, scope: Scope): Value {
  return scope.run.settle(expression, () => evaluate(expression, scope));
}

function compute(expression: Exclude<Expression, Literal>, scope: Scope): Value {
  switch (expression.kind) {
    case "reference":
      return scope.binding && expression.steps.some(({ kind }) => kind === "splat")
        ? oncePerScope(expression, scope, () => reference(expression, scope))
        : reference(expression, scope);
    case "template":
      return evaluateTemplate(expression.parts, expression, scope);
    case "object":
      return objectLiteral(expression, scope);
    case "tuple":
      return list(expression.items.map((item) => evaluate(item, scope)));
    case "call":
      return oncePerScope(expression, scope, () => evaluateCall(expression, scope));
    case "conditional":
      return conditional(expression, scope);
    case "wrapped":
      return evaluate(expression.inner, scope);
    case "access":
      return follow(evaluate(expression.target, scope), expression.steps, scope);
    case "for":
      return oncePerScope(expression, scope, () => evaluateFor(expression, scope));
    case "binary":
      return binary(expression, scope);
    case "unary": {
      const operand = evaluate(expression.operand, scope);
      scope.run.mayFail ||= operand.kind === "unknown";
      return scope.run.guard(expression, [operand], () => applyUnary(expression.operator, operand));
    }
  }
}

function literal(at: Literal, key: Range | undefined): Value {
  const { value } = at;
  if (typeof value === "string") return { kind: "string", value: value.normalize(), at, key };
  if (typeof value === "boolean") return { kind: "bool", value, at, key };
  if (value === null) return { kind: "null", at, key };
  const isExact = Number.isSafeInteger(value)
    ? at.end - at.start <= EXACT_DIGITS + 1
    : at.end - at.start <= EXACT_DIGITS;
  return isExact && Number.isFinite(value)
    ? { kind: "number", value, at, key }
    : copyWith(symbolic(textOf(at), "number"), { at, key });
}

function reference(expression: Reference, scope: Scope): Value {
  const bound = boundValue(scope, expression.name);
  let resolved: Resolved;
  try {
    resolved = bound ? { value: bound, stepsUsed: 0 } : scope.resolve(expression, scope);
  } catch (error) {
    if (!(error instanceof EvaluationError)) throw error;
    return scope.run.fail(expression, error.message);
  }
  return follow(resolved.value, expression.steps, scope, resolved.stepsUsed, expression);
}

export function keyOf(step: Exclude<Step, { kind: "splat" }>, scope: Scope): Value {
  return step.kind === "index" ? evaluate(step.key, scope) : { kind: "string", value: step.name };
}

function follow(start: Value, steps: readonly Step[], scope: Scope, first = 0, whole?: Range): Value {
  const { run } = scope;
  let value = start;
  for (let index = first, step = steps[index]; step; step = steps[(index += 1)]) {
    const target = value;
    if (step.kind === "splat") {
      value = splat(target, step.each, scope);
      continue;
    }
    const key = keyOf(step, scope);
    if (target.read) run.noteRead(target, key, { file: step.file, start: (whole ?? step).start, end: step.end });
    if (run.choices && target.kind === "object") run.noteChoice(step, key, target);
    run.mayFail ||= !certainlyHas(target, key);
    value = run.guard(step, [target, key], () => {
      if (step.kind === "attribute" && target.kind === "list") throw new EvaluationError("a list has no attributes");
      return member(target, key);
    });
  }
  return value;
}

function splat(target: Value, each: readonly Step[], scope: Scope): Value {
  if (target.kind === "null") return marked(list([]), target.marks);
  if (target.kind === "unknown") {
    scope.run.mayFail = true;
    if (target.choice) return scope.run.attempt(() => mapChoice(target, (side) => splat(side, each, scope))).result;
    const names = each.map((step) => (step.kind === "splat" ? unknown() : keyOf(step, scope)));
    return derived([target, ...names], ([of, ...keys]) => `${of}[*]${keys.map((key) => `[${key}]`).join("")}`);
  }
  if (target.kind !== "list") return list([follow(target, each, scope)]);
  const results = target.items.map((item, index) => {
    const element = target.read && target.extent === "exact" ? member(target, { kind: "number", value: index }) : item;
    // A member that may be missing cannot make the whole fail for certain.
    const result = item.when
      ? scope.run.attempt(() => follow(element, each, scope)).result
      : follow(element, each, scope);
    return copyWith(result, { when: item.when });
  });
  scope.run.mayFail ||= target.extent !== "exact";
  const flavor = target.flavor === "tuple" ? "tuple" : "list";
  const names = each.flatMap((step) => (step.kind === "attribute" ? `.${step.name}` : []));
  const symbol = target.symbol && names.length === each.length ? `${target.symbol}[*]${names.join("")}` : undefined;
  return copyWith(list(results, flavor, target.extent === "open"), {
    marks: target.marks,
    shape: target.shape,
    symbol,
  });
}

/** A key that is made from other values keeps them, since one may be a secret. */
export function keyAt(written: Expression, name: Value): Value["key"] {
  const isMade = name.kind === "string" && (name.call ?? name.from ?? name.spans) !== undefined;
  return isMade ? { ...written, computed: name } : written;
}

function objectLiteral(expression: ObjectLiteral, scope: Scope): Value {
  const entries = new Map<string, Value>();
  let unnamed: [Value, Value][] | undefined;
  let shape: Marks | undefined;
  for (const item of expression.items) {
    const name =
      item.key.kind === "literal" && typeof item.key.value === "string"
        ? string(item.key.value)
        : evaluateAs("string", item.key, scope);
    const value = evaluate(item.value, scope, keyAt(item.key, name));
    shape = joinMarks(shape, name.marks);
    if (name.kind === "string") entries.set(name.value, marked(value, name.marks));
    else {
      (unnamed ??= []).push([name, value]);
      // This key may be one of those before it, and the last one wins.
      scope.run.spend(entries.size);
      for (const [earlier, kept] of entries) {
        const replaced = derived(
          [name, value, kept],
          ([k, v, old]) => `(${k} == ${JSON.stringify(earlier)} ? ${v} : ${old})`,
        );
        entries.set(earlier, copyWith(replaced, { at: kept.at, key: kept.key }));
      }
    }
  }
  const result = object(entries, "object", unnamed !== undefined);
  return shape || unnamed ? copyWith(result, { shape, unnamed }) : result;
}

/** Evaluates where the language wants one primitive type, and no null. */
export function evaluateAs(type: "string" | "bool", expression: Expression, scope: Scope): Value {
  const value = evaluate(expression, scope);
  if (value.kind === type) return value;
  scope.run.mayFail ||= value.kind === "unknown";
  if (value.kind === "null") return scope.run.fail(expression, `a ${type} is needed here, not null`, [value]);
  return scope.run.guard(expression, [value], () => toPrimitive(value, type));
}

function binary(expression: Binary, scope: Scope): Value {
  const { run } = scope;
  const { operator } = expression;
  const first = run.attempt(() => evaluate(expression.left, scope));
  const second = run.attempt(() => evaluate(expression.right, scope));
  const [left, right] = [first.result, second.result];
  // Whether `false && x.y` gets past a failure on its other side depends on the release of Terraform.
  const adopt = (side: Attempt<Value>, { result: other, failure }: Attempt<Value>): void => {
    const mayDecide =
      (operator === "&&" || operator === "||") &&
      !failure &&
      (other.kind !== "bool" || other.value === (operator === "||"));
    if (mayDecide && side.failure) run.mayFail = true;
    else run.adopt(side);
  };
  adopt(first, second);
  adopt(second, first);
  if (run.choices && (operator === "==" || operator === "!=")) {
    run.noteChoice(expression, left, right);
    run.noteChoice(expression, right, left);
  }
  run.mayFail ||= operator !== "==" && operator !== "!=" && (left.kind === "unknown" || right.kind === "unknown");
  return run.guard(expression, [left, right], () => applyBinary(operator, left, right));
}

/** Only these can change when they are converted to the other branch's type. */
function isConvertible(value: Value): boolean {
  if (value.kind === "unknown") return value.type !== "string" && (value.type ?? value.choice) !== undefined;
  return value.kind !== "string" && value.kind !== "null";
}

function conditional(expression: Conditional, scope: Scope): Value {
  const { run } = scope;
  const condition = evaluateAs("bool", expression.condition, scope);
  if (condition.kind !== "bool") {
    const whenTrue = run.attempt(() => evaluate(expression.whenTrue, scope)).result;
    const whenFalse = run.attempt(() => evaluate(expression.whenFalse, scope)).result;
    const isFallback = expression.condition.kind === "call" && expression.condition.name === "can";
    return (isFallback ? orFallback : eitherOrBoth)(
      condition,
      unifyBranch(whenTrue, whenFalse),
      unifyBranch(whenFalse, whenTrue),
    );
  }
  const attempt = run.attempt(() => evaluate(condition.value ? expression.whenTrue : expression.whenFalse, scope));
  const { result: chosen, failure } = attempt;
  // A condition that only a default decides is a guard too.
  const faults = isAssumed(condition.marks) ? undefined : attempt.faults;
  run.adopt({
    ...attempt,
    faults,
    failure: failure && { ...failure, marks: joinMarks(failure.marks, condition.marks) },
  });
  if (!isConvertible(chosen)) return marked(chosen, condition.marks);
  const wasHypothetical = run.isHypothetical;
  run.isHypothetical = true;
  const other = run.attempt(() => evaluate(condition.value ? expression.whenFalse : expression.whenTrue, scope));
  run.isHypothetical = wasHypothetical;
  const unified = oncePerOperands(expression, [chosen, other.result], run, () => unifyBranch(chosen, other.result));
  return marked(unified, condition.marks);
}
