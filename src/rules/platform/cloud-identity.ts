import { type Cloud, CLOUDS, identityNamedBy } from "../../kubernetes/cloud/identities.js";
import { nameOf, resourcesOf } from "../../kubernetes/cloud/resources.js";
import type { Configuration } from "../../terraform/instances/configuration.js";
import {
  type Cluster,
  defineRule,
  type Field,
  groupBy,
  type KubeObject,
  ownerOf,
  placeOf,
  podsOf,
  type Report,
} from "../api.js";
import { accountsOf, associationFaults } from "./pod-identity.js";

const AZURE_LABEL = "azure.workload.identity/use";

function annotationOf(account: KubeObject, { annotation }: Cloud): Field {
  return account.get("metadata", "annotations", annotation);
}

function* untrusted(
  cluster: Cluster,
  configuration: Configuration,
  cloud: Cloud,
  associations: readonly Field[],
): Generator<Report> {
  const associated = accountsOf(associations);
  // EKS then uses Pod Identity, whatever the annotation says.
  const annotated = cluster
    .objects("ServiceAccount")
    .filter((one) => !annotationOf(one, cloud).isEmpty && !associated.mayHave(one));
  const byIdentity = groupBy(annotated, (one) => identityNamedBy(configuration, cloud, annotationOf(one, cloud)));
  for (const [identity, accounts] of byIdentity) {
    if (!identity) continue;
    const verdicts = accounts.map((account) => ({ account, trusted: cloud.othersTrusted(identity, account) }));
    // A chart may put one annotation on all its accounts, of which only one needs it.
    const working = new Set(verdicts.flatMap(({ account, trusted }) => (trusted ? [] : account.owner)));
    for (const { account, trusted } of verdicts) {
      if (!trusted) continue;
      const [first] = trusted;
      const subject = cloud.subjectOf(account);
      const hasStar = trusted.some(({ text }) => text?.includes("*"));
      yield {
        at: annotationOf(account, cloud),
        level: working.has(account.owner) ? "note" : undefined,
        mistake: { name: account.toString() },
        related: [
          first
            ? { at: first, label: "it trusts this one" }
            : { at: placeOf(ownerOf(identity)), label: "it takes no token of a cluster" },
        ],
        because: [
          account.name,
          account.namespace,
          ...trusted.map((one) => account.name.with({ kind: "null", marks: one.marks })),
        ],
        message: `${nameOf(identity)} does not trust ${subject}, so the pods of ${account} get ${cloud.failure}`,
        help: `make it trust ${subject}${first ? `, or give the account the name and namespace in ${first}` : ""}${hasStar ? "; a * is a pattern only under AWS's StringLike" : ""}`,
      };
    }
  }
}

function* unlabelledPods(cluster: Cluster): Generator<Report> {
  for (const { object, labels, spec, template } of podsOf(cluster)) {
    const name = spec.get("serviceAccountName");
    const account = labels.get(AZURE_LABEL).isAbsent ? cluster.resolve(object, "ServiceAccount", name) : undefined;
    const clientId = account?.get("metadata", "annotations", "azure.workload.identity/client-id");
    if (!clientId || clientId.isEmpty) continue;
    // An operator can ask for the account's token itself, unless the label shows that the user wants the webhook.
    const misplaced = [
      template.get("metadata", "annotations", AZURE_LABEL),
      object.get("metadata", "labels", AZURE_LABEL),
    ].find(({ isSet }) => isSet);
    yield {
      at: misplaced ?? name,
      level: misplaced ? "warning" : "note",
      related: [{ at: clientId, label: "the account has an Azure identity" }],
      because: [labels],
      message: `the pods of ${object} lack the label ${AZURE_LABEL}, so they get no Azure token`,
      help: `add ${AZURE_LABEL} = "true" to the labels of the pod template`,
    };
  }
}

export default defineRule({
  id: "cloud-identity",
  summary: "A cloud identity must trust the ServiceAccount that uses it",
  level: "warning",
  check({ cluster, terraform, report }) {
    const accounts = cluster.objects("ServiceAccount");
    const used = CLOUDS.filter((cloud) => accounts.some((one) => !annotationOf(one, cloud).isEmpty));
    if (used.length > 0) [...unlabelledPods(cluster)].forEach(report);
    if (!terraform) return;
    const { configuration } = terraform.cluster;
    const associations = resourcesOf(configuration, "aws_eks_pod_identity_association");
    for (const cloud of used) [...untrusted(cluster, configuration, cloud, associations)].forEach(report);
    [...associationFaults(cluster, configuration, associations)].forEach(report);
  },
});
