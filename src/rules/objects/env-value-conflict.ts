import { defineRule, isGiven, partsOf } from "../api.js";

export default defineRule({
  id: "env-value-conflict",
  summary: "An environment variable has a value or a source, not both",
  level: "error",
  check({ cluster, report }) {
    for (const { object, field } of partsOf(cluster, "EnvVar")) {
      const [value, source] = [field.get("value"), field.get("valueFrom")];
      if (!isGiven(value) || !isGiven(source)) continue;
      report({
        at: value.key,
        message: `the variable ${field.get("name")} of ${object} has both value and ${object.spell(source)}`,
        related: [{ at: source.key, label: "its other source" }],
        help: `remove value or ${object.spell(source)}; to allow a missing Secret or ConfigMap, set optional to true`,
      });
    }
  },
});
