import * as jsonc from "jsonc-parser";
import type { Range, SourceFile } from "../files/source.js";
import { LIMITS } from "../support/limits.js";
import type { Attribute, Block, Body, Expression, Label, ParsedFile } from "./ast.js";
import { parseExpression, parseTemplate } from "./parser.js";
import { SyntaxFailure, tooDeep } from "./scanner.js";

/** JSON does not say what is a block or an expression; the language on top of HCL does. `path` holds block types. */
export interface JsonGrammar {
  /** How many labels the block of this name has, or nothing if it is an attribute. */
  labelCount(path: readonly string[], name: string, text: string): number | undefined;
  /** How the strings in an attribute are read. */
  strings(path: readonly string[], name: string): StringSyntax;
}

export type StringSyntax = "literal" | "template" | "expression";
type Node = jsonc.Node;

const COMMENT_KEY = "//";

/** A tree parsed from a string with escapes has no exact places in the file: all its nodes get the string's. */
function movedTo<T>(node: T, range: Range): T {
  if (Array.isArray(node)) return node.map((item: unknown) => movedTo(item, range)) as T;
  if (typeof node !== "object" || node === null) return node;
  const fields = Object.entries(node).map(([name, field]) => [name, name === "file" ? field : movedTo(field, range)]);
  return { ...Object.fromEntries(fields), ...("file" in node ? range : {}) } as T;
}

class JsonReader {
  readonly comments: Range[] = [];

  constructor(
    private readonly file: SourceFile,
    private readonly grammar: JsonGrammar,
  ) {}

  body(node: Node, path: readonly string[]): Body {
    const body: Body = { attributes: [], blocks: [] };
    for (const [key, value] of this.properties(node)) {
      const name = String(key.value);
      if (name === COMMENT_KEY) {
        this.comments.push({ file: this.file, start: value.offset + 1, end: value.offset + value.length - 1 });
        continue;
      }
      const text = this.file.text.slice(value.offset, value.offset + value.length);
      const labelCount = this.grammar.labelCount(path, name, text);
      if (labelCount === undefined) body.attributes.push(this.attribute(key, value, path));
      else body.blocks.push(...this.blocks(key, value, [...path, name], [], labelCount));
    }
    return body;
  }

  private range(node: Node): Range {
    return { file: this.file, start: node.offset, end: node.offset + node.length };
  }

  private properties(node: Node): [Node, Node][] {
    if (node.type === "array") return (node.children ?? []).flatMap((child) => this.properties(child));
    if (node.type !== "object")
      throw new SyntaxFailure({ ...this.range(node), message: "expected a JSON object here" });
    return (node.children ?? []).map(({ children }) => children as [Node, Node]);
  }

  private attribute(key: Node, value: Node, path: readonly string[]): Attribute {
    const name = String(key.value);
    const expression = this.expression(value, this.grammar.strings(path, name));
    return { ...this.range(key), end: expression.end, name, nameRange: this.range(key), expression };
  }

  private blocks(key: Node, value: Node, path: readonly string[], labels: Label[], labelCount: number): Block[] {
    if (value.type === "null") return [];
    if (labels.length < labelCount) {
      return this.properties(value).flatMap(([label, inner]) =>
        this.blocks(label, inner, path, [...labels, { ...this.range(label), text: String(label.value) }], labelCount),
      );
    }
    const header = this.range(key);
    return (value.type === "array" ? (value.children ?? []) : [value]).map((node) => ({
      ...this.range(node),
      start: header.start,
      type: path.at(-1) ?? "",
      labels,
      header,
      ...this.body(node, path),
    }));
  }

  private expression(node: Node, syntax: StringSyntax): Expression {
    const range = this.range(node);
    if (node.type === "array") {
      return { kind: "tuple", ...range, items: (node.children ?? []).map((item) => this.expression(item, syntax)) };
    }
    if (node.type === "object") {
      const items = this.properties(node).map(([key, value]) => ({
        key: this.expression(key, syntax),
        value: this.expression(value, syntax),
      }));
      return { kind: "object", ...range, items };
    }
    const value = node.value as string | number | boolean | null;
    if (typeof value !== "string" || syntax === "literal" || (syntax === "template" && !/[$%]\{/.test(value))) {
      return { kind: "literal", ...range, value };
    }
    const parse = syntax === "template" ? parseTemplate : parseExpression;
    try {
      const isVerbatim = value.length === node.length - 2;
      if (!isVerbatim) return movedTo(parse({ path: this.file.path, text: value }), range);
      const parsed = parse(this.file, range.start + 1, range.end - 1);
      return syntax === "template" ? { ...parsed, ...range } : parsed;
    } catch (error) {
      throw error instanceof SyntaxFailure ? new SyntaxFailure({ ...error.problem, ...range }) : error;
    }
  }
}

function parseTree(file: SourceFile): Node {
  const fail = (message: string, start: number): never => {
    throw new SyntaxFailure({ file, start, end: Math.min(start + 1, file.text.length), message });
  };
  let depth = 0;
  const enter = (offset: number): void => {
    if ((depth += 1) > LIMITS.nesting) throw tooDeep(file, offset);
  };
  const leave = (): void => void (depth -= 1);
  const onError = (code: jsonc.ParseErrorCode, offset: number): void => {
    const cause = jsonc.printParseErrorCode(code).replace(/\B[A-Z]/g, " $&");
    fail(`this is not valid JSON: ${cause.toLowerCase()}`, offset);
  };
  const visitor = { onObjectBegin: enter, onArrayBegin: enter, onObjectEnd: leave, onArrayEnd: leave, onError };
  jsonc.visit(file.text, visitor, { disallowComments: true });
  return jsonc.parseTree(file.text) ?? fail("this is not valid JSON", 0);
}

/** Reads HCL's JSON syntax into the same tree as the native one. */
export function parseJsonFile(file: SourceFile, grammar: JsonGrammar): ParsedFile {
  const reader = new JsonReader(file, grammar);
  try {
    return { file, ...reader.body(parseTree(file), []), comments: reader.comments, problems: [] };
  } catch (error) {
    if (!(error instanceof SyntaxFailure)) throw error;
    return { file, attributes: [], blocks: [], comments: [], problems: [error.problem] };
  }
}
