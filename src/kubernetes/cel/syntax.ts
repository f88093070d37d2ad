import { type ASTNode, Environment, ParseError } from "@marcbachmann/cel-js";

// The library's parser lacks a few forms that Kubernetes takes. Each is respelt as one that it has.

const OPTIONAL_ENTRY = "__optional__";
const MESSAGE = "__message__";
const QUOTED_FIELD = "__quoted__";

const RAW_TEXT = /[bB]?[rR](?:"""[^]*?"""|'''[^]*?'''|"[^"]*"|'[^']*')/;
const TEXT = /[bB]?(?:"""(?:\\[^]|[^\\])*?"""|'''(?:\\[^]|[^\\])*?'''|"(?:\\.|[^\\"])*"|'(?:\\.|[^\\'])*')/;
const MESSAGE_START = /(?!in\b)[a-zA-Z_][\w.]*\s*\{/;
const OTHER_TOKEN = /\/\/.*|`[^`]*`|\d*\.\d+|\w+|\S/;
const TOKENS = new RegExp([RAW_TEXT, TEXT, MESSAGE_START, OTHER_TOKEN].map(({ source }) => source).join("|"), "g");

function endsOperand(token: string): boolean {
  return token !== "in" && /[\w"'`)\]}]$/.test(token);
}

function hexOf(text: string): string {
  return Buffer.from(text).toString("hex");
}

function respelt(token: string, previous: string, beforePrevious: string): string {
  if (/^\.\d/.test(token)) return `0${token}`;
  if (token === "." && !endsOperand(previous)) return "";
  if (/^`.*`$/.test(token)) return QUOTED_FIELD + hexOf(token.slice(1, -1));
  if (/^br["']/i.test(token)) return `bytes(${token.slice(1)})`;
  if (/^b["']/i.test(token)) return token.replace(/\P{ASCII}+/gu, (text) => hexOf(text).replace(/../g, "\\x$&"));
  if (token.length > 1 && token.endsWith("{")) return `{${MESSAGE}: null, `;
  const startsEntry = previous === "," || previous.endsWith("{") || (previous === "[" && !endsOperand(beforePrevious));
  return token === "?" && startsEntry ? `${OPTIONAL_ENTRY} ? null : ` : token;
}

let parser: Environment | undefined;

/** The syntax tree of an expression, or why it has none. */
export function parseExpression(source: string): ASTNode | string {
  parser ??= new Environment({
    enableOptionalTypes: true,
    limits: { maxListElements: Infinity, maxMapEntries: Infinity },
  });
  let [previous, beforePrevious] = ["", ""];
  const text = source.replace(TOKENS, (token) => {
    if (token.startsWith("//")) return "";
    const replacement = respelt(token, previous, beforePrevious);
    [previous, beforePrevious] = [token, previous];
    return replacement;
  });
  try {
    return parser.parse(text).ast;
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
    return error.summary.replace(/^./, (first) => first.toLowerCase());
  }
}

function isName(node: ASTNode | undefined, name: string): boolean {
  return node?.op === "id" && node.args === name;
}

/** For an item `?x` of a list, or a key `?x` of a map: `x`. */
export function optionalEntry(node: ASTNode): ASTNode | undefined {
  return node.op === "?:" && isName(node.args[0], OPTIONAL_ENTRY) ? node.args[2] : undefined;
}

/** For `Object{a: 1}`: its fields by name. */
export function messageFields(node: ASTNode): [string, ASTNode][] | undefined {
  if (node.op !== "map" || !isName(node.args[0]?.[0], MESSAGE)) return undefined;
  return node.args.slice(1).map(([key, value]) => {
    const name = optionalEntry(key) ?? key;
    return [name.op === "id" ? fieldName(name.args) : "", value];
  });
}

export function fieldName(written: string): string {
  return written.startsWith(QUOTED_FIELD) ? Buffer.from(written.slice(QUOTED_FIELD.length), "hex").toString() : written;
}

/** `a.b.c` as a text, if the node is no more than that. */
export function dottedName(node: ASTNode): string | undefined {
  if (node.op === "id") return node.args;
  const start = node.op === "." ? dottedName(node.args[0]) : undefined;
  return start && node.op === "." ? `${start}.${node.args[1]}` : undefined;
}

export function childrenOf(node: ASTNode): ASTNode[] {
  if (node.op === "value") return [];
  const entry = optionalEntry(node);
  if (entry) return [entry];
  return (
    messageFields(node)?.map(([, value]) => value) ??
    [node.args].flat(3).filter((part): part is ASTNode => typeof part === "object")
  );
}
