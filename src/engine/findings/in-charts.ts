import { contains } from "../../files/source.js";
import type { Cluster } from "../../kubernetes/model/cluster.js";
import { Field } from "../../kubernetes/model/field.js";
import { renderedBy } from "../../kubernetes/origins/origin.js";
import type { ReleaseChart } from "../../kubernetes/releases/release-chart.js";
import { isOfValue, type Place, type Report, type RuleInfo, wrongValue } from "../rule.js";
import { type MovedReport, variantOf } from "./draft.js";
import { evidenceOf } from "./evidence.js";

const TURNS_ON = "this turns the object on";

/** The chart that rendered a field: in a release, or into the text of a `helm_template`. */
function chartOf({ charts }: Cluster, field: Field): ReleaseChart | undefined {
  const printsIt = ({ release, at }: ReleaseChart): boolean =>
    !release.installs && field.instance !== release.owner.instance && contains(at.range, field.range);
  return renderedBy(field)?.chart ?? charts.find(printsIt);
}

/** A template writes it under a condition that is none of the user's inputs, such as a `lookup`. That may never be true. */
function isSpeculative(field: Field): boolean {
  const { owner, when } = field;
  return renderedBy(field) !== undefined && when.slice(owner.when.length).some(({ restsOn }) => restsOn !== "code");
}

/** It has no line that the user can edit, or only the release's name or namespace. */
function isUnplaced(cluster: Cluster, place: Field | Place): boolean {
  const chart = place instanceof Field ? chartOf(cluster, place) : undefined;
  if (!chart) return false;
  const { namespace, owner } = chart.release;
  return [chart.at.range, owner.header, namespace.range].some((range) => contains(range, place.range));
}

function isInTemplate(field: Field): boolean {
  return renderedBy(field)?.chart.holds(field.range) === true;
}

/** Whether the user's own code, their other objects or their cluster's version bring it about. */
function isUsersDoing(cluster: Cluster, rule: RuleInfo, report: Report, evidence: readonly Field[]): boolean {
  if (report.isCausedByCluster) return !evidence.some(isSpeculative);
  const placed = evidence.filter((field) => !isUnplaced(cluster, field));
  if (evidence.some(isSpeculative)) return placed.some((field) => renderedBy(field) && !isInTemplate(field));
  const instances = new Set(evidence.map(({ instance }) => instance));
  if (placed.length > 0 || instances.size > 1) return true;
  // The user has turned on a part of the chart, and has not given the values that it needs.
  const isRefused = (report.level ?? rule.level) === "error" && isOfValue(report.mistake);
  return isRefused && evidence.some((field) => renderedBy(field)?.document.switches.length);
}

/** Without a pinned version, the install may get another chart than the one that was read. */
function hedged(rule: RuleInfo, report: MovedReport, chart: ReleaseChart): MovedReport {
  if (chart.isPinned) return report;
  const level = report.level ?? rule.level;
  return {
    ...report,
    message: `${report.message} (no version is pinned, and ${chart.tree?.chart.version} was read)`,
    level: level === "error" ? "warning" : level,
  };
}

/** Moves a report to a line that the user can edit, and says which template made the object. */
function placed(cluster: Cluster, report: Report, rendered: Field, chart: ReleaseChart): MovedReport {
  const evidence = evidenceOf(report);
  const document = renderedBy(rendered)?.document;
  const range = document?.switches.at(-1)?.at;
  const turnedOn = range && { range, instance: rendered.instance };
  const isMoved = isUnplaced(cluster, report.at);
  const at = isMoved ? (evidence.find((field) => !isUnplaced(cluster, field)) ?? turnedOn ?? report.at) : report.at;
  const madeBy = document && `${document.template.replace(/^.*?\//, "")} of ${chart} makes the object`;
  const ownField = report.at instanceof Field && renderedBy(report.at) ? report.at : undefined;
  const setting = ownField && chart.release.settingAt(at.range);
  return {
    ...report,
    at,
    // The way that Helm reads a setting may be the cause.
    mistake: setting && report.mistake?.of instanceof Field ? wrongValue(setting.entry) : report.mistake,
    label: at === turnedOn ? TURNS_ON : at.range === chart.at.range ? madeBy : isMoved ? undefined : report.label,
    related: [
      ...(madeBy && !isInTemplate(rendered) ? [{ at: { range: chart.at.range }, label: madeBy }] : []),
      ...(report.related ?? []),
      ...(turnedOn ? [{ at: turnedOn, label: TURNS_ON }] : []),
    ],
    because: evidence,
    // A rule's edit is made for an object's own text, and not for a template or a value.
    fix: ownField ? undefined : report.fix,
    variant: variantOf(report) + (ownField && isMoved ? ` ${document?.template} ${ownField.path.join()}` : ""),
  };
}

/** Fits a report that rests on a chart to the user. Nothing if it is only about a downloaded chart's own style. */
export function fittedToCharts(cluster: Cluster, rule: RuleInfo, report: Report): MovedReport | undefined {
  if (cluster.charts.length === 0) return report;
  if (report.chart) {
    const choice = report.chart.at.with({ kind: "null", marks: report.chart.marks });
    return hedged(rule, { ...report, because: [...(report.because ?? []), choice] }, report.chart);
  }
  const evidence = evidenceOf(report);
  const rendered = evidence.find((field) => chartOf(cluster, field));
  const chart = rendered && chartOf(cluster, rendered);
  if (!chart) return report;
  // Helm stops at a value that breaks the chart's schema, and makes no object of it.
  const isStopped = chart.rendering?.violations.some(({ culprit }) => culprit?.at === report.at.range);
  if (isStopped || (report.at instanceof Field && !isUsersDoing(cluster, rule, report, evidence))) return undefined;
  return hedged(rule, placed(cluster, report, rendered, chart), chart);
}
