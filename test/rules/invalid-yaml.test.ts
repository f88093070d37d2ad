import { describe, expect, test } from "vitest";
import { findingsOf } from "../support/lint.js";

const READERS = {
  yamldecode: 'resource "kubernetes_manifest" "a" {\n manifest = yamldecode(file("a.yaml"))\n}\n',
  yaml_body: 'resource "kubectl_manifest" "a" {\n yaml_body = file("a.yaml")\n}\n',
  values: 'resource "helm_release" "a" {\n name = "a"\n values = [file("a.yaml")]\n}\n',
};
const linesOf = async (main: string, yaml: string) =>
  (await findingsOf("invalid-yaml", { "main.tf": main, "a.yaml": yaml })).map(
    ({ location }) => `${location.file}:${location.line}`,
  );

describe.each(Object.entries(READERS))("in %s", (_, main) => {
  test.each(["a:\n  b: [c\n", 'a:\n  b: "c\n', "a:\n\tb: c\n", "a:\n  b: c: d\n", "a:\r\n  b: @c\r\n"])(
    "%j fails",
    async (yaml) => {
      expect(await linesOf(main, yaml)).toEqual(["a.yaml:2"]);
    },
  );

  test.each(['a:\n  b: "c\nd"\n', "a:\n  b: [c,\nd]\n", 'a: "b"# c\n', '{\n\t"a": 1\n}\n', "a: 1\na: 2\n"])(
    "%j passes",
    async (yaml) => {
      expect(await linesOf(main, yaml)).toEqual([]);
    },
  );
});

test.each([
  ["a: 1\nb: 'hunter2\nc: 1\n", "2:11 a quote is not closed"],
  ['a: "hunter2\nb: "c"\n', "1:11 a quote is not closed"],
  ['a: "hunter2\n---\nb: "c"\n', "1:11 a quote is not closed"],
  ["a:\n  b: [hunter2\n  c: 1\n", "3:3 a bracket is not closed"],
  ['a: ["hunter2" "b"]\n', "1:15 a comma is missing"],
  ['a: "hunter2\\d"\n', "1:12 a backslash in double quotes"],
  ["a: @hunter2\n", "1:4 a value that starts with this character"],
  ["a: *.hunter2\n", "1:4 a value that starts with this character"],
  ["a: [*]\n", "1:5 a value that starts with this character"],
  ['a: "hunter2\\#"\n', "1:12 a backslash in double quotes"],
  ["a: 1\n|\n  hunter2\n", "2:1 a line is not indented like"],
  ["a:\n\tb: hunter2\n", "2:1 a tab is used"],
  ["a: hunter2\n  b: 1\n", "1:4 a line is indented too far"],
  ['a:\n    b: "hunter2"\n  c: 1\n', "3:1 a line is not indented like"],
  ["a: 1\nhunter2\n\nb: 1\n", '2:1 a line is indented wrongly, or lacks the ": "'],
  ["a: > hunter2\n", "1:6 this cannot stand here"],
  ["  ---\n  a: hunter2\n", "1:3 a line is indented wrongly"],
])("the finding for %j gives the place and cause, and none of the text", async (yaml, expected) => {
  const findings = await findingsOf("invalid-yaml", { "main.tf": READERS.yamldecode, "a.yaml": yaml });
  const said = findings.map(
    ({ location, message }) => `${location.line}:${location.column} ${message.split("parse: ")[1]}`,
  );
  expect(said).toEqual([expect.stringContaining(expected)]);
  expect(said.join()).not.toContain("hunter2");
});

test("what Helm may read is no finding", async () => {
  for (const yaml of ["a: &b c\n*b: 1\n", `a: [\n${'  "b",#c\n'.repeat(300)}  ]\n`])
    expect(await linesOf(READERS.values, yaml)).toEqual([]);
});

test("Helm and kubectl_manifest do not read a second document", async () => {
  for (const main of [READERS.values, READERS.yaml_body])
    expect(await linesOf(main, "a: 1\n---\nb: c: d\n")).toEqual([]);
});

test("a guard, or a hole in the text, keeps it silent", async () => {
  expect(await linesOf(READERS.yamldecode.replace(/yamldecode.*/, "try($&, {})"), "a: b: c\n")).toEqual([]);
  const template = `variable "v" {}\n${READERS.yaml_body.replace('file("a.yaml")', 'templatefile("a.yaml", { v = var.v })')}`;
  expect(await linesOf(template, "a: ${v} b: c\n")).toEqual([]);
});
