import type { SourceFile } from "../../files/source.js";
import type { Chart } from "../chart/chart.js";
import { type ChartNode, type TemplateFile, templateFilesOf } from "../chart/tree.js";
import { Body, isEmptyTemplate, type ParsedFile, type Template } from "./ast.js";
import { type Outline, parseOutlined, parseTemplate } from "./parser.js";

const parsedFiles = new WeakMap<SourceFile, ParsedFile>();

/** Parses a chart's files. What an earlier run has parsed, it parses only as far as it is used. */
class ChartParser {
  private readonly outlines: Map<string, { readonly outline: Outline; readonly hasDefinitions: boolean }>;
  private isChanged = false;

  constructor(private readonly chart: Chart) {
    this.outlines = chart.memo?.get("outlines") ?? new Map<string, never>();
  }

  parse({ file, ownName }: TemplateFile): ParsedFile {
    const known = this.outlines.get(ownName);
    if (known?.hasDefinitions) return parseOutlined(file, known.outline);
    if (known) {
      const body = new Body(() => parseOutlined(file, known.outline).main.body.nodes);
      return { main: { file, body }, definitions: new Map() };
    }
    const outline: Outline = new Map();
    const parsed = parseTemplate(file, outline);
    this.outlines.set(ownName, { outline, hasDefinitions: parsed.definitions.size > 0 });
    this.isChanged = true;
    return parsed;
  }

  keep(): void {
    if (this.isChanged) this.chart.memo?.set("outlines", this.outlines);
  }
}

/** The templates of a chart and its subcharts, which share one space of names. */
export class Library {
  readonly templates = new Map<string, Template>();
  /** Some chart's templates are not at hand, so a name that is missing here may still exist. */
  isPartial = false;

  /** Adds the files of charts, and gives them in the order in which Helm runs them. */
  addCharts<Node extends ChartNode>(nodes: readonly Node[]): (TemplateFile<Node> & { readonly template: Template })[] {
    const parsers = new Map<Chart, ChartParser>();
    const files = templateFilesOf(nodes).map((entry) => {
      const { node, name, ownName, file, isPartial } = entry;
      let parsed = parsedFiles.get(file);
      if (!parsed) {
        const parser = parsers.get(node.chart) ?? new ChartParser(node.chart);
        parsers.set(node.chart, parser);
        parsedFiles.set(file, (parsed = parser.parse(entry)));
      }
      return { node, name, ownName, file, isPartial, template: this.add(name, parsed) };
    });
    for (const parser of parsers.values()) parser.keep();
    return files;
  }

  /** Later files replace the definitions of earlier ones. */
  private add(name: string, parsed: ParsedFile): Template {
    this.templates.set(name, parsed.main);
    for (const [defined, template] of parsed.definitions) {
      if (!this.templates.has(defined) || !isEmptyTemplate(template)) this.templates.set(defined, template);
    }
    return parsed.main;
  }
}
