import { nameOf, sourceOf } from "../../kubernetes/cloud/resources.js";
import { mayAllow, mayInclude, POD_IDENTITY, trustPolicyOf } from "../../kubernetes/cloud/trust-policy.js";
import { NameIndex } from "../../kubernetes/model/name-index.js";
import type { Configuration } from "../../terraform/instances/configuration.js";
import { type Cluster, type Field, type KubeObject, ownerOf, placeOf, type Report, slipOf } from "../api.js";

function roleFault(configuration: Configuration, association: Field): Report | undefined {
  const arn = association.get("role_arn");
  const role = sourceOf(configuration, arn.value);
  const policy = role?.resource.mode === "resource" && role.resource.type === "aws_iam_role" && trustPolicyOf(role);
  if (!role || !policy) return undefined;
  const statements = policy.filter(({ services }) => mayInclude(services, POD_IDENTITY));
  const needsTags = association.get("disable_session_tags").or("false").text === "false";
  const lacking = ["sts:AssumeRole", ...(needsTags ? ["sts:TagSession"] : [])].filter(
    (action) => !statements.some((statement) => mayAllow(statement, action)),
  );
  if (lacking.length === 0) return undefined;
  return {
    at: arn,
    related: [{ at: placeOf(ownerOf(role)), label: "the role" }],
    message: `${nameOf(role)} does not allow ${lacking.join(" and ")} to ${POD_IDENTITY}, so EKS Pod Identity cannot use it`,
    help: `in its assume_role_policy, allow sts:AssumeRole and sts:TagSession to the service ${POD_IDENTITY}`,
  };
}

/** The accounts that some associations are for. */
export function accountsOf(associations: readonly Field[]): NameIndex {
  return new NameIndex(
    associations.map((one) => ({ name: one.get("service_account"), namespace: one.get("namespace") })),
  );
}

function accountFault(cluster: Cluster, association: Field, unused: readonly KubeObject[]): Report | undefined {
  const [name, namespace] = [association.get("service_account"), association.get("namespace")];
  const { text } = name;
  if (text === undefined || text === "default" || cluster.mayHave("ServiceAccount", name, namespace)) return undefined;
  const mayBeInChart = cluster.releases.some(
    (release) => !release.chart?.isSeenInFull && release.namespace.compare(namespace) !== "different",
  );
  if (mayBeInChart) return undefined;
  const beside = unused.filter((one) => one.namespace.compare(namespace) === "same");
  const slip = beside.find((one) => slipOf(text, [one.name.text ?? ""]));
  // A chart puts the name of its release first.
  const meant =
    slip ??
    beside.find((one) => one.origin.template && one.name.text?.endsWith(`-${text}`)) ??
    unused.find((one) => one.name.text === text);
  return (
    meant && {
      at: meant.name.text === text ? namespace : name,
      // An add-on or another state may make an account of that name.
      level: slip ? "warning" : "note",
      related: [{ at: meant.name, label: `this one is in ${meant.namespace}, and has no association` }],
      because: [name, namespace, meant.namespace],
      message: `the association is for the ServiceAccount ${name} in ${namespace}, which nothing here makes, so the pods of ${meant} get no role`,
      help: `did you mean ${meant.name} in ${meant.namespace}?`,
    }
  );
}

export function* associationFaults(
  cluster: Cluster,
  configuration: Configuration,
  associations: readonly Field[],
): Generator<Report> {
  if (associations.length === 0) return;
  const associated = accountsOf(associations);
  const unused = cluster.objects("ServiceAccount").filter((account) => !associated.mayHave(account));
  for (const association of associations)
    for (const fault of [roleFault(configuration, association), accountFault(cluster, association, unused)])
      if (fault) yield fault;
}
