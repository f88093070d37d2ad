import { toPrimitive } from "./convert.js";
import { copyOf, copyWith } from "./copy.js";
import { deepMarks, joinMarks, marked, shapeMarks } from "./marks.js";
import { conditionOn, derived, either, mapChoice } from "./symbols.js";
import { unnamedCondition } from "./conditions.js";
import {
  type Condition,
  EvaluationError,
  isPrimitive,
  type ListValue,
  number,
  type ObjectValue,
  primitiveText,
  sortedEntries,
  string,
  unknown,
  type UnknownValue,
  type Value,
} from "./value.js";

const PLAIN_NAME = /^[A-Za-z_][\w-]*$/;

function readSymbol({ read }: Value): string | undefined {
  // Instances whose keys are merely unknown share an address.
  return read && !read.address.includes("[?]") ? [read.address, ...read.path].join(".") : undefined;
}

function unknownMember(collection: Value, key: Value): UnknownValue {
  const name = isPrimitive(key) ? primitiveText(key) : "";
  // The members that are listed say nothing about this one, so their marks stay behind.
  const whole: Value =
    "extent" in collection && collection.extent !== "exact"
      ? { kind: "unknown", symbol: collection.symbol ?? readSymbol(collection), marks: shapeMarks(collection) }
      : collection;
  const found = derived([whole, key], ([of, index]) => (PLAIN_NAME.test(name) ? `${of}.${name}` : `${of}[${index}]`));
  return Object.assign(found, { term: { kind: "member", operands: [collection, key] } });
}

function listMember(collection: ListValue, key: Value): Value {
  if (collection.flavor === "set") throw new EvaluationError("the members of a set have no index");
  const index = toPrimitive(key, "number");
  if (index.kind !== "number" || collection.extent !== "exact") {
    // A lone member that may be missing is the first one, or the read fails.
    const [only, ...others] = collection.items;
    const isOnly = only && others.length === 0 && collection.extent === "bounded";
    return isOnly && index.kind === "number" && index.value === 0 ? only : unknownMember(collection, index);
  }
  const found = collection.items[index.value];
  if (!found) throw new EvaluationError("the index is outside the list");
  return marked(found, collection.shape);
}

function objectMember(collection: ObjectValue, key: Value): Value {
  const name = toPrimitive(key, "string");
  const found = name.kind === "string" ? collection.entries.get(name.value) : undefined;
  // Where a member may be missing from an open object, an unlisted one may have its key.
  if (found?.when && collection.extent === "open")
    return either(unknown(), copyWith(found, { when: undefined }), unknownMember(collection, name));
  if (found) return found;
  if (name.kind !== "string" || collection.extent === "open") return unknownMember(collection, name);
  throw new EvaluationError("the object has no such key");
}

/** Whether reading this key cannot fail, whatever the unknown parts turn out to be. */
export function certainlyHas(collection: Value, key: Value): boolean {
  if (!isPrimitive(key)) return false;
  if (collection.kind === "list") return collection.extent === "exact";
  const found = collection.kind === "object" ? collection.entries.get(primitiveText(key)) : undefined;
  return found !== undefined && !found.when;
}

/** `collection[key]`, given that it succeeds. */
export function member(collection: Value, key: Value): Value {
  if (key.kind === "null") throw new EvaluationError("null cannot be a key");
  let found: Value;
  if (collection.kind === "list") found = listMember(collection, key);
  else if (collection.kind === "object") found = objectMember(collection, key);
  else if (collection.kind !== "unknown") throw new EvaluationError(`a ${collection.kind} has no members`);
  else if (collection.choice) found = mapChoice(collection, (side) => memberOrUnknown(side, key));
  else found = unknownMember(collection, key);
  const read =
    collection.read && isPrimitive(key)
      ? {
          address: collection.read.address,
          path: [...collection.read.path, primitiveText(key)],
        }
      : found.read;
  const marks = joinMarks(found.marks, joinMarks(collection.marks, key.marks));
  if (read === found.read && marks === found.marks && !found.when) return found;
  const copy = copyOf(found);
  // The resource's own reference stays behind in `from`, so that a read of a read leads to both.
  if (read !== found.read) copy.from = found;
  copy.read = read;
  copy.marks = marks;
  copy.when = undefined;
  return copy;
}

function memberOrUnknown(collection: Value, key: Value): Value {
  try {
    return member(collection, key);
  } catch (error) {
    if (!(error instanceof EvaluationError)) throw error;
    return { kind: "unknown", reason: error.message, marks: deepMarks(collection) };
  }
}

/** One round of a `for`, a `dynamic` block or `for_each`. */
export interface Element {
  readonly key: Value;
  readonly value: Value;
  /** It takes place only when all of these hold. */
  readonly when: readonly Condition[] | undefined;
}

/** The members that are listed, in Terraform's order. An open collection has others too. */
export function elementsOf(collection: ListValue | ObjectValue): Element[] {
  const inherit = (value: Value): Value =>
    marked(value.when ? copyWith(value, { when: undefined }) : value, collection.marks);
  if (collection.kind === "object") {
    return sortedEntries(collection).map(([name, value]) => ({
      key: copyWith(string(name), { at: value.key, marks: joinMarks(collection.marks, keyMarks(collection, value)) }),
      value: inherit(value),
      when: value.when,
    }));
  }
  const marks = shapeMarks(collection);
  return collection.items.map((item, index) => {
    const value = inherit(item);
    const position: Value = collection.extent === "exact" ? number(index) : { kind: "unknown", type: "number" };
    return { key: collection.flavor === "set" ? value : marked(position, marks), value, when: item.when };
  });
}

/** Where the choice of keys is assumed, a key rests on that just as its member does. */
function keyMarks(collection: ObjectValue, value: Value): Value["marks"] {
  return collection.shape && value.marks ? collection.shape : undefined;
}

/**
 * Stands for any member of a collection that is not known. `loop` tells one loop from another, so that two
 * loops over the same collection, one inside the other, are not taken to be at the same member.
 */
export function anyElement(collection: Value, loop: string): Element {
  const whole: Value =
    collection.kind === "unknown"
      ? collection
      : { kind: "unknown", symbol: "symbol" in collection ? collection.symbol : undefined, marks: collection.marks };
  const value = derived([whole], ([of]) => `${of}[${loop}]`);
  const key = derived([whole], ([of]) => `key(${of}[${loop}])`);
  return { key, value, when: [conditionOn(value) ?? unnamedCondition()] };
}
