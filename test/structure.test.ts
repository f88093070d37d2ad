import fs from "node:fs";
import path from "node:path";
import ts from "typescript";
import { expect, test } from "vitest";
import { GROUPS } from "../src/rules/index.js";

const SOURCE = path.join(import.meta.dirname, "../src");

function statementsOf(file: string) {
  return ts.createSourceFile(file, fs.readFileSync(file, "utf8"), ts.ScriptTarget.Latest).statements;
}

function importsOf(file: string) {
  return statementsOf(file)
    .filter((statement) => ts.isImportDeclaration(statement) || ts.isExportDeclaration(statement))
    .map(({ moduleSpecifier }) => moduleSpecifier?.text ?? "")
    .filter((name) => name.startsWith("."))
    .map((name) => path.resolve(path.dirname(file), name.replace(/\.js$/, ".ts")));
}

test("the vocabulary of rules has at most 80 names", () => {
  const names = statementsOf(path.join(SOURCE, "rules/api.ts")).flatMap(({ exportClause }) => [
    ...exportClause.elements,
  ]);
  expect(names.length).toBeGreaterThan(0);
  expect(names.length).toBeLessThanOrEqual(80);
});

test.each(GROUPS)("each rule of $name is a file in the folder of that name", ({ name, rules }) => {
  const files = fs.readdirSync(path.join(SOURCE, "rules", name));
  expect(files).toEqual(expect.arrayContaining(rules.map(({ id }) => `${id}.ts`)));
});

test("a field needs nothing else of Kubernetes, not even a type", () => {
  const field = path.join(SOURCE, "kubernetes/model/field.ts");
  const reached = new Set(importsOf(field));
  for (const file of reached) for (const next of importsOf(file)) reached.add(next);
  expect(reached.size).toBeGreaterThan(0);
  expect([...reached].filter((file) => file.startsWith(path.join(SOURCE, "kubernetes")))).toEqual([]);
});
