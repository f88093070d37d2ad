import { defineTerraformRule } from "../api.js";
import { namespaceAdvice } from "./namespace-advice.js";
import { namespaceOrders } from "./namespace-order.js";

export default defineTerraformRule({
  id: "namespace-not-ordered",
  summary: "A typed resource or Helm release must wait for the namespace that the same configuration creates",
  level: "warning",
  fixable: true,
  check({ cluster, report }) {
    const orderOf = namespaceOrders(cluster);
    const typed = cluster.objects().filter(({ schema, isNamespaced }) => schema && isNamespaced);
    for (const member of [...typed, ...cluster.releases]) {
      const found = orderOf(member);
      if (found?.order !== "none" && found?.order !== "reversed") continue;
      report({
        ...namespaceAdvice(member, found),
        message: `${member} goes in the namespace ${member.namespace}, and nothing makes it wait for ${found.creator.instance.address}, which creates that`,
        label: "may be applied before the namespace exists",
      });
    }
  },
});
