import type { SourceFile } from "../../files/source.js";
import { LimitError, LIMITS } from "../../support/limits.js";
import { combined, negated, unnamedCondition } from "../../values/conditions.js";
import { type Data, Dict, type Guard, TemplateFailure, Text, Unknown } from "../data/data.js";
import { isNil, plain, sortedKeys, wrongShape } from "../data/inspect.js";
import { printed } from "../data/print.js";
import { piecesOf, sliceText, stringOf } from "../data/text.js";
import { assumedPart, bothGuards, keySourceOf, marksOf, sourceOf, traced, unknownFrom } from "../data/trace.js";
import { steps } from "../functions/lists.js";
import type { Body, Branch, Literal, Node, Template } from "./ast.js";
import { doubt, Evaluator, type Variable } from "./evaluator.js";
import type { Library } from "./library.js";
import { NO_VALUE, Output, withoutNoValue } from "./output.js";
import { parseTemplate } from "./parser.js";
import { TemplateSyntaxError } from "./scanner.js";

type Jump = "break" | "continue" | undefined;

/** Under unknown conditions, a template that calls itself never learns when to stop. */
const DEPTH_IN_DOUBT = 4;

/** Runs the templates of one release over partly known data. Both sides of an unknown condition are run. */
export class Executor extends Evaluator {
  private readonly running: Template[] = [];
  private localTemplates: ReadonlyMap<string, Template> | undefined;

  constructor(
    private readonly library: Library,
    private readonly isEditable: (file: SourceFile) => boolean,
  ) {
    super();
  }

  /** Runs a file of the chart, which is there only under `guard`. Throws a `TemplateFailure` where Helm would fail. */
  render(template: Template, dot: Data, guard: Guard | undefined): Text {
    this.guard = guard;
    const output = new Output();
    this.run(template, dot, output);
    if (guard) output.guardFrom(0, guard);
    return withoutNoValue(new Text(output.pieces));
  }

  include(name: string, dot: Data): Data {
    const template = this.localTemplates?.get(name) ?? this.library.templates.get(name);
    if (!template) {
      if (this.library.isPartial) return unknownFrom([], "string");
      throw new TemplateFailure(`includes "${name}", which no template defines`);
    }
    if (this.uncertainty > 0 && this.running.filter((other) => other === template).length >= DEPTH_IN_DOUBT)
      return unknownFrom([dot], "string");
    const output = new Output();
    this.run(template, dot, output);
    return new Text(output.pieces);
  }

  tpl(text: string | Text, dot: Data): Data {
    const source = stringOf(text);
    // A hole is taken to hold no template.
    if (!source.includes("{{")) return text;
    this.spend(source.length / 64);
    const origin = new Text(piecesOf(text));
    if (origin.pieces.some(({ guard }) => guard?.when.length)) return unknownFrom([text], "string");
    const outer = this.localTemplates;
    try {
      const { main, definitions } = parseTemplate({ path: "", text: source });
      if (definitions.size > 0) this.localTemplates = new Map([...(outer ?? []), ...definitions]);
      const output = new Output();
      this.run(main, dot, output, origin);
      return withoutNoValue(new Text(output.pieces));
    } catch (error) {
      if (!(error instanceof TemplateSyntaxError || error instanceof TemplateFailure)) throw error;
      if (!origin.isKnown) return unknownFrom([text], "string");
      if (error.at?.file.path !== "") throw error;
      const culprit = sliceText(origin, error.at.start, error.at.end);
      const detail = marksOf(culprit)?.sensitive ? "" : `: ${error.message}`;
      if (error instanceof TemplateFailure && error.kind === "refusal") throw Object.assign(error, { at: undefined });
      throw new TemplateFailure(`runs the text as a template, which fails${detail}`, culprit, "shape");
    } finally {
      this.localTemplates = outer;
    }
  }

  private run(template: Template, dot: Data, output: Output, origin?: Text): void {
    if (this.running.length >= LIMITS.includeDepth)
      throw new LimitError("the depth of templates that include others", LIMITS.includeDepth);
    const { frame, guard, possibleJumps } = this;
    const { file } = template;
    const root: Variable = { name: "$", data: dot ?? undefined, guard, uncertainty: this.uncertainty };
    this.frame = { file, isEditable: this.isEditable(file), origin, variables: [root], output };
    this.running.push(template);
    try {
      this.walk(template.body, root.data);
    } finally {
      this.running.pop();
      this.frame = frame;
      this.guard = guard;
      this.possibleJumps = possibleJumps;
    }
  }

  private walk({ nodes }: Body, dot: Data): Jump {
    this.spend(nodes.length + 1);
    for (let index = 0; index < nodes.length; index += 1) {
      const node = nodes[index] as Node;
      let jump: Jump;
      switch (node.kind) {
        case "text":
          this.writeLiteral(node);
          break;
        case "pipeline": {
          const data = this.pipeline(node, dot);
          if (node.variables.length === 0) this.write(data, node);
          break;
        }
        case "template": {
          const argument = node.pipeline && this.pipeline(node.pipeline, dot);
          this.write(
            this.placing(node, () => this.include(node.name, argument)),
            node,
          );
          break;
        }
        case "break":
        case "continue":
          return node.kind;
        default: {
          const { variables } = this.frame;
          const declared = variables.length;
          jump = node.kind === "range" ? this.range(node, dot) : this.branch(node, dot);
          variables.length = declared;
        }
      }
      if (jump) return jump;
    }
    return undefined;
  }

  private writeLiteral(node: Literal): void {
    const { origin, output, isEditable } = this.frame;
    if (origin) {
      this.spend(origin.pieces.length / 64);
      for (const piece of piecesOf(sliceText(origin, node.start, node.end))) output.write(piece);
    } else
      output.write({
        text: node.text,
        at: isEditable ? this.rangeOf(node) : undefined,
        source: undefined,
        guard: undefined,
      });
  }

  private write(data: Data, node: { start: number; end: number }): void {
    const { origin, output, isEditable } = this.frame;
    const text = isNil(data) ? traced(NO_VALUE, sourceOf(data)) : printed(data);
    const at = isEditable ? this.rangeOf(node) : undefined;
    // What an action in a user's value writes is the user's too.
    const owner = origin && sourceOf(sliceText(origin, node.start, node.end));
    const pieces = piecesOf(text as string | Text);
    this.spend(pieces.length / 8);
    for (const piece of pieces) {
      const isPlaced = (piece.at || !at) && (piece.source || !owner);
      output.write(isPlaced ? piece : { ...piece, at: piece.at ?? at, source: piece.source ?? owner });
    }
  }

  /** What a known condition rests on, if that is worth keeping. */
  private guardOf(condition: Data, isTaken: boolean): Guard | undefined {
    if (typeof condition !== "object") return undefined;
    const source = sourceOf(condition);
    const marks = assumedPart(marksOf(condition));
    const switches = source?.at && isTaken ? [source] : [];
    return marks || switches.length > 0 ? { when: [], marks, switches, repeats: false } : undefined;
  }

  private under(guard: Guard | undefined, body: Body, dot: Data): Jump {
    if (!guard) return this.walk(body, dot);
    const { output } = this.frame;
    const from = output.pieces.length;
    const outer = this.guard;
    this.guard = bothGuards(outer, guard);
    try {
      const jump = this.walk(body, dot);
      output.guardFrom(from, guard);
      return jump;
    } finally {
      this.guard = outer;
    }
  }

  /** Runs what may not run. If it fails, an install that succeeds did not come this way. */
  private perhaps(guard: Guard, body: Body, dot: Data): void {
    const { output, variables } = this.frame;
    const [written, declared] = [output.pieces.length, variables.length];
    try {
      if (this.under(guard, body, dot)) this.possibleJumps += 1;
    } catch (error) {
      if (!(error instanceof TemplateFailure)) throw error;
      output.pieces.length = written;
    }
    variables.length = declared;
  }

  private branch({ kind, pipeline, body, otherwise }: Branch, dot: Data): Jump {
    const test = this.pipeline(pipeline, dot);
    const inner = kind === "with" ? test : dot;
    const truth = this.truthHere(test);
    if (truth !== undefined)
      return truth
        ? this.under(this.guardOf(test, true), body, inner)
        : this.under(this.guardOf(test, otherwise.nodes.length > 0), otherwise, dot);
    const condition = test instanceof Unknown ? test.condition : unnamedCondition();
    const { output, isEditable } = this.frame;
    const from = output.pieces.length;
    this.perhaps(doubt(condition), body, inner);
    this.perhaps(doubt(negated(condition)), otherwise, dot);
    const source = unknownFrom([new Text(output.pieces.slice(from))]).source;
    output.blurIfInline(from, { at: isEditable ? this.rangeOf(pipeline) : undefined, source, guard: undefined });
    return undefined;
  }

  private range({ pipeline, body, otherwise }: Branch, dot: Data): Jump {
    const collection = this.commands(pipeline, dot);
    const rounds = this.placing(pipeline, () => this.roundsOf(collection, pipeline.start));
    const truth = rounds.length === 0 ? false : rounds.some(([, , guard]) => !guard) || undefined;
    const { output, variables } = this.frame;
    const from = output.pieces.length;
    const { possibleJumps } = this;
    const declared = variables.length;
    try {
      for (const [key, member, guard] of rounds) {
        variables.length = declared;
        this.bind(pipeline, pipeline.variables.length > 1 ? [key, member] : [member]);
        if (guard) this.perhaps(guard, body, member);
        else if (this.under(this.guardOf(collection, true), body, member) === "break") break;
      }
    } catch (error) {
      if (!(error instanceof TemplateFailure) || this.possibleJumps === possibleJumps) throw error;
    }
    if (this.possibleJumps > possibleJumps) output.guardFrom(from, doubt(unnamedCondition(), true));
    this.possibleJumps = possibleJumps;
    if (truth) return undefined;
    this.bind(pipeline, [collection, collection]);
    if (truth === false) return this.under(this.guardOf(collection, false), otherwise, dot);
    this.perhaps(doubt(unnamedCondition()), otherwise, dot);
    return undefined;
  }

  /** Each round's key and member, and a guard if it may not take place. */
  private roundsOf(collection: Data, place: number): (readonly [Data, Data, Guard?])[] {
    const anyRound = (condition = unnamedCondition()): [Data, Data, Guard] => [
      new Unknown(),
      unknownFrom([collection]),
      doubt(condition, true),
    ];
    // The name tells that the user's input decides. It is not that of an `if` around the range, since a round repeats.
    if (collection instanceof Unknown)
      return [anyRound(combined([collection.condition], ([text]) => `round(${text}, ${place})`))];
    if (Array.isArray(collection)) return collection.map((item, index) => [BigInt(index), item]);
    if (collection instanceof Dict) {
      const rounds = sortedKeys(collection).map((key): [Data, Data, Guard?] => [
        traced(key, keySourceOf(collection.get(key))),
        collection.get(key),
        collection.certainlyHas(key) ? undefined : doubt(unnamedCondition()),
      ]);
      return collection.isOpen ? [...rounds, anyRound()] : rounds;
    }
    const count = plain(collection);
    if (typeof count === "bigint") return steps(0, Number(count), 1, this).map((index) => [index, index]);
    if (isNil(collection)) return [];
    throw wrongShape("list", collection, "a list or a map");
  }
}
