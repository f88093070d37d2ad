import { contains, type Range } from "../../files/source.js";
import { Field } from "../../kubernetes/model/field.js";
import type { Wrapper } from "../../terraform/instances/wrapper.js";
import { isDownloaded } from "../../terraform/load/module-tree.js";
import { originOf, type Value } from "../../values/value.js";
import type { Report } from "../rule.js";
import type { Draft, LabelledRange } from "./draft.js";
import { evidenceOf } from "./evidence.js";

const MOST_INPUTS = 4;
const MOST_VALUES_SEARCHED = 500;

/** The last place in a unit's files that a value passed, on its way to the module. */
function inputOf(value: Value, unit: Wrapper): Range | undefined {
  for (let hop: Value | undefined = value; hop; hop = hop.from)
    if (hop.at && unit.files.has(hop.at.file.path)) return hop.at;
  return undefined;
}

/** The inputs that a value is, or is made from by templates and functions. */
function inputsIn(start: Value, unit: Wrapper): Range[] {
  const found: Range[] = [];
  const values = new Set([start]);
  for (const value of values) {
    const input = inputOf(value, unit);
    if (input) found.push(input);
    if (input || values.size > MOST_VALUES_SEARCHED) continue;
    const pieces = value.kind === "string" ? (value.spans ?? []).flatMap((span) => span.value ?? []) : [];
    const parts = value.kind === "unknown" ? (value.parts ?? []) : [];
    for (const piece of [...pieces, ...parts, ...(value.call?.args ?? [])]) values.add(piece);
  }
  return found;
}

/** Moves a finding to the unit's input that is its value, and shows the other inputs that it rests on. */
export function atUnitInputs(draft: Draft, report: Report, unit: Wrapper): Draft {
  const isInUnit = ({ file }: Range): boolean => unit.files.has(file.path);
  const value = report.at instanceof Field ? report.at.value : undefined;
  const input = value && !isInUnit(draft.main.range) ? inputOf(value, unit) : undefined;
  const source = isDownloaded(draft.main.range.file.path) ? unit.sourceAt : undefined;
  const main = input
    ? { range: input, label: report.label }
    : source
      ? { range: source, label: "in this module" }
      : draft.main;
  const origin = value && originOf(value).at;
  const inputs = evidenceOf(report)
    .flatMap((field) => inputsIn(field.value, unit))
    .slice(0, MOST_INPUTS)
    .map((range): LabelledRange => ({ range, label: "from this input", role: "argument" }));
  const added = [
    ...(main === draft.main || source ? [] : [{ range: draft.main.range, label: "the module uses it here" }]),
    ...inputs,
    ...(origin && isInUnit(origin) ? [{ range: origin, label: "set here" }] : []),
  ];
  const related = [...draft.related];
  for (const place of added)
    if (![main, ...related].some(({ range }) => contains(range, place.range))) related.push(place);
  return {
    ...draft,
    main,
    related,
    // The text of a fix is Terraform code, which means something else in a Terragrunt file.
    fix: draft.fix?.edits.some(({ range }) => isInUnit(range)) ? undefined : draft.fix,
    anchors: [
      ...draft.anchors,
      main.range,
      ...added.map(({ range }) => range),
      ...(unit.sourceAt ? [unit.sourceAt] : []),
    ],
  };
}
