import type { Range } from "../../files/source.js";
import type { ResourceInstance } from "../../terraform/instances/resource-instance.js";
import { withoutAssumptions } from "../../values/assumptions.js";
import { compare, type Comparison } from "../../values/compare.js";
import { copyWith } from "../../values/copy.js";
import { describe } from "../../values/describe.js";
import { joinMarks, marked, shapeMarks } from "../../values/marks.js";
import { member } from "../../values/members.js";
import { eitherOrBoth, mapChoice } from "../../values/symbols.js";
import { followFrom, negated, unnamedCondition } from "../../values/conditions.js";
import {
  type Condition,
  isPrimitive,
  type Marks,
  NULL,
  primitiveText,
  string,
  type Value,
} from "../../values/value.js";

/** What a field is a part of: an object, the arguments of a block, or a document in a file. */
export interface FieldOwner {
  /** The place of a field that has none of its own. */
  readonly header: Range;
  /** It exists only when all of these hold. */
  readonly when: readonly Condition[];
  /** Where Terraform makes it. */
  readonly instance?: ResourceInstance;
}

function childOf(value: Value, name: string): Value {
  if (value.kind === "object") {
    return (
      value.entries.get(name) ?? (value.extent === "open" ? member(value, string(name)) : marked(NULL, value.shape))
    );
  }
  if (value.kind !== "unknown") return value.kind === "null" ? NULL : { kind: "unknown" };
  if (!value.choice) return member(value, string(name));
  return mapChoice(value, (side) => {
    const child = childOf(side, name);
    return child.when ? eitherOrBoth({ kind: "unknown" }, child, NULL) : child;
  });
}

function childField(parent: Field, name: string): Field {
  return new Field(childOf(parent.value, name), parent.owner, parent, name);
}

/**
 * A place in an object or in a block's arguments: its value as far as it is known, and where it is written.
 * A field that is not there is a null, so paths can be followed without checks.
 */
export class Field {
  constructor(
    readonly value: Value,
    readonly owner: FieldOwner,
    readonly parent?: Field,
    /** Its key or index in the parent. */
    readonly name: string | number = "",
  ) {}

  /** The resource that it belongs to, if any. */
  get instance(): ResourceInstance | undefined {
    return this.owner.instance;
  }

  get(...path: readonly string[]): Field {
    return path.reduce<Field>(childField, this);
  }

  /** The listed members of a list, from every side of a choice. There may be others, unless `isComplete`. */
  items(): Field[] {
    const { value } = this;
    if (value.kind === "list") return value.items.map((item, index) => new Field(item, this.owner, this, index));
    return value.kind === "unknown" && value.choice ? this.sides().flatMap((side) => side.items()) : [];
  }

  /** The listed members of an object that are not null, from every side of a choice. */
  entries(): [string, Field][] {
    const { value } = this;
    if (value.kind === "unknown" && value.choice) return this.sides().flatMap((side) => side.entries());
    const entries: [string, Field][] = [];
    if (value.kind !== "object") return entries;
    value.entries.forEach((member, name) => {
      if (member.kind !== "null") entries.push([name, new Field(member, this.owner, this, name)]);
    });
    return entries;
  }

  /** Each value that it may have, under its own condition: itself, unless it is one of several. */
  sides(): Field[] {
    const { value } = this;
    if (value.kind !== "unknown" || !value.choice) return [this];
    const condition = value.choice.condition ?? unnamedCondition();
    const side = (chosen: Value, when: Condition): Field[] =>
      this.with(
        copyWith(chosen, {
          at: chosen.at ?? value.at,
          key: value.key,
          when: [...(value.when ?? []), ...(chosen.when ?? []), when],
        }),
      ).sides();
    return [...side(value.choice.whenTrue, condition), ...side(value.choice.whenFalse, negated(condition))];
  }

  /** A known string, number or bool, as text. */
  get text(): string | undefined {
    return isPrimitive(this.value) ? primitiveText(this.value) : undefined;
  }

  /** A known number, or digits in a string, which both Terraform and `kubernetes_manifest` convert. */
  get number(): number | undefined {
    const { text } = this;
    return text !== undefined && /^-?\d+(\.\d+)?$/.test(text) ? Number(text) : undefined;
  }

  /** Certainly omitted or null. */
  get isAbsent(): boolean {
    return this.value.kind === "null";
  }

  /** Certainly there and not null, whenever its parent is. An unknown may turn out to be null. */
  get isSet(): boolean {
    return (
      !this.value.when &&
      this.sides().every(({ value }) => (value.kind === "unknown" ? value.parts !== undefined : value.kind !== "null"))
    );
  }

  /** Certainly absent, `""`, `[]` or `{}`. */
  get isEmpty(): boolean {
    const { value } = this;
    if (value.kind === "list") return value.extent === "exact" && value.items.length === 0;
    if (value.kind === "object") return value.extent === "exact" && this.entries().length === 0;
    return this.isAbsent || this.text === "";
  }

  /** It has no members but those that `items` or `entries` give. */
  get isComplete(): boolean {
    return this.sides().every(({ value }) => value.kind === "null" || ("extent" in value && value.extent !== "open"));
  }

  /** The user wrote it: it is not absent, nor a default of the provider. */
  get isWritten(): boolean {
    return this.value.at !== undefined && !this.isAbsent;
  }

  /** Where it is written; for a field that is not, where its nearest parent is. */
  get range(): Range {
    return this.value.at ?? this.parent?.key.range ?? this.owner.header;
  }

  /** The same field, placed at its name where that is written next to it. */
  get key(): Field {
    const { key } = this.value;
    return key ? this.with(copyWith(this.value, { at: key })) : this;
  }

  /** For a message: its key in quotes, unless the keys of its map are secret. */
  get quotedName(): string {
    return describe(marked(string(String(this.name)), this.parent?.marks));
  }

  /** The defaults and secrets that its value or its presence depends on. */
  get marks(): Marks | undefined {
    let marks = shapeMarks(this.value);
    for (let outer = this.parent; outer; outer = outer.parent) marks = joinMarks(marks, outer.value.marks);
    return marks;
  }

  /** It is there only when all of these hold. */
  get when(): readonly Condition[] {
    const outer = this.parent?.when ?? this.owner.when;
    return this.value.when ? [...outer, ...this.value.when] : outer;
  }

  /** The names and indexes that lead to it. */
  get path(): (string | number)[] {
    return this.parent ? [...this.parent.path, this.name] : [];
  }

  /** What is left of it when no variable's default is taken for granted. */
  get certain(): Field {
    return this.with(copyWith(withoutAssumptions(marked(this.value, this.marks)), { when: this.value.when }));
  }

  /** The same place, cut off from where its value came from: for a module's own mistake, whatever a call passes. */
  get inPlace(): Field {
    const { at, key, when } = this.value;
    return this.with({ kind: "unknown", at, key, when, marks: shapeMarks(this.value) });
  }

  /** The same place with another value. */
  with(value: Value): Field {
    return new Field(value, this.owner, this.parent, this.name);
  }

  /** With the value that the API server fills in where it is absent or empty. */
  or(fallback: string): Field {
    const filled = (value: Value): Value => {
      if (value.kind === "unknown" && value.choice)
        return copyWith(mapChoice(value, filled), { at: value.at, key: value.key, from: value.from });
      const isBlank = value.kind === "null" || (value.kind === "string" && value.value === "");
      return isBlank ? copyWith(string(fallback), { at: value.at, marks: value.marks }) : value;
    };
    const { value } = this;
    if (!value.when) return this.with(filled(value));
    return this.with(
      copyWith(eitherOrBoth({ kind: "unknown" }, filled(copyWith(value, { when: undefined })), string(fallback)), {
        at: value.at,
      }),
    );
  }

  compare(other: Field | string): Comparison {
    return compare(this.value, typeof other === "string" ? string(other) : other.value);
  }

  /** For a message: quoted, with symbols for unknowns, and never a secret. */
  toString(): string {
    return describe(marked(this.value, this.marks));
  }
}

/** Whether one is there whenever the other is. Otherwise their conditions may exclude each other. */
export function coexist(a: Field, b: Field): boolean {
  const [first, second] = [a.when, b.when];
  return followFrom(first, second) || followFrom(second, first);
}
