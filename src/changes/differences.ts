import { normalText } from "../hcl/print.js";
import { expressionAt } from "../hcl/walk.js";
import { amountOf } from "../kubernetes/api/quantity.js";
import type { Field } from "../kubernetes/model/field.js";
import type { Schema } from "../kubernetes/schema/schema.js";
import { groupBy } from "../support/group-by.js";
import { MASK } from "../values/describe.js";
import { isAssumed } from "../values/marks.js";
import { isPrimitive, originOf, primitiveText, type Value } from "../values/value.js";

/** A key, or an item of a list: by the value of its key, or else by its position. */
export type Step = string | { readonly item: string };

/** One place where two versions of an object differ. A side that lacks it has a null there. */
export interface Difference {
  readonly path: readonly Step[];
  readonly before: Field;
  readonly after: Field;
  /** Otherwise a side is not known well enough, and the two may be equal. */
  readonly isCertain: boolean;
  /** A list with the same items in another order. */
  readonly isOfOrder?: boolean;
  /** The API's types for the place, and for the object around it. */
  readonly schema: Schema | undefined;
  readonly holder: Schema | undefined;
}

/** What the API's lists tell their items apart by, the most telling first. */
const ITEM_KEYS = [
  ["mountPath"],
  ["name"],
  ["metadata", "name"],
  ["containerPort"],
  ["port"],
  ["key"],
  ["host"],
  ["path"],
];

/** Equal for values that are the same, or are worked out in the same way. It may hold secrets, and is only compared. */
export function essenceOf(value: Value): string {
  return essenceAt(0, value);
}

/** Enough for `substr(sha256(jsonencode(data)), 0, 8)`. Calls may share operands, so to follow all could take for ever. */
const DEEPEST_CALL = 4;

function essenceAt(depth: number, value: Value): string {
  const ofMember = (inner: Value): string => essenceAt(depth, inner);
  if (isPrimitive(value)) return JSON.stringify(primitiveText(value));
  if (value.kind === "null") return "null";
  if (value.kind === "list") return `[${value.items.map(ofMember).join()}]`;
  if (value.kind === "object") {
    const members = [...value.entries].filter(([, member]) => member.kind !== "null");
    return `{${members
      .map(([key, member]) => `${JSON.stringify(key)}:${ofMember(member)}`)
      .sort()
      .join()}}`;
  }
  if (value.parts) return value.parts.map(ofMember).join("+");
  if (value.choice)
    return `(${ofMember(value.choice.whenTrue)}|${ofMember(value.choice.whenFalse)})${value.symbol ?? ""}`;
  const written = value.symbol === undefined ? expressionAt(originOf(value).at) : undefined;
  // The symbol of a partly known operand does not tell what is known of it.
  const operands = value.term?.kind === "call" && depth < DEEPEST_CALL ? value.term.operands : [];
  const inputs = operands.map((operand) => essenceAt(depth + 1, operand)).join();
  return (value.symbol ?? (written ? normalText(written) : "?")) + inputs;
}

export function namesIn(path: readonly Step[]): string[] {
  return path.filter((step) => typeof step === "string");
}

/** As `spec.containers[web].image`. */
export function pathText(path: readonly Step[]): string {
  const text = (step: Step): string =>
    typeof step !== "string" ? `[${step.item}]` : /^[\w-]+$/.test(step) ? `.${step}` : `[${JSON.stringify(step)}]`;
  return path.map(text).join("").replace(/^\./, "");
}

/** Its path, with a mask for each key that may be secret. */
export function shownPath({ path, before, after }: Difference): readonly Step[] {
  const shown = [...path];
  let holders = [before.parent, after.parent];
  for (let index = path.length - 1; index >= 0; index -= 1) {
    if (holders.some((holder) => holder?.value.kind === "object" && holder.value.shape?.sensitive)) shown[index] = MASK;
    holders = holders.map((holder) => holder?.parent);
  }
  return shown;
}

/** Whether a quantity, such as the size of a claim, gets smaller. */
export function shrinks({ before, after }: Difference): boolean {
  const [was, is] = [amountOf(before.text), amountOf(after.text)];
  return was !== undefined && is !== undefined && is < was;
}

function keysOf(items: readonly Field[], path: readonly string[]): string[] | undefined {
  const keys = items.map((item) => (item.value.kind === "object" ? item.get(...path) : undefined));
  const texts = keys.map((key) => (key?.marks?.sensitive ? undefined : key?.text)).filter((text) => text !== undefined);
  return new Set(texts).size === items.length ? texts : undefined;
}

/** Whether the members that two collections may have, besides those that we see, come from different places. */
function mayDifferUnseen(old: Value, now: Value): boolean {
  const [was, is] = [old, now].map((value) => ("extent" in value && value.extent === "open" && value.symbol) || "");
  return was !== is && old.kind === now.kind;
}

interface Place {
  readonly path: readonly Step[];
  readonly schema: Schema | undefined;
  readonly holder: Schema | undefined;
  /** A part that it lies in may be absent. */
  readonly isInDoubt: boolean;
}

class Comparison {
  readonly found: Difference[] = [];

  compare(before: Field, after: Field, outer: Place): void {
    const [old, now] = [before.value, after.value];
    if (old === now || (old.kind === "string" && now.kind === "string" && old.value === now.value)) return;
    const isInDoubt = outer.isInDoubt || (before.parent !== undefined && (old.when ?? now.when) !== undefined);
    const place = isInDoubt === outer.isInDoubt ? outer : { ...outer, isInDoubt };
    const count = this.found.length;
    if (old.kind === "object" && now.kind === "object") {
      for (const key of new Set([...now.entries.keys(), ...old.entries.keys()]))
        this.compare(before.get(key), after.get(key), this.inside(place, key));
    } else if (old.kind === "list" && now.kind === "list") {
      this.compareLists(before, after, { ...place, isInDoubt: isInDoubt || !before.isComplete || !after.isComplete });
    } else if (!this.areSame(before, after, place)) {
      const isKnown = old.kind !== "unknown" && now.kind !== "unknown";
      this.add(before, after, place, isKnown || before.compare(after) === "different");
    }
    if (this.found.length === count && mayDifferUnseen(old, now)) this.add(before, after, place, false);
  }

  private areSame(before: Field, after: Field, { schema }: Place): boolean {
    const amount = schema?.type === "quantity" ? amountOf(before.text) : undefined;
    return amount === undefined ? essenceOf(before.value) === essenceOf(after.value) : amount === amountOf(after.text);
  }

  private inside({ path, schema, isInDoubt }: Place, step: Step): Place {
    const inner = schema?.members ?? (typeof step === "string" ? schema?.fields?.get(step) : undefined);
    return { path: [...path, step], schema: inner, holder: schema, isInDoubt };
  }

  private add(before: Field, after: Field, { isInDoubt, ...place }: Place, isKnown: boolean, isOfOrder = false): void {
    // A finding names the variable whose default the new value is. It cannot do that for the old value.
    const wasGuessed = isAssumed(before.marks) && !isAssumed(after.marks);
    this.found.push({ ...place, before, after, isOfOrder, isCertain: isKnown && !isInDoubt && !wasGuessed });
  }

  private compareLists(before: Field, after: Field, place: Place): void {
    const [olds, news] = [before.items(), after.items()];
    const keyed = ITEM_KEYS.find((path) => keysOf(olds, path) && keysOf(news, path));
    const labelsOf = (items: readonly Field[]): string[] =>
      (keyed && keysOf(items, keyed)) ?? items.map(({ value }) => essenceOf(value));
    const [oldLabels, newLabels] = [labelsOf(olds), labelsOf(news)];
    const waiting = groupBy([...olds.keys()].reverse(), (index) => oldLabels[index]);
    const partners = newLabels.map((label) => waiting.get(label)?.pop());
    const matched = partners.filter((index) => index !== undefined);
    if (matched.some((index, at) => index < (matched[at - 1] ?? -1))) this.add(before, after, place, true, true);

    // Without keys, an item that takes the place of another is taken for a change to it.
    const left = [...waiting.values()].flat().sort((a, b) => b - a);
    const absent = (list: Field): Field => list.with({ kind: "null" }).get("");
    const stepOf = (labels: readonly string[], index: number): Place =>
      this.inside(place, { item: (keyed && labels[index]) ?? String(index) });
    for (const [index, item] of news.entries()) {
      const partner = partners[index] ?? (keyed ? undefined : left.pop());
      if (!keyed && partners[index] !== undefined) continue;
      this.compare(olds[partner ?? -1] ?? absent(before), item, stepOf(newLabels, index));
    }
    for (const index of left.reverse())
      this.compare(olds[index] ?? absent(before), absent(after), stepOf(oldLabels, index));
  }
}

/** Every difference between two versions of a value. An unknown that is worked out as before is none. */
export function differencesOf(before: Field, after: Field, schema?: Schema): Difference[] {
  const comparison = new Comparison();
  comparison.compare(before, after, { path: [], schema, holder: undefined, isInDoubt: false });
  return comparison.found;
}

/** A difference for each scalar in a part that was added or removed. An empty part stays as it is. */
export function leavesOf(difference: Difference): Difference[] {
  const { before, after, path, schema, isCertain } = difference;
  const isAdded = before.isAbsent;
  const whole = isAdded ? after : after.isAbsent ? before : undefined;
  const members = whole ? [...whole.items(), ...whole.entries().map(([, member]) => member)] : [];
  if (!whole || members.length === 0) return [difference];
  return members.flatMap((member) =>
    leavesOf({
      path: [...path, typeof member.name === "string" ? member.name : { item: String(member.name) }],
      before: isAdded ? before : member,
      after: isAdded ? member : after,
      isCertain: isCertain && member.value.kind !== "unknown" && !member.value.when,
      schema: schema?.members ?? schema?.fields?.get(String(member.name)),
      holder: schema,
    }),
  );
}
