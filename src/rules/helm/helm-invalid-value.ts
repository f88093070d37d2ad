import type { RenderFailure } from "../../helm/render/failures.js";
import type { SchemaViolation } from "../../helm/values/schema.js";
import { defineRule, type Field, nearest, type ReleaseChart, type Report } from "../api.js";
import { codeOf, failureReport, templateOf } from "./chart-failures.js";
import { mistakeAt, valueField, valueName } from "./chart-values.js";

function notAMap(document: Field): Report | undefined {
  const { kind } = document.value;
  if (kind === "object" || kind === "null" || kind === "unknown") return undefined;
  const isFileName = /^\S+\.(ya?ml|json|tpl|tftpl)$/.test(document.text ?? "");
  return {
    at: document,
    message: isFileName
      ? `values takes YAML text, and ${document} is the name of a file`
      : `each item of values must be a YAML map, and this one is a ${kind === "bool" ? "boolean" : kind}`,
    help: isFileName ? `read the file: file(${document})` : 'write it as "key: value" lines, or as yamlencode({ … })',
  };
}

function breaksSchema(
  chart: ReleaseChart,
  { path, problem, culprit, allowedKeys, needsQuotes }: SchemaViolation,
): Report {
  const meant = allowedKeys && nearest(String(path.at(-1)), allowedKeys);
  const at = valueField(chart, culprit ?? chart.at.value, path);
  return {
    at,
    chart,
    mistake: mistakeAt(chart, path, at),
    message: `${chart} refuses these values: ${path.length > 0 ? valueName(path) : "the whole"} ${problem}`,
    help: meant
      ? `write ${meant}`
      : needsQuotes
        ? 'put it in quotes; in set, add type = "string"'
        : "correct it as the chart's values.schema.json says",
  };
}

function shapeHelp({ mismatch }: RenderFailure): string {
  if (mismatch?.needs === "list") return 'give a list; in set, write "{a,b}" or use set_list';
  return mismatch?.needs === "string"
    ? 'give a string; in set, add type = "string"'
    : "give the value the shape that it has in the chart's values.yaml";
}

function breaksTemplate(chart: ReleaseChart, failure: RenderFailure): Report {
  const code = codeOf(failure);
  if (failure.kind === "yaml") {
    const message = `with this value, ${templateOf(failure)} of ${chart} does not give valid YAML: ${failure.message}`;
    const help =
      "the template writes the value as it is, so put YAML's quotes inside the value, or use quote in the template";
    return failureReport(chart, failure, message, help);
  }
  const message = `${chart} fails on this value: ${code ? `${code} in ` : ""}${templateOf(failure)} ${failure.message}`;
  return failureReport(chart, failure, message, shapeHelp(failure));
}

export default defineRule({
  id: "helm-invalid-value",
  summary: "A value must fit the chart's schema, and have the shape that its templates need",
  level: "error",
  check({ cluster, report }) {
    for (const { documents } of cluster.allReleases) {
      for (const found of documents.map(notAMap)) if (found) report(found);
    }
    for (const chart of cluster.charts) {
      const { violations = [], failures = [] } = chart.rendering ?? {};
      for (const violation of violations) report(breaksSchema(chart, violation));
      // Helm checks the schema first.
      const explained = violations.map(({ culprit }) => culprit?.at);
      for (const failure of failures) {
        if (failure.kind !== "refusal" && failure.culprit && !explained.includes(failure.culprit.at))
          report(breaksTemplate(chart, failure));
      }
    }
  },
});
