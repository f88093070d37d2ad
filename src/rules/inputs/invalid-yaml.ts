import { defineTerraformRule } from "../api.js";
import { inputFaultsIn } from "./input-faults.js";

export default defineTerraformRule({
  id: "invalid-yaml",
  summary: "The YAML of a manifest or of a release's values must parse",
  level: "error",
  reportsSyntax: true,
  check({ cluster, report }) {
    for (const { fault, field, instance } of inputFaultsIn(cluster)) {
      if (fault.kind !== "invalid YAML") continue;
      report({
        at: field,
        message: `the YAML${instance ? ` of ${instance.resource.address}` : ""} does not parse: ${fault.problem}`,
        related: [
          ...(fault.inserted ?? []).map((range) => ({ at: { range }, label: "this value is put into that line" })),
          ...(instance ? [] : [{ at: { range: fault.usedAt }, label: "decoded here" }]),
        ],
        help: "correct this line or the one before it; in a template, put quotes around an interpolated value, or use indent() for one of several lines",
      });
    }
  },
});
