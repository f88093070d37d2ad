import { defineRule, isGiven } from "../api.js";

export default defineRule({
  id: "disruption-budget-conflict",
  summary: "A PodDisruptionBudget sets a minimum of available pods or a maximum of unavailable ones, not both",
  level: "error",
  check({ cluster, report }) {
    for (const budget of cluster.objects("PodDisruptionBudget")) {
      const [least, most] = [budget.get("spec", "minAvailable"), budget.get("spec", "maxUnavailable")];
      if (!isGiven(least) || !isGiven(most)) continue;
      report({
        at: most,
        message: `${budget} has both ${budget.spell(least)} and ${budget.spell(most)}`,
        related: [{ at: least, label: "the other bound" }],
        help: "keep one of them",
      });
    }
  },
});
