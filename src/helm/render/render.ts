import type { Range, SourceFile } from "../../files/source.js";
import { joinMarks } from "../../values/marks.js";
import type { Marks, Value } from "../../values/value.js";
import type { Chart } from "../chart/chart.js";
import { type ChartNode, nodesOf, templateFilesOf } from "../chart/tree.js";
import { type Dict, dict, type Guard, TemplateFailure, Text } from "../data/data.js";
import { piecesOf } from "../data/text.js";
import { assumedPart, marksOf, sourceOf } from "../data/trace.js";
import { Executor } from "../template/executor.js";
import { Library } from "../template/library.js";
import { type ActiveNode, coalesceValues } from "../values/coalesce.js";
import { checkSchemas, type SchemaViolation } from "../values/schema.js";
import { YamlError } from "../yaml/errors.js";
import { decodeDocument, guardOfDocument, splitDocuments } from "./documents.js";
import { contextsOf, type Target } from "./objects.js";

export interface Installation {
  readonly name: Value;
  readonly namespace: Value;
  /** The user's values, merged. */
  readonly values: Dict;
  readonly target: Target;
  /** The place of whatever comes from neither a user's value nor a template that they can edit. */
  readonly at: Range | undefined;
  /** Whether the chart's files are the user's own. */
  isEditable(chart: Chart): boolean;
}

export interface ChartDocument {
  /** The file that gives it, as `shop/templates/service.yaml`. */
  readonly template: string;
  readonly chart: Chart;
  /** It comes from a `crds` folder. */
  readonly isDefinitionFile: boolean;
  readonly text: Text;
  /** Unknown if the text cannot be read. With `when`, it may be missing. */
  readonly value: Value;
  /** The user's values that turn it on, outermost first. */
  readonly switches: readonly Value[];
}

/** Why Helm certainly cannot render the chart with these values. */
export interface RenderFailure {
  readonly kind: TemplateFailure["kind"] | "yaml";
  readonly message: string;
  /** In the template. */
  readonly at: Range | undefined;
  readonly template: string;
  /** The user's value that is at fault. */
  readonly culprit: Value | undefined;
  readonly switches: readonly Value[];
  readonly marks: Marks | undefined;
}

/** What was not understood, and so is unknown. `name` is that of the function, or else of the template. */
export interface RenderGap {
  readonly kind: "function" | "document" | "yaml" | "template";
  readonly name: string;
}

export interface Rendering {
  readonly documents: readonly ChartDocument[];
  readonly failures: readonly RenderFailure[];
  readonly violations: readonly SchemaViolation[];
  readonly gaps: readonly RenderGap[];
}

function failureOf(error: TemplateFailure, template: string): RenderFailure {
  const { kind, message, at, guard } = error;
  const source = sourceOf(error.culprit);
  const marks = joinMarks(guard?.marks, assumedPart(marksOf(error.culprit)));
  return { kind, message, at, template, culprit: source?.at && source, switches: guard?.switches ?? [], marks };
}

function yamlFailure({ message, pieces }: YamlError, template: string): RenderFailure {
  const line = new Text(pieces);
  return {
    kind: "yaml",
    message,
    at: pieces.findLast((piece) => piece.at)?.at,
    template,
    culprit: pieces.findLast(({ source }) => source?.at)?.source,
    switches: pieces.at(-1)?.guard?.switches ?? [],
    marks: assumedPart(marksOf(line)),
  };
}

class Renderer {
  readonly documents: ChartDocument[] = [];
  readonly failures: RenderFailure[] = [];
  readonly gaps: RenderGap[] = [];

  constructor(private readonly installation: Installation) {}

  templates(root: ActiveNode, values: Dict): void {
    const { installation } = this;
    const nodes = nodesOf(root) as ActiveNode[];
    const contexts = contextsOf(root, values, installation);
    const library = new Library();
    library.isPartial = root.missing.length > 0;
    const files = templateFilesOf(nodes).map((entry) => ({ ...entry, template: library.add(entry.name, entry.file) }));
    const editable = new Set<SourceFile>(
      files.filter(({ node }) => installation.isEditable(node.chart)).map(({ file }) => file),
    );
    const executor = new Executor(library, (file) => editable.has(file));
    for (const { node, name, template, isPartial } of files) {
      if (isPartial) continue;
      const context = contexts.get(node)?.set("Template", dict({ Name: name, BasePath: `${node.path}/templates` }));
      try {
        const text = executor.render(template, context, node.guard);
        if (!name.endsWith("NOTES.txt")) this.add(text, name, node.chart, false);
      } catch (error) {
        if (!(error instanceof TemplateFailure)) throw error;
        if (error.guard?.when.length) this.noteGap("template", name);
        else this.failures.push(failureOf(error, name));
      }
    }
    for (const name of executor.skippedFunctions) this.noteGap("function", name);
  }

  definitions({ chart, path, guard, children }: ActiveNode): void {
    for (const name of chart.definitionNames) {
      const pieces = piecesOf(chart.text(name, this.installation.isEditable(chart)));
      this.add(guarded(pieces, guard), `${path}/${name}`, chart, true);
    }
    for (const child of children) this.definitions(child);
  }

  private noteGap(kind: RenderGap["kind"], name: string): void {
    if (!this.gaps.some((gap) => gap.kind === kind && gap.name === name)) this.gaps.push({ kind, name });
  }

  private add(whole: Text, template: string, chart: Chart, isDefinitionFile: boolean): void {
    for (const text of splitDocuments(whole)) {
      let value: Value = { kind: "unknown" };
      try {
        value = decodeDocument(text, this.installation.at);
        if (value.kind === "unknown") this.noteGap("document", template);
      } catch (error) {
        if (!(error instanceof YamlError)) throw error;
        if (error.isCertain) this.failures.push(yamlFailure(error, template));
        else this.noteGap(text.isKnown ? "yaml" : "document", template);
      }
      if (value.kind === "null") continue;
      this.documents.push({
        template,
        chart,
        isDefinitionFile,
        text,
        value,
        switches: guardOfDocument(text)?.switches ?? [],
      });
    }
  }
}

function guarded(pieces: Text["pieces"], guard: Guard | undefined): Text {
  return new Text(pieces.map((piece) => ({ ...piece, guard })));
}

/** What an install would send to the cluster. Throws a `ChartError`, a `TemplateSyntaxError` or a `LimitError`. */
export function renderChart(tree: ChartNode, installation: Installation): Rendering {
  const renderer = new Renderer(installation);
  let violations: SchemaViolation[] = [];
  try {
    const { root, values } = coalesceValues(tree, installation.values);
    // Templates may change the values.
    violations = checkSchemas(root, values);
    renderer.definitions(root);
    renderer.templates(root, values);
  } catch (error) {
    if (!(error instanceof TemplateFailure)) throw error;
    renderer.failures.push(failureOf(error, `${tree.path}/Chart.yaml`));
  }
  const { documents, failures, gaps } = renderer;
  return { documents, failures, violations, gaps };
}
