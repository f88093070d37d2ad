import { positionOf } from "../../files/source.js";
import type { RenderFailure } from "../../helm/render/failures.js";
import { templateName } from "../../kubernetes/releases/release-chart.js";
import { type ReleaseChart, type Report, textOf } from "../api.js";
import { valueField } from "./chart-values.js";

/** The template that fails, with its line. */
export function templateOf({ at, template }: RenderFailure): string {
  if (!at?.file.path) return template.slice(template.indexOf("/") + 1);
  return `${templateName(at.file)}:${positionOf(at.file, at.start).line}`;
}

/** The code that fails, where it is short enough to quote. */
export function codeOf({ at }: RenderFailure): string | undefined {
  const code = at?.file.path ? textOf(at) : "";
  return /^.{1,80}$/.test(code) ? code : undefined;
}

/** Where a failure goes: on the user's value, or on the one that turns the template on, or else on the template or release. */
function placesOf(
  chart: ReleaseChart,
  failure: RenderFailure,
): Pick<Report, "at" | "related" | "because" | "chart" | "mistake"> {
  const { instance } = chart.release.owner;
  const [culprit, lastSwitch] = [failure.culprit, failure.switches.at(-1)].map(
    (value) => value && valueField(chart, value),
  );
  const code = failure.at && chart.holds(failure.at) ? { range: failure.at, instance } : undefined;
  const at = culprit ?? (failure.kind === "refusal" ? (lastSwitch ?? chart.at) : (code ?? lastSwitch ?? chart.at));
  return {
    at,
    chart,
    mistake: { name: failure.message },
    because: [valueField(chart, { kind: "null", marks: failure.marks })],
    related: [
      ...(code ? [{ at: code, label: "the template fails here" }] : []),
      ...(lastSwitch ? [{ at: { range: lastSwitch.range }, label: "this turns that part of the template on" }] : []),
    ],
  };
}

/** If the template would work on another version or vendor that the cluster may have, the finding is a note. */
export function failureReport(chart: ReleaseChart, failure: RenderFailure, message: string, help: string): Report {
  const places = placesOf(chart, failure);
  const { passesOn } = failure;
  if (!passesOn) return { ...places, message, help };
  const { kubernetes, gitVersion } = chart.target ?? passesOn;
  const assumed = gitVersion?.slice(1) ?? `${kubernetes}.0`;
  const other = passesOn.kubernetes === kubernetes ? "another build of that version" : passesOn.kubernetes;
  return {
    ...places,
    level: "note",
    message: `${message} (on Kubernetes ${assumed}, and not on ${other})`,
    help: gitVersion ? help : `${help}; --kubernetes-version gives the cluster's version, with its patch release`,
  };
}
