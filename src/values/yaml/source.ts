import type { Range } from "../../files/source.js";
import type { Condition, Marks, Value } from "../value.js";

/** An unknown that stands for any number of whole lines. */
export interface LineHole {
  readonly offset: number;
  /** None of its lines starts further left. */
  readonly column: number;
  readonly marks?: Marks;
  /** The text that it stands for, if `indent` puts all its lines at `column`. */
  readonly aligned?: Value;
}

/** What it depends on that a stretch of text is there. */
export interface Presence {
  readonly when: readonly Condition[];
  readonly marks: Marks | undefined;
  /** It may be there any number of times. */
  readonly repeats: boolean;
}

export interface Scalar {
  /** Without quotes, escapes and indentation. */
  readonly text: string;
  readonly style: "empty" | "plain" | "quoted" | "block";
  /** It has neither quotes nor a tag, so its text decides its type. */
  readonly isPlain: boolean;
  /** With its quotes, or the `|` of a block. */
  readonly start: number;
  readonly end: number;
  /** Without those. For an empty scalar, both are where the text before it ends. */
  readonly innerStart: number;
  readonly innerEnd: number;
  /** The holes that may add lines to it. */
  readonly holes: readonly LineHole[];
  /** The conditions under which it is read. */
  readonly holding: readonly Condition[];
}

/** A partly known text as one string that a parser can read, and the way back from its offsets to what wrote them. */
export interface YamlSource {
  readonly text: string;
  /** In the order of their offsets. */
  readonly lineHoles: readonly LineHole[];
  /** What it depends on that some lines are not there. */
  readonly structure: Marks | undefined;
  rangeOf(start: number, end: number): Range | undefined;
  /** A fresh value, with its place and marks. */
  scalar(scalar: Scalar): Value;
  /** For a text that has parts under conditions. */
  presenceAt?(offset: number): Presence | undefined;
}
