import { type ChartNode, nodesOf } from "../chart/tree.js";
import type { Body, Operand } from "../template/ast.js";
import { Library } from "../template/library.js";

function operandReads(operand: Operand | undefined, names: readonly string[]): boolean {
  if (operand?.kind === "pipeline") return operand.commands.flat().some((inner) => operandReads(inner, names));
  if (operand?.kind !== "path") return false;
  const { base, fields } = operand;
  return names.includes(fields.at(-1) ?? "") || (typeof base === "object" && operandReads(base, names));
}

function bodyReads({ nodes }: Body, names: readonly string[]): boolean {
  return nodes.some((node) => {
    if (node.kind === "pipeline") return operandReads(node, names);
    const isInside = "body" in node && (bodyReads(node.body, names) || bodyReads(node.otherwise, names));
    return isInside || ("pipeline" in node && operandReads(node.pipeline, names));
  });
}

/** A chart is rendered as for its first install. This tells whether a file of it may give something else at an upgrade. */
export function dependsOnUpgrade(tree: ChartNode, file: string, orHelpers: boolean): boolean {
  const library = new Library();
  const files = new Set(library.addCharts(nodesOf(tree)).map(({ name }) => name));
  return [...library.templates].some(([name, { body }]) =>
    name === file
      ? bodyReads(body, ["Revision", "IsInstall", "IsUpgrade"])
      : orHelpers && !files.has(name) && bodyReads(body, ["Revision"]),
  );
}
