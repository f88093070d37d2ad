// Which ServiceAccounts a cloud lets act as one of its identities.
import { groupBy } from "../../support/group-by.js";
import { memoized } from "../../support/memo.js";
import type { Configuration } from "../../terraform/instances/configuration.js";
import type { ResourceInstance } from "../../terraform/instances/resource-instance.js";
import { concatenate } from "../../values/concatenate.js";
import { string, unknown } from "../../values/value.js";
import { HOLE, pattern } from "../api/names.js";
import type { Field } from "../model/field.js";
import type { KubeObject } from "../model/object.js";
import { feedsUnreadModule, resourcesOf, sourceOf } from "./resources.js";
import { mayAllow, mayInclude, POD_IDENTITY, trustPolicyOf } from "./trust-policy.js";

export interface Cloud {
  /** On a ServiceAccount, it names the identity. */
  readonly annotation: string;
  readonly identityTypes: readonly string[];
  /** What the pods get when the identity does not trust their account. */
  readonly failure: string;
  /** The account, as the cloud's side writes it. */
  subjectOf(account: KubeObject): Field;
  /** The subjects that the identity trusts, if the account is certainly not among them. */
  othersTrusted(identity: ResourceInstance, account: KubeObject): readonly Field[] | undefined;
}

function inToken({ name, namespace }: KubeObject): Field {
  return name.with(concatenate([string("system:serviceaccount:"), namespace.value, string(":"), name.value]));
}

const AWS: Cloud = {
  annotation: "eks.amazonaws.com/role-arn",
  identityTypes: ["aws_iam_role"],
  failure: "AccessDenied for sts:AssumeRoleWithWebIdentity",
  subjectOf: inToken,
  othersTrusted(role, account) {
    const policy = trustPolicyOf(role);
    // An add-on, a module or another state may make the association, which comes before the annotation.
    if (policy?.some(({ services }) => services.items.some(({ text }) => text === POD_IDENTITY))) return undefined;
    const statements = policy?.filter((one) => mayAllow(one, "sts:AssumeRoleWithWebIdentity"));
    const refusing = statements?.map(({ subjects }) =>
      subjects.find((test) => !mayInclude(test, inToken(account), test.takesPatterns)),
    );
    return refusing?.includes(undefined) ? undefined : refusing?.flatMap((test) => test?.items ?? []);
  },
};

type GrantsByIdentity = ReadonlyMap<ResourceInstance | "any", readonly Field[]>;

/** Those that may be of any identity of the type are under "any". */
function byIdentity(
  configuration: Configuration,
  grants: readonly Field[],
  type: string,
  targetNames: readonly string[],
): GrantsByIdentity {
  const identityOf = (grant: Field): ResourceInstance | undefined => {
    const target = targetNames.map((name) => sourceOf(configuration, grant.get(name).value)).find(Boolean);
    return target?.resource.type === type && target.resource.mode === "resource" ? target : undefined;
  };
  return groupBy(grants, (grant) => identityOf(grant) ?? "any");
}

/** The grants of this identity. Nothing if there is none, or if any that may be its own admits the account. */
function grantsOf(
  identity: ResourceInstance,
  grants: GrantsByIdentity,
  mayAdmit: (grant: Field) => boolean,
): readonly Field[] | undefined {
  const own = grants.get(identity);
  const isOpen = !own || own.some(mayAdmit) || grants.get("any")?.some(mayAdmit);
  return isOpen || feedsUnreadModule(identity) ? undefined : own;
}

const GOOGLE_GRANTS = ["service_account", "project"].flatMap((level) =>
  ["member", "binding", "policy"].map((form) => `google_${level}_iam_${form}`),
);

const googleGrants = memoized((configuration: Configuration) => {
  const mayLetAct = (grant: Field): boolean =>
    !/^roles\/(?!iam\.(workloadIdentityUser|serviceAccountTokenCreator))/.test(grant.get("role").text ?? "");
  const all = resourcesOf(configuration, ...GOOGLE_GRANTS).filter(mayLetAct);
  return byIdentity(configuration, all, "google_service_account", ["service_account_id"]);
});

const azureGrants = memoized((configuration: Configuration) => {
  const of = (type: string, grantType: string, ...targetNames: string[]): GrantsByIdentity =>
    byIdentity(configuration, resourcesOf(configuration, grantType), type, targetNames);
  return {
    managed: of(
      "azurerm_user_assigned_identity",
      "azurerm_federated_identity_credential",
      "parent_id",
      "user_assigned_identity_id",
    ),
    application: of(
      "azuread_application",
      "azuread_application_federated_identity_credential",
      "application_id",
      "application_object_id",
    ),
  };
});

const rolesByName = memoized((configuration: Configuration) =>
  groupBy(resourcesOf(configuration, "aws_iam_role"), (role) => role.get("name").text),
);

const GOOGLE: Cloud = {
  annotation: "iam.gke.io/gcp-service-account",
  identityTypes: ["google_service_account"],
  failure: "no permission for iam.serviceAccounts.getAccessToken",
  subjectOf: ({ name, namespace }) => name.with(concatenate([namespace.value, string("/"), name.value])),
  othersTrusted(identity, account) {
    const wanted = account.name.with(
      concatenate([unknown(), string("["), GOOGLE.subjectOf(account).value, string("]")]),
    );
    const membersOf = (grant: Field): Field[] =>
      [grant.get("member"), ...grant.get("members").items()].filter(({ isAbsent }) => !isAbsent);
    const mayAdmit = (grant: Field): boolean =>
      !grant.get("policy_data").isAbsent ||
      !grant.get("members").isComplete ||
      // A principal or a set of them may stand for the account in another spelling.
      membersOf(grant).some((one) => /^principal/.test(pattern(one.value)) || one.compare(wanted) !== "different");
    const members = grantsOf(identity, googleGrants(identity.module.configuration), mayAdmit)?.flatMap(membersOf);
    const accounts = members?.filter((member) => pattern(member.value).endsWith("]"));
    return accounts?.length === 0 ? undefined : accounts;
  },
};

const AZURE: Cloud = {
  annotation: "azure.workload.identity/client-id",
  identityTypes: ["azurerm_user_assigned_identity", "azuread_application"],
  failure: "AADSTS700213, no matching federated identity record",
  subjectOf: inToken,
  othersTrusted(identity, account) {
    const { managed, application } = azureGrants(identity.module.configuration);
    const grants = identity.resource.type === "azuread_application" ? application : managed;
    const mayAdmit = (grant: Field): boolean => grant.get("subject").compare(inToken(account)) !== "different";
    return grantsOf(identity, grants, mayAdmit)?.map((grant) => grant.get("subject"));
  },
};

export const CLOUDS: readonly Cloud[] = [AWS, GOOGLE, AZURE];

/** The resource here that makes the identity which an annotation names. */
export function identityNamedBy(
  configuration: Configuration,
  cloud: Cloud,
  annotation: Field,
): ResourceInstance | undefined {
  const { value } = annotation;
  const roleName =
    value.kind === "unknown" && pattern(value).endsWith(`:role/${HOLE}`) ? value.parts?.at(-1) : undefined;
  const source = sourceOf(configuration, roleName ?? value);
  if (source?.resource.mode === "resource" && cloud.identityTypes.includes(source.resource.type)) return source;
  // An ARN is often put together from the role's name, to keep the account from waiting for the role.
  const [, name] = (cloud === AWS && /:role\/(?:.*\/)?([\w+=,.@-]+)$/.exec(pattern(annotation.value))) || [];
  const roles = (name && rolesByName(configuration).get(name)) || [];
  return roles.length === 1 && annotation.text === undefined ? roles[0]?.instance : undefined;
}
