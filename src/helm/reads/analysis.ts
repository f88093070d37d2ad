import { LimitError, LIMITS } from "../../support/limits.js";
import { type ChartNode, nodesOf } from "../chart/tree.js";
import { canonicalName } from "../functions/index.js";
import type { Body, Branch, Command, Node, Operand, Pipeline, Template } from "../template/ast.js";
import { Library } from "../template/library.js";
import { parseTemplate } from "../template/parser.js";
import { TemplateSyntaxError } from "../template/scanner.js";
import { EFFECTS } from "./effects.js";
import { ANY, Heap, indexKey, isText, type ReadPath, SOMETHING, Table, type Things, union, unionOf } from "./things.js";

interface Variable {
  readonly name: string;
  things: Things;
}

/** Only such a text can reach the values when `tpl` runs it. */
const MAY_READ = /\b(Values|include|template|tpl)\b/;
const NAMED_VALUE = /\.Values(?=\.)((?:\.\w+)*)/g;
/** Methods of `.Values` itself. */
const WHOLE_METHODS = new Set(["Table", "PathValue", "YAML"]);
/** How often a template may call itself before all that it is given counts as read. */
const RECURSIONS = 2;

export function mayReadValues(text: string): boolean {
  const start = text.indexOf("{{");
  return start >= 0 && MAY_READ.test(text.slice(start));
}

function matchesPattern(name: string, pattern: string): boolean {
  const parts = pattern.split(ANY);
  return (
    parts.every((part) => name.includes(part)) && name.startsWith(parts[0] ?? "") && name.endsWith(parts.at(-1) ?? "")
  );
}

function countWrites({ nodes }: Body): number {
  return nodes.reduce((sum, node) => {
    if (sum > 1) return sum;
    if (node.kind === "pipeline") return sum + Number(node.variables.length === 0);
    if (!("body" in node)) return node.kind === "text" || node.kind === "template" ? Infinity : sum;
    const inBody = countWrites(node.body);
    return sum + Math.max(node.kind === "range" && inBody > 0 ? Infinity : inBody, countWrites(node.otherwise));
  }, 0);
}

const singleWriters = new WeakMap<Template, boolean>();

/** Such a template is a function: its text is what one action gives. Libraries pass the names of values through them. */
function writesOnce(template: Template): boolean {
  if (!singleWriters.has(template)) singleWriters.set(template, countWrites(template.body) <= 1);
  return singleWriters.get(template) === true;
}

/** Runs every branch of every template over things, to learn which paths of the values can be reached at all. */
class Analysis {
  readonly heap = new Heap();
  private readonly library = new Library();
  private readonly roots = new Map<ChartNode, Table>();
  /** What each call of a template may write. */
  private readonly done = new Map<string, Things>();
  private readonly running: Template[] = [];
  private variables: Variable[] = [];
  private written: Things = [];
  /** Whether the running template does. */
  private writesOnce = false;
  private steps = 0;
  /** The dots that `tpl` is given, by their signatures. */
  private readonly tplDots = new Map<string, Things>();
  /** Texts that `tpl` may be given. */
  private readonly embedded: Set<string>;

  constructor(
    private readonly tree: ChartNode,
    texts: readonly string[],
  ) {
    this.embedded = new Set(texts);
  }

  run(): void {
    const nodes = nodesOf(this.tree);
    this.library.isPartial = this.tree.missing.length > 0;
    const files = this.library.addCharts(nodes);
    this.addRoot(this.tree, this.heap.values);
    for (let round = 0; round === 0 || (round === 1 && this.heap.oldestChanged === 0); round += 1) {
      // What one template puts into the dot, all others may read.
      this.done.clear();
      for (const { node, name, template, isPartial } of files) {
        if (!isPartial) this.invoke(name, template, [this.roots.get(node) as Table]);
      }
    }
    if (this.tplDots.size === 0) return;
    for (const text of nodes.flatMap(({ chart }) => chart.otherTemplates)) this.embed(text);
    // A text may call `tpl` with a new dot around its own, without end. One more round reads all that those add.
    const first = [...this.tplDots.values()];
    for (const text of this.embedded) this.runEmbedded(text, first);
    const added = [...this.tplDots.values()].filter((dot) => !first.includes(dot));
    if (added.length > 0) for (const text of this.embedded) this.runEmbedded(text, added);
  }

  private addRoot(node: ChartNode, values: ReadPath): Table {
    const { heap } = this;
    const record = (key: string, things: Things): Things => {
      const table = heap.table();
      table.members.set(key, things);
      return [table];
    };
    const [root, subcharts] = [heap.table([], true), heap.table()];
    root.members
      .set("Values", [values])
      .set("Chart", record("Name", [node.name]))
      .set("Template", record("BasePath", [`${node.path}/templates`]))
      .set("Subcharts", [subcharts]);
    this.roots.set(node, root);
    const pathOf = (from: ReadPath, dotted: string): ReadPath =>
      dotted.split(".").reduce((path, key) => heap.child(path, key), from);
    for (const { name, alias, conditions, tags } of node.chart.dependencies) {
      for (const condition of conditions) pathOf(values, condition);
      for (const tag of tags) pathOf(heap.values, `tags.${tag}`);
      if (node.missing.some((missing) => missing.name === name))
        heap.use([heap.child(values, alias ?? name), heap.child(values, "global")]);
    }
    for (const child of node.children) {
      const own = heap.child(values, child.name);
      heap.child(values, "global").seenAs.add(heap.child(own, "global"));
      subcharts.members.set(child.name, [this.addRoot(child, own)]);
    }
    return root;
  }

  private embed(text: string): void {
    if (mayReadValues(text)) this.embedded.add(text);
  }

  private runEmbedded(text: string, dots: readonly Things[]): void {
    try {
      const { main, definitions } = parseTemplate({ path: "", text });
      for (const [name, template] of definitions)
        if (!this.library.templates.has(name)) this.library.templates.set(name, template);
      for (const dot of dots) this.invoke(text, main, dot);
    } catch (error) {
      if (!(error instanceof TemplateSyntaxError)) throw error;
      // It may be a part of a template, which others complete.
      for (const [, dotted = ""] of text.matchAll(NAMED_VALUE)) {
        const keys = ["Values", ...dotted.split(".").slice(1)];
        for (const dot of dots) this.heap.use(keys.reduce((things, key) => this.heap.member(things, key), dot));
      }
    }
  }

  private invoke(name: string, template: Template, dot: Things): Things {
    const { heap, variables, written, writesOnce: callerWritesOnce } = this;
    const call = `${name} ${heap.signature(dot)}`;
    const known = this.done.get(call);
    if (known) return known;
    if (this.running.filter((other) => other === template).length >= RECURSIONS) {
      heap.use(dot, true);
      return SOMETHING;
    }
    if (this.running.length >= LIMITS.includeDepth)
      throw new LimitError("the depth of templates that include others", LIMITS.includeDepth);
    const { lastId, oldestChanged } = heap;
    this.done.set(call, SOMETHING);
    this.written = [""];
    this.writesOnce = writesOnce(template);
    this.running.push(template);
    this.variables = [{ name: "$", things: dot }];
    heap.oldestChanged = Infinity;
    this.walk(template.body, dot);
    const result = this.writesOnce ? this.written : SOMETHING;
    this.done.set(call, result);
    // It changed a table of its caller, and must do so for the next caller too.
    if (heap.oldestChanged > 0 && heap.oldestChanged <= lastId) this.done.delete(call);
    heap.oldestChanged = Math.min(heap.oldestChanged, oldestChanged);
    this.variables = variables;
    this.written = written;
    this.writesOnce = callerWritesOnce;
    this.running.pop();
    return result;
  }

  private include(pattern: string, dot: Things): Things {
    const { templates, isPartial } = this.library;
    const names = pattern.includes(ANY)
      ? [...templates.keys()].filter((name) => matchesPattern(name, pattern))
      : [pattern];
    return unionOf(
      names.map((name) => {
        const template = templates.get(name);
        if (template) return this.invoke(name, template, dot);
        if (isPartial) this.heap.use(dot);
        return SOMETHING;
      }),
    );
  }

  private walk({ nodes }: Body, dot: Things): void {
    if ((this.steps += nodes.length) > LIMITS.templateSteps)
      throw new LimitError("the number of steps in a chart's templates", LIMITS.templateSteps);
    for (let index = 0; index < nodes.length; index += 1) {
      const node = nodes[index] as Node;
      if (node.kind === "text") continue;
      if (node.kind === "pipeline") {
        const things = this.pipeline(node, dot);
        if (node.variables.length > 0) continue;
        if (this.writesOnce) this.written = union(this.written, this.heap.texts(things));
        else this.heap.use(things);
      } else if (node.kind === "template")
        this.include(node.name, node.pipeline ? this.pipeline(node.pipeline, dot) : SOMETHING);
      else if ("body" in node) this.branch(node, dot);
    }
  }

  private branch(node: Branch, dot: Things): void {
    const declared = this.variables.length;
    if (node.kind === "range") this.loop(node, dot);
    else {
      const test = this.heap.test(this.pipeline(node.pipeline, dot));
      const inScope = this.variables.length;
      this.walk(node.body, node.kind === "with" ? test : dot);
      this.variables.length = inScope;
    }
    this.walk(node.otherwise, dot);
    this.variables.length = declared;
  }

  private loop({ pipeline, body }: Branch, dot: Things): void {
    const { heap, variables } = this;
    const collection = this.commands(pipeline, dot);
    const members = heap.member(collection, ANY);
    const isListed = (thing: Things[number]): thing is Table =>
      thing instanceof Table && thing.others.length + thing.bases.length === 0;
    const keys = collection.every(isListed) ? collection.flatMap((table) => [...table.members.keys()]) : SOMETHING;
    this.bind(pipeline, pipeline.variables.length > 1 ? [keys, members] : [members]);
    const inScope = variables.length;
    const { changes } = heap;
    this.walk(body, members);
    variables.length = inScope;
    if (heap.changes === changes) return;
    const before = variables.map(({ things }) => things);
    this.walk(body, members);
    variables.length = inScope;
    // A variable that goes one step deeper in each round may end up anywhere below.
    for (const [index, { things }] of variables.entries())
      heap.use(things.filter((thing) => !(thing instanceof Table) && !before[index]?.includes(thing)));
  }

  private bind({ variables: names, isAssignment }: Pipeline, values: readonly Things[]): void {
    for (const [index, name] of names.entries()) {
      const things = values[index] ?? SOMETHING;
      const variable = isAssignment ? this.variables.findLast((other) => other.name === name) : undefined;
      if (!variable) this.variables.push({ name, things });
      else {
        // A text that grows in a loop is no constant any more.
        const after = union(
          variable.things,
          things.map((thing) => (isText(thing) && thing.includes(ANY) ? ANY : thing)),
        );
        if (after !== variable.things) this.heap.changes += 1;
        variable.things = after;
      }
    }
  }

  private pipeline(pipeline: Pipeline, dot: Things): Things {
    const things = this.commands(pipeline, dot);
    if (pipeline.variables.length > 0) this.bind(pipeline, [things]);
    return things;
  }

  private commands({ commands }: Pipeline, dot: Things): Things {
    let piped: Things | undefined;
    for (let index = 0; index < commands.length; index += 1)
      piped = this.command(commands[index] as Command, dot, piped);
    return piped ?? SOMETHING;
  }

  private command(command: Command, dot: Things, piped: Things | undefined): Things {
    const head = command[0];
    if (head.kind !== "function" && command.length === 1 && !piped) return this.operand(head, dot);
    const args: Things[] = [];
    for (let index = 1; index < command.length; index += 1) args.push(this.operand(command[index] as Operand, dot));
    if (piped) args.push(piped);
    const name = head.kind === "function" ? canonicalName(head.name) : undefined;
    const effect = name && EFFECTS.get(name);
    if (effect) return effect(this.heap, args);
    if (name === "include")
      return unionOf(this.heap.texts(args[0] ?? []).map((pattern) => this.include(pattern, args[1] ?? [])));
    if (name === "tpl") this.tpl(args[0] ?? [], args[1] ?? []);
    else for (const things of name ? args : [this.operand(head, dot), ...args]) this.heap.use(things);
    return SOMETHING;
  }

  private tpl(text: Things, dot: Things): void {
    this.heap.use(text);
    this.tplDots.set(this.heap.signature(dot), dot);
    // Whatever else the dot holds, the text may read without naming `Values`.
    const expose = (things: Things, seen: Set<Table>): void => {
      for (const thing of things) {
        if (!(thing instanceof Table)) this.heap.use([thing]);
        else if (!thing.isRoot && !seen.has(thing)) {
          for (const [key, member] of thing.members) if (key !== "Values") this.heap.use(member, true);
          this.heap.use(thing.others, true);
          expose(thing.bases, seen.add(thing));
        }
      }
    };
    expose(dot, new Set());
  }

  private operand(operand: Operand, dot: Things): Things {
    if (operand.kind === "pipeline") return this.pipeline(operand, dot);
    if (operand.kind === "function") return this.command([operand], dot, undefined);
    if (operand.kind === "constant") {
      if (typeof operand.value !== "string")
        return typeof operand.value === "bigint" ? [indexKey(operand.value)] : SOMETHING;
      this.embed(operand.value);
      return [operand.value];
    }
    const { base, fields } = operand;
    let things =
      base === undefined
        ? dot
        : typeof base === "string"
          ? (this.variables.findLast(({ name }) => name === base)?.things ?? SOMETHING)
          : this.operand(base, dot);
    for (let index = 0; index < fields.length; index += 1) {
      const field = fields[index] as string;
      if (index > 0 && fields[index - 1] === "Values" && WHOLE_METHODS.has(field)) this.heap.use(things);
      if (field !== "AsMap") things = this.heap.member(things, field);
    }
    return things;
  }
}

/** The paths that a chart can read under any switch. `texts` are the values that hold templates themselves. */
export function readPathsOf(tree: ChartNode, texts: readonly string[]): ReadPath {
  const analysis = new Analysis(tree, texts);
  analysis.run();
  return analysis.heap.values;
}
