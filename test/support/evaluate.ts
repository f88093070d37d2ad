import path from "node:path";
import { readSource } from "../../src/files/file-system.js";
import { overlay } from "../../src/files/memory-file-system.js";
import { parseExpression } from "../../src/hcl/parser.js";
import { evaluate } from "../../src/terraform/evaluate/evaluate.js";
import { Run } from "../../src/terraform/evaluate/run.js";
import { EvaluationError, object, type Value } from "../../src/values/value.js";

const ROOT = path.resolve("/project");

/** Evaluates one expression, in which `var.NAME` are the only names. */
export function evaluateText(
  text: string,
  { variables = {}, files = {} }: { variables?: Record<string, Value>; files?: Record<string, string> } = {},
) {
  const system = overlay(new Map(Object.entries(files).map(([name, content]) => [path.join(ROOT, name), content])));
  const run = new Run({
    files: system,
    resolvePath: (file) => [path.resolve(ROOT, file)].find((full) => full.startsWith(ROOT)),
    readSource: (file) => readSource(system, file),
    readBytes: (file) => system.read(file),
    isDownloaded: () => false,
  });
  const expression = parseExpression({ path: path.join(ROOT, "main.tf"), text });
  const resolve = ({ name }: { name: string }) => {
    if (name !== "var") throw new EvaluationError(`there is no "${name}"`);
    return { value: object(new Map(Object.entries(variables))), stepsUsed: 0 };
  };
  const { result: value, failure, mayFail } = run.attempt(() => evaluate(expression, { run, resolve }));
  return { value, failure, mayFail, run };
}
