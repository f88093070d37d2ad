import type { Range } from "../files/source.js";
import type { Body, Expression, ObjectLiteral, Reference, Step, TemplatePart } from "./ast.js";

/** The steps of a path, with those that a splat takes on each element in its place. */
export function flatSteps(steps: readonly Step[]): Step[] {
  return steps.flatMap((step) => (step.kind === "splat" ? flatSteps(step.each) : [step]));
}

const NONE: readonly never[] = [];

function keysIn(steps: readonly Step[]): readonly Expression[] {
  if (steps.every(({ kind }) => kind === "attribute")) return NONE;
  return steps.flatMap((step) => (step.kind === "index" ? [step.key] : step.kind === "splat" ? keysIn(step.each) : []));
}

export function childrenOf(node: TemplatePart): readonly TemplatePart[] {
  switch (node.kind) {
    case "literal":
    case "text":
      return NONE;
    case "template":
      return node.parts;
    case "if":
      return [node.condition, ...node.whenTrue, ...node.whenFalse];
    case "loop":
      return [node.collection, ...node.body];
    case "wrapped":
      return [node.inner];
    case "tuple":
      return node.items;
    case "object": {
      const children: Expression[] = [];
      for (const { key, value } of node.items) children.push(key, value);
      return children;
    }
    case "reference":
      return keysIn(node.steps);
    case "access":
      return [node.target, ...keysIn(node.steps)];
    case "call":
      return node.args;
    case "unary":
      return [node.operand];
    case "binary":
      return [node.left, node.right];
    case "conditional":
      return [node.condition, node.whenTrue, node.whenFalse];
    case "for":
      return [node.collection, node.key, node.value, node.filter].filter((child) => child !== undefined);
  }
}

/** Visits a node and everything under it. It keeps its own stack, as a chain of operators has no bound on depth. */
export function walk(root: TemplatePart, visit: (node: TemplatePart) => void): void {
  const pending: (TemplatePart | undefined)[] = [];
  for (let node: TemplatePart | undefined = root; node; node = pending.pop()) {
    visit(node);
    const children = childrenOf(node);
    for (let index = children.length - 1; index >= 0; index -= 1) pending.push(children[index]);
  }
}

export function someNode(root: TemplatePart | undefined, test: (node: TemplatePart) => boolean): boolean {
  let isFound = false;
  if (root) walk(root, (node) => (isFound ||= test(node)));
  return isFound;
}

const references = new WeakMap<Expression, readonly Reference[]>();

/** Kept, since a shared module is asked once for every call. */
export function referencesIn(expression: Expression): readonly Reference[] {
  if (expression.kind === "reference" && keysIn(expression.steps) === NONE) return [expression];
  const known = expression.kind === "literal" ? NONE : references.get(expression);
  if (known) return known;
  const found: Reference[] = [];
  walk(expression, (node) => void (node.kind === "reference" && found.push(node)));
  references.set(expression, found);
  return found;
}

/** The expressions of a body's attributes, those in nested blocks too. */
export function expressionsIn(body: Body): Expression[] {
  const found: Expression[] = [];
  const add = ({ attributes, blocks }: Body): void => {
    for (const { expression } of attributes) found.push(expression);
    blocks.forEach(add);
  };
  add(body);
  return found;
}

/** The strings that are written in an expression, and the stretches of text in its templates. */
export function textsOf(expression: Expression): string[] {
  const found: string[] = [];
  walk(expression, (node) => {
    if ((node.kind === "literal" || node.kind === "text") && typeof node.value === "string") found.push(node.value);
  });
  return found;
}

export function textsIn(body: Body): string[] {
  return expressionsIn(body).flatMap(textsOf);
}

export function attributeOf(body: Body, name: string): Expression | undefined {
  return body.attributes.find((attribute) => attribute.name === name)?.expression;
}

export function literalString(expression: Expression | undefined): string | undefined {
  return expression?.kind === "literal" && typeof expression.value === "string" ? expression.value : undefined;
}

export function itemOf(object: ObjectLiteral, name: string): Expression | undefined {
  return object.items.find(({ key }) => literalString(key) === name)?.value;
}

/** The expression that a range is, if it is one: the places of values in YAML and of blocks are not. */
export function expressionAt(range: Range | undefined): Expression | undefined {
  return range && "kind" in range && range.kind !== "text" && range.kind !== "if" && range.kind !== "loop"
    ? (range as Expression)
    : undefined;
}
