import type { Range } from "../../files/source.js";
import { compare } from "../compare.js";
import { concatenate } from "../concatenate.js";
import { toPrimitive } from "../convert.js";
import { copyWith } from "../copy.js";
import { allMarks, joinMarks, marked } from "../marks.js";
import type { Text } from "../spans.js";
import { mapChoice } from "../symbols.js";
import { string, unknown, type Value } from "../value.js";
import { HOLE, TextOrigins } from "./origins.js";
import { encodedValue } from "./round-trip.js";
import { type Dialect, resolvePlain } from "./scalars.js";
import type { Scalar, YamlSource } from "./source.js";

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

  private meaningOf({ text: written, style, isPlain, start, end, holes }: Scalar): Value {
    const text = written.normalize();
    const marks = this.marksOf(start, end);
    if (holes.length > 0) {
      const ofHoles = allMarks(holes, (hole) => hole.marks);
      return marked(unknown("a template leaves these lines open"), joinMarks(marks, ofHoles));
    }
    if (this.holes.length > 0 && HOLE.test(text)) return marked(this.withHoles(text, isPlain), marks);
    const from = this.valueAt(start, end) ?? (style === "quoted" ? this.valueAt(start + 1, end - 1) : undefined);
    return copyWith(isPlain ? resolvePlain(text, this.dialect) : string(text), {
      marks: joinMarks(marks, style === "empty" ? this.structure : undefined),
      from,
      read: from?.read,
    });
  }

  private withHoles(text: string, isPlain: boolean): Value {
    const pieces = text
      .split(HOLE)
      .map((piece, index) => (index % 2 === 0 ? string(piece) : (this.holes[Number(piece)] ?? unknown())))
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
