import { amountOf } from "../../kubernetes/api/quantity.js";
import { defineRule, partsOf } from "../api.js";

export default defineRule({
  id: "request-exceeds-limit",
  summary: "A container cannot request more of a resource than its limit",
  level: "error",
  check({ cluster, report }) {
    for (const { object, field } of partsOf(cluster, "Container")) {
      for (const [resource, request] of field.get("resources", "requests").entries()) {
        const limit = field.get("resources", "limits", resource);
        const [requested, allowed] = [amountOf(request.text), amountOf(limit.text)];
        if (requested === undefined || allowed === undefined || requested <= allowed) continue;
        report({
          at: request,
          message: `a container of ${object} requests ${request} of ${resource}, more than its limit of ${limit}`,
          related: [{ at: limit, label: "the limit" }],
          help: "lower the request or raise the limit; mind that 1Gi is more than 1G, and that m means a thousandth",
        });
      }
    }
  },
});
