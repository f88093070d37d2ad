import type { Block, Expression } from "../../hcl/ast.js";
import { normalText } from "../../hcl/print.js";
import { attributeOf } from "../../hcl/walk.js";
import { LimitError, LIMITS } from "../../support/limits.js";
import { toPrimitive } from "../../values/convert.js";
import { copyWith } from "../../values/copy.js";
import { sketch } from "../../values/describe.js";
import { deepMarks, isAssumed, joinMarks, marked, shapeMarks } from "../../values/marks.js";
import { anyElement, type Element, elementsOf, member } from "../../values/members.js";
import { bothConditions, namedCondition, negated, unnamedCondition } from "../../values/conditions.js";
import { derived, symbolOf } from "../../values/symbols.js";
import {
  type Condition,
  EvaluationError,
  type Marks,
  NULL,
  number,
  object,
  unknown,
  type Value,
} from "../../values/value.js";
import { enabledOf } from "../blocks.js";
import { evaluate, evaluateAs } from "../evaluate/evaluate.js";
import { bind, type Scope } from "../evaluate/scope.js";

/** What `count`, `for_each` or `enabled` makes of a block. */
export interface Expansion {
  readonly kind: "count" | "for_each" | "enabled";
  readonly elements: readonly Element[];
  /** There may be instances with other keys. The last element then stands for all of them. */
  readonly isOpen: boolean;
  /** What the set of instances rests on. */
  readonly marks: Marks | undefined;
  readonly collection: Value;
}

/**
 * The rounds of `for_each` on a block. If they come from a variable's default, each has the condition `assumption`. If
 * that default is empty, one round stands for those that a caller may add.
 */
export function roundsOf(
  collection: Value,
  loop: string,
  assumption: Condition,
): { elements: Element[]; isOpen: boolean } {
  if (collection.kind === "unknown" && collection.choice) {
    const { whenTrue, whenFalse } = collection.choice;
    const condition = collection.choice.condition ?? unnamedCondition();
    const [a, b] = [whenTrue, whenFalse].map((side, index) => {
      const { elements, isOpen } = roundsOf(marked(side, collection.marks), loop, assumption);
      const when = [index === 0 ? condition : negated(condition)];
      return {
        elements: elements.map((element) => ({ ...element, when: bothConditions(when, element.when) })),
        isOpen,
      };
    });
    if (a && b)
      return {
        elements: a.isOpen ? [...b.elements, ...a.elements] : [...a.elements, ...b.elements],
        isOpen: a.isOpen || b.isOpen,
      };
  }
  if (collection.kind !== "list" && collection.kind !== "object") {
    return { elements: [representative(collection.kind === "unknown" ? collection : unknown(), loop)], isOpen: true };
  }
  let elements = elementsOf(collection);
  checkCount(elements.length);
  if (isAssumed(shapeMarks(collection))) {
    if (elements.length === 0)
      return { elements: [{ key: unknown(), value: unknown(), when: [assumption] }], isOpen: true };
    elements = elements.map((element) => ({ ...element, when: bothConditions([assumption], element.when) }));
  }
  if (collection.extent !== "open") return { elements, isOpen: false };
  return { elements: [...elements, representative(collection, loop)], isOpen: true };
}

function representative(collection: Value, loop: string): Element {
  const element = anyElement(collection, loop);
  return collection.call?.name === "toset" ? { ...element, key: element.value } : element;
}

function checkCount(count: number): void {
  if (count > LIMITS.instancesPerBlock)
    throw new LimitError("the number of instances of one block", LIMITS.instancesPerBlock);
}

/**
 * The condition that a `count` or `for_each` gives an instance. Within one module instance, equal expressions hold
 * together.
 */
export function conditionOf(expression: Expression, module: string): Condition {
  if (expression.kind === "wrapped") return conditionOf(expression.inner, module);
  if (expression.kind === "unary" && expression.operator === "!")
    return negated(conditionOf(expression.operand, module));
  const guard = guardOf(expression);
  if (guard && isConstant(guard.open)) {
    const condition = conditionOf(guard.condition, module);
    return guard.opensWhen ? condition : negated(condition);
  }
  return namedCondition(module + normalText(expression));
}

function givesNone(side: Expression): boolean {
  if (side.kind === "wrapped") return givesNone(side.inner);
  if (side.kind === "call") return side.name === "toset" && side.args.every(givesNone);
  return side.kind === "literal"
    ? side.value === 0
    : (side.kind === "tuple" || side.kind === "object") && side.items.length === 0;
}

/** `condition ? something : []`, either way round. */
function guardOf(expression: Expression): { condition: Expression; open: Expression; opensWhen: boolean } | undefined {
  if (expression.kind === "wrapped") return guardOf(expression.inner);
  if (expression.kind !== "conditional") return undefined;
  const { condition, whenTrue, whenFalse } = expression;
  if (givesNone(whenFalse)) return { condition, open: whenTrue, opensWhen: true };
  return givesNone(whenTrue) ? { condition, open: whenFalse, opensWhen: false } : undefined;
}

/**
 * The value of `count` or `for_each`. For `var.on ? items : []` where only a default sets `var.on`, it is `items`.
 * Whether the instances exist then depends on the default, but their values do not.
 */
export function evaluateRepetition(expression: Expression, scope: Scope): Value {
  const guard = guardOf(expression);
  const marks = guard && scope.run.attempt(() => evaluate(guard.condition, scope)).result.marks;
  const open = guard && isAssumed(marks) ? scope.run.attempt(() => evaluate(guard.open, scope)) : undefined;
  if (!open || open.failure) return evaluate(expression, scope);
  const { result } = open;
  return "extent" in result ? copyWith(result, { shape: joinMarks(result.shape, marks) }) : marked(result, marks);
}

function isConstant(expression: Expression): boolean {
  if (expression.kind === "wrapped") return isConstant(expression.inner);
  const { kind } = expression;
  return kind === "literal" || kind === "tuple" || kind === "object";
}

function isSwitch(expression: Expression): boolean {
  if (expression.kind === "wrapped") return isSwitch(expression.inner);
  if (expression.kind === "conditional") return isSwitch(expression.whenTrue) && isSwitch(expression.whenFalse);
  return expression.kind === "literal" && ["0", "1"].includes(String(expression.value));
}

function counted(expression: Expression, value: Value, condition: Condition): Expansion {
  const marks = deepMarks(value);
  const expansion = (elements: Expansion["elements"], isOpen: boolean): Expansion => ({
    kind: "count",
    marks,
    collection: value,
    elements,
    isOpen,
  });
  const isCertain = value.kind === "number" && !isAssumed(marks);
  if (!isCertain && isSwitch(expression))
    return expansion([{ key: number(0), value: number(0), when: [condition] }], false);
  if (value.kind === "number" && (isCertain || value.value > 0)) {
    checkCount(value.value);
    const elements = Array.from({ length: value.value }, (_, index) => {
      const key = marked(number(index), marks);
      return { key, value: key, when: isCertain ? undefined : [condition] };
    });
    return expansion(elements, false);
  }
  const key = value.kind === "unknown" ? derived([value], ([count]) => `index(${count})`, "number") : unknown();
  return expansion([{ key, value: key, when: [condition] }], true);
}

/** One instance without a key, or none. */
function switched(expression: Expression, scope: Scope, module: string): Expansion {
  const value = scope.run.settle(expression, () => evaluateAs("bool", expression, scope));
  const marks = deepMarks(value);
  const isCertain = value.kind === "bool" && !isAssumed(marks);
  const element = { key: NULL, value: NULL, when: isCertain ? undefined : [conditionOf(expression, module)] };
  return {
    kind: "enabled",
    marks,
    collection: value,
    elements: isCertain && !value.value ? [] : [element],
    isOpen: false,
  };
}

/** The other side of a conditional may make a set of it. */
function isList(expression: Expression, value: Value, scope: Scope): boolean {
  const isNoSet = (one: Value): boolean => one.kind === "list" && one.flavor !== "set";
  if (!isNoSet(value) || (value.kind === "list" && value.items.length === 0)) return false;
  if (expression.kind !== "conditional") return true;
  return [expression.whenTrue, expression.whenFalse].every((side) =>
    isNoSet(scope.run.attempt(() => evaluate(side, scope)).result),
  );
}

/** Nothing for a block that always has one instance. `module` is the address of the module instance. */
export function expand(block: Block, scope: Scope, module: string): Expansion | undefined {
  const count = attributeOf(block, "count");
  const expression = count ?? attributeOf(block, "for_each");
  const enabled = enabledOf(block);
  if (!expression) return enabled && switched(enabled, scope, module);
  const condition = conditionOf(expression, module);
  const from = (value: Value): Expansion =>
    count
      ? counted(count, value, condition)
      : { kind: "for_each", ...roundsOf(value, "each", condition), marks: shapeMarks(value), collection: value };
  let expansion: Expansion | undefined;
  scope.run.settle(expression, () => {
    const value = evaluateRepetition(expression, scope);
    if (!count && isList(expression, value, scope))
      scope.run.noteFault({ kind: "list for for_each", at: expression, marks: shapeMarks(value) });
    expansion = from(count && value.kind !== "null" ? toPrimitive(value, "number") : value);
    return value;
  });
  return expansion ?? from(unknown());
}

/** The element for a key that an open expansion does not list, given that the key exists. */
export function elementFor(expansion: Expansion, key: Value): Element {
  const { collection } = expansion;
  const when = expansion.elements.at(-1)?.when;
  if (expansion.kind === "count" || collection.kind === "list" || collection.call?.name === "toset")
    return { key, value: key, when };
  try {
    return {
      key,
      value: collection.kind === "unknown" && !collection.choice ? eachValue(collection, key) : member(collection, key),
      when,
    };
  } catch (error) {
    if (!(error instanceof EvaluationError)) throw error;
    return { key, value: unknown(), when };
  }
}

/** The collection may be a set, whose members are their own keys, or a map. */
function eachValue(collection: Value, key: Value): Value {
  return derived([collection, key], ([of, name]) => `${of}[${name}]`);
}

export function instanceScope(scope: Scope, expansion: Expansion, { key, value }: Element): Scope {
  if (expansion.kind === "enabled") return scope;
  return expansion.kind === "count"
    ? bind(scope, "count", object(new Map([["index", key]])))
    : bind(scope, "each", iterator(key, value));
}

export function iterator(key: Value, value: Value): Value {
  return object(new Map<string, Value>().set("key", key).set("value", value));
}

/** A key that no address may show: a sensitive one, or a whole document, which may be that of a Secret. */
export function isHiddenKey(key: Value | undefined): boolean {
  if (!key || key.kind === "number") return false;
  return deepMarks(key)?.sensitive === true || /\n|^\s*\{|\bkind:/.test(sketch(key));
}

/** `[0]`, `["a"]`, or with a symbol; `[?]` where the key is merely unknown. A hidden key gets a number from `hidden`. */
export function keySuffix(key: Value, hidden: Map<string, number>): string {
  const symbol = symbolOf(key);
  if (symbol === undefined || !isHiddenKey(key)) return `[${symbol ?? "?"}]`;
  if (!hidden.has(symbol)) hidden.set(symbol, hidden.size + 1);
  return `[(key ${hidden.get(symbol)})]`;
}
