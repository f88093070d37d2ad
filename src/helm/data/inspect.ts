import { LimitError, LIMITS } from "../../support/limits.js";
import { compareStrings } from "../../values/value.js";
import { type Data, Dict, HOLE, type Known, type Mismatch, TemplateFailure, Text, Traced, Unknown } from "./data.js";
import { unknownFrom } from "./trace.js";

/** The data without its source. */
export function plain(data: Data): Known | Unknown {
  if (typeof data !== "object") return data;
  if (data instanceof Traced) return data.data;
  if (data instanceof Text) return data.isKnown ? data.text : unknownFrom([data], "string");
  return data;
}

export function isNil(data: Data): boolean {
  const known = data instanceof Traced ? data.data : data;
  return known === null || known === undefined;
}

/** Whether `if` takes it as true; nothing if that is not known. */
export function truthOf(data: Data): boolean | undefined {
  if (typeof data !== "object" || data === null) return Boolean(data);
  if (data instanceof Traced) return Boolean(data.data);
  if (data instanceof Unknown) return data.truth;
  if (data instanceof Dict) return data.size > (data.doubtful?.size ?? 0) || data.type?.isStruct || (data.isExact ? false : undefined);
  if (!(data instanceof Text)) return data.length > 0;
  if (data.pieces.some(({ text, guard }) => text !== "" && text !== HOLE && !guard?.when.length)) return true;
  return data.text === "" ? false : undefined;
}

export function checkDepth(depth: number): number {
  // A template can put a map inside itself.
  if (depth > LIMITS.nesting) throw new LimitError("the depth of a chart's value", LIMITS.nesting);
  return depth;
}

let visits = 0;

/** Counts a step of a walk that starts at depth 0. A list that holds another twice, and so on, is small but endless to walk. */
export function visit(depth: number): void {
  visits = checkDepth(depth) === 0 ? 0 : visits + 1;
  if (visits > LIMITS.valueSize) throw new LimitError("the size of a chart's value", LIMITS.valueSize);
}

export function isWhollyKnown(data: Data, depth = 0): boolean {
  visit(depth);
  if (data instanceof Text) return data.isKnown;
  if (Array.isArray(data)) return data.every((item) => isWhollyKnown(item, depth + 1));
  if (data instanceof Dict) return !data.isOpen && [...data.values()].every((item) => isWhollyKnown(item, depth + 1));
  return !(data instanceof Unknown);
}

export function sortedKeys(map: Dict): string[] {
  return [...map.keys()].sort(compareStrings);
}

/** As Go's `reflect.DeepEqual`; nothing if that is not known. */
export function areEqual(left: Data, right: Data, depth = 0): boolean | undefined {
  visit(depth);
  const [a, b] = [plain(left) ?? null, plain(right) ?? null];
  if (a instanceof Unknown || b instanceof Unknown) return undefined;
  let pairs: (readonly [Data, Data])[];
  if (Array.isArray(a) && Array.isArray(b)) {
    if (a.length !== b.length) return false;
    pairs = a.map((item, index) => [item, b[index]]);
  } else if (a instanceof Dict && b instanceof Dict) {
    if (!a.isExact || !b.isExact) return undefined;
    if (a.size !== b.size || [...a.keys()].some((key) => !b.has(key))) return false;
    pairs = [...a].map(([key, item]) => [item, b.get(key)]);
  } else return a === b;
  const verdicts = pairs.map(([one, other]) => areEqual(one, other, depth + 1));
  return verdicts.includes(false) ? false : verdicts.includes(undefined) ? undefined : true;
}

/** In the words of a values file. */
export function shapeOf(data: Known): string {
  if (data === null || data === undefined) return "nothing";
  if (typeof data === "object") return Array.isArray(data) ? "a list" : "a map";
  return typeof data === "bigint" ? "a whole number" : `a ${typeof data}`;
}

export function wrongShape(needs: Mismatch["needs"], data: Data, needed = `a ${needs}`): TemplateFailure {
  const known = plain(data);
  const given = known instanceof Unknown ? "a string" : shapeOf(known);
  return new TemplateFailure(`needs ${needed}, and gets ${given}`, data, "shape", { needs, isMissing: known === null || known === undefined });
}
