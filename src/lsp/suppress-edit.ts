import path from "node:path";
import type { Edit, Finding, Location } from "../engine/result.js";
import { MARKER } from "../engine/suppress/comments.js";
import { readSource } from "../files/file-system.js";
import { positionOf } from "../files/source.js";
import type { ParsedFile } from "../hcl/ast.js";
import { expressionsIn, walk } from "../hcl/walk.js";
import { isHclFile } from "../terraform/load/file-names.js";
import type { Buffers } from "./buffers.js";

/** A comment inside a heredoc would become part of the value, so it goes above the line that opens it. */
function outsideTemplates(parsed: ParsedFile, line: number): number {
  let first = line;
  for (const expression of expressionsIn(parsed)) {
    walk(expression, (node) => {
      if (node.kind === "template" && positionOf(node.file, node.end - 1).line >= line)
        first = Math.min(first, positionOf(node.file, node.start).line);
    });
  }
  return first;
}

function takesComments({ file }: Location): boolean {
  return /\.(tf|tofu|tfvars|hcl)$|\.ya?ml(\.\w+)?$/.test(file);
}

/** Inserts a suppression comment above a finding; for one in a file that has no comments, above the block that uses it. */
export function suppressEdit({ location, related, rule }: Finding, cwd: string, buffers: Buffers): Edit | undefined {
  const place = [location, ...related.filter(({ role }) => role === "block")].find(takesComments);
  if (!place) return undefined;
  const file = path.resolve(cwd, place.file);
  const parsed = isHclFile(file) ? buffers.syntaxOf(file) : undefined;
  const line = parsed ? outsideTemplates(parsed, place.line) : place.line;
  const { text } = readSource(buffers.fileSystem, file);
  const indent = /^[ \t]*/.exec(text.split("\n")[line - 1] ?? "")?.[0] ?? "";
  const comment = `${indent}# ${MARKER}: ${rule}${text.includes("\r\n") ? "\r\n" : "\n"}`;
  return { file: place.file, line, column: 1, endLine: line, endColumn: 1, text: comment };
}
