import { Document, visit } from "yaml";
import type { RenderedSource, RenderResult } from "../engine/render.js";
import { logLine, printable } from "./escape.js";

function heading(
  { address, location, varFile, conditional, assumptions }: RenderedSource,
  template?: string,
): string[] {
  return [
    `${address} (${location.file}:${location.line})${varFile ? `, with ${varFile}` : ""}`,
    template !== undefined && `from ${template}`,
    conditional &&
      `may not exist: ${template ? "a condition in its chart, or its count or for_each," : "its count or for_each"} is not certain`,
    assumptions.length > 0 && `assumes the default of ${assumptions.join(", ")}`,
  ].filter((line) => line !== false);
}

function comments(lines: readonly string[]): string {
  return lines.map((line) => `# ${logLine(line)}\n`).join("");
}

/** What a CI runner or a terminal would obey. In double quotes it is on one line, and escaped. */
const NEEDS_ESCAPES = /^\s*::|##\[|(?![\t\n])[\p{Cc}\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/mu;

function quotedWhereNeeded(data: unknown): Document {
  // Kubernetes reads YAML 1.1, where an unquoted "on" is a bool.
  const document = new Document(data, { version: "1.1", aliasDuplicateObjects: false });
  visit(document, {
    Scalar(_, node) {
      if (typeof node.value === "string" && NEEDS_ESCAPES.test(node.value)) node.type = "QUOTE_DOUBLE";
    },
  });
  return document;
}

/** A stream of manifests. Helm releases are comments, so that other Kubernetes tools can read the rest. */
export function renderedYaml({ objects, releases }: RenderResult): string {
  const lines = (data: unknown): string[] =>
    quotedWhereNeeded(data)
      .toString({ lineWidth: 0, doubleQuotedAsJSON: true, directives: false })
      .slice(0, -1)
      .split("\n");
  return [
    ...releases.map((release) => comments([...heading(release), ...lines(release.release).map((line) => `  ${line}`)])),
    ...objects.map(
      (object) =>
        `---\n${comments(heading(object, object.template))}${lines(object.manifest)
          .map((line) => `${line.split("\t").map(printable).join("\t").replaceAll("##[", "#\\u0023[")}\n`)
          .join("")}`,
    ),
  ].join("");
}
