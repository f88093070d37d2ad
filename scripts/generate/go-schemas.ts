// Runs the functions of a provider that build its schemas. They use little of Go: literals, calls, flags and loops.
import { type Code, named, parseGo, partsOf, sourceOf } from "./go-syntax.js";

/** A struct and a map are both a `Map`. What does not matter for a schema, such as a function, is `undefined`. */
export type GoValue = string | boolean | GoValue[] | Map<string, GoValue> | undefined;

type Variables = Map<string, GoValue>;

/** The files of one Go package. */
export class GoPackage {
  private readonly functions = new Map<string, Code>();

  constructor(texts: readonly string[]) {
    for (const text of texts)
      for (const code of named(parseGo(text), "FunctionDecl"))
        for (const name of named(code, "DefName")) this.functions.set(sourceOf(name), code);
  }

  /** Nothing for a function of another package. */
  call(name: string, args: readonly GoValue[] = []): GoValue {
    const code = this.functions.get(name);
    if (!code) return undefined;
    const [parameters] = named(code, "Parameters");
    const variables: Variables = new Map();
    const declared = parameters ? named(parameters, "Parameter") : [];
    for (const parameter of declared)
      for (const each of named(parameter, "DefName")) {
        const takesRest = sourceOf(parameter).includes("...");
        variables.set(sourceOf(each), takesRest ? args.slice(variables.size) : args[variables.size]);
      }
    const body = named(code, "Block").at(-1);
    return body && this.run(body, variables)?.result;
  }

  private run(statement: Code, variables: Variables): { result: GoValue } | undefined {
    const parts = partsOf(statement);
    const [first, second, third] = parts;
    const last = parts.at(-1);
    switch (statement.node.name) {
      case "Block":
        for (const part of parts) {
          const returned = this.run(part, variables);
          if (returned) return returned;
        }
        return undefined;
      case "ReturnStatement":
        return { result: first && this.value(first, variables) };
      case "VarDecl":
      case "VarSpec":
        if (first?.node.name === "VarSpec") return this.run(first, variables);
        return void (first && last && variables.set(sourceOf(first), this.value(last, variables)));
      case "Assignment":
        return void (first && last && this.assign(first, this.value(last, variables), variables));
      case "IfStatement": {
        const chosen = first && this.value(first, variables) === true ? second : third;
        return chosen && this.run(chosen, variables);
      }
      case "ForStatement":
        return first?.node.name === "RangeClause" && second ? this.loop(first, second, variables) : undefined;
      case "ExprStatement":
        return void (first && this.value(first, variables));
      default:
        return undefined;
    }
  }

  private loop(range: Code, body: Code, variables: Variables): undefined {
    const [key = "", item = ""] = named(range, "DefName").map(sourceOf);
    const over = partsOf(range).at(-1);
    const collection = over && this.value(over, variables);
    for (const [index, member] of typeof collection === "object" ? [...collection.entries()] : []) {
      variables.set(key, String(index)).set(item, member);
      this.run(body, variables);
    }
    return undefined;
  }

  private assign(target: Code, value: GoValue, variables: Variables): void {
    const [holder, key] = partsOf(target);
    if (!holder || !key) return void variables.set(sourceOf(target), value);
    const map = this.value(holder, variables);
    if (map instanceof Map) map.set(this.keyOf(key, variables), value);
  }

  private keyOf(key: Code, variables: Variables): string {
    return key.node.name === "FieldName" ? sourceOf(key) : String(this.value(key, variables));
  }

  private value(expression: Code, variables: Variables): GoValue {
    const parts = partsOf(expression);
    const [first, second, third] = parts;
    const valueOf = (part: Code | undefined): GoValue => part && this.value(part, variables);
    switch (expression.node.name) {
      case "Bool":
        return sourceOf(expression) === "true";
      case "String":
        return sourceOf(expression).slice(1, -1);
      case "VariableName":
        return variables.get(sourceOf(expression));
      case "UnaryExp":
        return first && sourceOf(first) === "!" ? !valueOf(second) : valueOf(parts.at(-1));
      case "BinaryExp": {
        const [left, right, operator] = [valueOf(first), valueOf(third), second && sourceOf(second)];
        return operator === "&&" ? left && right : operator === "||" ? left || right : undefined;
      }
      case "ParenthesizedExpr":
      case "TypeAssertion":
        return valueOf(first);
      case "TypedLiteral":
        return valueOf(second);
      case "LiteralValue":
        return new Map(parts.map((element, index) => this.element(element, index, variables)));
      case "IndexExpr":
      case "SelectorExpr": {
        const holder = valueOf(first);
        return holder instanceof Map && second ? holder.get(this.keyOf(second, variables)) : undefined;
      }
      case "CallExpr":
        return first && second ? this.invoke(sourceOf(first), partsOf(second).map(valueOf)) : undefined;
      default:
        return undefined;
    }
  }

  private invoke(name: string, args: readonly GoValue[]): GoValue {
    const [map, key] = args;
    if (name === "delete" && map instanceof Map) return void map.delete(String(key));
    return name === "make" ? new Map() : this.call(name, args);
  }

  private element(element: Code, index: number, variables: Variables): [string, GoValue] {
    const [key] = named(element, "Key").flatMap(partsOf);
    const member = partsOf(element).at(-1);
    const name = !key ? String(index) : key.node.name === "String" ? this.keyOf(key, variables) : sourceOf(key);
    return [name, member && this.value(member, variables)];
  }
}
