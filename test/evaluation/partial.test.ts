import { describe, expect, it } from "vitest";
import { LimitError } from "../../src/support/limits.js";
import { deepMarks, isAssumed } from "../../src/values/marks.js";
import { originOf } from "../../src/values/value.js";
import { dig, evaluatePartly, placeOf, show } from "../support/show.js";

describe("partly known input", () => {
  it.each([
    ['merge(var.any, { app = "web" })', '{app = "web", …}'],
    ['merge({ app = "web" }, var.any)', '{app = lookup(var.any, "app", "web"), …}'],
    ['merge({ a = "1" }, var.on ? { a = "2", b = "3" } : {})', '{a = (var.on ? "2" : "1"), b = "3" if var.on}'],
    ['merge(var.on ? { a = "1" } : { a = "2" })', '{a = (!var.on ? "2" : "1")}'],
    ['concat(["a"], var.on ? ["b"] : [], var.any)', '["a", "b" if var.on, …]'],
    ['flatten([[var.x], var.on ? [["b"]] : []])', '[var.x, "b" if var.on]'],
    ['lookup({ a = var.x }, "b", "d")', '"d"'],
    ['lookup(merge(var.on ? { a = "1" } : {}), "a", "d")', '(var.on ? "1" : "d")'],
    ['lookup(var.any, "a", "d")', 'lookup(var.any, "a", "d")'],
    ['coalesce("", "a-${var.x}", "b")', '"a-${var.x}"'],
    ['compact(["", var.x, "a"])', '[var.x if !((var.x == null) || (var.x == "")), "a"]'],
    ['toset(["b", var.x, "a", var.x])', '[var.x if ?, "a", "b"]'],
    ['contains([var.x, "a"], "a")', "true"],
    ["length([var.x, var.any])", "2"],
    ['one([for s in ["a"] : s if var.on])', '(var.on ? "a" : null)'],
    ['format("%s-%03d", var.x, 7)', '"${var.x}-007"'],
    ['join(".", [var.x, "svc"])', '"${var.x}.svc"'],
    ['lower("A-${var.x}")', '"a-${lower(var.x)}"'],
    ['upper(var.on ? "a" : "b")', '(var.on ? "A" : "B")'],
    ['trimprefix("https://${var.x}", "https://")', "var.x"],
    ['split(".", "a.${var.x}")', 'split(".", "a.${var.x}")'],
    ['"a-${var.x}" != ""', "true"],
    ['"a-${var.x}" == "b-${var.x}"', "false"],
    ["lower(var.x) == lower(var.x)", "true"],
    ['var.x != "a"', '!(var.x == "a")'],
    ["!!var.on", "var.on"],
    ["var.on && false", "false"],
    ["var.on || true", "true"],
    ["0.1 + 0.2", "(0.1 + 0.2)"],
    ["uuid() == uuid()", "?"],
    ["provider::other::thing(1)", "?"],
  ])("%s is %s", (text, expected) => {
    expect(show(evaluatePartly(text).value)).toBe(expected);
  });
});

describe("functions that terraform console cannot answer alone", () => {
  it.each([
    ['provider::kubernetes::manifest_decode("mode: 0644")', "{mode = 420}"],
    ['provider::kubernetes::manifest_decode_multi("---\\na: 1\\n---\\n---\\nb: 2")', "[{a = 1}, {b = 2}]"],
    ["yamldecode(provider::kubernetes::manifest_encode({ a = var.x }))", "{a = var.x}"],
    ['cidrcontains("10.0.0.0/8", "10.1.2.3")', "true"],
    ['cidrcontains("10.0.0.0/16", "10.0.0.0/8")', "false"],
    ['length(replace(format("%999s", ""), " ", "👍🏽é"))', "1998"],
    ['urldecode("a+b%21")', '"a b!"'],
    ['base64gunzip("H4sIAAAAAAAAA8vIBACsKpPYAgAAAA==")', '"hi"'],
  ])("%s is %s", (text, expected) => {
    expect(show(evaluatePartly(text).value)).toBe(expected);
  });
});

describe("provenance", () => {
  it("keeps one argument's marks off the members of another", () => {
    const { value } = evaluatePartly('merge({ a = var.guess }, { b = "x" }, sensitive({ c = "y" }))');
    expect(isAssumed(dig(value, "a").marks)).toBe(true);
    expect(dig(value, "b").marks).toBeUndefined();
    expect(dig(value, "c").marks?.sensitive).toBe(true);
  });

  it.each([
    "base64encode(var.secret)",
    'split("t", var.secret)[0]',
    'regex("h.", var.secret)',
    'jsondecode("[\\"${var.secret}\\"]")[0]',
    "lookup({ hunter2 = 1 }, var.secret)",
    'yamldecode(sensitive("a: b")).a',
  ])("keeps %s secret", (text) => expect(deepMarks(evaluatePartly(text).value)?.sensitive).toBe(true));

  it("leads from a member that was passed through to where it was written", () => {
    const { value } = evaluatePartly('element(concat([\n"a"], values({\nk = "b" })), 1)');
    expect(placeOf(originOf(value).at)).toBe('main.tf:3 "b"');
  });
});

describe("files", () => {
  it.each(['file("absent.txt")', 'file("../outside.txt")', 'templatefile("absent", {})', 'fileset("..", "*")'])(
    "%s is skipped, and is no error",
    (text) => {
      const { value, failure, run } = evaluatePartly(text);
      expect([value.kind, failure, run.skips.length]).toEqual(["unknown", undefined, 1]);
    },
  );

  it("does not deny a file that an earlier step may write", () => {
    expect(evaluatePartly('fileexists("absent.txt")').value.kind).toBe("unknown");
  });
});

describe("limits", () => {
  it.each([
    "setproduct(range(1000), range(1000), range(1000))",
    'indent(1e12, "a\\nb")',
    'format("%999999999999s", "a")',
    'replace(format("%9000s", ""), " ", format("%9000s", ""))',
    'replace(format("%9000s", ""), "/ /", format("%9000s", ""))',
    'formatlist("%900000s%s", "a", range(1000))',
    `jsondecode("${"[".repeat(300)}${"]".repeat(300)}")`,
  ])("stops %s", (text) => {
    expect(() => evaluatePartly(text)).toThrow(LimitError);
  });

  it("matches a pattern that would backtrack for ever", () => {
    expect(show(evaluatePartly(`regexall("^(a+)+$", "${"a".repeat(200)}!")`).value)).toBe("[]");
  });
});
