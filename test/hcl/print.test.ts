import { expect, test } from "vitest";
import { parseExpression } from "../../src/hcl/parser.js";
import { normalText } from "../../src/hcl/print.js";

const normal = (text: string) => normalText(parseExpression({ path: "", text }));

test.each([
  ['(var . a /* on */ ==  "b")', 'var.a == "b"'],
  ['"${var.a}"', "var.a"],
  ["[for k,v in var.m: k if(v)]", "[for k, v in var.m : k if v]"],
  ['{ a : 1, "b" = f(x.0, y...) }', "{ a = 1, b = f(x[0], y...) }"],
])("%s and %s are one expression", (one, other) => {
  expect(normal(one)).toBe(normal(other));
});

test.each([
  ["(a || b) && c", "a || b && c"],
  ['"a b"', '"a  b"'],
  ['"x${a}"', '"x$${a}"'],
  ['"%{if a}b%{endif}c"', '"%{if a}bc%{endif}"'],
  ["{ (a) = 1 }", "{ a = 1 }"],
  ["{ for x in l : x => x... }", "{ for x in l : x => x }"],
  ["a[*].b[0]", "a.*.b[0]"],
  ["9007199254740993", "9007199254740992"],
  ["1e400", "null"],
  ["!(a[*].b)", "!(a.b)"],
])("%s and %s are two", (one, other) => {
  expect(normal(one)).not.toBe(normal(other));
});

test("a chain of operators may have any length", () => {
  expect(normal(Array(30_000).fill("a").join(" + "))).toContain("a + a) + a)");
});
