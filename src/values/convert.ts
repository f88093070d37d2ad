import { commonTypeOf, memberTypes } from "./common-type.js";
import { copyWith } from "./copy.js";
import { joinMarks, marked } from "./marks.js";
import { parseNumber } from "./numbers.js";
import { setOf } from "./sets.js";
import { derived, either, mapChoice, shortSymbol } from "./symbols.js";
import type { Type } from "./types.js";
import {
  bool,
  EvaluationError,
  isPrimitive,
  list,
  type ListValue,
  NULL,
  object,
  type ObjectValue,
  primitiveText,
  string,
  type UnknownValue,
  type Value,
} from "./value.js";

type PrimitiveType = "string" | "number" | "bool";
type Collection = ListValue | ObjectValue;

/** `replacement` in the place of `original`, with its provenance. */
export function inPlaceOf<T extends Value>(original: Value, replacement: T): T {
  const { at, key, from, call, read, when } = original;
  const marks = joinMarks(original.marks, replacement.marks);
  return copyWith(replacement, {
    at: at ?? replacement.at,
    key,
    from,
    call,
    read: read ?? replacement.read,
    when,
    marks,
  });
}

/** The unknown in the place of an error, for one side of a choice: Terraform may take the other. */
export function unlessItFails(compute: () => Value): Value {
  try {
    return compute();
  } catch (error) {
    if (error instanceof EvaluationError) return { kind: "unknown", reason: error.message };
    throw error;
  }
}

function convertChoice(value: UnknownValue, type: Type): Value {
  let changed = false;
  const result = mapChoice(value, (side) => {
    const converted = unlessItFails(() => convert(side, type));
    changed ||= converted !== side;
    return converted;
  });
  return changed ? inPlaceOf(value, result) : value;
}

export function toPrimitive(value: Value, type: PrimitiveType): Value {
  if (value.kind === type || value.kind === "null") return value;
  if (value.kind === "unknown") {
    if (value.type === type) return value;
    const result = value.choice ? convertChoice(value, { kind: type }) : value;
    return result.kind === "unknown" ? copyWith(result, { type, parts: undefined }) : result;
  }
  if (type === "string" && isPrimitive(value)) return inPlaceOf(value, string(primitiveText(value)));
  if (value.kind === "string") {
    if (type === "number") return inPlaceOf(value, parseNumber(value.value));
    if (value.value === "true" || value.value === "1") return inPlaceOf(value, bool(true));
    if (value.value === "false" || value.value === "0") return inPlaceOf(value, bool(false));
  }
  throw mismatch(value, type);
}

function mismatch(value: Value, wanted: string): EvaluationError {
  return new EvaluationError(`a value of type ${"flavor" in value ? value.flavor : value.kind} is no valid ${wanted}`);
}

/** Converts as Terraform does for a variable. The same object comes back when nothing changes. */
export function convert(value: Value, type: Type): Value {
  if (type.kind === "any" || value.kind === "null") return value;
  if (type.kind === "string" || type.kind === "number" || type.kind === "bool") return toPrimitive(value, type.kind);
  if (type.kind === "unseen") return besideUnseen(value, type.symbol);
  if (value.kind === "unknown") return value.choice ? convertChoice(value, type) : value;
  if (value.kind === "list" && type.kind === "tuple") return toTuple(value, type.items);
  if (value.kind === "list" && (type.kind === "list" || type.kind === "set"))
    return toList(value, type.kind, type.element);
  if (value.kind === "object" && type.kind === "map") return toMap(value, type.element);
  if (value.kind === "object" && type.kind === "object") return toObject(value, type);
  throw mismatch(value, type.kind);
}

/** A number or bool becomes a string if the unknown that it must agree with is one. */
function besideUnseen(value: Value, symbol: string | undefined): Value {
  if (value.kind === "unknown" && value.type !== "string") {
    if (value.choice) return convertChoice(value, { kind: "unseen", symbol });
    return value.type ? copyWith(value, { type: undefined }) : value;
  }
  if (value.kind !== "number" && value.kind !== "bool") return value;
  const isString: UnknownValue = { kind: "unknown", symbol: symbol && shortSymbol(`isstring(${symbol})`) };
  const side = copyWith(value, { when: undefined });
  return inPlaceOf(value, either(isString, toPrimitive(side, "string"), side));
}

function holdsAny(type: Type): boolean {
  return type.kind === "any" || memberTypes(type).some(holdsAny);
}

function convertMember(member: Value, type: Type): Value {
  if (!member.when) return convert(member, type);
  return copyWith(
    unlessItFails(() => convert(member, type)),
    { when: member.when },
  );
}

/** The members of one collection share a type, even where the constraint leaves it free. */
function toElements(members: readonly Value[], element: Type): Value[] {
  const converted = members.map((member) => convertMember(member, element));
  if (converted.length < 2 || !holdsAny(element)) return converted;
  const common = commonTypeOf(converted);
  if (common) return converted.map((member) => convertMember(member, common));
  if (converted.some((member) => member.when)) return converted;
  throw new EvaluationError("the members of a collection must have one type");
}

function same(a: readonly Value[], b: readonly Value[]): boolean {
  return a.length === b.length && a.every((item, index) => item === b[index]);
}

function rebuilt(original: Collection, result: Collection): Collection {
  const shape = joinMarks(original.shape, result.shape);
  return inPlaceOf(original, copyWith(result, { shape, symbol: result.symbol ?? original.symbol }));
}

/** An empty collection has no members to show its type, so it carries it. */
function emptied(value: Collection, flavor: "list" | "set" | "map", wanted: Type): Collection {
  const element = wanted.kind === "any" ? value.element : wanted;
  return value.flavor === flavor && value.element === element ? value : copyWith(value, { flavor, element });
}

function toList(value: ListValue, flavor: "list" | "set", element: Type): Value {
  if (value.size === 1 && value.extent === "exact") return emptied(value, flavor, element);
  const items = toElements(value.items, element);
  if (value.flavor === flavor && same(items, value.items)) return value;
  const open = value.extent === "open";
  if (flavor === "list") return rebuilt(value, list(items, flavor, open));
  const set = setOf(items, open);
  if (value.extent === "exact") return rebuilt(value, set);
  return copyWith(rebuilt(value, set), { symbol: derived([value], ([symbol]) => `toset(${symbol})`).symbol });
}

function toTuple(value: ListValue, types: readonly Type[]): Value {
  if (value.extent !== "exact") return value;
  if (value.items.length !== types.length) throw new EvaluationError(`a tuple of ${types.length} is required`);
  const items = types.map((type, index) => convert(value.items[index] ?? NULL, type));
  return value.flavor === "tuple" && same(items, value.items) ? value : rebuilt(value, list(items));
}

function toMap(value: ObjectValue, element: Type): Value {
  if (value.size === 1 && value.extent === "exact") return emptied(value, "map", element);
  const members = [...value.entries.values()];
  const converted = toElements(members, element);
  if (value.flavor === "map" && same(converted, members)) return value;
  const entries = new Map([...value.entries.keys()].map((key, index) => [key, converted[index] ?? NULL]));
  return rebuilt(value, object(entries, "map", value.extent === "open"));
}

function toObject(value: ObjectValue, type: Extract<Type, { kind: "object" }>): Value {
  const entries = new Map<string, Value>();
  let changed = value.flavor !== "object" || value.extent !== "exact" || value.entries.size !== type.attributes.size;
  for (const [name, { type: attributeType, optional, fallback }] of type.attributes) {
    const given = value.entries.get(name);
    let member: Value;
    if (given?.when || (!given && value.extent === "open")) {
      const term = { kind: "member", operands: [value, string(name)] } as const;
      member = copyWith(
        derived([value], ([symbol]) => `${symbol}.${name}`),
        { term },
      );
    } else if (given && (given.kind !== "null" || !fallback)) {
      member = fallback ? orFallback(given, fallback) : given;
    } else if (optional) {
      member = marked(fallback ?? NULL, given ? given.marks : value.shape);
    } else {
      throw new EvaluationError(`the attribute "${name}" is required`);
    }
    member = convert(member, attributeType);
    changed ||= member !== given;
    entries.set(name, member);
  }
  return changed ? inPlaceOf(value, object(entries)) : value;
}

function orFallback(value: Value, fallback: Value): Value {
  if (value.kind === "null") return marked(fallback, value.marks);
  if (value.kind !== "unknown" || !value.choice) return value;
  return inPlaceOf(
    value,
    mapChoice(value, (side) => orFallback(side, fallback)),
  );
}
