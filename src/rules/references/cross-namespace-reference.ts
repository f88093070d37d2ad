import { defineRule, referencesIn, unreachableTarget } from "../api.js";

export default defineRule({
  id: "cross-namespace-reference",
  summary: "Pods, autoscalers, routes and role bindings find what they name only in their own namespace",
  level: "error",
  exactness: "any field",
  check({ cluster, report }) {
    for (const reference of referencesIn(cluster)) {
      const { user, role, name, namespace } = reference;
      const target = unreachableTarget(cluster, reference);
      if (!target) continue;
      report({
        at: name,
        mistake: { name: "unreachable", of: name },
        message: `${user} looks for ${target} in ${namespace}, but it is in ${target.namespace}`,
        label: `looked up in ${namespace}`,
        related: [
          { at: namespace, label: `the name is looked up in ${namespace}` },
          { at: target.namespace, label: `the ${target.kind} is in ${target.namespace}` },
        ],
        help:
          role === "gateway"
            ? `give the reference the namespace ${target.namespace}, and allow it there with a ReferenceGrant`
            : `create the ${target.kind} in ${namespace}, or move the ${user.kind} to ${target.namespace}`,
      });
    }
  },
});
