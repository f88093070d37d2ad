import { contains, type Range } from "../../files/source.js";
import { Field } from "../../kubernetes/model/field.js";
import type { Wrapper } from "../../terraform/instances/wrapper.js";
import { originOf } from "../../values/value.js";
import type { Place, Report } from "../rule.js";
import type { Draft, LabelledRange } from "./draft.js";
import { evidenceOf } from "./evidence.js";
import { placeWithin } from "./in-downloads.js";
import { inputOf, inputsIn, type IsOwn } from "./inputs.js";

const MOST_INPUTS = 4;

/** Moves a finding to the unit's input that is its value, and shows the other inputs that it rests on. */
export function atUnitInputs(draft: Draft, report: Report, unit: Wrapper, isOwn: IsOwn): Draft {
  const isInUnit = ({ file }: Range): boolean => unit.files.has(file.path);
  const value = report.at instanceof Field ? report.at.value : undefined;
  const input = value && !isInUnit(draft.main.range) ? inputOf(value, isInUnit) : undefined;
  const source = isOwn(draft.main.range) ? undefined : unit.sourceAt;
  const place: Place = report.at;
  const node = place.instance?.module.node ?? place.node;
  const main = input
    ? { range: input, label: report.label }
    : source
      ? { range: source, label: `in this module${placeWithin(draft.main.range, node, isOwn)}` }
      : draft.main;
  const origin = value && originOf(value).at;
  const inputs = evidenceOf(report)
    .flatMap((field) => inputsIn(field.value, isInUnit))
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
