import type { Range } from "../../files/source.js";
import { BuildFailure, BuildGap } from "../../kustomize/errors.js";
import { standingAt, mapMembers, textAt, unknownAt, withKeysFilled } from "../../kustomize/nodes.js";
import { documentsInText } from "../../kustomize/yaml.js";
import { LimitError, LIMITS } from "../../support/limits.js";
import { concatenate } from "../../values/concatenate.js";
import { copyWith } from "../../values/copy.js";
import { marked } from "../../values/marks.js";
import { isPrimitive, NULL, string, type StringValue, type Value } from "../../values/value.js";
import { resolvePlain } from "../../values/yaml/scalars.js";

export interface Variables {
  readonly values: ReadonlyMap<string, Value>;
  /** There may be others. */
  readonly isOpen: boolean;
}

const START = /\$\$|\$\{/g;
/** Flux takes all of these operators for `:-`. */
const GIVES_DEFAULT = /^(:[-=?+]|=)$/;
const HEAD = /(#?)([\p{L}\p{Nd}_]+)(:[-=?+]|=|\^\^?|,,?|[:/#%]|(?=\}))/uy;

/** Flux prints an object, fills in the variables and reads it again. A text that it prints without quotes may change its type. */
function isPrintedPlain(text: string): boolean {
  return !/^[\s!"#%&'*,>@[\]`{|}]|^[-?:](\s|$)|:(\s|$)|\s#|\s$|[\n\t]/.test(text);
}

function retyped(text: Value, at: Range | undefined): Value {
  if (text.kind === "unknown")
    return text.parts?.some((part) => /[^-+.\d]/.test(textAt(part) ?? ""))
      ? text
      : copyWith(text, { type: undefined, parts: undefined });
  if (text.kind !== "string") return text;
  if (isPrintedPlain(text.value)) return marked(resolvePlain(text.value, "kubernetes"), text.marks);
  try {
    const [read = NULL] =
      at && /^["'[{]/.test(text.value)
        ? documentsInText(copyWith(string(text.value), { at }), "kubernetes", at)
        : [unknownAt(text)];
    // The keys of a map have no mark to hide them.
    return text.marks?.sensitive && !isPrimitive(read) ? unknownAt(text) : marked(read, text.marks);
  } catch (error) {
    if (error instanceof BuildFailure || error instanceof BuildGap) return unknownAt(text);
    throw error;
  }
}

/** The place of a stretch of a text, where its file has it letter for letter. */
function placeOf({ at, spans }: StringValue, written: string): Range | undefined {
  const whole = spans?.length === 1 ? spans[0]?.at : at;
  const start = whole?.file.text.slice(whole.start, whole.end).indexOf(written) ?? -1;
  return whole && start >= 0
    ? { file: whole.file, start: whole.start + start, end: whole.start + start + written.length }
    : at;
}

function applied(value: Value, operator: string, argument: Value): Value {
  const [text, own] = [textAt(value), textAt(argument)];
  const isDefault = GIVES_DEFAULT.test(operator);
  if (operator === "" || (isDefault && text)) return value;
  if (isDefault && text === "") return argument;
  const result = text === undefined || own === undefined ? undefined : changedText(text, operator, own);
  return marked(result === undefined ? { kind: "unknown", type: "string" } : string(result), value.marks);
}

function changedText(text: string, operator: string, argument: string): string | undefined {
  const count = operator.length === 1 ? 1 : text.length;
  if (operator.startsWith("^")) return text.slice(0, count).toUpperCase() + text.slice(count);
  if (operator.startsWith(",")) return text.slice(0, count).toLowerCase() + text.slice(count);
  const [, start, length] = (operator === ":" && /^(\d+)(?::(\d+))?$/.exec(argument)) || [];
  return start === undefined
    ? undefined
    : text.slice(Number(start), length === undefined ? undefined : Number(start) + Number(length));
}

/** Fills in the variables of `postBuild`. */
export class Substitution {
  constructor(
    private readonly variables: Variables,
    private readonly onUnset: (name: string, at: Range | undefined) => void,
  ) {}

  /** Throws a `BuildFailure` at a `${` that Flux cannot parse. */
  filled(value: Value): Value {
    if (value.kind === "string") {
      if (!value.value.includes("$")) return value;
      const text = this.expanded(value, 0, 0).result;
      if (textAt(text) === value.value) return value;
      return standingAt(value, isPrintedPlain(value.value) ? retyped(text, value.at) : text);
    }
    if (value.kind === "unknown")
      return value.parts?.some((part) => textAt(part)?.includes("$")) ? unknownAt(value) : value;
    const inner = mapMembers(value, (member) => this.filled(member));
    return withKeysFilled(inner, "$", (key) => this.expanded(key, 0, 0).result);
  }

  /** Reads to the end of the text, or inside a variable to its closing brace. */
  private expanded(source: StringValue, from: number, depth: number): { result: Value; end: number } {
    if (depth > LIMITS.nesting) throw new LimitError("the nesting of Flux's variables", LIMITS.nesting);
    const text = source.value;
    const pieces: Value[] = [];
    for (let offset = from; ;) {
      START.lastIndex = offset;
      const start = START.exec(text)?.index ?? text.length;
      const closing = depth > 0 ? text.slice(offset, start).indexOf("}") : -1;
      const end = closing < 0 ? start : offset + closing;
      pieces.push(string(text.slice(offset, end)));
      if (closing >= 0 || end === text.length) return { result: concatenate(pieces), end };
      const { result, end: next } =
        text[start + 1] === "$" ? { result: string("$"), end: start + 2 } : this.variable(source, start, depth);
      pieces.push(result);
      offset = next;
    }
  }

  private variable(source: StringValue, start: number, depth: number): { result: Value; end: number } {
    const text = source.value;
    HEAD.lastIndex = start + 2;
    const [head = "", counts, name, operator = ""] = HEAD.exec(text) ?? [];
    if (name === undefined)
      throw new BuildFailure(
        'Flux cannot read this "${" as a variable',
        placeOf(source, text.slice(start, start + 6)),
        'write "$${" for a "${" that is not for Flux',
      );
    const { result: argument, end } = this.expanded(source, start + 2 + head.length, depth + 1);
    const { values, isOpen } = this.variables;
    const value = values.get(name);
    const isDefault = GIVES_DEFAULT.test(operator);
    if (!value && !isOpen && !isDefault) this.onUnset(name, placeOf(source, text.slice(start, end + 1)));
    // The closing brace may be in a later field, which we do not follow.
    const isKnown = end < text.length && !counts && (value ?? (!isOpen && isDefault));
    const own = value?.when ? unknownAt(value) : (value ?? string(""));
    return {
      result: isKnown ? applied(own, operator, argument) : { kind: "unknown", type: "string" },
      end: Math.min(end + 1, text.length),
    };
  }
}
