import { verdictsIn } from "../../kubernetes/policies/evaluate.js";
import { webhookFor } from "../../kubernetes/policies/mutations.js";
import { compileMistake, expressionsOf, POLICY_PREFIX } from "../../kubernetes/policies/policies.js";
import { defineRule, type Field, type Level } from "../api.js";

/** A policy from a file, without a binding, denies. */
function levelUnder(binding: Field | undefined): Level {
  const actions = binding
    ?.get("spec", "validationActions")
    .items()
    .map(({ text }) => text) ?? ["Deny"];
  return actions.includes("Deny") ? "error" : actions.includes("Warn") ? "warning" : "note";
}

export default defineRule({
  id: "admission-policy",
  summary: "An object must meet the ValidatingAdmissionPolicies that the config names or the configuration binds",
  level: "error",
  idPrefix: POLICY_PREFIX,
  check({ cluster, report }) {
    for (const { policy, binding, subject, violations } of verdictsIn(cluster)) {
      const webhook = violations.length > 0 ? webhookFor(cluster, subject) : undefined;
      const aside = webhook ? `, unless ${webhook} changes it first` : "";
      for (const { validation, message, at, reads } of violations)
        report({
          at,
          idSuffix: policy.name,
          isCausedByCluster: true,
          level: webhook ? "note" : levelUnder(binding),
          because: [...reads, validation, ...(binding ? [binding] : [])],
          mistake: { name: String(validation.name) },
          message: `${subject.source} breaks the policy ${policy.name}${aside}: ${message}`,
          related: [{ at: { range: validation.get("expression").range }, label: "the policy asks for this" }],
          help: "change the object to meet the policy, or ask those who own the policy for an exception",
        });
    }
    for (const policy of cluster.objects("ValidatingAdmissionPolicy")) {
      for (const at of expressionsOf(policy.root)) {
        const mistake = compileMistake(at, policy.root);
        if (mistake)
          report({
            at,
            message: `an expression of ${policy} does not compile: ${mistake}`,
            help: "correct it: the API server refuses the policy",
          });
      }
    }
  },
});
