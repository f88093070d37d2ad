import { resourceVertex } from "../../terraform/graph.js";
import { defineTerraformRule, gateOf, groupBy, textOf } from "../api.js";
import { awaitedByDocuments } from "./plan-time.js";

export default defineTerraformRule({
  id: "unknown-at-plan",
  summary: "count and for_each cannot run over documents that are known only during the apply",
  level: "warning",
  check({ cluster, report }) {
    const manifests = cluster.instances.filter(
      ({ resource }) => resource.type.endsWith("_manifest") && gateOf(resource.block),
    );
    for (const [first] of groupBy(manifests, resourceVertex).values()) {
      const expression = first && gateOf(first.resource.block);
      const awaited = expression && awaitedByDocuments({ node: first.module.node, expression });
      if (!awaited) continue;
      report({
        at: { range: expression, node: first.module.node },
        message: `the documents of ${first.resource.address} wait for ${textOf(awaited.expression)}, so the plan fails until that has been applied`,
        label: "must be known while planning",
        related: [{ at: { range: awaited.expression }, label: "the documents are read after this" }],
        help: "take the keys from something fixed, such as fileset(), and fill in the values with templatefile() in the resource; put depends_on on the resource, not on the data source or its module",
      });
    }
  },
});
