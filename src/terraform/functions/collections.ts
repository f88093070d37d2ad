import { commonTypeOf } from "../../values/common-type.js";
import { convert, toPrimitive } from "../../values/convert.js";
import { copyWith } from "../../values/copy.js";
import { equals } from "../../values/equality.js";
import { deepMarks, joinMarks, marked } from "../../values/marks.js";
import { withoutRepeats } from "../../values/sets.js";
import { conditionOn, eitherOrBoth, symbolOf } from "../../values/symbols.js";
import { negated, unnamedCondition } from "../../values/conditions.js";
import { ANY } from "../../values/types.js";
import {
  bool,
  checkSize,
  compareStrings,
  type Condition,
  isPrimitive,
  isWhollyKnown,
  list,
  type ListValue,
  type Marks,
  NULL,
  number,
  sizeOf,
  string,
  type Value,
} from "../../values/value.js";
import { applyBinary } from "../evaluate/operators.js";
import { alternativesOf, holds, onlyWhen } from "./alternatives.js";
import { type Arguments, type Builtin, fail, type Family, itemsOf, textOf } from "./builtin.js";
import { graphemes } from "./graphemes.js";

/** Gathers the members of several lists, some of which may be unknown or conditional. */
class ListBuilder {
  private readonly items: Value[] = [];
  private size = 0;
  private open = false;
  private shape: Marks | undefined;

  add(item: Value, when: readonly Condition[]): void {
    this.size = checkSize(this.size + sizeOf(item));
    this.items.push(onlyWhen(item, when));
  }

  /** Notes what a source of members rests on, and whether it may hold more than it shows. */
  drawFrom(source: Value): readonly Value[] {
    this.open ||= source.kind !== "list" || source.extent === "open";
    this.shape = joinMarks(this.shape, joinMarks(source.marks, source.kind === "list" ? source.shape : undefined));
    return source.kind === "list" ? itemsOf(source) : [];
  }

  build(): ListValue {
    return copyWith(list(this.items, "tuple", this.open), { shape: this.shape });
  }
}

function concat(args: Arguments): Value {
  const builder = new ListBuilder();
  for (const arg of args.all) {
    for (const { value, when } of alternativesOf(arg, [])) {
      const usable = value.kind === "unknown" || (value.kind === "list" && value.flavor !== "set");
      if (!usable && when.length === 0) fail("each argument must be a list or a tuple");
      for (const item of builder.drawFrom(value)) builder.add(item, when);
    }
  }
  const result = builder.build();
  // Lists come to share one type; with a tuple among them, every member keeps its own.
  const type = args.all.every((arg) => arg.kind !== "list" || arg.flavor === "list")
    ? commonTypeOf(args.all)
    : undefined;
  if (type?.kind === "unseen") return convert(result, { kind: "list", element: type });
  return type?.kind === "list" && args.all.every((arg) => arg.kind === "list") ? convert(result, type) : result;
}

function mayBeList(value: Value): boolean {
  if (value.kind !== "unknown") return value.kind === "list";
  return value.choice ? mayBeList(value.choice.whenTrue) || mayBeList(value.choice.whenFalse) : !value.type;
}

function flatten(args: Arguments): Value | undefined {
  const top = args.value(0);
  if (top.kind === "unknown" && !top.choice) return undefined;
  if (!mayBeList(top)) fail("the argument is not a list");
  const builder = new ListBuilder();
  const visit = (member: Value, outer: readonly Condition[]): void => {
    if (!mayBeList(member)) return builder.add(member, outer);
    for (const { value, when } of alternativesOf(member, [...outer, ...(member.when ?? [])])) {
      if (mayBeList(value)) for (const item of builder.drawFrom(value)) visit(item, when);
      else builder.add(value, when);
    }
  };
  visit(copyWith(top, { when: undefined }), []);
  return builder.build();
}

function isBlank(value: Value): Value {
  const isNull = applyBinary("==", value, NULL);
  return applyBinary("||", isNull, applyBinary("==", value, string("")));
}

function coalesce(args: Arguments): Value | undefined {
  const type = commonTypeOf(args.all) ?? fail("all arguments must have one type");
  const from = (index: number): Value | undefined => {
    const arg = args.all[index];
    if (!arg) return undefined;
    const value = convert(arg, type);
    const blank = isBlank(value);
    if (blank.kind === "bool" && !blank.value) return value;
    const next = from(index + 1);
    if (blank.kind === "bool") return next && marked(next, value.marks);
    // With nothing to fall back on, it is this one or the plan fails.
    return next ? eitherOrBoth(blank, next, value) : value;
  };
  return from(0) ?? fail("every argument is null or empty");
}

function coalescelist(args: Arguments): Value | undefined {
  if (
    args.all.some((arg) => isPrimitive(arg) || arg.kind === "object" || (arg.kind === "list" && arg.flavor === "set"))
  ) {
    fail("each argument must be a list or a tuple");
  }
  let marks: Marks | undefined;
  for (const [index, arg] of args.all.entries()) {
    if (arg.kind !== "null") {
      const candidate = args.sequence(index);

      if (candidate.items.some((item) => !item.when)) return marked(candidate, marks);
      if (candidate.extent !== "exact") return undefined;
      marks = joinMarks(marks, candidate.shape);
    }
    marks = joinMarks(marks, arg.marks);
  }
  return fail("every argument is empty");
}

function compact(args: Arguments): Value {
  const source = args.sequence(0);
  const kept = itemsOf(source).flatMap((item) => {
    const text = toPrimitive(item, "string");
    const blank = isBlank(text);
    if (blank.kind === "bool") return blank.value ? [] : [text];
    const condition = conditionOn(blank);
    return [onlyWhen(text, [condition ? negated(condition) : unnamedCondition()])];
  });
  return convert(copyWith(list(kept, "list", source.extent === "open"), { shape: deepMarks(source) }), {
    kind: "list",
    element: { kind: "string" },
  });
}

function contains(args: Arguments): Value | undefined {
  const source = args.sequence(0);
  const wanted = args.nullable(1);
  if (wanted.kind === "null") return undefined;
  let certain = source.extent !== "open";
  for (const item of source.items) {
    const answer = equals(item, wanted);
    if (answer && !item.when) return bool(true);
    if (answer !== false) certain = false;
  }
  return certain ? bool(false) : undefined;
}

function distinct(args: Arguments): Value {
  const source = convert(args.sequence(0), { kind: "list", element: ANY });
  if (source.kind !== "list") return source;
  let doubt = source.extent === "open";
  const items = withoutRepeats(itemsOf(source)).map((item, index) => {
    doubt ||= !isWhollyKnown(item) || item.when !== undefined;
    return doubt && (index > 0 || source.extent === "open") ? onlyWhen(item, [unnamedCondition()]) : item;
  });
  return copyWith(list(items, "list", source.extent === "open"), { shape: deepMarks(source) });
}

function length(args: Arguments): Value | undefined {
  const value = args.value(0);
  if (value.kind === "unknown") return undefined;
  if (value.kind === "string") return marked(number(graphemes(value.value).length), value.marks);
  if (value.kind !== "list" && value.kind !== "object") return fail("the argument is not a string or a collection");
  if (value.extent !== "exact") return undefined;
  const count = value.kind === "list" ? value.items.length : value.entries.size;
  return marked(number(count), joinMarks(value.marks, value.shape));
}

/** A member of a resource's attribute stays a read of that resource. */
function asRead({ read }: Value, item: Value, index: number): Value {
  return read ? copyWith(item, { from: item, read: { ...read, path: [...read.path, String(index)] } }) : item;
}

function one(args: Arguments): Value | undefined {
  const { items, extent } = args.sequence(0);
  const [first] = items;
  if (extent === "exact")
    return items.length > 1 ? fail("the list has more than one member") : asRead(args.value(0), first ?? NULL, 0);
  if (extent === "open" || items.length > 1 || !first?.when) return undefined;
  return eitherOrBoth(holds(first.when), copyWith(first, { when: undefined }), NULL);
}

function slice(args: Arguments): Value {
  const items = args.positions(0);
  const [start, end] = [args.integer(1), args.integer(2)];
  if (start < 0 || end > items.length || start > end) fail("an index is out of range");
  return list(items.slice(start, end), args.sequence(0).flavor);
}

function chunklist(args: Arguments): Value {
  const items = args.elements(0);
  const size = args.integer(1) || items.length;
  if (size < 0) fail("the size is negative");
  const chunks: Value[] = [];
  for (let start = 0; start < items.length; start += size) chunks.push(list(items.slice(start, start + size), "list"));
  return list(chunks, "list");
}

function matchkeys(args: Arguments): Value | undefined {
  const [values, keys, wanted] = [args.elements(0), args.elements(1), args.elements(2)];
  if (values.length !== keys.length) fail("the keys and the values differ in number");
  const type = commonTypeOf([...keys, ...wanted]) ?? fail("the keys and the search set differ in type");
  if (![...keys, ...wanted].every(isWhollyKnown)) return undefined;
  const nameOf = (key: Value): string | undefined => symbolOf(convert(key, type));
  const names = new Set(wanted.map(nameOf));
  const matching = values.filter((_, index) => names.has(nameOf(keys[index] ?? NULL)));
  return convert(list(matching, "list"), { kind: "list", element: commonTypeOf(values) ?? ANY });
}

function truthOfAll(operator: "&&" | "||"): Builtin {
  return {
    arity: [1, 1],
    returns: "bool",
    run(args) {
      const source = args.sequence(0);
      const decisive = operator === "||";
      let certain = source.extent !== "open";
      for (const item of source.items.map((member) => toPrimitive(member, "bool"))) {
        const truth = item.kind === "unknown" ? undefined : item.kind === "bool" && item.value;
        if (truth === decisive && !item.when) return bool(decisive);
        if (truth !== !decisive) certain = false;
      }
      return certain ? bool(!decisive) : undefined;
    },
  };
}

export const COLLECTIONS: Family = {
  alltrue: truthOfAll("&&"),
  anytrue: truthOfAll("||"),
  chunklist: { arity: [2, 2], marks: "rearranges", run: chunklist },
  coalesce: { arity: [1, Infinity], marks: "selects", run: coalesce },
  coalescelist: { arity: [1, Infinity], marks: "selects", run: coalescelist },
  compact: { arity: [1, 1], marks: "rearranges", run: compact },
  concat: { arity: [1, Infinity], marks: "rearranges", run: concat },
  contains: { arity: [2, 2], returns: "bool", run: contains },
  distinct: { arity: [1, 1], marks: "rearranges", run: distinct },
  element: {
    arity: [2, 2],
    marks: "selects",
    run(args) {
      const { items, marks } = args.ordered(0);
      const index = ((args.integer(1) % items.length) + items.length) % items.length;
      const item = marked(items[index] ?? fail("the list is empty"), marks);
      return marked(asRead(args.value(0), item, index), args.value(1).marks);
    },
  },
  flatten: { arity: [1, 1], marks: "rearranges", run: flatten },
  index: {
    arity: [2, 2],
    returns: "number",
    run(args) {
      if (args.nullable(1).kind === "null") return undefined;
      for (const [position, item] of args.positions(0).entries()) {
        const answer = equals(item, args.value(1));
        if (answer !== false) return answer && number(position);
      }
      return fail("the item is not in the list");
    },
  },
  length: { arity: [1, 1], returns: "number", marks: "manages", run: length },
  matchkeys: { arity: [3, 3], run: matchkeys },
  one: { arity: [1, 1], marks: "selects", run: one },
  reverse: {
    arity: [1, 1],
    marks: "rearranges",
    run(args) {
      const source = args.sequence(0);
      if (source.extent !== "exact") return undefined;
      return list(itemsOf(source).toReversed(), source.flavor === "tuple" ? "tuple" : "list");
    },
  },
  slice: { arity: [3, 3], run: slice },
  sort: {
    arity: [1, 1],
    run(args) {
      const items = args.elements(0, { kind: "string" }).map((item) => ({ item, text: textOf(item) }));
      return list(
        items.sort((a, b) => compareStrings(a.text, b.text)).map(({ item }) => item),
        "list",
      );
    },
  },
};
