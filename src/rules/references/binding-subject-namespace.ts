import { isSubjectOf } from "../../kubernetes/links/copies.js";
import {
  areInOneModule,
  type Cluster,
  defineRule,
  type KubeObject,
  type ObjectReference,
  referencesIn,
  unreachableTarget,
} from "../api.js";

/** The account of that name beside the binding, where the provider filled in "default" for the subject. */
function forgottenAccount(cluster: Cluster, { user, kind, name, namespace }: ObjectReference): KubeObject | undefined {
  if (
    !user.origin.rebuildsObject ||
    namespace.isWritten ||
    name.text === "default" ||
    cluster.mayHave(kind, name, namespace)
  )
    return undefined;
  return cluster
    .objects(kind)
    .find((account) => areInOneModule(account.owner, user.owner) && account.name.compare(name) === "same");
}

export default defineRule({
  id: "binding-subject-namespace",
  summary: "A binding's subject must have the namespace of its ServiceAccount",
  level: "error",
  check({ cluster, report }) {
    for (const reference of referencesIn(cluster)) {
      const { user, role, name, namespace } = reference;
      if (role !== "subject") continue;
      const referenced = unreachableTarget(cluster, reference);
      const account = referenced ?? forgottenAccount(cluster, reference);
      if (!account || isSubjectOf(user, account)) continue;
      const isOwn = namespace.isWritten && namespace !== user.namespace;
      report({
        at: isOwn ? namespace : name,
        level: referenced ? "error" : "warning",
        because: [namespace, name],
        mistake: { name: "unreachable", of: name },
        message: `${user} grants its role to ${name} in ${namespace}, but ${account} is in ${account.namespace}`,
        label: isOwn ? undefined : `without a namespace, the subject is in ${namespace}`,
        related: [{ at: account.namespace, label: `the ServiceAccount is in ${account.namespace}` }],
        help: `set the subject's namespace to ${account.namespace}`,
      });
    }
  },
});
