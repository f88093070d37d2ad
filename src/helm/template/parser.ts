import type { SourceFile } from "../../files/source.js";
import { LimitError, LIMITS } from "../../support/limits.js";
import {
  Body,
  type Branch,
  type Command,
  type Constant,
  isEmptyTemplate,
  type Node,
  type Operand,
  type ParsedFile,
  type Pipeline,
  type Template,
} from "./ast.js";
import { FUNCTION_NAMES } from "./function-names.js";
import { parseNumberLiteral, unquote } from "./literals.js";
import { isSpace, Scanner } from "./scanner.js";

const WORDS = new Map([
  ["true", true],
  ["false", false],
  ["nil", null],
]);

/** What ended a list of nodes. After `else`, the rest of its action is still to be read. */
type Ending = "end" | "else" | "file";

/** Where each long body of a block starts, and where the action that ends it does. Only a file that parses has one. */
export type Outline = Map<number, number>;

/** A shorter body is parsed sooner than it is put off. */
const OUTLINED_LENGTH = 120;

const NO_BODY = new Body([]);

class Parser extends Scanner {
  private readonly definitions = new Map<string, Template>();
  private variables = ["$"];
  private loops = 0;
  private depth = 0;
  private ending: Ending = "file";

  /** Where the last action starts. */
  private opened = 0;
  private defined = 0;

  constructor(
    file: SourceFile,
    private readonly outline: Outline,
    /** The outline is from an earlier parse, which found no fault. */
    private readonly isChecked: boolean,
  ) {
    super(file);
  }

  parse(): ParsedFile {
    const nodes = this.nodes();
    if (this.ending !== "file") this.fail(`{{ ${this.ending} }} closes nothing`);
    return { main: { file: this.file, body: new Body(nodes) }, definitions: this.definitions };
  }

  /** The nodes up to the `end` or `else` of a block. */
  private body(): Body {
    const { file, outline, end: start, token, defined } = this;
    const end = this.isChecked ? outline.get(start) : undefined;
    if (end !== undefined) {
      this.end = end;
      this.nodes();
      return new Body(() => Object.assign(new Parser(file, outline, true), { end: start, token }).nodes());
    }
    const nodes = this.nested(() => this.nodes());
    // A `block` inside defines a template, whether it runs or not.
    if (this.opened - start >= OUTLINED_LENGTH && this.defined === defined) outline.set(start, this.opened);
    return new Body(nodes);
  }

  private nodes(): Node[] {
    const { text } = this;
    const nodes: Node[] = [];
    for (;;) {
      const open = text.indexOf("{{", this.end);
      const trims = open >= 0 && text[open + 2] === "-" && isSpace(text.charCodeAt(open + 3));
      let start = this.end;
      let end = open < 0 ? text.length : open;
      if (this.token === "-}}") while (start < end && isSpace(text.charCodeAt(start))) start += 1;
      if (trims) while (end > start && isSpace(text.charCodeAt(end - 1))) end -= 1;
      if (end > start) nodes.push({ kind: "text", start, end, text: text.slice(start, end) });
      if (open < 0) {
        this.ending = "file";
        return nodes;
      }
      this.opened = open;
      this.end = open + (trims ? 4 : 2);
      if (text.startsWith("/*", this.end)) this.comment();
      else if (!this.action(nodes)) return nodes;
    }
  }

  private comment(): void {
    const close = this.text.indexOf("*/", this.end + 2);
    if (close < 0) this.fail("a comment is not closed", this.end, this.end + 2);
    const trims = isSpace(this.text.charCodeAt(close + 2)) && this.text.startsWith("-}}", close + 3);
    if (!trims && !this.text.startsWith("}}", close + 2)) this.fail("}} must follow a comment", close, close + 2);
    this.token = trims ? "-}}" : "}}";
    this.end = close + (trims ? 6 : 4);
  }

  /** Gives false for an action that ends the list. */
  private action(nodes: Node[]): boolean {
    this.advance();
    const word = this.kind === "word" ? this.token : "";
    const { start, end } = this;
    switch (word) {
      case "end":
      case "else":
        this.advance();
        if (word === "end") this.expectClose();
        this.ending = word;
        return false;
      case "if":
      case "with":
      case "range":
        nodes.push(this.branch(word));
        break;
      case "break":
      case "continue":
        if (this.loops === 0 && !this.isChecked) this.fail(`{{ ${word} }} is outside a range`);
        this.advance();
        this.expectClose();
        nodes.push({ kind: word });
        break;
      case "define": {
        if (this.depth > 0) this.fail("define cannot stand inside another block");
        const name = this.templateName();
        this.expectClose();
        this.define(name, start, end);
        break;
      }
      case "template":
      case "block": {
        const name = this.templateName();
        const pipeline = this.kind === "close" && word === "template" ? undefined : this.wholePipeline();
        nodes.push({ kind: "template", name, pipeline, start, end: this.previousEnd });
        if (word === "block") this.define(name, start, end);
        break;
      }
      default:
        nodes.push(this.wholePipeline());
    }
    return true;
  }

  private unexpected(): never {
    this.fail(this.kind === "close" ? "a value is missing" : `a ${this.kind} cannot stand here`);
  }

  private expectClose(): void {
    if (this.kind !== "close") this.unexpected();
  }

  private nested<T>(read: () => T): T {
    if ((this.depth += 1) > LIMITS.nesting) throw new LimitError("the nesting of a template", LIMITS.nesting);
    const result = read();
    this.depth -= 1;
    return result;
  }

  private templateName(): string {
    this.advance();
    if (this.kind !== "string") this.fail("the name of a template must be a quoted string");
    const name = this.quotedText();
    this.advance();
    return name;
  }

  private quotedText(): string {
    return unquote(this.token) ?? this.fail("a quoted string has an escape that Go does not know");
  }

  private define(name: string, start: number, end: number): void {
    const { variables, loops } = this;
    [this.variables, this.loops] = [["$"], 0];
    this.defined += 1;
    const template = { file: this.file, body: this.body() };
    if (this.ending !== "end") this.fail("this block has no {{ end }}", start, end);
    [this.variables, this.loops] = [variables, loops];
    const earlier = this.definitions.get(name);
    if (!earlier || isEmptyTemplate(earlier)) this.definitions.set(name, template);
    else if (!isEmptyTemplate(template)) this.fail(`this file defines "${name}" twice`, start, end);
  }

  private branch(kind: Branch["kind"]): Branch {
    const { start, end } = this;
    const declared = this.variables.length;
    this.advance();
    const pipeline = this.wholePipeline(kind === "range");
    if (kind === "range") this.loops += 1;
    const body = this.body();
    if (kind === "range") this.loops -= 1;
    let otherwise = NO_BODY;
    if (this.ending === "else") {
      const isChained = this.token === kind && kind !== "range";
      if (!isChained) this.expectClose();
      otherwise = isChained ? new Body([this.nested(() => this.branch(kind))]) : this.body();
    }
    if (this.ending !== "end") this.fail(`this ${kind} has no {{ end }}`, start, end);
    this.variables.length = declared;
    return { kind, pipeline, body, otherwise };
  }

  private wholePipeline(takesTwoVariables = false): Pipeline {
    const pipeline = this.pipeline(takesTwoVariables);
    this.expectClose();
    return pipeline;
  }

  private pipeline(takesTwoVariables: boolean): Pipeline {
    const { start } = this;
    const variables: string[] = [];
    let isAssignment = false;
    while (this.kind === "variable" && this.isDeclaration()) {
      variables.push(this.token);
      this.advance();
      const sign = this.token;
      if (sign === "," && (!takesTwoVariables || variables.length > 1)) this.fail("too many variables are declared");
      this.advance();
      isAssignment = sign === "=";
      if (sign !== ",") break;
      if (this.kind !== "variable") this.unexpected();
    }
    if (variables.length > 0) this.variables.push(...variables);
    const commands: Command[] = [];
    do {
      const command = this.command();
      const head = command[0];
      const isValue = head.kind === "constant" || (head.kind === "path" && !head.base && head.fields.length === 0);
      if (commands.length > 0 && isValue) this.fail("a function must follow |", head.start, head.end);
      commands.push(command);
      if (this.token === "|") this.advance();
    } while (this.kind !== "close" && this.token !== ")");
    return { kind: "pipeline", variables, isAssignment, commands, start, end: this.previousEnd };
  }

  private isDeclaration(): boolean {
    let next = this.end;
    while (isSpace(this.text.charCodeAt(next))) next += 1;
    return this.text[next] === "=" || this.text[next] === "," || this.text.startsWith(":=", next);
  }

  private command(): Command {
    const operands: [Operand, ...Operand[]] = [this.operand()];
    while (this.kind !== "close" && this.token !== "|" && this.token !== ")") {
      if (!this.followsSpace) this.unexpected();
      operands.push(this.operand());
    }
    return operands;
  }

  private operand(): Operand {
    const { start, token } = this;
    const term = this.term();
    const more = term.kind === "path" && token !== "." ? this.plainFields() : [];
    this.advance();
    if (more.length === 0 && !this.continuesPath()) return term;
    if (term.kind === "constant" || token === ".") this.unexpected();
    const fields = term.kind === "path" ? term.fields.concat(more) : [];
    for (; this.continuesPath(); this.advance()) fields.push(this.token.slice(1));
    return { kind: "path", base: term.kind === "path" ? term.base : term, fields, start, end: this.previousEnd };
  }

  private continuesPath(): boolean {
    return this.kind === "field" && !this.followsSpace && this.token !== ".";
  }

  private term(): Operand {
    const { token, start, end } = this;
    switch (this.kind) {
      case "field":
        return { kind: "path", base: undefined, fields: token === "." ? [] : [token.slice(1)], start, end };
      case "variable":
        if (!this.isChecked && !this.variables.includes(token)) this.fail(`the variable ${token} is not defined`);
        return { kind: "path", base: token, fields: [], start, end };
      case "word": {
        const value = WORDS.get(token);
        if (value !== undefined) return { kind: "constant", value, start, end };
        if (!FUNCTION_NAMES.has(token)) this.fail(`the function "${token}" is not defined`);
        return { kind: "function", name: token, start, end };
      }
      case "string":
      case "character":
      case "number":
        return { kind: "constant", value: this.constant(), start, end };
      default: {
        if (token !== "(") this.unexpected();
        this.advance();
        const pipeline = this.nested(() => this.pipeline(false));
        if (this.token !== ")") this.fail("a bracket is not closed", start, end);
        return pipeline;
      }
    }
  }

  private constant(): Constant["value"] {
    if (this.kind === "number") return parseNumberLiteral(this.token) ?? this.fail("a number is not valid");
    const text = this.quotedText();
    if (this.kind === "string") return text;
    if ([...text].length !== 1) this.fail("single quotes hold one character: use double quotes for a string");
    return BigInt(text.codePointAt(0) ?? 0);
  }
}

/** Reads a file in the language of Go's text/template. Throws a `TemplateSyntaxError` where Helm would refuse it. */
export function parseTemplate(file: SourceFile, outline: Outline = new Map()): ParsedFile {
  return new Parser(file, outline, false).parse();
}

/** Reads a file again, with the outline that `parseTemplate` has filled in. Long bodies wait until they are used. */
export function parseOutlined(file: SourceFile, outline: Outline): ParsedFile {
  return new Parser(file, outline, true).parse();
}
