import type { ASTNode } from "@marcbachmann/cel-js";
import { messageFields, optionalEntry, parseExpression } from "./syntax.js";

/** The names that lead to a field. No names at all stand for the whole object. */
export type FieldPath = readonly string[];

function literalText(node: ASTNode): string | undefined {
  return node.op === "value" && typeof node.args === "string" ? node.args : undefined;
}

/** For `Object{metadata: Object.metadata{labels: {"a": x}}}`: metadata.labels.a. */
function appliedPaths(node: ASTNode): FieldPath[] {
  if (node.op === "?:") return node.args.slice(1).flatMap(appliedPaths);
  if (node.op !== "map") return [[]];
  const members =
    messageFields(node) ?? node.args.map(([key, value]) => [literalText(optionalEntry(key) ?? key), value] as const);
  return members.flatMap(([name, value]) => {
    if (name === undefined) return [[]];
    const inner = appliedPaths(value);
    return inner.length === 0 ? [[name]] : inner.map((path) => [name, ...path]);
  });
}

/** The steps of a JSON pointer, as far as they are written out. */
function pointerPath(node: ASTNode): FieldPath {
  let start = node;
  while (start.op === "+") [start] = start.args;
  const steps = (literalText(start) ?? "").split("/").slice(1, start === node ? undefined : -1);
  return steps.map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
}

/** For `[JSONPatch{op: "add", path: "/spec/replicas", value: 2}]`: spec.replicas. */
function patchedPaths(node: ASTNode): FieldPath[] {
  if (node.op === "?:") return node.args.slice(1).flatMap(patchedPaths);
  if (node.op === "list" || node.op === "+") return node.args.flatMap(patchedPaths);
  if (node.op === "rcall" && /^(map|transformList)$/.test(node.args[0]))
    return node.args[2].slice(-1).flatMap(patchedPaths);
  const fields = messageFields(node);
  if (!fields) return [[]];
  return fields.filter(([name]) => name === "path" || name === "from").map(([, pointer]) => pointerPath(pointer));
}

/** The fields that an expression of a MutatingAdmissionPolicy may change. */
export function mutatedPaths(source: string | undefined, isJsonPatch: boolean): FieldPath[] {
  const tree = source === undefined ? undefined : parseExpression(source);
  if (typeof tree !== "object") return [[]];
  return isJsonPatch ? patchedPaths(tree) : appliedPaths(tree);
}
