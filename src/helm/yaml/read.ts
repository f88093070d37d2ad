import {
  COLLECTION_STYLE,
  type Event,
  EVENT_ID,
  getScalarValue,
  type MappingEvent,
  parseEvents,
  SCALAR_STYLE,
  type ScalarEvent,
  type SequenceEvent,
  YAMLException,
} from "js-yaml";
import type { Range } from "../../files/source.js";
import { LimitError, LIMITS } from "../../support/limits.js";
import { concatenate } from "../../values/concatenate.js";
import { followFrom, isAmong } from "../../values/conditions.js";
import { copyWith } from "../../values/copy.js";
import { joinMarks } from "../../values/marks.js";
import {
  type Condition,
  isPrimitive,
  list,
  type Marks,
  NULL,
  object,
  primitiveText,
  string,
  unknown,
  type Value,
} from "../../values/value.js";
import { resolvePlain } from "../../values/yaml/scalars.js";
import { HOLE, Text } from "../data/data.js";
import { joinTexts, piecesOf, sliceText } from "../data/text.js";
import { checkPrintable, withPlainLineEnds } from "./characters.js";
import { yamlError } from "./errors.js";
import { Members } from "./members.js";
import { Places } from "./places.js";

const REPAIRS = 200;

class Reader {
  private next = 1;
  /** Where the last scalar ended. */
  private reached = 0;
  private aliases = 0;
  /** Counts members that are there under fewer conditions than what holds them. */
  private escapes = 0;
  private readonly anchors = new Map<string, Value>();
  private readonly text: string;

  constructor(
    private readonly source: Text,
    private readonly places: Places,
    private readonly events: readonly Event[],
    private readonly fallback: Range | undefined,
  ) {
    this.text = places.text;
  }

  document(holding: readonly Condition[]): Value {
    const value = this.events.length > 0 ? this.node(holding, undefined) : this.empty();
    return this.escapes > 0 ? unknown("a condition changes the layout of the YAML") : value;
  }

  /** Where the next node starts. */
  private upcoming(): number {
    for (let index = this.next; index < this.events.length; index += 1) {
      const event = this.events[index] as Event;
      const start = "start" in event ? event.start : "valueStart" in event ? event.valueStart : -1;
      if (start >= 0) return start;
    }
    return this.text.length;
  }

  private mayGrow(from: number, column?: number): boolean {
    return this.places.lineHoles.length > 0 && this.places.hasLineHole(from, this.upcoming(), column);
  }

  private node(holding: readonly Condition[], key: Range | undefined): Value {
    const event = this.events[this.next++];
    if (!event || event.type === EVENT_ID.POP || event.type === EVENT_ID.DOCUMENT) return NULL;
    const anchor = event.anchorStart < 0 ? undefined : this.text.slice(event.anchorStart, event.anchorEnd);
    if (event.type === EVENT_ID.ALIAS) {
      if (++this.aliases > LIMITS.yamlAliases) throw new LimitError("the number of YAML aliases", LIMITS.yamlAliases);
      const value = this.anchors.get(anchor ?? "");
      if (!value) throw yamlError(this.source, "an alias has no anchor", event.anchorStart);
      return copyWith(value, { key, when: undefined });
    }
    const tag = event.tagStart < 0 ? undefined : this.text.slice(event.tagStart, event.tagEnd);
    let value = event.type === EVENT_ID.SCALAR ? this.scalar(event, holding, tag) : this.collection(event, holding);
    if (tag && !/^!!(str|map|seq)$/.test(tag)) value = { kind: "unknown", at: value.at, marks: value.marks };
    // Every branch above gives a fresh value.
    (value as { key?: Range }).key = key;
    if (anchor) this.anchors.set(anchor, value);
    return value;
  }

  private empty(): Value {
    const index = this.places.indexAt(this.reached - 1);
    const at = this.places.piece(index)?.source?.at ?? this.places.rangeIn(index, this.reached - 1, this.reached);
    const kind = this.mayGrow(this.reached) ? "unknown" : "null";
    return { kind, at: at ?? this.fallback, marks: this.places.structure };
  }

  private scalar(event: ScalarEvent, holding: readonly Condition[], tag: string | undefined): Value {
    const { valueStart: start, style } = event;
    if (start < 0) return this.empty();
    const isBlock = style === SCALAR_STYLE.LITERAL_BLOCK || style === SCALAR_STYLE.FOLDED_BLOCK;
    const isPlain = style === SCALAR_STYLE.PLAIN && !tag;
    const end = isBlock ? start + this.text.slice(start, event.valueEnd).trimEnd().length : event.valueEnd;
    this.reached = end;
    const first = this.places.indexAt(start === end ? start - 1 : start);
    let isUncertain = isBlock && this.mayGrow(start);
    let marks: Marks | undefined;
    let shown: Value | undefined;
    const holes: Value[] = [];
    for (let index = first; index === first || this.places.startOf(index) < end; index += 1) {
      const piece = this.places.piece(index);
      if (!piece) break;
      const { source, guard } = piece;
      if (guard) isUncertain ||= !followFrom(guard.when, holding);
      if (source || guard) marks = joinMarks(marks, joinMarks(source?.marks, guard?.marks));
      if (source && !shown?.at) shown = source;
      if (piece.text === HOLE) holes.push(source ?? unknown());
    }
    const at = shown?.at ?? this.places.rangeIn(first, start, end) ?? this.fallback;
    if (isUncertain) return { kind: "unknown", at, marks };
    let text = getScalarValue(this.text, event);
    // Go adds no line end to a block that ends the text without one.
    if (isBlock && end === this.text.length) text = text.replace(/\n$/, "");
    if (holes.length > 0) return copyWith(withHoles(text, holes, isPlain), { at, marks, when: undefined });
    const value = isPlain ? resolvePlain(text, "kubernetes") : string(text);
    if (!isPrimitive(value)) return { kind: value.kind === "null" ? "null" : "unknown", at, marks };
    const from = shown && isPrimitive(shown) && primitiveText(shown) === text ? shown : undefined;
    return { kind: value.kind, value: value.value, at, key: undefined, marks, from, read: from?.read } as Value;
  }

  private collection(event: MappingEvent | SequenceEvent, holding: readonly Condition[]): Value {
    const { start } = event;
    const from = this.reached;
    const isFlow = event.style === COLLECTION_STYLE.FLOW;
    const isMapping = event.type === EVENT_ID.MAPPING;
    const members = new Members(this.places.structure);
    while (this.events[this.next]?.type !== EVENT_ID.POP) this.member(members, holding, isMapping, isFlow);
    this.next += 1;
    const index = this.places.indexAt(start);
    const { source, guard } = this.places.piece(index) ?? {};
    const at = source?.at ?? this.places.rangeIn(index, start, Math.max(this.reached, start + 2)) ?? this.fallback;
    if (members.isUnreadable || (isFlow && guard && !followFrom(guard.when, holding))) return { kind: "unknown", at };
    const isOpen = members.isOpen || this.mayGrow(from, start - this.text.lastIndexOf("\n", start) - 1);
    const value = isMapping ? object(members.entries, "object", isOpen) : list(members.items, "tuple", isOpen);
    return Object.assign(value, { at, shape: joinMarks(members.shape, guard?.marks) });
  }

  private member(members: Members, holding: readonly Condition[], isMapping: boolean, isFlow: boolean): void {
    const start = this.upcoming();
    const head = isMapping || isFlow ? start : this.text.lastIndexOf("-", start - 1);
    const guard = this.places.piece(this.places.indexAt(head))?.guard;
    const conditions = guard?.when ?? [];
    if (!followFrom(holding, conditions)) this.escapes += 1;
    const when = conditions.length > 0 ? conditions.filter((condition) => !isAmong(condition, holding)) : conditions;
    const { escapes } = this;
    const key = isMapping ? this.node(conditions, undefined) : undefined;
    let value = this.node(conditions, key?.at);
    members.shape = joinMarks(members.shape, joinMarks(guard?.marks, key?.marks));
    if (when.length > 0) {
      members.isOpen ||= guard?.repeats === true;
      members.isUnreadable ||= this.escapes > escapes;
      this.escapes = escapes;
      value = copyWith(value, { when });
    }
    if (!key) members.items.push(value);
    else if (key.kind === "string" && key.value === "<<") members.merge(value);
    else if (isPrimitive(key)) members.set(primitiveText(key), value);
    else if (key.kind === "unknown") members.isOpen = true;
    else throw yamlError(this.source, "a key is not a string", start);
  }
}

function withHoles(text: string, holes: readonly Value[], isPlain: boolean): Value {
  const [only] = holes;
  if (text === HOLE && only) {
    if (only.kind !== "unknown") return only;
    // Without quotes, YAML decides the type.
    return copyWith(only, { type: isPlain ? undefined : "string", choice: undefined, from: only });
  }
  const stretches = text.split(HOLE);
  const mayBeNumber = isPlain && stretches.every((stretch) => /^[-+.\d]*$/.test(stretch));
  if (mayBeNumber || stretches.length !== holes.length + 1) return unknown();
  return concatenate(stretches.flatMap((stretch, index) => [string(stretch), ...holes.slice(index, index + 1)]));
}

/**
 * The first document of a text, as Helm reads it. A node is placed at the user's value that it shows, or else in the
 * template of a local chart, or else at `fallback`. `holding` are the conditions under which the whole text is there.
 */
export function readYaml(text: string | Text, fallback?: Range, holding: readonly Condition[] = []): Value {
  let source = withPlainLineEnds(new Text(piecesOf(text)));
  checkPrintable(source);
  for (let repairs = 0; ; repairs += 1) {
    const places = new Places(source);
    try {
      const events = parseEvents(places.text, { maxDepth: LIMITS.nesting });
      return new Reader(source, places, events, fallback).document(holding);
    } catch (error) {
      if (!(error instanceof YAMLException)) throw error;
      const offset = error.mark?.position ?? 0;
      if (error.reason !== "deficient indentation" || repairs === REPAIRS)
        throw yamlError(source, error.reason, offset);
      // Inside brackets and quotes, Go lets a line start in any column.
      source = new Text(piecesOf(joinTexts([sliceText(source, 0, offset), " ".repeat(64), sliceText(source, offset)])));
      const lineStart = places.text.lastIndexOf("\n", offset) + 1;
      if (places.text.slice(lineStart, offset).includes("\t")) source = withoutTabs(source, lineStart, offset);
    }
  }
}

function withoutTabs(source: Text, start: number, end: number): Text {
  return new Text(piecesOf(joinTexts([sliceText(source, 0, start), sliceText(source, end)])));
}
