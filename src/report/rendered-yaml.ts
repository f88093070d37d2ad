import { DEFAULT_SCALAR_STYLE_RULES, dump, SCALAR_STYLE, type ScalarStyleRule, strTag } from "js-yaml";
import type { RenderedSource, RenderResult } from "../engine/render.js";
import { resolvePlain } from "../values/yaml/scalars.js";
import { logLine, printable } from "./escape.js";

function heading(
  { address, location, varFile, workspace, conditional, assumptions }: RenderedSource,
  template?: string,
): string[] {
  return [
    `${address} (${location.file}:${location.line})${workspace ? `, in workspace ${workspace}` : ""}${varFile ? `, with ${varFile}` : ""}`,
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

/** One line with double quotes and no single ones, such as JSON. */
const READS_BETTER_IN_SINGLE_QUOTES = /^(?=.*")[^'\p{C}]*$/u;

/** In a block, Kubernetes' parser would take this tab for indentation. */
const STARTS_WITH_TAB = /^\n*\t/;

const chooseQuotes: ScalarStyleRule = (layout) => {
  const { value, tag } = layout.node;
  // Go reads more spellings as numbers than the specification has, such as 0X1F.
  const changesType = tag === strTag.tagName && resolvePlain(value, "kubernetes").kind !== "string";
  if (changesType || NEEDS_ESCAPES.test(value) || STARTS_WITH_TAB.test(value))
    layout.style = SCALAR_STYLE.DOUBLE_QUOTED;
  else if (layout.style === SCALAR_STYLE.DOUBLE_QUOTED && READS_BETTER_IN_SINGLE_QUOTES.test(value))
    layout.style = SCALAR_STYLE.SINGLE_QUOTED;
};

/** It quotes what Kubernetes, which reads YAML 1.1, would not take for a string, such as "on". */
function lines(data: unknown): string[] {
  // Blocks come first, so that lines with tabs stay lines.
  const defaults = DEFAULT_SCALAR_STYLE_RULES;
  const scalarStyleRules = [defaults.tryLongOrMultilineAsBlock, ...Object.values(defaults), chooseQuotes];
  const text = dump(data, { lineWidth: -1, noRefs: true, quoteStyle: "double", scalarStyleRules });
  return text.replace(/\n(\.\.\.\n)?$/, "").split("\n");
}

/** A stream of manifests. Helm releases are comments, so that other Kubernetes tools can read the rest. */
export function renderedYaml({ objects, releases }: RenderResult): string {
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
