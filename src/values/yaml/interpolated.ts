import type { Range } from "../../files/source.js";
import { compare } from "../compare.js";
import { concatenate } from "../concatenate.js";
import { toPrimitive } from "../convert.js";
import { copyWith } from "../copy.js";
import { allMarks, joinMarks, marked } from "../marks.js";
import { sliceText, type Text } from "../spans.js";
import { mapChoice } from "../symbols.js";
import { sortedEntries, string, type StringValue, unknown, type Value } from "../value.js";
import { HOLE, TextOrigins } from "./origins.js";
import { encodedValue } from "./round-trip.js";
import { type Dialect, resolvePlain } from "./scalars.js";
import type { Scalar, YamlSource } from "./source.js";

/** The text that `yamlencode` writes last. The lines around it may add to the line feeds at its end, or take them away. */
function lastText(value: Value | undefined): string {
  if (value?.kind === "list") return lastText(value.items.at(-1));
  if (value?.kind === "object") return lastText(sortedEntries(value).at(-1)?.[1]);
  return value?.kind === "string" ? value.value : "";
}

/** A Terraform string as YAML: what its interpolations make of each scalar. */
export class InterpolatedYaml extends TextOrigins implements YamlSource {
  constructor(
    source: Text,
    fallback: Range,
    private readonly dialect: Dialect,
  ) {
    super(source, fallback);
  }

  scalar(scalar: Scalar): Value {
    return copyWith(this.meaningOf(scalar), { at: this.rangeOf(scalar.start, scalar.end), when: undefined });
  }

  private meaningOf(scalar: Scalar): Value {
    const { style, isPlain, start, end, holes } = scalar;
    const text = scalar.text.normalize();
    const marks = this.marksOf(start, end);
    const encoded = style === "block" ? this.encodedIn(scalar) : undefined;
    if (holes.length > 0) {
      const lines = style === "empty" && isPlain ? this.linesBelow(scalar, /^\s*$/) : undefined;
      const nested = lines && encodedValue(lines);
      if ((nested?.kind === "object" || nested?.kind === "list") && !lastText(nested).endsWith("\n\n"))
        return marked(nested, marks);
      const ofHoles = allMarks(holes, (hole) => hole.marks);
      const open = copyWith(unknown("a template leaves these lines open"), encoded ?? {});
      return marked(open, joinMarks(marks, ofHoles));
    }
    const known = string(text, style === "block" ? this.spansOfBlock(text, start, end) : undefined);
    if (this.holes.length > 0 && HOLE.test(text)) return marked(this.withHoles(known, isPlain), marks);
    const from = this.valueAt(start, end) ?? (style === "quoted" ? this.valueAt(start + 1, end - 1) : undefined);
    return copyWith(isPlain ? resolvePlain(text, this.dialect) : known, {
      ...encoded,
      marks: joinMarks(marks, style === "empty" ? this.structure : undefined),
      from,
      read: from?.read,
    });
  }

  /** The text of the one hole that gives all the lines below a key. `header` is what may stand after the key. */
  private linesBelow({ text, start, holes: [hole, other] }: Scalar, header: RegExp): Value | undefined {
    if (!hole || other || text.trim() !== "" || !header.test(this.text.slice(start, hole.offset))) return undefined;
    const key = /^([ -]*)\S.*: *$/.exec(this.text.slice(this.text.lastIndexOf("\n", start - 1) + 1, start));
    // Lines that start no further right than the key stand beside it.
    return key?.[1] !== undefined && hole.column > key[1].length ? hole.aligned : undefined;
  }

  /** A block that holds nothing but `indent(n, yamlencode(value))` is that text, and so decodes to that value. */
  private encodedIn(block: Scalar): Pick<Value, "call" | "wholeTextMarks"> | undefined {
    const { text, innerStart, innerEnd, holes } = block;
    const lines =
      holes.length > 0
        ? this.linesBelow(block, /^\|-?\s*$/)
        : this.indentedAt(innerStart + this.text.slice(innerStart, innerEnd).search(/\S/));
    if (!lines || (holes.length === 0 && (lines.kind !== "string" || lines.value !== text))) return undefined;
    const value = encodedValue(lines);
    const isStripped = this.text.startsWith("|-", this.text.indexOf("|", block.start));
    if (!value || lastText(value).endsWith(isStripped ? "\n" : "\n\n")) return undefined;
    return { call: lines.call, wholeTextMarks: lines.wholeTextMarks };
  }

  private withHoles(text: StringValue, isPlain: boolean): Value {
    let end = 0;
    const pieces = text.value
      .split(HOLE)
      .map((piece, index) => {
        const [start, isHole] = [end, index % 2 === 1];
        // A hole's number stands between two marks.
        end += piece.length + (isHole ? 2 : 0);
        if (isHole) return this.holes[Number(piece)] ?? unknown();
        return text.spans?.length ? sliceText(text, start, end) : string(piece);
      })
      .filter((piece) => piece.kind === "unknown" || piece.value !== "");
    const [only] = pieces;
    if (pieces.length === 1 && only?.kind === "unknown") {
      return copyWith(isPlain ? this.unquoted(only) : toPrimitive(only, "string"), { from: only });
    }
    const joined = concatenate(pieces);
    const from = pieces
      .map((piece) => (piece.kind === "unknown" ? piece.whole : undefined))
      .find((source) => source && compare(source, joined) === "same");
    const whole = from ? copyWith(joined, { from, read: from.read }) : joined;
    // With nothing but digits and the like around the holes, it may turn out to be a number.
    const mayBeNumber = isPlain && pieces.every((piece) => piece.kind === "unknown" || /^[-+.\d]+$/.test(piece.value));
    return mayBeNumber &&
      whole.kind === "unknown" &&
      pieces.every((piece) => piece.kind === "string" || piece.type === "number")
      ? copyWith(whole, { type: undefined, parts: undefined })
      : whole;
  }

  /** Without quotes, YAML decides the type of what is interpolated. */
  private unquoted(value: Value): Value {
    if (value.kind === "string") {
      return /^[\w./][\w./-]*$/.test(value.value)
        ? copyWith(resolvePlain(value.value, this.dialect), { marks: value.marks, from: value })
        : marked(unknown(), value.marks);
    }
    if (value.kind !== "unknown") return value;
    if (value.choice) return mapChoice(value, (side) => this.unquoted(side));
    return (
      encodedValue(value, ["jsonencode"]) ??
      (value.type === "string" ? copyWith(value, { type: undefined, parts: undefined }) : value)
    );
  }
}
