import type { SourceFile } from "../../files/source.js";

interface Stretch {
  readonly start: number;
  readonly end: number;
}

export interface Constant extends Stretch {
  readonly kind: "constant";
  /** A whole number is a bigint, as Go tells `1` from `1.0`. */
  readonly value: string | boolean | bigint | number | null;
}

/** `.`, `.a.b`, `$x.a` or `(…).a`. */
export interface Path extends Stretch {
  readonly kind: "path";
  /** A variable's name, or what stands before the fields. Without one, the path starts at the dot. */
  readonly base: string | Pipeline | FunctionName | undefined;
  readonly fields: readonly string[];
}

export interface FunctionName extends Stretch {
  readonly kind: "function";
  readonly name: string;
}

export type Operand = Constant | Path | FunctionName | Pipeline;

/** A function or method with its arguments, or one operand alone. */
export type Command = readonly [Operand, ...Operand[]];

export interface Pipeline extends Stretch {
  readonly kind: "pipeline";
  /** The variables before `:=` or `=`. */
  readonly variables: readonly string[];
  readonly isAssignment: boolean;
  readonly commands: readonly Command[];
}

export interface Literal extends Stretch {
  readonly kind: "text";
  readonly text: string;
}

/** A list of nodes that is parsed when it is first used. Most of a chart is behind switches that are off. */
export class Body {
  private parsed: readonly Node[] | undefined;

  constructor(private readonly source: readonly Node[] | (() => readonly Node[])) {}

  get nodes(): readonly Node[] {
    return (this.parsed ??= typeof this.source === "function" ? this.source() : this.source);
  }
}

export interface Branch {
  readonly kind: "if" | "with" | "range";
  readonly pipeline: Pipeline;
  readonly body: Body;
  readonly otherwise: Body;
}

export interface Invocation extends Stretch {
  readonly kind: "template";
  readonly name: string;
  readonly pipeline: Pipeline | undefined;
}

export type Node =
  Literal | Pipeline | Branch | Invocation | { readonly kind: "break" } | { readonly kind: "continue" };

/** A file's own text, or one `define` in it. */
export interface Template {
  readonly file: SourceFile;
  readonly body: Body;
}

export interface ParsedFile {
  readonly main: Template;
  readonly definitions: ReadonlyMap<string, Template>;
}

/** An empty definition does not replace an earlier one. */
export function isEmptyTemplate({ body }: Template): boolean {
  return body.nodes.every((node) => node.kind === "text" && node.text.trim() === "");
}
