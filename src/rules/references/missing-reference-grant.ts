import { GATEWAY_GROUP } from "../../kubernetes/links/references.js";
import { defineRule, type Field, type KubeObject, type ObjectReference, referencesIn } from "../api.js";

function mayList(list: Field, wanted: Readonly<Record<string, Field | string>>): boolean {
  const fits = (entry: Field): boolean =>
    Object.entries(wanted).every(([name, value]) => entry.get(name).compare(value) !== "different");
  return !list.isComplete || list.items().some(fits);
}

function mayAllow(grant: KubeObject, { user, kind, name, namespace }: ObjectReference): boolean {
  return (
    grant.namespace.compare(namespace) !== "different" &&
    mayList(grant.get("spec", "from"), { kind: user.kind, namespace: user.namespace }) &&
    mayList(grant.get("spec", "to"), { kind, name })
  );
}

export default defineRule({
  id: "missing-reference-grant",
  summary: "A Gateway API reference to another namespace needs a ReferenceGrant there",
  level: "warning",
  check({ cluster, report }) {
    if (!cluster.isWhole || cluster.unread.length > 0) return;
    for (const reference of referencesIn(cluster)) {
      const { user, role, kind, name, namespace } = reference;
      if (role !== "gateway" || namespace.compare(user.namespace) !== "different") continue;
      // The target's owner makes the grant. So it is certainly missing only if the target is made here.
      const target = cluster.resolve(user, kind, name, namespace);
      if (!target || cluster.objects(`ReferenceGrant.${GATEWAY_GROUP}`).some((grant) => mayAllow(grant, reference)))
        continue;
      report({
        at: namespace,
        because: [user.namespace],
        message: `${user} in ${user.namespace} refers to ${target} in ${namespace}, and no ReferenceGrant here allows that`,
        related: [{ at: { range: target.name.range }, label: `the ${kind} is made here` }],
        help: `add a ReferenceGrant in ${namespace}, from ${user.kind} in ${user.namespace} to ${kind}`,
      });
    }
  },
});
