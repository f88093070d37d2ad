import type { Expression, For } from "../../hcl/ast.js";
import { normalText } from "../../hcl/print.js";
import { copyWith } from "../../values/copy.js";
import { isAssumed, joinMarks, marked, SENSITIVE, shapeMarks } from "../../values/marks.js";
import { anyElement, type Element, elementsOf } from "../../values/members.js";
import { bothConditions, unnamedCondition } from "../../values/conditions.js";
import { conditionOn, derived, mapChoice, symbolic, symbolOf } from "../../values/symbols.js";
import {
  checkSize,
  type Condition,
  list,
  type Marks,
  object,
  sizeOf,
  unknown,
  type Value,
} from "../../values/value.js";
import { evaluate, evaluateAs, keyAt } from "./evaluate.js";
import { bind, type Scope } from "./scope.js";

interface Round {
  readonly key: Value | undefined;
  readonly value: Value;
  readonly filter: Value | undefined;
  readonly when: readonly Condition[] | undefined;
}

export function bindElement(scope: Scope, names: Pick<For, "keyName" | "valueName">, element: Element): Scope {
  return bind(bind(scope, names.keyName, element.key), names.valueName, element.value);
}

/** Tells a loop from those around it. */
export function loopName(name: string, scope: Scope): string {
  let shadowed = 0;
  for (let binding = scope.binding; binding; binding = binding.outer) if (binding.name === name) shadowed += 1;
  return name + "'".repeat(shadowed);
}

export function evaluateFor(expression: For, scope: Scope): Value {
  const collection = evaluate(expression.collection, scope);
  if (collection.kind !== "unknown" || !collection.choice) return over(collection, expression, scope);
  scope.run.mayFail = true;
  return scope.run.attempt(() => mapChoice(collection, (side) => over(side, expression, scope))).result;
}

/** A filter such as `if var.enabled`, which only a default decides, may let any of the certain members through. */
function asSwitch(filter: Value, test: Expression, { value }: Element): Value {
  const assumed = filter.marks?.assumed ?? [];
  if (filter.kind !== "bool" || assumed.length === 0 || isAssumed(value.marks)) return filter;
  const symbol = `${normalText(test)} (${filter.value} by ${assumed.map(({ name }) => name).join(", ")})`;
  return marked(symbolic(symbol, "bool"), filter.marks?.sensitive ? SENSITIVE : undefined);
}

function over(collection: Value, expression: For, scope: Scope): Value {
  const { run } = scope;
  if (collection.kind !== "list" && collection.kind !== "object" && collection.kind !== "unknown") {
    return run.fail(expression.collection, `a ${collection.kind} cannot be iterated over`, [collection]);
  }
  let marks: Marks | undefined = shapeMarks(collection);
  let size = 0;
  const rounds: Round[] = [];
  const play = (element: Element): Round => {
    const inner = bindElement(scope, expression, element);
    // A round that may not take place cannot make the whole fail for certain.
    const under = (when: Round["when"], evaluation: () => Value): Value => {
      run.mayFail ||= when !== undefined;
      return when ? run.attempt(evaluation).result : evaluation();
    };
    const { filter: test, key: name } = expression;
    const filter =
      test &&
      asSwitch(
        under(element.when, () => evaluateAs("bool", test, inner)),
        test,
        element,
      );
    marks = joinMarks(marks, filter?.marks);
    if (filter?.kind === "bool" && !filter.value) return { key: undefined, value: filter, filter, when: undefined };
    const when = bothConditions(
      element.when,
      filter?.kind === "unknown" ? [conditionOn(filter) ?? unnamedCondition()] : undefined,
    );
    const key = name && under(when, () => evaluateAs("string", name, inner));
    const value = under(when, () => evaluate(expression.value, inner, key && keyAt(name, key)));
    size = checkSize(size + sizeOf(value));
    const round = { key, value, filter, when };
    rounds.push(round);
    return round;
  };

  if (collection.kind !== "unknown") for (const element of elementsOf(collection)) play(element);
  const isOpen = collection.kind === "unknown" || collection.extent === "open";
  if (isOpen) play(anyElement(collection, loopName(expression.valueName, scope)));
  const result = expression.key ? toObject(rounds, expression, isOpen, scope) : toList(rounds, isOpen);
  if (result.kind !== "list" && result.kind !== "object") return result;
  const symbol = result.extent === "exact" ? undefined : symbolOfRounds(collection, rounds, expression);
  return marked(copyWith(result, { symbol }), marks);
}

function symbolOfRounds(collection: Value, rounds: readonly Round[], expression: For): string | undefined {
  const parts = rounds.flatMap(({ key, value, filter }) => [key, value, filter].filter((part) => part !== undefined));
  if (symbolOf(collection) === undefined) return undefined;
  const [opener, closer] = expression.key ? ["{", expression.groups ? "...}" : "}"] : ["[", "]"];
  return derived([collection, ...parts], ([of, ...rest]) => `${opener}for ${of} : ${rest.join(", ")}${closer}`).symbol;
}

function memberOf({ value, when }: Round): Value {
  return when ? copyWith(value, { when }) : value;
}

function toList(rounds: readonly Round[], isOpen: boolean): Value {
  return list(rounds.map(memberOf), "tuple", isOpen);
}

function toObject(rounds: readonly Round[], expression: For, isOpen: boolean, scope: Scope): Value {
  const groups = new Map<string, Round[]>();
  let shape: Marks | undefined;
  let open = isOpen;
  for (const round of rounds) {
    shape = joinMarks(shape, round.key?.marks);
    if (round.key?.kind !== "string") open = true;
    else if (!groups.get(round.key.value)?.push(round)) groups.set(round.key.value, [round]);
  }
  const entries = new Map<string, Value>();
  for (const [name, group] of groups) {
    const value = entryOf(group, expression, open);
    if (!value) return duplicateKey(group, expression.key ?? expression, scope);
    entries.set(name, marked(value, group[0]?.key?.marks));
  }
  return copyWith(object(entries, "object", open), { shape });
}

/** Nothing if two rounds certainly give the same key. */
function entryOf(group: readonly Round[], expression: For, isOpen: boolean): Value | undefined {
  const certain = group.filter(({ when }) => !when);
  const when = certain.length > 0 ? undefined : group.length === 1 ? group[0]?.when : [unnamedCondition()];
  if (expression.groups) return copyWith(toList(group, isOpen), { when });
  if (certain.length > 1) return undefined;
  const only = certain[0] ?? (group.length === 1 ? group[0] : undefined);
  return only ? memberOf(only) : copyWith(unknown(), { when });
}

function duplicateKey(group: readonly Round[], at: Expression, scope: Scope): Value {
  return scope.run.fail(
    at,
    "two rounds of this for give the same key",
    group.flatMap(({ key }) => key ?? []),
  );
}
