import type { Range } from "../../files/source.js";
import { combined, unnamedCondition } from "../../values/conditions.js";
import { conditionOn } from "../../values/symbols.js";
import type { Condition, Marks, UnknownValue, Value } from "../../values/value.js";

// What a template works on. Unlike a `Value`, it is shaped as Go's data: maps can change, and 1 is not 1.0.

/** `null` is a nil in a map or list. `undefined` is no value at all, on which reading a field is no error. */
export type Scalar = null | undefined | boolean | number | bigint | string;

/** Known at its top, though not always inside. */
export type Known = Scalar | Data[] | Dict;
export type Data = Known | Traced | Text | Unknown;

/** A value that is no string, with the user's value that it was made from. */
export class Traced {
  constructor(
    readonly data: Exclude<Scalar, string>,
    readonly source: Value,
    /** Helm's `set` makes an int64. Any other whole number may be an int as well. */
    readonly isInt64 = false,
  ) {}
}

export class Unknown {
  constructor(
    readonly source: UnknownValue = { kind: "unknown" },
    /** Where it is known whether the value counts as true, as for a random string. */
    readonly truth?: boolean,
    private name?: Condition,
  ) {}

  /** Names "this value counts as true". */
  get condition(): Condition {
    if (this.name) return this.name;
    const own = conditionOn(this.source) ?? unnamedCondition();
    return (this.name = this.source.type === "bool" ? own : combined([own], ([text]) => `set(${text})`));
  }
}

/** One of Helm's own lists that is never empty. Its items are not known, and its methods are. */
export class Opaque extends Unknown {
  constructor(readonly methods: ReadonlyMap<string, Method>) {
    super(undefined, true);
  }
}

/** What an `if`, `with` or `range` around some output rests on. */
export interface Guard {
  /** The output is there only when all of these hold. */
  readonly when: readonly Condition[];
  readonly marks: Marks | undefined;
  /** The user's values that turned it on, outermost first. */
  readonly switches: readonly Value[];
  /** It may be there any number of times. */
  readonly repeats: boolean;
}

export interface Piece {
  readonly text: string;
  /** The template text or the action that wrote it. */
  readonly at: Range | undefined;
  /** The user's value that it shows. For a hole, that is the unknown. */
  readonly source: Value | undefined;
  readonly guard: Guard | undefined;
}

/** Stands in a piece's text for what is not known. YAML takes it as a letter. */
export const HOLE = "\ue000";

/** A string whose pieces lead back to their sources, and may be holes or be there only under a condition. */
export class Text {
  private certain: boolean | undefined;

  constructor(
    readonly pieces: readonly Piece[],
    /** The text of the pieces, where the caller has it. */
    private joined?: string,
  ) {}

  get text(): string {
    if (this.joined === undefined) {
      this.joined = "";
      for (const piece of this.pieces) this.joined += piece.text;
    }
    return this.joined;
  }

  get isKnown(): boolean {
    return (this.certain ??= this.pieces.every((piece) => piece.text !== HOLE && !piece.guard?.when.length));
  }
}

export type Method = (args: readonly Data[]) => Data;

/** What sets one of Helm's own objects, such as `.Files`, apart from a plain map. */
export interface GoType {
  readonly name: string;
  /** Reading a field that it lacks is an error. */
  readonly isStruct?: boolean;
  readonly methods?: ReadonlyMap<string, Method>;
  /** For a map whose members have one type: what a missing key gives. */
  readonly zero?: Data;
  /** How it prints. */
  readonly text?: () => Data;
  /** What `toYaml` and `toJson` write for it. */
  readonly encoded?: () => Data;
}

export const MAP_OF_STRINGS: GoType = { name: "map[string]string", zero: "" };

export class Dict extends Map<string, Data> {
  /** It may have other keys too. */
  isOpen = false;
  type: GoType | undefined;
  /** The user's nulls that deleted a default, to blame when a template misses it. */
  deleted: Map<string, Data> | undefined;
  /** The conditions under which a template made it. A change under further conditions is not certain. */
  madeUnder = 0;
  /** The keys that it may lack after all. Their values are unknown. */
  doubtful: Set<string> | undefined;

  doubt(key: string): void {
    (this.doubtful ??= new Set()).add(key);
  }

  /** Its keys are just the listed ones. */
  get isExact(): boolean {
    return !this.isOpen && !this.doubtful?.size;
  }

  /** Nothing if that is not known. */
  certainlyHas(key: string): boolean | undefined {
    if (this.has(key)) return this.doubtful?.has(key) ? undefined : true;
    return this.isOpen ? undefined : false;
  }

  /** The member, or an unknown if it may have one that is not listed. */
  member(key: string): Data {
    const found = this.get(key);
    if (found !== undefined) return found;
    return this.isOpen ? new Unknown() : (this.deleted?.get(key) ?? this.type?.zero ?? null);
  }

  /** Takes over one member of another map, with any doubt about it. */
  adopt(from: Dict, key: string, data: Data = from.get(key)): void {
    if (from.doubtful?.has(key) && !this.certainlyHas(key)) this.doubt(key);
    else this.doubtful?.delete(key);
    this.set(key, data);
  }
}

export function dict(members: Readonly<Record<string, Data>>, type?: GoType): Dict {
  const made = new Dict(Object.entries(members));
  made.type = type;
  return made;
}

/** What a template needs in the place of the data that it gets. */
export interface Mismatch {
  readonly needs: "string" | "list" | "map" | "whole number" | "boolean";
  readonly isMissing: boolean;
}

/** A template stops here, as it would in Helm. The message holds no secret. */
export class TemplateFailure extends Error {
  /** The executor fills these in. */
  at: Range | undefined;
  guard: Guard | undefined;
  /** For `required`: the keys of the value that it asks for. */
  wanted: readonly string[] | undefined;

  constructor(
    message: string,
    /** The data that is at fault. */
    readonly culprit?: Data,
    /** "refusal": the chart itself says no, with `required` or `fail`. */
    readonly kind: "refusal" | "shape" | "other" = "other",
    readonly mismatch?: Mismatch,
  ) {
    super(message);
  }
}
