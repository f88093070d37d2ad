import { copyWith } from "../../values/copy.js";
import { marked } from "../../values/marks.js";
import { allOf, namedCondition, negated, unnamedCondition } from "../../values/conditions.js";
import type { Value } from "../../values/value.js";
import { chartOrigin } from "../origins/chart.js";
import type { Origin } from "../origins/origin.js";
import { withSecretsMarked } from "../sources/secret-fields.js";
import { roleOf } from "./hooks.js";
import type { ReleaseChart } from "./release-chart.js";

export interface Sent {
  readonly origin: Origin;
  readonly value: Value;
}

function renderedObjects(chart: ReleaseChart): Sent[] {
  const { root, owner, options, postRenderer, installs } = chart.release;
  // A post-renderer may change anything.
  if (!installs || !postRenderer.isEmpty) return [];
  return (chart.rendering?.documents ?? []).flatMap((document) => {
    const role = roleOf(chart, document);
    const off = document.isDefinitionFile ? options.skipsDefinitions : options.skipsHooks;
    const mayBeOff = document.isDefinitionFile || role !== "object";
    if (role === "test" || role === "dropped" || (mayBeOff && off.text === "true")) return [];
    const doubt = mayBeOff && off.text === undefined ? [negated(namedCondition(`${owner.address}.${off.name}`))] : [];
    const when = [...(document.value.when ?? []), ...doubt, ...(role === "unknown" ? [unnamedCondition()] : [])];
    const field = root.with(document.value);
    // Helm sends the items of a List one by one.
    const values =
      field.get("kind").text === "List"
        ? field
            .get("items")
            .items()
            .map(({ value }) => value)
        : [document.value];
    return values
      .filter(({ kind }) => kind !== "unknown")
      .map((value) => {
        const all = allOf(when, value.when);
        const conditional = copyWith(marked(value, chart.marks), { when: all.length > 0 ? all : undefined });
        return { origin: chartOrigin(chart, document, mayBeOff), value: withSecretsMarked(conditional, owner) };
      });
  });
}

/** The objects that a release sends to the cluster. */
export function objectsOfChart(chart: ReleaseChart): Sent[] {
  const rendered = renderedObjects(chart);
  const { rework } = chart.release;
  if (!rework || rendered.length === 0) return rendered;
  // Helm gives a post-renderer neither hooks nor the files in `crds`.
  const isPassed = ({ origin: { template } }: Sent): boolean =>
    template !== undefined && !template.document.isDefinitionFile && roleOf(chart, template.document) === "object";
  const reworked = rework(chart, rendered.filter(isPassed));
  chart.isReworkUnknown = !reworked;
  return [...rendered.filter((sent) => !isPassed(sent)), ...(reworked ?? [])];
}
