import { allOf } from "../../values/conditions.js";
import { copyWith } from "../../values/copy.js";
import { joinMarks, marked } from "../../values/marks.js";
import type { Marks, UnknownValue, Value } from "../../values/value.js";
import { type Data, Dict, type Guard, Text, Traced, Unknown } from "./data.js";

const collectionSources = new WeakMap<Dict | Data[], Value>();

export function withSource<T extends Dict | Data[]>(collection: T, source: Value | undefined): T {
  if (source) collectionSources.set(collection, source);
  return collection;
}

/** The user's value that the data is, or was first made from. */
export function sourceOf(data: Data): Value | undefined {
  if (typeof data !== "object" || data === null) return undefined;
  if (data instanceof Traced || data instanceof Unknown) return data.source;
  if (data instanceof Text) return data.pieces.find(({ source }) => source?.at)?.source;
  return collectionSources.get(data);
}

/** With `deep`, the marks of everything inside it too. */
export function marksOf(data: Data, deep = false, seen?: Set<Data>): Marks | undefined {
  if (typeof data !== "object" || data === null) return undefined;
  let marks: Marks | undefined;
  if (data instanceof Text) {
    for (const { source, guard } of data.pieces) marks = joinMarks(marks, joinMarks(source?.marks, guard?.marks));
    return marks;
  }
  const source = sourceOf(data);
  marks = source && "shape" in source ? joinMarks(source.marks, source.shape) : source?.marks;
  if (deep && (data instanceof Dict || Array.isArray(data)) && !seen?.has(data)) {
    const visited = (seen ?? new Set()).add(data);
    for (const member of data.values()) marks = joinMarks(marks, marksOf(member, true, visited));
  }
  return marks;
}

/** What a result that is computed from `operands` leads back to. */
export function traceOf(operands: readonly Data[], deep = false): Value | undefined {
  let source: Value | undefined;
  let marks: Marks | undefined;
  for (const operand of operands) {
    if (typeof operand !== "object") continue;
    // The data comes last in a pipeline.
    const own = sourceOf(operand);
    if (own?.at) source = own;
    marks = joinMarks(marks, marksOf(operand, deep));
  }
  return marks ? marked(source ?? { kind: "null" }, marks) : source;
}

export function unknownFrom(operands: readonly Data[], type?: UnknownValue["type"]): Unknown {
  const trace = traceOf(operands, true);
  return new Unknown({ kind: "unknown", type, at: trace?.at, marks: trace?.marks });
}

/** Gives fresh data a source. The members of a collection get it too. */
export function traced(data: Data, source: Value | undefined): Data {
  if (!source) return data;
  if (typeof data === "string") return new Text([{ text: data, at: undefined, source, guard: undefined }]);
  if (typeof data !== "object" || data === null) return new Traced(data, source);
  if (Array.isArray(data)) {
    return withSource(
      data.map((item) => traced(item, source)),
      source,
    );
  }
  if (data instanceof Dict) for (const [key, member] of data) data.set(key, traced(member, source));
  return data instanceof Dict ? withSource(data, source) : withMarks(data, source.marks);
}

/** A choice that a secret makes does not make the chosen data secret. */
export function assumedPart(marks: Marks | undefined): Marks | undefined {
  if (!marks?.assumed.length) return undefined;
  return marks.sensitive ? { sensitive: false, assumed: marks.assumed } : marks;
}

/** The same data, resting on `marks` too. A map or list stays as it is, since others may hold it. */
export function withMarks(data: Data, marks: Marks | undefined): Data {
  if (!marks || data instanceof Dict || Array.isArray(data)) return data;
  if (data instanceof Traced) return new Traced(data.data, marked(data.source, marks), data.isInt64);
  if (data instanceof Unknown) return new Unknown(marked(data.source, marks), data.truth, data.condition);
  const bare: Value = { kind: "null", marks };
  if (!(data instanceof Text) || data.pieces.length === 0) return traced(data instanceof Text ? "" : data, bare);
  return new Text(data.pieces.map((piece) => ({ ...piece, source: marked(piece.source ?? bare, marks) })));
}

/** The source of a map's key, for a finding that is about the key. */
export function keySourceOf(member: Data): Value | undefined {
  const source = sourceOf(member);
  return source?.key && copyWith<Value>({ kind: "null" }, { at: source.key, marks: assumedPart(source.marks) });
}

export function bothGuards(outer: Guard | undefined, inner: Guard | undefined): Guard | undefined {
  if (!outer || !inner) return outer ?? inner;
  return {
    when: allOf(outer.when, inner.when),
    marks: joinMarks(outer.marks, inner.marks),
    switches: [...new Set([...outer.switches, ...inner.switches])],
    repeats: outer.repeats || inner.repeats,
  };
}
