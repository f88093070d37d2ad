import type { Range, SourceFile } from "../files/source.js";

// Every node is its own range.

export interface Body {
  readonly attributes: Attribute[];
  readonly blocks: Block[];
}

export interface Attribute extends Range {
  readonly name: string;
  readonly nameRange: Range;
  readonly expression: Expression;
}

export interface Label extends Range {
  readonly text: string;
}

export interface Block extends Range, Body {
  readonly type: string;
  readonly labels: readonly Label[];
  /** The type and the labels. */
  readonly header: Range;
}

export interface SyntaxProblem extends Range {
  readonly message: string;
  /** The text is past one of our limits, and may well be correct. */
  readonly isLimit?: boolean;
}

export interface ParsedFile extends Body {
  readonly file: SourceFile;
  readonly comments: readonly Range[];
  /** With problems, the body holds only the top-level blocks that are whole. */
  readonly problems: readonly SyntaxProblem[];
}

export interface Literal extends Range {
  readonly kind: "literal";
  readonly value: string | number | boolean | null;
}

/** Literal text in a template, after escapes and strip markers. A heredoc has one for each line. */
export interface TemplateText extends Range {
  readonly kind: "text";
  readonly value: string;
}

export interface TemplateIf extends Range {
  readonly kind: "if";
  readonly condition: Expression;
  readonly whenTrue: readonly TemplatePart[];
  readonly whenFalse: readonly TemplatePart[];
}

export interface TemplateLoop extends Range {
  readonly kind: "loop";
  readonly keyName: string | undefined;
  readonly valueName: string;
  readonly collection: Expression;
  readonly body: readonly TemplatePart[];
}

export type TemplatePart = TemplateText | TemplateIf | TemplateLoop | Expression;

export interface Template extends Range {
  readonly kind: "template";
  readonly parts: readonly TemplatePart[];
}

/** `(x)`, and `"${x}"`, which is `x` itself and need not be a string. */
export interface Wrapped extends Range {
  readonly kind: "wrapped";
  readonly inner: Expression;
}

export interface Tuple extends Range {
  readonly kind: "tuple";
  readonly items: readonly Expression[];
}

export interface ObjectItem {
  /** A bare name is a string literal here. */
  readonly key: Expression;
  readonly value: Expression;
}

export interface ObjectLiteral extends Range {
  readonly kind: "object";
  readonly items: readonly ObjectItem[];
}

export interface AttributeStep extends Range {
  readonly kind: "attribute";
  readonly name: string;
}

/** `[key]`, and the legacy `.0`. */
export interface IndexStep extends Range {
  readonly kind: "index";
  readonly key: Expression;
}

/** `[*]` or `.*`, with the steps that apply to each element. */
export interface SplatStep extends Range {
  readonly kind: "splat";
  readonly each: readonly Step[];
}

export type Step = AttributeStep | IndexStep | SplatStep;

/** A name and the steps after it: `var.x`, `kubernetes_service_v1.web.metadata[0].name`. */
export interface Reference extends Range {
  readonly kind: "reference";
  readonly name: string;
  readonly steps: readonly Step[];
}

/** Steps after anything but a name: `f(x).y`. */
export interface Access extends Range {
  readonly kind: "access";
  readonly target: Expression;
  readonly steps: readonly Step[];
}

export interface Call extends Range {
  readonly kind: "call";
  /** With its namespace: `provider::kubernetes::manifest_decode`. */
  readonly name: string;
  readonly args: readonly Expression[];
  readonly expandsLast: boolean;
}

export interface Unary extends Range {
  readonly kind: "unary";
  readonly operator: "-" | "!";
  readonly operand: Expression;
}

export type BinaryOperator = "||" | "&&" | "==" | "!=" | "<" | "<=" | ">" | ">=" | "+" | "-" | "*" | "/" | "%";

export interface Binary extends Range {
  readonly kind: "binary";
  readonly operator: BinaryOperator;
  readonly left: Expression;
  readonly right: Expression;
}

export interface Conditional extends Range {
  readonly kind: "conditional";
  readonly condition: Expression;
  readonly whenTrue: Expression;
  readonly whenFalse: Expression;
}

export interface For extends Range {
  readonly kind: "for";
  readonly keyName: string | undefined;
  readonly valueName: string;
  readonly collection: Expression;
  /** Present in the `{ for … }` form. */
  readonly key: Expression | undefined;
  readonly value: Expression;
  readonly groups: boolean;
  readonly filter: Expression | undefined;
}

export type Expression =
  Literal | Template | Wrapped | Tuple | ObjectLiteral | Reference | Access | Call | Unary | Binary | Conditional | For;
