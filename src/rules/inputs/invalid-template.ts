import { startKey } from "../../files/source.js";
import { defineTerraformRule, nearest } from "../api.js";
import { inputFaultsIn } from "./input-faults.js";

export default defineTerraformRule({
  id: "invalid-template",
  summary: "A template file must parse, and be given every variable that it reads",
  level: "error",
  reportsSyntax: true,
  check({ cluster, report }) {
    for (const { fault, field } of inputFaultsIn(cluster)) {
      if (fault.kind === "invalid template") {
        report({
          at: field,
          message: `the template does not parse, so the plan fails: ${fault.problem}`,
          related: [{ at: { range: fault.usedAt }, label: "rendered here" }],
          help: "correct it; to keep ${ or %{ as text, write $${ or %%{",
        });
      } else if (fault.kind === "missing template variable") {
        const { name, given, call, marks } = fault;
        const meant = marks?.sensitive
          ? undefined
          : (nearest(name, given) ?? given.find((other) => name.endsWith(`_${other}`) || other.endsWith(`_${name}`)));
        report({
          at: field,
          mistake: { name: startKey(call) },
          message: `the template reads "${name}", but is given no such variable, so the plan fails`,
          related: [{ at: { range: call }, label: "the variables are given here" }],
          help: meant
            ? `did you mean "${meant}"?`
            : `pass "${name}" to the template; to keep it as text, write $\${${name}}`,
        });
      }
    }
  },
});
