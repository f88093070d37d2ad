import { defineTerraformRule } from "../api.js";
import { strayInputs } from "./stray-inputs.js";

export default defineTerraformRule({
  id: "terragrunt-unknown-input",
  summary: "An input of a Terragrunt unit must have the name of a variable of its module",
  level: "warning",
  check({ unit, report }) {
    if (!unit) return;
    for (const { name, at, meant } of strayInputs(unit)) {
      const variable = unit.module.variables.get(meant);
      report({
        at: { range: at },
        message: `the module has no variable "${name}", so Terraform ignores this input`,
        help: `did you mean "${meant}"?`,
        related: variable ? [{ at: { range: variable.header }, label: "the module has this variable" }] : [],
      });
    }
  },
});
