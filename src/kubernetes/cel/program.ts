import type { ASTNode } from "@marcbachmann/cel-js";
import { didYouMean, slipOf } from "../../support/nearest.js";
import { compilePattern } from "../../values/patterns.js";
import { type Outcome, outcomeOf, unavailable } from "./evaluation.js";
import { interpret, type Scope } from "./interpret.js";
import { TYPE_NAMES } from "./library/conversions.js";
import { FUNCTIONS } from "./library/index.js";
import { MACROS } from "./macros.js";
import { childrenOf, dottedName, parseExpression } from "./syntax.js";
import { type CelValue, known } from "./values.js";

/** A compiled CEL expression. */
export interface Program {
  /** Why Kubernetes refuses it too. */
  readonly mistake?: string;
  /** The variables that it reads, and their fields: `variables`, `variables.images`. */
  readonly names: ReadonlySet<string>;
  /** For use inside an evaluation, whose cost and reads it shares. */
  readonly run: (scope: Scope) => CelValue;
}

const AUTHORIZER_METHODS =
  "path group serviceAccount resource subresource namespace name check allowed reason errored error fieldSelector labelSelector";
const METHODS: readonly string[] = [
  ...[...FUNCTIONS.keys()].filter((name) => name.startsWith(".")).map((name) => name.slice(1)),
  ...MACROS.keys(),
  ...AUTHORIZER_METHODS.split(" "),
  "or",
  "orValue",
];

/** A function that is like no known one may be of a newer Kubernetes. */
function misspeltFunction(name: string, candidates: readonly string[]): string | undefined {
  const meant = candidates.includes(name) ? undefined : slipOf(name, candidates);
  return meant && `there is no function "${name}"; did you mean "${meant}"?`;
}

function invalidPattern(name: string, [pattern]: readonly ASTNode[]): string | undefined {
  const isLiteral = /^(matches|find|findAll)$/.test(name) && pattern?.op === "value";
  return isLiteral && compilePattern(String(pattern.args)) === "invalid"
    ? `the regular expression of ${name}() is not valid`
    : undefined;
}

/** The first mistake in a tree. Adds what it reads of `variables` to `names`. */
function mistakeIn(tree: ASTNode, variables: readonly string[], names: Set<string>): string | undefined {
  const visitAll = (nodes: readonly ASTNode[], bound: readonly string[]): string | undefined =>
    nodes.map((node) => visit(node, bound)).find((mistake) => mistake !== undefined);
  const visit = (node: ASTNode, bound: readonly string[]): string | undefined => {
    const path = dottedName(node) ?? "";
    const [start = ""] = path.split(".");
    if (bound.includes(start) || TYPE_NAMES.has(path)) return undefined;
    if (variables.includes(start)) names.add(path);
    else if (node.op === "id") return `there is no variable "${path}"${didYouMean(path, variables)}`;
    if (node.op === "call")
      return misspeltFunction(node.args[0], ["has", ...FUNCTIONS.keys()]) ?? visitAll(node.args[1], bound);
    if (node.op !== "rcall") return visitAll(childrenOf(node), bound);
    const [name, receiver, args] = node.args;
    const count = MACROS.get(name)?.variables[args.length] ?? 0;
    const inner = [...bound, ...args.slice(0, count).flatMap((argument) => dottedName(argument) ?? [])];
    if (receiver.op === "id" && ![...bound, ...variables].includes(receiver.args)) {
      const qualified = `${receiver.args}.${name}`;
      if (FUNCTIONS.has(qualified)) return visitAll(args, inner);
      // Unless it is a slip, the receiver may be the name of a library that is new to us.
      if (!METHODS.includes(name) && !slipOf(receiver.args, variables))
        return misspeltFunction(qualified, [...FUNCTIONS.keys()]);
    }
    return (
      visit(receiver, bound) ?? misspeltFunction(name, METHODS) ?? invalidPattern(name, args) ?? visitAll(args, inner)
    );
  };
  return visit(tree, []);
}

function compileAnew(source: string, variables: readonly string[]): Program {
  const names = new Set<string>();
  const tree = parseExpression(source);
  const mistake = typeof tree === "string" ? tree : mistakeIn(tree, variables, names);
  if (typeof tree !== "string" && mistake === undefined) return { names, run: (scope) => interpret(tree, scope) };
  return { mistake, names, run: () => unavailable(`it does not compile: ${mistake}`, "correct the expression") };
}

const programs = new Map<string, Program>();

export function compile(source: string, variables: readonly string[]): Program {
  const key = `${variables.join()} ${source}`;
  const program = programs.get(key) ?? compileAnew(source, variables);
  programs.set(key, program);
  return program;
}

export function evaluateProgram({ run }: Program, scope: Scope): Outcome<CelValue> {
  return outcomeOf(() => known(run(scope)));
}
