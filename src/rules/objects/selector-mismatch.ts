import { layoutOf } from "../../kubernetes/model/parts.js";
import { defineRule, labelSelectorVerdict, missing, podsOf, selects } from "../api.js";

export default defineRule({
  id: "selector-mismatch",
  summary: "A workload's selector must match the labels of its own pod template",
  level: "error",
  check({ cluster, report }) {
    for (const { object, labels } of podsOf(cluster)) {
      const selector = object.get("spec", "selector");
      const isApps = object.apiVersion === "apps/v1";
      if (!layoutOf(object) || object.get("spec").value.kind !== "object") continue;
      if (!isApps && object.kind !== "ReplicationController") continue;
      const demands = [selector.get("matchLabels"), selector.get("matchExpressions")];
      // A selector with other fields is not empty, but misspelt.
      if (isApps && demands.every(({ isEmpty }) => isEmpty) && selector.entries().every(([, one]) => one.isEmpty)) {
        report({
          at: selector.isAbsent ? object.get("spec") : selector,
          because: demands,
          mistake: missing(selector),
          message: `${object} has ${selector.isAbsent ? "no" : "an empty"} selector, which apps/v1 requires`,
          help: `give it a selector whose ${object.spell(selector.get("matchLabels"))} repeat labels of the pod template`,
        });
      }
      const { misses } = isApps ? labelSelectorVerdict(selector, labels) : selects(selector, labels);
      for (const { key, wanted, found } of misses) {
        const has = found.isAbsent ? `no label "${key}"` : `the label "${key}" = ${found}`;
        report({
          at: wanted,
          message: `the selector of ${object} does not match its pod template, which has ${has}`,
          related: [{ at: found, label: found.isAbsent ? `no "${key}" here` : "the label of the pods" }],
          help: "change the template's labels to match; the selector of an existing workload cannot be changed in place",
        });
      }
    }
  },
});
