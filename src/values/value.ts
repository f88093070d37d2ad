import type { Range } from "../files/source.js";
import { LimitError, LIMITS } from "../support/limits.js";
import { keptByMembers } from "./content.js";
import type { Type } from "./types.js";

/** The default of a variable that nothing here sets. */
export interface Assumption {
  readonly name: string;
  readonly at: Range;
}

/** What taints a value, everything inside it and everything computed from it. */
export interface Marks {
  readonly sensitive: boolean;
  readonly assumed: readonly Assumption[];
}

/** Something that may or may not hold. Equal ones hold together, and others may exclude each other: see `conditions.ts`. */
export interface Condition {
  /** Names what is asked. It is only compared, and never read. */
  readonly subject: string;
  /** The answer that makes the condition true. */
  readonly holds: boolean;
  /** "code": a name in the user's code. "cluster": which APIs the cluster serves. */
  readonly restsOn: "code" | "cluster" | "nothing known";
}

/** Why an evaluation fails, where a rule has something to say of it. */
export type FailureCode = "several documents";

/** How an unknown value came about. Logic asks this, and never the text of a symbol: see `terms.ts`. */
export type Term =
  | { readonly kind: "root variable"; readonly name: string }
  | { readonly kind: "resource"; readonly type: string }
  | { readonly kind: "unread module"; readonly source: string | undefined }
  | { readonly kind: "member"; readonly operands: readonly [collection: Value, key: Value] }
  | { readonly kind: "call"; readonly name: string; readonly operands: readonly Value[] }
  | { readonly kind: "test"; readonly condition: Condition; readonly operands: readonly Value[] }
  | { readonly kind: "operation"; readonly operands: readonly Value[] }
  | { readonly kind: "failure"; readonly code: FailureCode };

/** An attribute of a resource or data source, as an expression read it. */
export interface Read {
  /** The address of the instance. */
  readonly address: string;
  readonly path: readonly string[];
}

/** Where a value came from. Values are immutable: change them with `copyWith`. */
export interface Provenance {
  /** The outermost expression, block header or YAML node that gave it. */
  readonly at?: Range;
  /** For a member of an object: where its name is written, and if that is an expression, what it gave. */
  readonly key?: Range & { readonly computed?: Value };
  /** The same value one reference earlier. The end of this chain is where it was written. */
  readonly from?: Value;
  readonly marks?: Marks;
  /** For a text: those of its marks that taint every line, even if an interpolated piece has them too. */
  readonly wholeTextMarks?: Marks;
  /** The function that computed it. */
  readonly call?: { readonly name: string; readonly args: readonly Value[] };
  readonly read?: Read;
  /** For a member of a collection: it is there only when all of these hold. */
  readonly when?: readonly Condition[];
}

export interface NullValue extends Provenance {
  readonly kind: "null";
}

export interface BoolValue extends Provenance {
  readonly kind: "bool";
  readonly value: boolean;
}

/** Only numbers that a double holds well enough; any other is unknown. */
export interface NumberValue extends Provenance {
  readonly kind: "number";
  readonly value: number;
}

/** Where a stretch of a string came from. It maps unit for unit when `at` is as long as the stretch. */
export interface Span {
  readonly offset: number;
  readonly length: number;
  readonly at: Range;
  /** The value that was interpolated here, with its own provenance and spans. */
  readonly value?: Value;
}

export interface StringValue extends Provenance {
  readonly kind: "string";
  readonly value: string;
  /** In order. Set on templates and on the contents of files, so that YAML in them leads back to its lines. */
  readonly spans?: readonly Span[];
}

/**
 * - exact: just the listed members, in this order;
 * - bounded: no other members, but those with `when` may be missing;
 * - open: there may be other members too. In a list, no position is known.
 */
export type Extent = "exact" | "bounded" | "open";

interface Collection extends Provenance {
  readonly extent: Extent;
  readonly size: number;
  readonly depth: number;
  /** What the choice of members rests on, where the members themselves do not. */
  readonly shape?: Marks;
  /** Names a collection that is not exact, so that it equals itself and its unlisted members have names. */
  readonly symbol?: string;
  /** The type of the members that an empty list, set or map would have. */
  readonly element?: Type;
}

export interface ListValue extends Collection {
  readonly kind: "list";
  readonly flavor: "tuple" | "list" | "set";
  readonly items: readonly Value[];
}

export interface ObjectValue extends Collection {
  readonly kind: "object";
  readonly flavor: "object" | "map";
  /** In written order. Terraform iterates in key order: see `sortedEntries`. */
  readonly entries: ReadonlyMap<string, Value>;
  /** Some members of an open object, as they are written: those whose keys are not known in full. */
  readonly unnamed?: readonly (readonly [key: Value, member: Value])[];
}

export interface Choice {
  readonly condition: Condition | undefined;
  readonly whenTrue: Value;
  readonly whenFalse: Value;
}

export interface UnknownValue extends Provenance {
  readonly kind: "unknown";
  /** Equal symbols are equal values: `var.namespace`, `lower(var.name)`. Without one it is merely unknown. */
  readonly symbol?: string;
  readonly term?: Term;
  /** Why it is merely unknown, for `--verbose`. */
  readonly reason?: string;
  /** Its type, if that is certain. It may still be null, unless it has `parts`. */
  readonly type?: "string" | "number" | "bool";
  /** A partly known string: known strings and holes. No hole has `parts` of its own. */
  readonly parts?: readonly (StringValue | UnknownValue)[];
  /** One of two values. */
  readonly choice?: Choice;
  /** For a hole: it stands for whole lines, as a template directive around lines does. */
  readonly spansLines?: boolean;
  /** For a hole: the partly known line that it was interpolated with. */
  readonly whole?: UnknownValue;
}

export type Primitive = BoolValue | NumberValue | StringValue;
export type Value = NullValue | Primitive | ListValue | ObjectValue | UnknownValue;

/** Terraform would certainly stop here with an error, which `try` and `can` catch. The message holds no value. */
export class EvaluationError extends Error {
  constructor(
    message: string,
    readonly code?: FailureCode,
  ) {
    // Real code fails inside `try` all the time, and nobody reads the stack.
    const { stackTraceLimit } = Error;
    Error.stackTraceLimit = 0;
    super(message);
    Error.stackTraceLimit = stackTraceLimit;
  }
}

export const NULL: NullValue = { kind: "null" };

export function bool(value: boolean): BoolValue {
  return { kind: "bool", value };
}

export function number(value: number): NumberValue {
  return { kind: "number", value };
}

const CHARACTERS_PER_UNIT = 16;

/** Call it before building something large, with the number of members. */
export function checkSize(size: number): number {
  if (size > LIMITS.valueSize) throw new LimitError("the size of a computed value", LIMITS.valueSize);
  return size;
}

/** Call it before building a long string. */
export function checkLength(characters: number): void {
  checkSize(characters / CHARACTERS_PER_UNIT);
}

export function string(value: string, spans?: readonly Span[]): StringValue {
  checkLength(value.length);
  return { kind: "string", value, spans };
}

export function sizeOf(value: Value): number {
  switch (value.kind) {
    case "list":
    case "object":
      return value.size;
    case "string":
      return 1 + Math.floor(value.value.length / CHARACTERS_PER_UNIT);
    case "unknown":
      if (value.choice) return 1 + sizeOf(value.choice.whenTrue) + sizeOf(value.choice.whenFalse);
      return value.parts ? value.parts.reduce((sum, part) => sum + sizeOf(part), 1) : 1;
    default:
      return 1;
  }
}

function depthOf(value: Value): number {
  if (value.kind === "list" || value.kind === "object") return value.depth;
  return value.kind === "unknown" && value.choice
    ? 1 + Math.max(depthOf(value.choice.whenTrue), depthOf(value.choice.whenFalse))
    : 0;
}

function measure(members: Iterable<Value>, open: boolean): { extent: Extent; size: number; depth: number } {
  let size = 1;
  let depth = 1;
  let extent: Extent = "exact";
  for (const member of members) {
    size += sizeOf(member);
    depth = Math.max(depth, depthOf(member) + 1);
    if (member.when) extent = "bounded";
  }
  if (depth > LIMITS.nesting) throw new LimitError("the depth of a computed value", LIMITS.nesting);
  return { extent: open ? "open" : extent, size: checkSize(size), depth };
}

export function list(items: readonly Value[], flavor: ListValue["flavor"] = "tuple", open = false): ListValue {
  const { extent, size, depth } = measure(items, open);
  return { kind: "list", flavor, items, extent, size, depth };
}

export function object(
  entries: ReadonlyMap<string, Value>,
  flavor: ObjectValue["flavor"] = "object",
  open = false,
): ObjectValue {
  const { extent, size, depth } = measure(entries.values(), open);
  return { kind: "object", flavor, entries, extent, size, depth };
}

export function unknown(reason?: string): UnknownValue {
  return { kind: "unknown", reason };
}

export function isPrimitive(value: Value): value is Primitive {
  return value.kind === "string" || value.kind === "number" || value.kind === "bool";
}

export function membersOf(value: Value): Iterable<Value> {
  return value.kind === "list" ? value.items : value.kind === "object" ? value.entries.values() : [];
}

const hasKnownMembers = keptByMembers((value): boolean => {
  for (const member of membersOf(value)) if (!isWhollyKnown(member)) return false;
  return true;
});

/** Nothing in it is unknown, at any depth. */
export function isWhollyKnown(value: Value): boolean {
  if (value.kind !== "list" && value.kind !== "object") return value.kind !== "unknown";
  return value.extent === "exact" && hasKnownMembers(value);
}

/** Orders as Go does, by code point. */
export function compareStrings(a: string, b: string): number {
  for (let index = 0; index < a.length && index < b.length; index += 1) {
    if (a[index] !== b[index]) return (a.codePointAt(index) ?? 0) - (b.codePointAt(index) ?? 0);
  }
  return a.length - b.length;
}

export function sortedEntries(value: ObjectValue): [string, Value][] {
  return [...value.entries].sort(([a], [b]) => compareStrings(a, b));
}

/** The text that Terraform converts a primitive to. */
export function primitiveText(value: Primitive): string {
  const text = String(value.value);
  return value.kind === "number" && text.includes("e")
    ? value.value.toLocaleString("en-US", { useGrouping: false, maximumSignificantDigits: 17 })
    : text;
}

/** The value at the place where it was written, before any reference. */
export function originOf(value: Value): Value {
  let origin = value;
  while (origin.from) origin = origin.from;
  return origin;
}
