import type { RuleGroup } from "../api.js";
import addressReadTooEarly from "./address-read-too-early.js";
import clusterInSameApply from "./cluster-in-same-apply.js";
import crdInSameApply from "./crd-in-same-apply.js";
import crdNotOrdered from "./crd-not-ordered.js";
import manifestNamespaceLiteral from "./manifest-namespace-literal.js";
import namespaceNotOrdered from "./namespace-not-ordered.js";
import unknownAtPlan from "./unknown-at-plan.js";

export const ORDERING: RuleGroup = {
  name: "ordering",
  subject: "What must come first in a plan or an apply",
  rules: [
    addressReadTooEarly,
    clusterInSameApply,
    crdInSameApply,
    crdNotOrdered,
    manifestNamespaceLiteral,
    namespaceNotOrdered,
    unknownAtPlan,
  ],
};
