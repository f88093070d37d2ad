import type { ASTNode } from "@marcbachmann/cel-js";
import { decide, fail, spend, unavailable } from "./evaluation.js";
import { TYPE_NAMES } from "./library/conversions.js";
import { callFunction, FUNCTIONS, lacksFunction } from "./library/index.js";
import { contentsOf } from "./library/optionals.js";
import { noOverload } from "./library/overload.js";
import { type Macro, MACROS, type Round, truthOf } from "./macros.js";
import { dottedName, fieldName, messageFields, optionalEntry } from "./syntax.js";
import { amountIn, type CelValue, is, listOf, mapOf, optional, uint } from "./values.js";

// The library's own evaluator has no unknown values, and few of Kubernetes' functions. So only its parser is used.

/** Gives the value of a variable; nothing if there is none of that name. */
export type Scope = (name: string) => CelValue | undefined;

type MethodCall = Extract<ASTNode, { op: "rcall" }>;

/** Nothing if the list or map has no such member. */
function memberOf(holder: CelValue, key: CelValue): CelValue | undefined {
  if (is(holder, "map")) return holder.get(key);
  const index = Number(amountIn(key));
  if (!is(holder, "list") || !Number.isInteger(index)) return noOverload("[]", [holder, key]);
  return index >= 0 && index < holder.size ? holder.at(index) : undefined;
}

/** Once a step of a path is optional, so are those after it. `written` is the key, if the expression spells it out. */
function select(holder: CelValue, key: CelValue, isOptional: boolean, written: string | undefined): CelValue {
  if (is(holder, "optional")) return holder.value === undefined ? holder : select(holder.value, key, true, written);
  if (holder === null) return isOptional ? optional(undefined) : fail(`null has no ${written ?? "members"}`);
  const member = memberOf(holder, key);
  if (isOptional) return optional(member);
  return member === undefined ? fail(`there is no ${written ?? "such key or index"}`) : member;
}

function has(holder: CelValue, name: string): boolean {
  if (is(holder, "optional")) return holder.value !== undefined && has(holder.value, name);
  return holder !== null && (is(holder, "map") ? holder.has(name) : noOverload("has", [holder]));
}

/** The keys of what a macro loops over, each with a way to read its value. */
function membersOf(range: CelValue, name: string): [CelValue, () => CelValue][] {
  if (is(range, "map")) return range.keys().map((key) => [key, () => range.get(key) ?? null]);
  if (!is(range, "list")) return noOverload(name, [range]);
  return Array.from({ length: range.size }, (_, index) => [BigInt(index), () => range.at(index)]);
}

function loop({ args: [name, receiver, args] }: MethodCall, macro: Macro, count: 1 | 2, scope: Scope): CelValue {
  const given = interpret(receiver, scope);
  const range = macro.takesOptional ? listOf(contentsOf(given)) : given;
  const [first, second] = args.slice(0, count).map(dottedName);
  const [body, filter] = args.slice(count).reverse();
  const rounds = membersOf(range, name).map(([key, value]): Round => {
    spend(1);
    const element = is(range, "map") ? () => key : value;
    const inner: Scope = (variable) => {
      if (variable === second) return value();
      return variable === first ? (count === 2 ? key : element()) : scope(variable);
    };
    return {
      key,
      element,
      body: () => (body ? interpret(body, inner) : null),
      isKept: () => !filter || truthOf(interpret(filter, inner)),
    };
  });
  return macro.run(rounds);
}

function callMethod(node: MethodCall, scope: Scope): CelValue {
  const [name, receiver, args] = node.args;
  const values = (): CelValue[] => args.map((argument) => interpret(argument, scope));
  const macro = MACROS.get(name);
  const count = macro?.variables[args.length];
  if (macro && count) return loop(node, macro, count, scope);
  if (receiver.op === "id") {
    const qualified = `${receiver.args}.${name}`;
    if (FUNCTIONS.has(qualified)) return callFunction(qualified, values());
    if (scope(receiver.args) === undefined) lacksFunction(qualified);
  }
  const target = interpret(receiver, scope);
  // The argument of these two is evaluated only if it is needed.
  if ((name === "or" || name === "orValue") && args.length === 1) {
    const [content] = contentsOf(target);
    return content === undefined ? (values()[0] ?? null) : name === "or" ? target : content;
  }
  return callFunction(`.${name}`, [target, ...values()]);
}

/** No value or one for an optional entry of a literal, and one for any other. */
function entryValues(isOptional: boolean, node: ASTNode, scope: Scope): CelValue[] {
  const value = interpret(node, scope);
  return isOptional ? contentsOf(value) : [value];
}

function typeNamed(node: ASTNode): CelValue | undefined {
  const value = TYPE_NAMES.get(dottedName(node) ?? "");
  return value && { type: "type", value };
}

/** Throws a `Stop` where the expression has no value. */
export function interpret(node: ASTNode, scope: Scope): CelValue {
  spend(0.1);
  switch (node.op) {
    case "value": {
      const literal = node.args;
      return typeof literal === "object" && literal && !(literal instanceof Uint8Array) ? uint(literal.value) : literal;
    }
    case "id": {
      const value = scope(node.args);
      return value === undefined
        ? (typeNamed(node) ?? unavailable(`it reads ${node.args}, which is not known`))
        : value;
    }
    case ".":
    case ".?": {
      const name = fieldName(node.args[1]);
      return typeNamed(node) ?? select(interpret(node.args[0], scope), name, node.op === ".?", name);
    }
    case "[]":
    case "[?]": {
      const [holder, key] = node.args;
      const written = key.op === "value" && typeof key.args === "string" ? key.args : undefined;
      return select(interpret(holder, scope), interpret(key, scope), node.op === "[?]", written);
    }
    case "call": {
      const [name, args] = node.args;
      const [path] = args;
      if (name === "has" && path?.op === ".") return has(interpret(path.args[0], scope), fieldName(path.args[1]));
      return callFunction(
        name,
        args.map((argument) => interpret(argument, scope)),
      );
    }
    case "rcall":
      return callMethod(node, scope);
    case "list":
      return listOf(
        node.args.flatMap((item) => entryValues(!!optionalEntry(item), optionalEntry(item) ?? item, scope)),
      );
    case "map":
      if (messageFields(node)) unavailable("it builds a message of a named type");
      return mapOf(
        node.args.flatMap(([key, member]) =>
          entryValues(!!optionalEntry(key), member, scope).map(
            (value) => [interpret(optionalEntry(key) ?? key, scope), value] as const,
          ),
        ),
      );
    case "?:":
      return interpret(node.args[truthOf(interpret(node.args[0], scope)) ? 1 : 2], scope);
    case "||":
    case "&&":
      return decide(node.op === "||", node.args, (side) => truthOf(interpret(side, scope)));
    case "!_":
    case "-_":
      return callFunction(node.op, [interpret(node.args, scope)]);
    default:
      return callFunction(node.op, [interpret(node.args[0], scope), interpret(node.args[1], scope)]);
  }
}
