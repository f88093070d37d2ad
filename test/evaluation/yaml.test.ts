import { describe, expect, it } from "vitest";
import { LimitError } from "../../src/support/limits.js";
import { isAssumed, shapeMarks } from "../../src/values/marks.js";
import { countYamlDocuments } from "../../src/values/yaml/decode.js";
import { dig, evaluatePartly, placeOf, show } from "../support/show.js";

const VARIABLES = "{ x = var.x, on = var.on, any = var.any, secret = var.secret, guess = var.guess, n = 80 }";

function template(text: string) {
  return evaluatePartly(`yamldecode(templatefile("t.yaml", ${VARIABLES}))`, { "t.yaml": text });
}

describe("ranges", () => {
  it.each(["\n", "\r\n"])("lead into a file with %j line ends", (end) => {
    const files = { "a.yaml": ["# é🙂", "spec:", "  ports:", "    - port: 80", ""].join(end) };
    const port = dig(evaluatePartly('yamldecode(file("a.yaml"))', files).value, "spec", "ports", 0, "port");
    expect([placeOf(port.at), placeOf(port.key)]).toEqual(["a.yaml:4 80", "a.yaml:4 port"]);
  });

  it("lead into a template, past directives and interpolations", () => {
    const { value } = template("a: ${x}\n%{ for i in [1, 2] ~}\nk${i}: v\n%{ endfor ~}\nport: ${n}\nz: end\n");
    expect(["a", "k2", "port", "z"].map((key) => placeOf(dig(value, key).at))).toEqual([
      "t.yaml:1 x",
      "t.yaml:3 v",
      "t.yaml:5 n",
      "t.yaml:6 end",
    ]);
    expect(dig(value, "port").from).toMatchObject({ kind: "number", value: 80 });
  });

  it("lead into an indented heredoc", () => {
    const { value } = evaluatePartly("yamldecode(<<-EOT\n    a:\n      b: ${var.x}\n      c: here\n  EOT\n)");
    expect(placeOf(dig(value, "a", "c").at)).toBe("main.tf:4 here");
  });

  it.each(['file("a.yaml")', 'templatefile("a.yaml", { x = var.x })'])(
    "survive split, trimspace and replace of %s",
    (source) => {
      const text = `[for d in split("---", replace(${source}, "_", "--")) : yamldecode(trimspace(d))]`;
      const { value } = evaluatePartly(text, { "a.yaml": "a_b: 1\n---\n\nc: here\nd: ${x}\n" });
      expect(placeOf(dig(value, 1, "c").at)).toBe("a.yaml:4 here");
    },
  );

  it("lead into a file that is indented into another text", () => {
    const { value } = evaluatePartly('yamldecode("top:\\n  ${indent(2, file("a.yaml"))}")', {
      "a.yaml": "a: 1\nb: here\n",
    });
    expect(placeOf(dig(value, "top", "b").at)).toBe("a.yaml:2 here");
  });

  it("lead into a JSON file", () => {
    const { value } = evaluatePartly('jsondecode(file("a.json"))', { "a.json": '{\n"a": [\n1, "b"]}' });
    expect(placeOf(dig(value, "a", 1).at)).toBe('a.json:3 "b"');
  });

  it.each(["yaml", "json"])("lead through %sencode to the expression", (format) => {
    const { value } = evaluatePartly(`${format}decode(${format}encode({\na = var.x\nb = tolist([1])\n}))`);
    expect([show(value), placeOf(dig(value, "a").at)]).toEqual(["{a = var.x, b = [1]}", "main.tf:2 var.x"]);
  });
});

describe("what libyaml takes although the specification does not", () => {
  it.each([
    ['a:\n  b: "c\n\nd"\nz: here\n', '{b = "c\\nd"}'],
    ["a: [1, # one\n2]\nz: here\n", "[1, 2]"],
    ["a:\t[1,\t2]\nz: here\n", "[1, 2]"],
    ["a: [#b\n  1,#c\n  2]\nz: here\n", "[1, 2]"],
    ["a: |-#b\n  c\nz: here\n", '"c"'],
    ["a:\n|-\n  b\nz: here\n", '"b"'],
    ["a:\n  - b: # c\n    >-\n      d\n  -\n  |-\n    e\nz: here\n", '[{b = "d"}, "e"]'],
    ["a: [-, {b: -}, -]\nz: here\n", '["-", {b = "-"}, "-"]'],
    [`a: "b\\'c\\\\'"\nz: here\n`, `"b'c\\\\'"`],
    ['a: "b"# c\nz: here\n', '"b"'],
    ["\ufeff---\na:\n- \n- [b: 1]\nz: here\n", "[null, [{b = 1}]]"],
  ])("%j is read, and later places stay right", (text, expected) => {
    const { value } = template(text);
    expect(show(dig(value, "a"))).toBe(expected);
    expect(placeOf(dig(value, "z").at)).toBe(`t.yaml:${text.split("\n").length - 1} here`);
  });
});

describe("holes", () => {
  it.each([
    ['a: ${x}\nb: "${x}"\nc: p-${x}\n# ${x}\n', '{a = var.x, b = var.x, c = "p-${var.x}"}'],
    ["a:\n  ${x}: 1\n  b: 2\n", "{a = {b = 2, …}}"],
    ["a:\n  b: 1\n%{ if on ~}\n  c: 2\n%{ endif ~}\n  d: 3\ne: 4\n", "{a = {b = 1, d = 3, …}, e = 4}"],
    ["a:\n%{ for v in any ~}\n- ${v}\n%{ endfor ~}\nb: 1\n", "{a = ?, b = 1, …}"],
    ["a:\n  - b: 1\n%{ if on }\n  - b: 2\n%{ endif }\n", "{a = [{b = 1, …}, …], …}"],
    ["a:\n%{ if on ~}\n  - z\n%{ endif ~}\n  - b: 1\n", "{a = [{b = 1}, …]}"],
    ["a:\n  b: 1\n  ${indent(2, yamlencode(any))}\nc: 1\n", "{a = {b = 1, …}, c = 1}"],
    ["a: |\n  one\n%{ if on ~}\n  two\n%{ endif ~}\nb: 1\n", "{a = ?, b = 1, …}"],
    ["a: |\n  ${x}\nb: 1\n", "{a = ?, b = 1, …}"],
    ["a: ${jsonencode({ b = x })}\n", "{a = {b = var.x}}"],
    ['a: ${on ? "1" : "no"}\n', "{a = (var.on ? 1 : false)}"],
    ["a: |\n  one\n%{ if on }\nb: 1\n%{ endif }\n", "{a = ?, …}"],
    ["a: ${n}%{ if on }80%{ endif }\n", '{a = "80${(var.on ? "80" : "")}"}'],
  ])("%j is %s", (text, expected) => {
    expect(show(template(text).value)).toBe(expected);
  });

  it("leave a text that does not parse unknown, since the hole may mend it", () => {
    const { value, failure, run } = template("a: [${x}\n");
    expect([value.kind, failure, run.skips.length]).toEqual(["unknown", undefined, 1]);
  });
});

describe("marks", () => {
  it.each(["", "z: ${x}\n"])("go only to the scalars that they touch", (rest) => {
    const { value } = template(`a: \${secret}\nb: p-\${guess}\nc: plain\n${rest}`);
    expect(dig(value, "a").marks).toEqual({ sensitive: true, assumed: [] });
    expect(isAssumed(dig(value, "b").marks)).toBe(true);
    expect([dig(value, "c").marks, shapeMarks(value)]).toEqual([undefined, undefined]);
  });

  it("go to the shape where an assumed value decides on lines", () => {
    const { value } = template('a: 1\n%{ if guess == "prod" ~}\nb: 2\n%{ endif ~}\n');
    expect(isAssumed(shapeMarks(value))).toBe(true);
  });

  it("go to the lines that an assumed value lets in", () => {
    const { value } = template('a: 1\n%{ if guess == "dev" ~}\nb: 2\nc: ${guess}\n%{ endif ~}\n');
    expect([isAssumed(dig(value, "a").marks), isAssumed(dig(value, "b").marks)]).toEqual([false, true]);
  });
});

describe("bad input", () => {
  it("names the line, and never the text", () => {
    const { failure } = template("a: 1\nb: ${secret}: c\n");
    expect(failure?.message).toMatch(/not valid at line 2/);
    expect(failure?.message).not.toContain("hunter2");
  });

  it.each([
    [
      "aliases that multiply",
      Array.from({ length: 40 }, (_, n) => `k${n}: &a${n} [${n ? `*a${n - 1}, *a${n - 1}` : 1}]\n`).join(""),
    ],
    ["too many aliases", `a: &a 1\nb: [${"*a, ".repeat(1001)}]`],
    ["deep nesting", "[".repeat(300) + "]".repeat(300)],
  ])("stops at %s", (_, text) => {
    expect(() => template(text)).toThrow(LimitError);
  });
});

it.each([
  ['"---\\na: 1\\n---\\n"', 1],
  ['"a: ${var.x}\\n---\\nb: 2"', 2],
  ["yamlencode(var.any)", undefined],
  ["var.x", undefined],
  ['"a: b: c"', undefined],
])("counts the documents in %s as %s", (text, count) => {
  expect(countYamlDocuments(evaluatePartly(text).value)).toBe(count);
});

// As Terraform 1.15 and OpenTofu 1.11 write them.
it.each([
  ['{ z = "a\\n\\n" }', '"z": |+\n  a\n\n'],
  ['["\\n"]', "- |2+\n\n"],
  ["1", "1\n...\n"],
])("yamlencode ends a document only after a plain scalar: %s", (value, text) => {
  expect(evaluatePartly(`yamlencode(${value})`).value).toMatchObject({ value: text });
});
