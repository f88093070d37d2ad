import {
  COLLECTION_STYLE,
  type Event,
  EVENT_ID,
  type MappingEvent,
  SCALAR_STYLE,
  type ScalarEvent,
  type SequenceEvent,
} from "js-yaml";
import { firstIndex } from "../../files/range-index.js";
import type { Range } from "../../files/source.js";
import { LimitError, LIMITS } from "../../support/limits.js";
import { followFrom, isAmong } from "../conditions.js";
import { copyWith } from "../copy.js";
import { allMarks, deepMarks, joinMarks, marked, SENSITIVE } from "../marks.js";
import { type Condition, isPrimitive, list, object, primitiveText, unknown, type Value } from "../value.js";
import { YamlFault } from "./errors.js";
import { Members } from "./members.js";
import { scalarText } from "./parse.js";
import type { Dialect } from "./scalars.js";
import type { LineHole, Scalar, YamlSource } from "./source.js";

// The parser gives no offsets for punctuation, so it is looked for after the last node.
const DASH = /(?:\s|#.*(?!.))*-/y;
const COLON = /[ \t]*:?[ \t]*/y;
const CLOSING_BRACKET = /(?:[^\]}#]|#.*(?!.))*[\]}]/y;
const DOCUMENT_START = /---(?<=^\ufeff?(?:\t[ \t]*)?---)(?!\S)/gm;

const NO_HOLES: readonly LineHole[] = [];
const NO_CONDITIONS: readonly Condition[] = [];

/** Turns the events of a text into values, one document at a time. */
export class YamlReader {
  private readonly text: string;
  private next = 0;
  /** Where the last thing that was read ends. */
  private reached = 0;
  private documentEnd = 0;
  private aliases = 0;
  /** Counts members that are there under fewer conditions than what holds them. */
  private escapes = 0;
  private readonly anchors = new Map<string, Value>();

  constructor(
    private readonly source: YamlSource,
    private readonly events: readonly Event[],
    private readonly dialect: Dialect,
  ) {
    this.text = source.text;
  }

  get hasDocument(): boolean {
    return this.next < this.events.length;
  }

  /** The next document, or an empty one. `holding` are the conditions under which the whole text is there. */
  document(holding: readonly Condition[] = []): Value {
    const event = this.events[this.next++];
    const from = this.documentEnd;
    if (event?.type === EVENT_ID.DOCUMENT && event.explicitStart) this.reached = this.markerFrom(from) + "---".length;
    this.documentEnd = this.markerFrom(Math.max(from, this.reached));
    this.anchors.clear();
    this.aliases = this.escapes = 0;
    const value = event ? this.node(holding, from) : this.empty(holding, from);
    this.next += 1;
    return this.escapes > 0 ? unknown("a condition changes the layout of the YAML") : value;
  }

  private markerFrom(offset: number): number {
    DOCUMENT_START.lastIndex = offset;
    return DOCUMENT_START.exec(this.text)?.index ?? this.text.length;
  }

  /** Where a pattern ends that starts where the last thing ends. */
  private after(pattern: RegExp): number {
    pattern.lastIndex = this.reached;
    return pattern.test(this.text) && pattern.lastIndex <= this.documentEnd ? pattern.lastIndex : this.reached;
  }

  /** Where the next node starts. */
  private upcoming(): number {
    for (let index = this.next; index < this.events.length; index += 1) {
      const event = this.events[index] as Event;
      if (event.type === EVENT_ID.DOCUMENT) break;
      if (event.type === EVENT_ID.POP) continue;
      const start = "start" in event ? event.start : "valueStart" in event ? event.valueStart : event.anchorStart;
      if (start >= 0) return start;
    }
    return this.documentEnd;
  }

  /** The holes for lines from one offset to another, or to the next node. Both ends are included. */
  private holesFrom(start: number, end?: number): readonly LineHole[] {
    const { lineHoles } = this.source;
    if (lineHoles.length === 0) return NO_HOLES;
    const last = end ?? this.upcoming();
    return lineHoles.slice(
      firstIndex(lineHoles, ({ offset }) => offset >= start),
      firstIndex(lineHoles, ({ offset }) => offset > last),
    );
  }

  /** The lines that are not known may mend the fault. */
  private fail(problem: string, offset: number): Value {
    if (this.source.lineHoles.length === 0) throw new YamlFault(problem, offset, true);
    return unknown(`the YAML is not valid: ${problem}`);
  }

  /** Holes after `from` may add to the node. */
  private node(holding: readonly Condition[], from: number, key?: Range): Value {
    const event = this.events[this.next++] as Exclude<Event, { type: typeof EVENT_ID.POP | typeof EVENT_ID.DOCUMENT }>;
    const anchor = event.anchorStart < 0 ? undefined : this.text.slice(event.anchorStart, event.anchorEnd);
    if (event.type === EVENT_ID.ALIAS) return this.alias(anchor ?? "", event.anchorStart - 1, key);
    const tag = event.tagStart < 0 ? undefined : this.text.slice(event.tagStart, event.tagEnd);
    this.reached = Math.max(this.reached, event.anchorEnd, event.tagEnd);
    let value =
      event.type === EVENT_ID.SCALAR ? this.scalar(event, holding, from, tag) : this.collection(event, holding, from);
    if (tag && !/^!!(str|map|seq)$/.test(tag))
      value = { kind: "unknown", reason: "a YAML tag is not evaluated", at: value.at, marks: deepMarks(value) };
    // Every branch above gives a fresh value.
    (value as { key?: Range }).key = key;
    if (anchor) this.anchors.set(anchor, value);
    return value;
  }

  private alias(anchor: string, start: number, key: Range | undefined): Value {
    if (++this.aliases > LIMITS.yamlAliases) throw new LimitError("the number of YAML aliases", LIMITS.yamlAliases);
    this.reached = start + 1 + anchor.length;
    const value = this.anchors.get(anchor) ?? this.fail("an alias has no anchor", start);
    // A chart's node is placed at the user's value that it shows, wherever it is used.
    const place = this.dialect === "helm" ? {} : { at: this.source.rangeOf(start, this.reached), from: value };
    return copyWith(value, { ...place, key, when: undefined });
  }

  private empty(holding: readonly Condition[], from: number, isPlain = true): Value {
    const [inner, at] = [this.reached, this.after(COLON)];
    this.reached = at;
    const place = { start: at, end: at, innerStart: inner, innerEnd: inner };
    return this.source.scalar({ text: "", style: "empty", isPlain, ...place, holes: this.holesFrom(from), holding });
  }

  private scalar(event: ScalarEvent, holding: readonly Condition[], from: number, tag: string | undefined): Value {
    const { valueStart: innerStart, valueEnd } = event;
    if (innerStart < 0) return this.empty(holding, from, !tag);
    let text = scalarText(this.text, event);
    let start = innerStart;
    let end = valueEnd;
    let innerEnd = valueEnd;
    let style: Scalar["style"] = "plain";
    if (event.style === SCALAR_STYLE.LITERAL_BLOCK || event.style === SCALAR_STYLE.FOLDED_BLOCK) {
      const [header, lines] = [this.text.slice(this.reached, innerStart), this.text.slice(innerStart, valueEnd)];
      style = "block";
      start = this.reached + header.search(/[|>].*\r?\n?$/);
      innerEnd = innerStart + lines.trimEnd().length;
      end = innerEnd > innerStart ? innerEnd : this.reached + header.trimEnd().length;
      // libyaml adds no line end to a block that ends the text without one.
      if (valueEnd === this.text.length && !/\n *$/.test(lines)) text = text.replace(/\n$/, "");
    } else if (event.style !== SCALAR_STYLE.PLAIN) {
      style = "quoted";
      start -= 1;
      end += 1;
    }
    this.reached = end;
    const holes = style === "block" ? this.holesFrom(from) : this.holesFrom(start + 1, end);
    const isPlain = style === "plain" && !tag;
    return this.source.scalar({ text, style, isPlain, start, end, innerStart, innerEnd, holes, holding });
  }

  private collection(event: MappingEvent | SequenceEvent, holding: readonly Condition[], from: number): Value {
    const { start } = event;
    const isFlow = event.style === COLLECTION_STYLE.FLOW;
    const isMapping = event.type === EVENT_ID.MAPPING;
    // The pair in `[a: b]` has no brackets of its own.
    const hasBrackets = isFlow && this.text[start] === (isMapping ? "{" : "[");
    const members = new Members(this.source.structure);
    const holes: LineHole[] = [];
    let gap = isFlow ? start : from;
    this.reached = hasBrackets ? start + 1 : start;
    // A hole inside a member adds only to that member, unless it is a chart's, which may be a whole named template.
    const looksInside = this.dialect === "helm";
    while (this.events[this.next]?.type !== EVENT_ID.POP) {
      if (!looksInside) for (const hole of this.holesFrom(gap)) holes.push(hole);
      this.member(members, holding, isMapping, isFlow);
      if (!looksInside) gap = this.reached;
    }
    this.next += 1;
    if (hasBrackets) this.reached = this.after(CLOSING_BRACKET);
    const column = isFlow ? Infinity : start - this.text.lastIndexOf("\n", start) - 1;
    const adding = holes
      .concat(this.holesFrom(gap, isFlow ? this.reached - 1 : undefined))
      .filter((hole) => hole.column <= column);

    const at = this.source.rangeOf(start, this.reached);
    const presence = this.source.presenceAt?.(start);
    if (members.isUnreadable || (isFlow && presence && !followFrom(presence.when, holding)))
      return { kind: "unknown", at };
    const isOpen = members.isOpen || adding.length > 0;
    const value = isMapping ? object(members.entries, "object", isOpen) : list(members.items, "tuple", isOpen);
    const shape = joinMarks(
      members.shape,
      allMarks(adding, ({ marks }) => marks),
    );
    if (members.unnamed) Object.assign(value, { unnamed: members.unnamed });
    return Object.assign(value, { at, shape: joinMarks(shape, presence?.marks) });
  }

  private member(members: Members, holding: readonly Condition[], isMapping: boolean, isFlow: boolean): void {
    const hasDash = !isMapping && !isFlow;
    if (hasDash) this.reached = this.after(DASH);
    const start = hasDash ? this.reached - 1 : this.upcoming();
    const presence = this.source.presenceAt?.(start);
    const conditions = presence?.when ?? NO_CONDITIONS;
    if (!followFrom(holding, conditions)) this.escapes += 1;
    const when = conditions.length > 0 ? conditions.filter((condition) => !isAmong(condition, holding)) : conditions;
    const { escapes } = this;
    const key = isMapping ? this.node(conditions, start) : undefined;
    const isMerge = key?.kind === "string" && key.value === "<<" && this.text[this.reached - 1] === "<";
    let value = this.node(conditions, this.reached, key?.at);
    members.shape = joinMarks(members.shape, joinMarks(presence?.marks, key && deepMarks(key)));
    // As in an object of Terraform's, the member tells which key is secret.
    if (key?.marks?.sensitive) value = marked(value, SENSITIVE);
    if (when.length > 0) {
      members.isOpen ||= presence?.repeats === true;
      members.isUnreadable ||= this.escapes > escapes;
      this.escapes = escapes;
      value = copyWith(value, { when });
    }
    if (this.dialect === "kustomize" && key && isPrimitive(key) && !isMerge) {
      const earlier = members.entries.get(primitiveText(key));
      if (earlier && !members.merged?.has(earlier)) this.fail("this key is written twice in its map", start);
    }
    if (!key) members.items.push(value);
    else if (isMerge) this.merge(members, value, start);
    else if (isPrimitive(key)) members.set(primitiveText(key), value);
    else {
      if (key.kind !== "unknown") this.fail("a key is not a string", start);
      members.isOpen = true;
      (members.unnamed ??= []).push([key, value]);
    }
  }

  private merge(members: Members, value: Value, offset: number): void {
    for (const source of value.kind === "list" && this.dialect !== "terraform" ? value.items.toReversed() : [value]) {
      if (source.kind === "object" && !value.when) {
        members.isOpen ||= source.extent === "open";
        for (const [name, member] of source.entries) {
          if (this.dialect !== "kustomize") members.set(name, member);
          else members.setDefault(name, member);
        }
      } else if (this.dialect === "helm") members.isUnreadable = true;
      else {
        if (source.kind !== "unknown") this.fail("only a mapping can be merged", offset);
        members.isOpen = true;
      }
    }
  }
}
