import { defineRule, isBatch, podsOf, textOr } from "../api.js";
import { replaceLiteral } from "../shared/field-edits.js";

export default defineRule({
  id: "job-restart-policy",
  summary: "The pods of a Job cannot restart always, and those of other workloads must",
  level: "error",
  fixable: true,
  check({ cluster, report }) {
    for (const { object, spec } of podsOf(cluster)) {
      if (object.kind === "Pod" || spec.value.kind !== "object") continue;
      const at = spec.get("restartPolicy");
      const [policy, name] = [textOr(at, "Always"), object.spell(at)];
      if (!isBatch(object)) {
        if (policy !== "Never" && policy !== "OnFailure") continue;
        report({
          at,
          message: `the pods of ${object} must have the ${name} "Always", not ${at}`,
          help: "remove it, or use a Job for work that ends",
          fix: replaceLiteral(at, "Always", { title: "Restart always", safe: false }),
        });
      } else if (policy === "Always") {
        report({
          at,
          message: `the pods of ${object} cannot have the ${name} "Always"${at.isWritten ? "" : ", which is the default"}`,
          help: `set ${name} to "Never" or "OnFailure"`,
        });
      }
    }
  },
});
