import type { BinaryOperator, Call, Expression, For, Literal, ObjectItem, Step } from "./ast.js";
import { Char, isDigit, type Scanner } from "./scanner.js";
import { heredoc, quotedTemplate } from "./templates.js";

const PRECEDENCE: Readonly<Record<BinaryOperator, number>> = {
  "||": 1,
  "&&": 2,
  "==": 3,
  "!=": 3,
  "<": 4,
  "<=": 4,
  ">": 4,
  ">=": 4,
  "+": 5,
  "-": 5,
  "*": 6,
  "/": 6,
  "%": 6,
};
const OPERATOR = /\|\||&&|[=!<>]=|<(?!<)|[>+\-*/%]/y;
// As greedy as Terraform's own token, so that `1.2.3` is one bad number.
const NUMBER_TOKEN = /\d(?:\.*(?:\d|[eE][+-]?\d))*/y;
const KEYWORDS = new Map<string, boolean | null>([
  ["true", true],
  ["false", false],
  ["null", null],
]);
const NO_STEPS: readonly Step[] = [];

export function expression(s: Scanner): Expression {
  s.descend();
  let result = binary(s, 1);
  if (s.take(Char.Question)) {
    const whenTrue = expression(s);
    s.expect(Char.Colon, 'the ":" of this conditional');
    const whenFalse = expression(s);
    const { file, start } = result;
    result = { kind: "conditional", file, start, end: whenFalse.end, condition: result, whenTrue, whenFalse };
  }
  s.depth -= 1;
  return result;
}

function nextOperator(s: Scanner): BinaryOperator | undefined {
  const char = s.peek();
  // What mostly follows an operand, and can start no operator.
  if (
    char === Char.Newline ||
    char === Char.Comma ||
    char === Char.CloseParen ||
    char === Char.CloseBracket ||
    char === Char.CloseBrace
  )
    return undefined;
  OPERATOR.lastIndex = s.position;
  return OPERATOR.exec(s.text)?.[0] as BinaryOperator | undefined;
}

function binary(s: Scanner, lowest: number): Expression {
  let left = operand(s);
  for (let operator = nextOperator(s); operator && PRECEDENCE[operator] >= lowest; operator = nextOperator(s)) {
    s.advance(operator.length);
    const right = binary(s, PRECEDENCE[operator] + 1);
    left = { kind: "binary", file: s.file, start: left.start, end: right.end, operator, left, right };
  }
  return left;
}

function operand(s: Scanner): Expression {
  const target = term(s);
  const found = steps(s);
  if (found.length === 0) return target;
  const { file, start } = target;
  return target.kind === "reference"
    ? { kind: "reference", file, start, end: s.tokenEnd, name: target.name, steps: found }
    : { kind: "access", file, start, end: s.tokenEnd, target, steps: found };
}

/** Takes an opening bracket. Gives the line mode that `close` restores. */
function open(s: Scanner, joinsLines = true): boolean {
  const outer = s.joinsLines;
  s.advance(1);
  s.joinsLines = joinsLines;
  return outer;
}

function close(s: Scanner, char: number, wanted: string, outer: boolean): void {
  s.expect(char, wanted);
  s.joinsLines = outer;
}

function term(s: Scanner): Expression {
  const char = s.peek();
  const { file, position: start } = s;
  switch (char) {
    case Char.Quote:
      return quotedTemplate(s);
    case Char.OpenBracket:
      return tuple(s);
    case Char.OpenBrace:
      return objectLiteral(s);
    case Char.Less:
      return heredoc(s);
    case Char.OpenParen: {
      const outer = open(s);
      const inner = expression(s);
      close(s, Char.CloseParen, 'a closing ")"', outer);
      return { kind: "wrapped", file, start, end: s.tokenEnd, inner };
    }
    case Char.Minus:
    case Char.Bang: {
      s.advance(1);
      s.descend();
      const inner = operand(s);
      s.depth -= 1;
      return { kind: "unary", file, start, end: inner.end, operator: char === Char.Minus ? "-" : "!", operand: inner };
    }
  }
  if (isDigit(char)) return numberLiteral(s);
  const name = s.name("an expression");
  const end = s.tokenEnd;
  const next = s.peek();
  if (next === Char.OpenParen || (next === Char.Colon && s.charAt(s.position + 1) === Char.Colon)) {
    return call(s, name, start);
  }
  const value = KEYWORDS.get(name);
  return value === undefined
    ? { kind: "reference", file, start, end, name, steps: NO_STEPS }
    : { kind: "literal", file, start, end, value };
}

function numberLiteral(s: Scanner): Literal {
  const start = s.position;
  s.advance(s.endOf(NUMBER_TOKEN, start) - start);
  const value = Number(s.text.slice(start, s.position));
  if (Number.isNaN(value)) s.fail("this is not a valid number", start, s.position);
  return { kind: "literal", file: s.file, start, end: s.position, value };
}

function atDot(s: Scanner): boolean {
  return s.peek() === Char.Dot && !s.text.startsWith("...", s.position);
}

function dotStep(s: Scanner, start: number): Step {
  if (!isDigit(s.peek())) {
    const name = s.name("an attribute name after the dot");
    return { kind: "attribute", file: s.file, start, end: s.tokenEnd, name };
  }
  const key = numberLiteral(s);
  if (s.text.slice(key.start, key.end).includes(".")) s.fail("two indexes in a row need brackets: [0][1]", key.start);
  return { kind: "index", file: s.file, start, end: key.end, key };
}

function steps(s: Scanner): readonly Step[] {
  let found: Step[] | undefined;
  for (;;) {
    const char = s.peek();
    if (char === Char.OpenBracket) (found ??= []).push(bracketStep(s));
    else if (char === Char.Dot && atDot(s)) {
      const start = s.position;
      s.advance(1);
      (found ??= []).push(s.take(Char.Star) ? attributeSplat(s, start) : dotStep(s, start));
    } else return found ?? NO_STEPS;
  }
}

function attributeSplat(s: Scanner, start: number): Step {
  const each: Step[] = [];
  while (atDot(s)) {
    s.advance(1);
    each.push(dotStep(s, s.position - 1));
  }
  return { kind: "splat", file: s.file, start, end: s.tokenEnd, each };
}

function bracketStep(s: Scanner): Step {
  const { file, position: start } = s;
  s.advance(1);
  if (s.take(Char.Star)) {
    s.expect(Char.CloseBracket, 'the "]" of this splat');
    s.descend();
    const each = steps(s);
    s.depth -= 1;
    return { kind: "splat", file, start, end: s.tokenEnd, each };
  }
  const outer = s.joinsLines;
  s.joinsLines = true;
  const key = expression(s);
  close(s, Char.CloseBracket, 'a closing "]"', outer);
  return { kind: "index", file, start, end: s.tokenEnd, key };
}

function call(s: Scanner, firstName: string, start: number): Call {
  let name = firstName;
  while (s.takeText("::")) name += `::${s.name("a function name")}`;
  if (s.peek() !== Char.OpenParen) s.unexpected('the "(" of this call');
  const outer = open(s);
  const args: Expression[] = [];
  let expandsLast = false;
  while (s.peek() !== Char.CloseParen) {
    args.push(expression(s));
    expandsLast = s.takeText("...");
    if (expandsLast || !s.take(Char.Comma)) break;
  }
  close(s, Char.CloseParen, 'a comma or a closing ")"', outer);
  return { kind: "call", file: s.file, start, end: s.tokenEnd, name, args, expandsLast };
}

function tuple(s: Scanner): Expression {
  const start = s.position;
  const outer = open(s);
  if (s.takeKeyword("for")) return forExpression(s, start, Char.CloseBracket, outer);
  const items: Expression[] = [];
  while (s.peek() !== Char.CloseBracket) {
    items.push(expression(s));
    if (!s.take(Char.Comma)) break;
  }
  close(s, Char.CloseBracket, 'a comma or a closing "]"', outer);
  return { kind: "tuple", file: s.file, start, end: s.tokenEnd, items };
}

function objectKey(s: Scanner): Expression {
  const key = expression(s);
  const isBareName =
    key.kind === "reference"
      ? key.steps.length === 0
      : key.kind === "literal" && (key.value === null || typeof key.value === "boolean");
  if (!isBareName) return key;
  return { kind: "literal", file: key.file, start: key.start, end: key.end, value: s.text.slice(key.start, key.end) };
}

function objectLiteral(s: Scanner): Expression {
  const start = s.position;
  const outer = open(s);
  if (s.takeKeyword("for")) return forExpression(s, start, Char.CloseBrace, outer);
  s.joinsLines = false;
  const items: ObjectItem[] = [];
  for (let char = s.peekPastLines(); char !== Char.CloseBrace; char = s.peekPastLines()) {
    if (char === Char.End) s.fail('this "{" is never closed', start);
    const key = objectKey(s);
    if (!s.takeEquals()) s.expect(Char.Colon, 'the "=" after this key');
    items.push({ key, value: expression(s) });
    if (!s.take(Char.Comma) && s.peek() !== Char.Newline) break;
  }
  close(s, Char.CloseBrace, 'a comma, a new line or a closing "}"', outer);
  return { kind: "object", file: s.file, start, end: s.tokenEnd, items };
}

/** What follows `for`, in an expression and in a template: `key, value in collection`. */
export function loopHead(s: Scanner): Pick<For, "keyName" | "valueName" | "collection"> {
  const first = s.name('a name after "for"');
  const second = s.take(Char.Comma) ? s.name("a name after the comma") : undefined;
  if (!s.takeKeyword("in")) s.unexpected('"in"');
  return { keyName: second === undefined ? undefined : first, valueName: second ?? first, collection: expression(s) };
}

function forExpression(s: Scanner, start: number, closer: number, outer: boolean): For {
  const head = loopHead(s);
  s.expect(Char.Colon, 'the ":" after the collection');
  const makesObject = closer === Char.CloseBrace;
  const key = makesObject ? expression(s) : undefined;
  if (makesObject && !s.takeText("=>")) s.unexpected('"=>" after the key');
  const value = expression(s);
  const groups = makesObject && s.takeText("...");
  const filter = s.takeKeyword("if") ? expression(s) : undefined;
  close(s, closer, `a closing "${String.fromCharCode(closer)}"`, outer);
  return { kind: "for", file: s.file, start, end: s.tokenEnd, ...head, key, value, groups, filter };
}
