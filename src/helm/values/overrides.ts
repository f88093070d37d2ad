import { LimitError } from "../../support/limits.js";
import { copyWith } from "../../values/copy.js";
import { deepMarks, marked } from "../../values/marks.js";
import { isPrimitive, primitiveText, string, type Value } from "../../values/value.js";
import { deepCopy } from "../data/copy.js";
import { type Data, Dict, HOLE, Text, Unknown } from "../data/data.js";
import { dataOf } from "../data/from-value.js";
import { isNil } from "../data/inspect.js";
import { printed } from "../data/print.js";
import { joinTexts, piece } from "../data/text.js";
import { unknownFrom, withSource } from "../data/trace.js";
import { YamlError } from "../yaml/errors.js";
import { readYaml } from "../yaml/read.js";
import { type Assignment, parseSet, SetError, type Step } from "./set-parser.js";

/** One entry of `set` or its kin. A `when` on the name means that the entry may be missing. */
export interface Setting {
  readonly name: Value;
  /** For `set_list`, a list. */
  readonly value: Value;
  readonly type: "auto" | "string" | "literal" | "list" | "unknown";
}

/** What a release gives its chart, in the order in which it is merged. An unknown stands for whatever is not listed. */
export interface Overrides {
  readonly documents: readonly Value[];
  readonly settings: readonly Setting[];
  /** These are merged among themselves first, and then over the rest. */
  readonly writeOnly: readonly Setting[];
}

function textOf(value: Value, key: Value["key"]): string | Text {
  const keyed = copyWith(value, { key, when: undefined });
  if (isPrimitive(keyed)) return new Text([piece(primitiveText(keyed), keyed)]);
  return keyed.kind === "null" ? "" : printed(dataOf(keyed.kind === "unknown" ? keyed : { kind: "unknown" }));
}

function readLiteral(name: Value, value: Value): Value {
  return readYaml(joinTexts([textOf(name, name.at), ": ", textOf(value, name.at)]));
}

/** Whether the provider certainly fails on a setting with `type = "literal"`. */
export function isBrokenLiteral(name: Value, value: Value): boolean {
  try {
    readLiteral(name, value);
    return false;
  } catch (error) {
    if (error instanceof YamlError || error instanceof LimitError) return error instanceof YamlError && error.isCertain;
    throw error;
  }
}

/** The provider reads `name: value` as YAML, and puts the result under the whole name, dots and all. */
function literalAssignment({ name, value }: Setting): Assignment {
  const key = name.kind === "string" ? name.value : HOLE;
  try {
    const read = readLiteral(name, value);
    const member = read.kind === "object" ? read.entries.get(key) : undefined;
    if (member) return { path: [key], data: dataOf(copyWith(member, { at: value.at, key: name.at }), value.marks) };
  } catch (error) {
    if (!(error instanceof YamlError || error instanceof LimitError)) throw error;
  }
  return { path: [key], data: new Unknown({ kind: "unknown", at: value.at, key: name.at, marks: deepMarks(value) }) };
}

/** What Helm makes of a setting. Throws a `SetError` if it refuses it. */
function assignmentsOf(setting: Setting): Assignment[] {
  const { name, value, type } = setting;
  if (type === "literal") return [literalAssignment(setting)];
  const key = name.at;
  const items = value.kind === "list" && value.extent === "exact" ? value.items : undefined;
  const isClear = type === "list" ? items !== undefined : type !== "unknown";
  const listed = items?.filter(({ kind }) => kind !== "null").map((item) => textOf(marked(item, value.marks), key));
  const text = !isClear
    ? textOf({ kind: "unknown", at: value.at, marks: deepMarks(value) }, key)
    : listed
      ? joinTexts(["{", joinTexts(listed, ","), "}"])
      : textOf(value, key);
  const whole = copyWith(string(""), { at: value.at, key, marks: value.marks });
  return parseSet(joinTexts([textOf(name, key), "=", text]), isClear && type === "string", whole);
}

/** Anything may have been written over the map. */
function blur(map: Dict): void {
  map.isOpen = true;
  for (const [key, member] of map) map.set(key, unknownFrom([member]));
}

function assign(holder: Data, path: readonly Step[], data: Data, name: Value): Data {
  const [step, ...rest] = path;
  if (step === undefined) return data;
  const source: Value = { kind: "null", at: name.at, key: name.at, marks: name.marks };
  if (holder instanceof Unknown) {
    if (typeof step === "number") return holder;
    holder = withSource(new Dict(), source);
    holder.isOpen = true;
  }
  if (typeof step === "number") {
    if (!isNil(holder) && !Array.isArray(holder)) throw new SetError("an earlier value there is not a list");
    const items = Array.isArray(holder) ? holder : withSource<Data[]>([], source);
    while (items.length < step) items.push(null);
    items[step] = assign(items[step], rest, data, name);
    return items;
  }
  if (!isNil(holder) && !(holder instanceof Dict)) {
    if (step === HOLE) return unknownFrom([holder]);
    throw new SetError("an earlier value there is not a map");
  }
  const map = holder instanceof Dict ? holder : withSource(new Dict(), source);
  if (step.includes(HOLE)) blur(map);
  else if (step !== "") {
    if (!name.when) map.doubtful?.delete(step);
    else if (!map.has(step)) map.doubt(step);
    const member = assign(map.get(step) ?? (map.isOpen ? new Unknown() : null), rest, data, name);
    if (member instanceof Dict && map.doubtful?.has(step)) map.doubtful.delete(step);
    map.set(step, member);
  }
  return map;
}

/** Throws a `SetError` if Helm refuses the setting. */
function applySetting(values: Dict, setting: Setting): void {
  const { name } = setting;
  for (const { path, data } of assignmentsOf(setting)) {
    const source = unknownFrom([data]).source;
    assign(values, path, name.when ? new Unknown({ ...source, key: name.at }) : data, name);
  }
}

function mergeMaps(base: Dict, over: Dict): Dict {
  if (over.isOpen) {
    const kept = [...base].filter(([key]) => over.has(key));
    blur(base);
    for (const [key, member] of kept) base.set(key, member);
  }
  for (const [key, member] of over) {
    const earlier = base.get(key) ?? (base.isOpen ? new Unknown() : null);
    if (member instanceof Dict && earlier instanceof Unknown) member.isOpen = true;
    base.adopt(over, key, earlier instanceof Dict && member instanceof Dict ? mergeMaps(earlier, member) : member);
  }
  return base;
}

export interface MergedValues {
  readonly values: Dict;
  /** Each document and setting on its own, as it would be if it were there. */
  readonly layers: readonly Dict[];
}

function layerOf(document: Value): Dict {
  const data = dataOf(copyWith(document, { when: undefined }));
  if (data instanceof Dict) return data;
  const layer = new Dict();
  layer.isOpen = !isNil(data);
  return layer;
}

/** What is left of a document that may be missing. */
function inDoubt(layer: Dict): Dict {
  for (const [key, member] of layer) {
    if (member instanceof Dict) inDoubt(member);
    else {
      layer.set(key, unknownFrom([member]));
      layer.doubt(key);
    }
  }
  return layer;
}

/** A setting that Helm refuses is another rule's finding. What it was meant to set is unknown. */
function applyLeniently(values: Dict, setting: Setting): void {
  try {
    applySetting(values, setting);
  } catch (error) {
    if (!(error instanceof SetError)) throw error;
    if (setting.type !== "unknown") applyLeniently(values, { ...setting, type: "unknown" });
  }
}

/** Merges as the provider does, before Helm adds the chart's defaults. */
export function mergeOverrides({ documents, settings, writeOnly }: Overrides): MergedValues {
  const values = new Dict();
  const layers: Dict[] = [];
  for (const document of documents) {
    const layer = layerOf(document);
    layers.push(layer);
    mergeMaps(values, document.when ? inDoubt(deepCopy(layer)) : deepCopy(layer));
  }
  const applyAll = (target: Dict, all: readonly Setting[]): Dict => {
    for (const setting of all) {
      const layer = new Dict();
      applyLeniently(target, setting);
      applyLeniently(layer, { ...setting, name: copyWith(setting.name, { when: undefined }) });
      layers.push(layer);
    }
    return target;
  };
  mergeMaps(applyAll(values, settings), applyAll(new Dict(), writeOnly));
  return { values, layers };
}
