import { copyWith } from "../values/copy.js";
import { joinMarks } from "../values/marks.js";
import { matchesPattern } from "../values/patterns.js";
import { isPrimitive, list, NULL, string, type Value } from "../values/value.js";
import { resolvePlain } from "../values/yaml/scalars.js";
import { changeEach, type Step } from "./accumulation.js";
import { BuildFailure, BuildGap, neededItems, neededText } from "./errors.js";
import { kindAt, splitPath } from "./field-specs.js";
import { replacementsFrom } from "./kustomization.js";
import {
  child,
  standingAt,
  isBlank,
  itemsAt,
  mapMembers,
  mapOf,
  textAt,
  unknownAt,
  withChild,
  rebuiltList,
} from "./nodes.js";
import { allIdsOf, describeId, type Id, isKnownText, isOfKind, type Resource, withValue } from "./resource.js";
import { isQuoted, writtenText } from "./scalars.js";
import { fitsId, hasSelectedMetadata } from "./select.js";

const OWN_NAME = "metadata.name";
const ITEM_BY_KEY = /^\[([^=]*)=(.*)\]$/s;

/** Dots inside brackets belong to their step. */
function stepsOf(path: string): string[] {
  const steps: string[] = [];
  for (const piece of splitPath(path, ".")) {
    const last = steps.at(-1);
    if (last?.startsWith("[") && !last.endsWith("]")) steps[steps.length - 1] = `${last}.${piece}`;
    else steps.push(piece);
  }
  return steps.map((step) => (/^\[[^=]*\]$/.test(step) ? step.slice(1, -1) : step));
}

function read(value: Value | undefined, step: string): Value | undefined {
  if (value?.kind !== "list") return child(value, step);
  if (value.extent !== "exact") return unknownAt(value);
  const [, key, wanted] = ITEM_BY_KEY.exec(step) ?? [];
  if (key === undefined) return step === "-" ? value.items.at(-1) : value.items[Number(step)];
  return value.items.find((item) => (key ? textAt(item, key) : textAt(item)) === wanted);
}

function sourceValue({ state }: Step, source: Value): Value {
  const [name, namespace] = [neededText(child(source, "name")), neededText(child(source, "namespace"))];
  const isIt = (id: Id): boolean =>
    isOfKind(id, kindAt(source)) && (!name || name === id.name) && (!namespace || namespace === id.namespace);
  const [only, other] = state.resources.filter((resource) => allIdsOf(resource).some(isIt));
  const mayBeHidden = state.gaps.length > 0 || state.resources.some(({ id }) => !isKnownText(id.name + id.namespace));
  if (!only && mayBeHidden) return unknownAt(source);
  if (!only || other)
    throw new BuildFailure(
      `the source of this replacement selects ${only ? "several objects" : "nothing"}`,
      source.at,
      "it must select exactly one object",
    );
  const path = neededText(child(source, "fieldPath")) || OWN_NAME;
  const value = stepsOf(path).reduce(read, only.value);
  const at = child(source, "fieldPath")?.at ?? source.at;
  if (!value || ("size" in value && value.size === 1 && value.extent === "exact"))
    throw new BuildFailure(
      `${describeId(only.id)} has no ${path} for this replacement to copy`,
      at,
      "correct fieldPath",
    );
  const delimiter = textAt(source, "options", "delimiter");
  if (!delimiter) return value;
  if (value.kind === "unknown") return unknownAt(value);
  const piece = isPrimitive(value)
    ? writtenText(value).split(delimiter)[Number(textAt(source, "options", "index") ?? 0)]
    : undefined;
  if (piece === undefined)
    throw new BuildFailure(
      `${path} of ${describeId(only.id)} has no part at that index`,
      at,
      "correct delimiter or index",
    );
  return standingAt(value, string(piece));
}

/** A scalar that is there keeps its type, and a new one gets the type that its text has. */
function replaced(old: Value, value: Value, options: Value | undefined): Value {
  const delimiter = textAt(options, "delimiter");
  const marks = joinMarks(value.marks, old.marks);
  const placed = (now: Value): Value => copyWith(now, { at: value.at, key: old.key, marks });
  if (old.kind === "list" || old.kind === "object") {
    if (delimiter)
      throw new BuildFailure("a delimiter needs a single value to work on", options?.at, "correct fieldPaths");
    return placed(value);
  }
  if (old !== NULL && old.kind === "null") return unknownAt(old);
  if (!isPrimitive(value)) return old === NULL ? placed(value) : unknownAt(placed(value));
  if (old.kind === "unknown") return unknownAt(placed(value));
  let text = writtenText(value);
  if (delimiter) {
    const pieces = (isPrimitive(old) ? writtenText(old) : "").split(delimiter);
    const index = Number(textAt(options, "index") ?? 0);
    text = pieces.toSpliced(Math.max(index, 0), index < 0 ? 0 : 1, text).join(delimiter);
  }
  if (old.kind === "string" || isQuoted(old)) return placed(string(text));
  const typed = resolvePlain(text, "kustomize");
  if (old === NULL || typed.kind === old.kind) return placed(typed);
  throw new BuildFailure(
    `a replacement puts a text where the object has a ${old.kind === "bool" ? "boolean" : "number"}`,
    old.at,
    "put the old value in quotes",
  );
}

/** Writes one value at one path of one object. */
class Writer {
  count = 0;

  constructor(
    private readonly value: Value,
    private readonly options: Value | undefined,
  ) {}

  write(holder: Value, [step, ...rest]: readonly string[]): Value {
    if (step === undefined) {
      this.count += 1;
      return replaced(holder, this.value, this.options);
    }
    // The path may go on into YAML or JSON inside a text, which kustomize then prints anew.
    if (
      holder.kind === "unknown" ||
      holder.kind === "string" ||
      (holder.kind === "list" && holder.extent !== "exact")
    ) {
      this.count += 1;
      return unknownAt(holder);
    }
    const creates = textAt(this.options, "create") === "true";
    const [next] = rest;
    const fresh = next === undefined ? NULL : /^\d+$/.test(next) || ITEM_BY_KEY.test(next) ? list([]) : mapOf({});
    if (holder.kind === "object") {
      const member = holder.entries.get(step) ?? child(holder, step) ?? (creates ? fresh : undefined);
      return member
        ? withChild(holder, [step], this.write(member.kind === "null" && next && creates ? fresh : member, rest))
        : holder;
    }
    if (holder.kind !== "list") return holder;
    if (step === "*") return mapMembers(holder, (item) => this.write(item, rest));
    const [, key, pattern = ""] = ITEM_BY_KEY.exec(step) ?? [];
    const isMeant = (item: Value, index: number): boolean => {
      const text = key ? textAt(item, key) : textAt(item);
      return key === undefined ? String(index) === step : text !== undefined && matchesPattern(pattern, text) === true;
    };
    if (holder.items.some(isMeant))
      return rebuiltList(
        holder,
        holder.items.map((item, index) => (isMeant(item, index) ? this.write(item, rest) : item)),
      );
    if (!creates || (key === undefined && step !== String(holder.items.length))) return holder;
    const added =
      key === undefined ? fresh : key ? mapOf({ [key]: resolvePlain(pattern, "kustomize") }) : string(pattern);
    return rebuiltList(holder, [...holder.items, this.write(added, rest)]);
  }
}

function isSelected(resource: Resource, select: Value, rejects: readonly Value[]): boolean {
  const hasAny = (selector: Value, ...fields: string[]): boolean =>
    fields.some((field) => !isBlank(child(selector, field)));
  const fits = (selector: Value): boolean => allIdsOf(resource).some((id) => fitsId(selector, id));
  const isRejected = (reject: Value): boolean =>
    (hasAny(reject, "labelSelector", "annotationSelector") && hasSelectedMetadata(resource, reject)) ||
    (hasAny(reject, "group", "version", "kind", "name", "namespace") && fits(reject));
  return fits(select) && hasSelectedMetadata(resource, select) && !rejects.some(isRejected);
}

function applyOne(step: Step, replacement: Value): void {
  const [source, literal, targets] = ["source", "sourceValue", "targets"].map((name) => child(replacement, name));
  if (!targets || !source === !literal)
    throw new BuildFailure("a replacement needs one source, and targets", replacement.at, "give source and targets");
  const value = source ? sourceValue(step, source) : (literal as Value);
  for (const target of neededItems(targets)) {
    const select = child(target, "select");
    if (!select) throw new BuildFailure("the target of a replacement needs select", target.at, "add select");
    if (select.kind === "unknown")
      throw new BuildGap("unknown-build", "what a replacement selects is not known", select.at);
    const paths = itemsAt(target, "fieldPaths");
    const write = (resource: Resource, path: Value): Resource => {
      const writer = new Writer(value, child(target, "options"));
      const written = writer.write(resource.value, stepsOf(neededText(path)));
      if (writer.count > 0) return withValue(resource, written);
      throw new BuildFailure(
        `${describeId(resource.id)} has no ${textAt(path)} for this replacement to fill`,
        path.at,
        "correct the path, or set options.create",
      );
    };
    changeEach(step, (resource) =>
      isSelected(resource, select, itemsAt(target, "reject"))
        ? (paths.length > 0 ? paths : [standingAt(target, string(OWN_NAME))]).reduce(write, resource)
        : resource,
    );
  }
}

/** An entry of `replacements`: one of them, or the path of a file with some. */
export function applyReplacement(step: Step, entry: Value): void {
  const path = child(entry, "path");
  const all =
    path && !isBlank(path) ? step.documents(path, "kubernetes").slice(0, 1).flatMap(replacementsFrom) : [entry];
  for (const replacement of all) applyOne(step, replacement);
}
