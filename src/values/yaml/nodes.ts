import type { Alias, ParsedNode, Scalar, YAMLMap, YAMLSeq } from "yaml";
import * as yaml from "yaml";
import { positionOf } from "../../files/source.js";
import { LimitError, LIMITS } from "../../support/limits.js";
import { compare } from "../compare.js";
import { concatenate } from "../concatenate.js";
import { toPrimitive } from "../convert.js";
import { copyWith } from "../copy.js";
import { allMarks, deepMarks, joinMarks, marked } from "../marks.js";
import { mapChoice } from "../symbols.js";
import {
  EvaluationError,
  isPrimitive,
  list,
  type Marks,
  NULL,
  object,
  primitiveText,
  string,
  unknown,
  type Value,
} from "../value.js";
import { HOLE, type LineHole, type TextOrigins } from "./origins.js";
import { encodedValue } from "./round-trip.js";
import { type Dialect, resolvePlain } from "./scalars.js";

/** The text between a node's neighbours. A hole for lines in it, outside any member, may add to the node. */
export interface Territory {
  readonly start: number;
  readonly end: number;
}

export function invalidYaml(origins: TextOrigins, offset: number, problem: string): string {
  const at = origins.rangeOf(offset, offset + 1);
  return `the YAML is not valid at line ${positionOf(at.file, at.start).line}: ${problem}`;
}

function marksOfHoles(holes: readonly LineHole[]): Marks | undefined {
  return allMarks(holes, ({ value }) => deepMarks(value));
}

/** Turns the nodes of one YAML document into values. */
export class NodeReader {
  private readonly anchors = new Map<string, Value>();
  private aliases = 0;
  /** Where the last scalar, alias or bracket ended. */
  private reached = 0;

  constructor(
    private readonly origins: TextOrigins,
    private readonly dialect: Dialect,
  ) {}

  read(node: ParsedNode | null, territory: Territory, depth = 0): Value {
    if (depth > LIMITS.nesting) throw new LimitError("the nesting of YAML", LIMITS.nesting);
    if (!node) return NULL;
    const { isAlias, isMap, isScalar } = yaml;
    let value: Value;
    if (isAlias(node)) value = this.alias(node);
    else if (isScalar(node)) value = this.scalar(node, territory);
    else value = isMap(node) ? this.mapping(node, territory, depth) : this.sequence(node, territory, depth);

    if (node.tag && !/^tag:yaml\.org,2002:(str|map|seq)$/.test(node.tag)) {
      value = marked(unknown("a YAML tag is not evaluated"), deepMarks(value));
    }
    const [start] = node.range;
    if (isAlias(node) || isScalar(node) || node.flow) {
      this.reached = start + this.origins.text.slice(start, node.range[1]).trimEnd().length;
    }
    value = copyWith(value, { at: this.origins.rangeOf(start, this.reached), key: undefined, when: undefined });
    if (!isAlias(node) && node.anchor) this.anchors.set(node.anchor, value);
    return value;
  }

  private fail(node: ParsedNode, problem: string): Value {
    const message = invalidYaml(this.origins, node.range[0], problem);
    if (this.origins.lineHoles.length > 0) return unknown(message);
    throw new EvaluationError(message);
  }

  private alias(node: Alias.Parsed): Value {
    this.aliases += 1;
    if (this.aliases > LIMITS.yamlAliases) throw new LimitError("the number of YAML aliases", LIMITS.yamlAliases);
    const value = this.anchors.get(node.source);
    return value ? copyWith(value, { from: value }) : this.fail(node, "an alias has no anchor");
  }

  private scalar(node: Scalar.Parsed, territory: Territory): Value {
    const [start, end] = node.range;

    const isBlock = node.type === "BLOCK_LITERAL" || node.type === "BLOCK_FOLDED";
    // The library adds a line end to a block that ends the text without one. Terraform does not.
    const isCutShort = isBlock && end === this.origins.text.length && !/\n *$/.test(this.origins.text.slice(start));
    const text = (isCutShort ? node.source.replace(/\n$/, "") : node.source).normalize();
    const isPlain = node.type === "PLAIN" && !node.tag;
    const isEmpty = isPlain && text === "";
    const marks = this.origins.marksOf(start, end);
    const lines =
      isEmpty || isBlock
        ? this.origins.lineHolesIn(territory.start, territory.end)
        : this.origins.lineHolesIn(start + 1, end);
    if (lines.length > 0)
      return marked(unknown("a template leaves these lines open"), joinMarks(marks, marksOfHoles(lines)));
    if (this.origins.holes.length > 0 && HOLE.test(text)) return marked(this.withHoles(text, isPlain), marks);
    const value = isPlain ? resolvePlain(text, this.dialect) : string(text);
    const from =
      this.origins.valueAt(start, end) ?? (isPlain || isBlock ? undefined : this.origins.valueAt(start + 1, end - 1));
    return copyWith(value, {
      marks: joinMarks(marks, isEmpty ? this.origins.structure : undefined),
      from,
      read: from?.read,
    });
  }

  private withHoles(text: string, isPlain: boolean): Value {
    const pieces = text
      .split(HOLE)
      .map((piece, index) => (index % 2 === 0 ? string(piece) : (this.origins.holes[Number(piece)] ?? unknown())))
      .filter((piece) => piece.kind === "unknown" || piece.value !== "");
    const [only] = pieces;
    if (pieces.length === 1 && only?.kind === "unknown") {
      return copyWith(isPlain ? this.unquoted(only) : toPrimitive(only, "string"), { from: only });
    }
    const joined = concatenate(pieces);
    const from = pieces
      .map((piece) => (piece.kind === "unknown" ? piece.whole : undefined))
      .find((source) => source && compare(source, joined) === "same");
    const whole = from ? copyWith(joined, { from, read: from.read }) : joined;
    // With nothing but digits and the like around the holes, it may turn out to be a number.
    const mayBeNumber = isPlain && pieces.every((piece) => piece.kind === "unknown" || /^[-+.\d]+$/.test(piece.value));
    return mayBeNumber &&
      whole.kind === "unknown" &&
      pieces.every((piece) => piece.kind === "string" || piece.type === "number")
      ? copyWith(whole, { type: undefined, parts: undefined })
      : whole;
  }

  /** Without quotes, YAML decides the type of what is interpolated. */
  private unquoted(value: Value): Value {
    if (value.kind === "string") {
      return /^[\w./][\w./-]*$/.test(value.value)
        ? copyWith(resolvePlain(value.value, this.dialect), { marks: value.marks, from: value })
        : marked(unknown(), value.marks);
    }
    if (value.kind !== "unknown") return value;
    if (value.choice) return mapChoice(value, (side) => this.unquoted(side));
    return (
      encodedValue(value, ["jsonencode"]) ??
      (value.type === "string" ? copyWith(value, { type: undefined, parts: undefined }) : value)
    );
  }

  /** Reads a collection's members, and finds the holes between them that could add others. */
  private members<T>(
    node: YAMLMap.Parsed | YAMLSeq.Parsed,
    items: readonly T[],
    startOf: (item: T) => number,
    territory: Territory,
    read: (item: T, territory: Territory) => void,
  ): { open: boolean; shape: Marks | undefined } {
    const holes: LineHole[] = [];
    let from = node.flow ? node.range[0] : territory.start;
    const last = node.flow ? node.range[1] - 1 : territory.end;
    for (const [index, item] of items.entries()) {
      const next = items[index + 1];
      holes.push(...this.origins.lineHolesIn(from, startOf(item)));
      read(item, { start: from, end: next === undefined ? last : startOf(next) });
      from = this.reached;
    }
    holes.push(...this.origins.lineHolesIn(from, last));
    const start = node.range[0];
    const column =
      holes.length > 0 && !node.flow ? start - this.origins.text.lastIndexOf("\n", start - 1) - 1 : Infinity;
    const adding = holes.filter((hole) => hole.column <= column);
    return { open: adding.length > 0, shape: joinMarks(this.origins.structure, marksOfHoles(adding)) };
  }

  private sequence(node: YAMLSeq.Parsed, territory: Territory, depth: number): Value {
    const items: Value[] = [];
    const { open, shape } = this.members(
      node,
      node.items,
      (item) => item.range[0],
      territory,
      (item, own) => {
        // What comes before the dash cannot add to this item.
        items.push(this.read(item, { start: item.range[0], end: own.end }, depth + 1));
      },
    );
    return copyWith(list(items, "tuple", open), { shape });
  }

  private mapping(node: YAMLMap.Parsed, territory: Territory, depth: number): Value {
    const entries = new Map<string, Value>();
    let hasUnseenKeys = false;
    let keyMarks: Marks | undefined;
    const { open, shape } = this.members(
      node,
      node.items,
      (pair) => pair.key.range[0],
      territory,
      (pair, own) => {
        const [start, end] = pair.key.range;
        const key = this.read(pair.key, { start, end }, depth + 1);
        const member = this.read(pair.value, { start: end, end: own.end }, depth + 1);
        keyMarks = joinMarks(keyMarks, deepMarks(key));
        if (yaml.isScalar(pair.key) && pair.key.type === "PLAIN" && pair.key.source === "<<") {
          const sources =
            member.kind === "list" && this.dialect === "kubernetes" ? member.items.toReversed() : [member];
          for (const source of sources) {
            if (source.kind !== "object" && source.kind !== "unknown")
              this.fail(pair.key, "only a mapping can be merged");
            hasUnseenKeys ||= source.kind !== "object" || source.extent === "open";
            if (source.kind === "object") for (const [name, merged] of source.entries) entries.set(name, merged);
          }
        } else if (isPrimitive(key)) entries.set(primitiveText(key), copyWith(member, { key: key.at }));
        else {
          if (key.kind !== "unknown") this.fail(pair.key, "a key is not a string");
          hasUnseenKeys = true;
        }
      },
    );
    return copyWith(object(entries, "object", open || hasUnseenKeys), { shape: joinMarks(shape, keyMarks) });
  }
}
