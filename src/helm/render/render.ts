import type { Range, SourceFile } from "../../files/source.js";
import type { Value } from "../../values/value.js";
import type { Chart } from "../chart/chart.js";
import { type ChartNode, nodesOf, type TemplateFile } from "../chart/tree.js";
import type { Context } from "../data/context.js";
import { dict, type Dict, type Guard, TemplateFailure, Text } from "../data/data.js";
import { piecesOf } from "../data/text.js";
import { stockDefinitions } from "../stock/definitions.js";
import { memoOfRelease } from "../stock/memo-of-release.js";
import { StockDocuments, type TemplateOutput } from "../stock/stock.js";
import type { Template } from "../template/ast.js";
import { Executor } from "../template/executor.js";
import { Library } from "../template/library.js";
import { type ActiveNode, coalesceValues } from "../values/coalesce.js";
import { checkSchemas, type SchemaViolation } from "../values/schema.js";
import { YamlError } from "../yaml/errors.js";
import { capabilitiesObject, type Target } from "./capabilities.js";
import { decodeDocument, guardOfDocument, splitDocuments } from "./documents.js";
import { encodingFailure, failureOf, notAnObject, type RenderFailure, yamlFailure } from "./failures.js";
import { contextsOf } from "./objects.js";

export interface Installation {
  readonly name: Value;
  readonly namespace: Value;
  /** The user's values, merged. */
  readonly values: Dict;
  readonly target: Target;
  /** What else the cluster may be, where `target` is partly a guess. */
  readonly otherTargets?: () => readonly Target[];
  /** The place of whatever comes from neither a user's value nor a template that they can edit. */
  readonly at: Range | undefined;
  /** The documents are wanted as text too. */
  readonly needsTexts?: boolean;
  /** Whether the chart's files are the user's own. */
  isEditable(chart: Chart): boolean;
}

export interface ChartDocument {
  /** The file that gives it, as `shop/templates/service.yaml`. */
  readonly template: string;
  readonly chart: Chart;
  /** It comes from a `crds` folder. */
  readonly isDefinitionFile: boolean;
  /** Unless the installation `needsTexts`, it may be empty for a document that none of the user's values reach. */
  readonly text: Text;
  /** Unknown if the text cannot be read. With `when`, it may be missing. */
  readonly value: Value;
  /** The user's values that turn it on, outermost first. */
  readonly switches: readonly Value[];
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
  /** Each hash that a template worked out, with the text that it is of. */
  readonly hashes: ReadonlyMap<string, string>;
}

type ActiveFile = TemplateFile<ActiveNode> & { readonly template: Template };

const NO_TEXT = new Text([]);

function isNotes(name: string): boolean {
  return name.endsWith("NOTES.txt");
}

function restsOnUser(guard: Guard | undefined): boolean {
  return guard !== undefined && (guard.when.length + guard.switches.length > 0 || guard.marks !== undefined);
}

class Renderer {
  readonly documents: ChartDocument[] = [];
  readonly failures: RenderFailure[] = [];
  readonly gaps: RenderGap[] = [];
  readonly hashes = new Map<string, string>();
  private readonly skippedFunctions = new Set<string>();

  /** The templates that have asked about the cluster. */
  readonly asking = new Set<string>();

  constructor(
    private readonly installation: Installation,
    /** The only templates to run. */
    private readonly only?: ReadonlySet<string>,
  ) {}

  templates(root: ActiveNode, values: Dict): void {
    const { installation } = this;
    const { target } = installation;
    let running = "";
    const serves = (api: string): boolean | undefined => (stock?.noteQuestion(api), target.serves(api));
    const capabilities = capabilitiesObject({ ...target, serves }, () => this.asking.add(running));
    const contexts = contextsOf(root, values, installation, capabilities);
    const library = new Library();
    library.isPartial = root.missing.length > 0;
    const files = library.addCharts(nodesOf(root) as ActiveNode[]);
    const editable = new Set<SourceFile>(
      files.filter(({ node }) => installation.isEditable(node.chart)).map(({ file }) => file),
    );
    const executor = new Executor(library, (file) => editable.has(file));
    const memo = this.only ? undefined : memoOfRelease(root, installation);
    const stock = memo && new StockDocuments(memo, [...contexts.values()], target, installation.at);
    for (const entry of files) {
      const { node, name, ownName, file, isPartial } = entry;
      if (node.chart.isUtf16(ownName) && file.text.includes("{{")) {
        if (!isNotes(name) && !node.guard?.when.length) this.failures.push(encodingFailure(file, name, node.guard));
        continue;
      }
      if (isPartial || this.only?.has(name) === false) continue;
      running = name;
      const context = contexts.get(node) as Context;
      context.set("Template", dict({ Name: name, BasePath: `${node.path}/templates` }));
      const run = (): TemplateOutput | undefined => this.run(executor, entry, context);
      const keeper = restsOnUser(node.guard) ? undefined : stock;
      const recalled = keeper?.recall(name);
      if (recalled) {
        this.addRecalled(recalled.documents, name, node.chart, false);
        for (const [hash, text] of recalled.hashes) this.hashes.set(hash, text);
      } else if (keeper) keeper.record(name, context, run);
      else {
        run();
        stock?.recheck();
      }
    }
    stock?.save();
    for (const name of this.skippedFunctions) this.noteGap("function", name);
  }

  /** Adds what a template gives. Returns that too, if there is nothing more to tell of the run. */
  private run(executor: Executor, { node, name, template }: ActiveFile, context: Context): TemplateOutput | undefined {
    const { documents, failures, gaps } = this;
    const [from, faults] = [documents.length, failures.length + gaps.length];
    try {
      const text = executor.render(template, context, node.guard);
      if (!isNotes(name)) this.add(text, name, node.chart, false);
    } catch (error) {
      if (!(error instanceof TemplateFailure)) throw error;
      if (error.guard?.when.length) this.noteGap("template", name);
      else failures.push(failureOf(error, name));
    }
    const { hashes, skippedFunctions } = executor;
    const isPlain = failures.length + gaps.length === faults && skippedFunctions.size === 0;
    const output = { documents: documents.slice(from).map(({ value }) => value), hashes: new Map(hashes) };
    for (const [hash, text] of hashes) this.hashes.set(hash, text);
    for (const skipped of skippedFunctions) this.skippedFunctions.add(skipped);
    hashes.clear();
    skippedFunctions.clear();
    return isPlain ? output : undefined;
  }

  definitions({ chart, path, guard, children }: ActiveNode): void {
    for (const name of chart.definitionNames) {
      const { at, needsTexts } = this.installation;
      const recalled = needsTexts || restsOnUser(guard) ? undefined : stockDefinitions(chart, name, at);
      if (recalled) this.addRecalled(recalled, `${path}/${name}`, chart, true);
      else {
        const pieces = piecesOf(chart.text(name, this.installation.isEditable(chart)));
        this.add(guarded(pieces, guard), `${path}/${name}`, chart, true);
      }
    }
    for (const child of children) this.definitions(child);
  }

  private noteGap(kind: RenderGap["kind"], name: string): void {
    if (!this.gaps.some((gap) => gap.kind === kind && gap.name === name)) this.gaps.push({ kind, name });
  }

  private addRecalled(values: readonly Value[], template: string, chart: Chart, isDefinitionFile: boolean): void {
    for (const value of values)
      this.documents.push({ template, chart, isDefinitionFile, text: NO_TEXT, value, switches: [] });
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
      if (value.kind !== "object" && value.kind !== "unknown") {
        if (text.isKnown) this.failures.push(notAnObject(text, value.kind, template));
        else this.noteGap("document", template);
        continue;
      }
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

/** Runs each template that failed after asking about the cluster again, on the other clusters that it may be. */
function triedOnOtherTargets(
  tree: ChartNode,
  installation: Installation,
  { failures, asking }: Renderer,
): RenderFailure[] {
  const failing = new Set(failures.map(({ template }) => template).filter((template) => asking.has(template)));
  const passed = new Map<string, Target>();
  for (const target of (failing.size > 0 && installation.otherTargets?.()) || []) {
    if (failing.size === 0) break;
    const renderer = new Renderer({ ...installation, target }, failing);
    const { root, values } = coalesceValues(tree, installation.values);
    renderer.templates(root, values);
    for (const template of failing) {
      if (renderer.failures.some((failure) => failure.template === template)) continue;
      passed.set(template, target);
      failing.delete(template);
    }
  }
  return failures.map((failure) => ({ ...failure, passesOn: passed.get(failure.template) }));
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
  const { documents, gaps, hashes } = renderer;
  return { documents, failures: triedOnOtherTargets(tree, installation, renderer), violations, gaps, hashes };
}
