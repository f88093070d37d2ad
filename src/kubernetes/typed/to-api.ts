import { copyOf, copyWith } from "../../values/copy.js";
import { isAssumed, joinMarks, shapeMarks } from "../../values/marks.js";
import { bothConditions, isAmong, negated, unnamedCondition } from "../../values/conditions.js";
import {
  type Condition,
  isPrimitive,
  type ListValue,
  type Marks,
  NULL,
  object,
  type ObjectValue,
  string,
  type Value,
} from "../../values/value.js";
import { asBlockList, convertedMembers, namesToRead, withEntries, withItems } from "./collections.js";
import { convertedScalar, defaultOf, withSides } from "./scalars.js";
import type { Field, Fields, TypedSchema } from "./schema.js";

function isEmpty(value: Value): boolean {
  if (value.kind === "list") return value.extent === "exact" && value.items.length === 0;
  return value.kind === "object" && value.extent === "exact" && value.entries.size === 0;
}

function sentScalar(field: Field, written: Value | undefined): Value | undefined {
  const conversion = field.conversion ?? field.type ?? "string";
  if (!written || written.kind === "null") {
    const fallback = defaultOf(field);
    // A default of false or 0 says no more than its absence does.
    return fallback?.value ? convertedScalar(fallback, conversion) : undefined;
  }
  if (written.kind === "string" && written.value === "") return undefined;
  const sides = conversion === "base64" ? written : withSides(written, (side) => sentScalar(field, side));
  const value = sides === written ? convertedScalar(written, conversion) : sides;
  return field.dropsZero && value.kind === "number" && value.value === 0 ? undefined : value;
}

function sentCollection(field: Field, written: Value): Value | undefined {
  // Provider 1 took `limits` and `requests` as blocks.
  const source = field.collection === "map" && written.kind === "list" ? firstOf(written, (item) => item) : written;
  if (!source || source.kind === "null") return undefined;
  const value = convertedMembers(source, field.conversion ?? field.type ?? "string");
  return isEmpty(value) ? undefined : value;
}

/** The one block that the provider reads from a list of them. */
function firstOf(blocks: ListValue, convert: (block: Value) => Value): Value | undefined {
  const [first, second, ...others] = blocks.items;
  const marks = shapeMarks(blocks);
  const place = { at: blocks.at, key: blocks.key, when: blocks.when, marks };
  if (!first) return blocks.extent === "open" ? { kind: "unknown", symbol: blocks.symbol, ...place } : undefined;
  if (!second || (!first.when && blocks.extent !== "open")) {
    const value = copyOf(convert(first));
    value.key ??= blocks.key;
    value.when = bothConditions(blocks.when, first.when);
    value.marks = joinMarks(value.marks, marks);
    return value;
  }
  const reason = "one of several blocks";
  if (others.length > 0 || blocks.extent === "open") return { kind: "unknown", reason, ...place };
  const side = (block: Value): Value => copyWith(convert(block), { when: undefined });
  const conditionOf = ({ when }: Value): Condition | undefined => (when?.length === 1 ? when[0] : undefined);
  const [condition, otherCondition] = [conditionOf(first), conditionOf(second)];
  const exhaustive = !second.when || (condition && otherCondition && isAmong(negated(condition), [otherCondition]));
  const whenFalse: Value = exhaustive
    ? side(second)
    : { kind: "unknown", choice: { condition: otherCondition, whenTrue: side(second), whenFalse: NULL } };
  return { kind: "unknown", reason, ...place, choice: { condition, whenTrue: side(first), whenFalse } };
}

function sentBlock(fields: Fields, block: Value): Value {
  return block.kind === "object" ? sentObject(fields, block) : withSides(block, (side) => sentBlock(fields, side));
}

/** The sources of a projected volume: the API takes one to an item, and the provider takes any number to a block. */
function splitBlocks(fields: Fields, blocks: ListValue): ListValue {
  const items: Value[] = [];
  let open = blocks.extent === "open";
  for (const block of blocks.items) {
    open ||= block.kind !== "object" || block.extent === "open";
    for (const [name, field] of fields) {
      const written = block.kind === "object" ? block.entries.get(name) : undefined;
      if (!written || written.kind === "null" || !field.api || !field.fields) continue;
      const sources = asBlockList(written);
      open ||= sources.kind !== "list" || sources.extent === "open";
      for (const source of sources.kind === "list" ? sources.items : []) {
        const item = object(new Map([[field.api, copyWith(sentBlock(field.fields, source), { when: undefined })]]));
        const marks = joinMarks(block.marks, shapeMarks(sources));
        items.push(copyWith(item, { at: source.at, when: bothConditions(block.when, source.when), marks }));
      }
    }
  }
  return withItems(blocks, items, open);
}

function sentBlocks(field: Field, fields: Fields, written: Value): Value | undefined {
  const blocks = asBlockList(written);
  if (blocks.kind === "null") return undefined;
  if (blocks.kind !== "list") return withSides(blocks, (side) => sentBlocks(field, fields, side));
  const convert = (block: Value): Value => sentBlock(fields, block);
  if (field.layout === "single" || field.layout === "inline") return firstOf(blocks, convert);
  const value = field.layout === "split" ? splitBlocks(fields, blocks) : withItems(blocks, blocks.items.map(convert));
  return isEmpty(value) ? undefined : value;
}

function sentField(field: Field, written: Value | undefined): Value | undefined {
  if (field.fields) return written && sentBlocks(field, field.fields, written);
  if (field.collection) return written && sentCollection(field, written);
  return sentScalar(field, written);
}

/** A field that the provider sends only beside a certain value of its sibling. */
function gated(value: Value, sibling: Value | undefined, wanted: string): Value | undefined {
  if (sibling?.kind === "unknown") return copyWith(value, { when: [...(value.when ?? []), unnamedCondition()] });
  return sibling && isPrimitive(sibling) && sibling.value === wanted ? value : undefined;
}

function sentObject(fields: Fields, block: ObjectValue): ObjectValue {
  const entries = new Map<string, Value>();
  let open = block.extent === "open";
  let shape: Marks | undefined = block.shape;
  for (const name of namesToRead(fields, block)) {
    const field = fields.get(name);
    const written = block.entries.get(name);
    // An argument that the schema lacks is of another release, which may send anything for it.
    open ||= !field;
    if (!field || (!field.api && field.layout !== "inline")) continue;
    let value = sentField(field, written);
    if (value && field.onlyWith) value = gated(value, block.entries.get(field.onlyWith[0]), field.onlyWith[1]);
    // That a field is absent, or has its default, can rest on an assumption too.
    if (written && !value?.at && isAssumed(shapeMarks(written))) shape = joinMarks(shape, shapeMarks(written));
    if (!value) continue;
    if (field.api) entries.set(field.api, value);
    else if (value.kind !== "object") open = true;
    else {
      open ||= value.extent === "open";
      shape = joinMarks(shape, value.shape);
      for (const [api, member] of value.entries) {
        entries.set(
          api,
          copyWith(member, {
            when: bothConditions(value.when, member.when),
            marks: joinMarks(member.marks, value.marks),
          }),
        );
      }
    }
  }
  const sent = withEntries(block, entries, open);
  return shape === block.shape ? sent : copyWith(sent, { shape });
}

function apiVersionOf({ apiVersion, switches }: TypedSchema, body: ObjectValue): string {
  const spec = body.entries.get("spec");
  const isSet = (name: string): boolean => spec?.kind === "object" && spec.entries.get(name)?.kind !== undefined;
  return switches?.withFields.some(isSet) ? switches.apiVersion : apiVersion;
}

/**
 * The object that the provider would send for the evaluated body of a resource.
 * Written values keep their provenance. The provider's defaults have no `at`.
 */
export function toApiObject(schema: TypedSchema, config: ObjectValue): ObjectValue {
  const body = sentObject(schema.fields, config);
  const header: [string, Value][] = [
    ["apiVersion", string(apiVersionOf(schema, body))],
    ["kind", string(schema.kind)],
  ];
  // Wherever it is written, it comes next in a manifest.
  const metadata = body.entries.get("metadata");
  if (metadata) header.push(["metadata", metadata]);
  return withEntries(body, new Map([...header, ...body.entries]));
}
