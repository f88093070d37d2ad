import { textOf } from "../files/source.js";
import type { Expression, Step, TemplatePart } from "./ast.js";

type Piece = string | TemplatePart;

/** A literal as HCL writes it. A string gets its quotes, and holds no template. */
export function literalText(value: unknown): string {
  return JSON.stringify(value).replace(/([$%])\{/g, "$1$1{");
}

function listed(open: string, items: readonly (readonly Piece[])[], close: string): Piece[] {
  return [open, ...items.flatMap((item, index) => (index === 0 ? item : [", ", ...item])), close];
}

function stepPieces(step: Step): Piece[] {
  if (step.kind === "attribute") return [`.${step.name}`];
  return step.kind === "index" ? ["[", step.key, "]"] : ["[*", ...step.each.flatMap(stepPieces), "]"];
}

function inTemplate(parts: readonly TemplatePart[]): Piece[] {
  return parts.flatMap((part) => (["text", "if", "loop"].includes(part.kind) ? [part] : ["${", part, "}"]));
}

function loopHead({ keyName, valueName }: { keyName: string | undefined; valueName: string }): string {
  return `for ${keyName === undefined ? "" : `${keyName}, `}${valueName} in `;
}

function piecesOf(node: TemplatePart): Piece[] {
  switch (node.kind) {
    case "literal":
      // A long number may have been rounded.
      return [
        typeof node.value === "number" && !Number.isSafeInteger(node.value) ? textOf(node) : literalText(node.value),
      ];
    case "text":
      return [literalText(node.value).slice(1, -1)];
    case "template":
      return ['"', ...inTemplate(node.parts), '"'];
    case "if":
      return [
        "%{if ",
        node.condition,
        "}",
        ...inTemplate(node.whenTrue),
        "%{else}",
        ...inTemplate(node.whenFalse),
        "%{endif}",
      ];
    case "loop":
      return [`%{${loopHead(node)}`, node.collection, "}", ...inTemplate(node.body), "%{endfor}"];
    case "wrapped":
      return [node.inner];
    case "tuple":
      return listed(
        "[",
        node.items.map((item) => [item]),
        "]",
      );
    case "object":
      return listed(
        "{",
        node.items.map(({ key, value }) => ["(", key, ") = ", value]),
        "}",
      );
    case "reference":
      return [node.name, ...node.steps.flatMap(stepPieces)];
    case "access":
      return ["(", node.target, ")", ...node.steps.flatMap(stepPieces)];
    case "call":
      return listed(
        `${node.name}(`,
        node.args.map((arg) => [arg]),
        node.expandsLast ? "...)" : ")",
      );
    case "unary":
      return [node.operator, node.operand];
    case "binary":
      return ["(", node.left, ` ${node.operator} `, node.right, ")"];
    case "conditional":
      return ["(", node.condition, " ? ", node.whenTrue, " : ", node.whenFalse, ")"];
    case "for": {
      const [key, filter] = [node.key ? [node.key, " => "] : [], node.filter ? [" if ", node.filter] : []];
      const [open, close] = node.key ? ["{", "}"] : ["[", "]"];
      return [
        open + loopHead(node),
        node.collection,
        " : ",
        ...key,
        node.value,
        node.groups ? "..." : "",
        ...filter,
        close,
      ];
    }
  }
}

const printed = new WeakMap<Expression, string>();

/** One text for all the ways to lay an expression out: without its comments, spacing and spare brackets. */
export function normalText(expression: Expression): string {
  let text = printed.get(expression);
  if (text !== undefined) return text;
  text = "";
  // A chain of operators has no bound on depth, so this keeps its own stack.
  const pending: Piece[] = [expression];
  for (let piece = pending.pop(); piece !== undefined; piece = pending.pop()) {
    if (typeof piece === "string") text += piece;
    else for (const inner of piecesOf(piece).reverse()) pending.push(inner);
  }
  printed.set(expression, text);
  return text;
}
