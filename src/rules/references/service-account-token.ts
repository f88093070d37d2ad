import {
  type Cluster,
  comesBefore,
  defineRule,
  type KubeObject,
  placeOf,
  type ReleaseSpan,
  type Report,
  type TerraformContext,
} from "../api.js";
import { exposureTo } from "../shared/provider-release.js";

const ACCOUNT_NAME = "kubernetes.io/service-account.name";
const TOKEN_TYPE = "kubernetes.io/service-account-token";
const WAITS_FOR_TOKEN: ReleaseSpan = { last: "2.12.1", next: "2.13.0" };

function secretFault(cluster: Cluster, secret: KubeObject): Report | undefined {
  const [, name] =
    secret
      .get("metadata", "annotations")
      .entries()
      .find(([key]) => key === ACCOUNT_NAME) ?? [];
  const type = secret.get("type");
  if (!name || name.isEmpty) return undefined;
  const contents = [secret.get("data"), secret.get("stringData")];
  if (type.or("Opaque").text === "Opaque" && contents.every(({ isEmpty }) => isEmpty)) {
    return {
      at: name,
      because: [type, ...contents],
      level: "warning",
      message: `${secret} names a service account, but is of type "Opaque", so Kubernetes puts no token in it`,
      help: `set type = "${TOKEN_TYPE}"`,
    };
  }
  const account = type.text === TOKEN_TYPE ? cluster.resolve(secret, "ServiceAccount", name) : undefined;
  if (!account || !comesBefore(secret.owner, account.owner)) return undefined;
  return {
    at: name,
    message: `${secret} is created before ${account}, and Kubernetes deletes a token whose account does not exist`,
    related: [{ at: account.name, label: "waits for the Secret" }],
    help: "take the name in the annotation from the account's resource, and do not refer to the Secret in the account",
  };
}

function checkOldProvider({ cluster, versions, report }: TerraformContext): void {
  const accounts = cluster.objects("ServiceAccount").filter(({ schema }) => schema);
  if (accounts.length === 0 || !versions.kubernetesFrom("1.24") || versions.provider.share(WAITS_FOR_TOKEN) !== "all")
    return;
  const exposure = exposureTo(versions.provider, WAITS_FOR_TOKEN);
  for (const account of accounts) {
    if (!exposure) return;
    report({
      ...exposure,
      at: placeOf(account.owner),
      level: versions.givenKubernetes ? "error" : "warning",
      mistake: { name: "waits for a token", of: "many places" },
      message: `${exposure.releases} waits for a token Secret of ${account.owner.name}, which Kubernetes 1.24 and later never make`,
      help: exposure.upgrade,
    });
  }
}

export default defineRule({
  id: "service-account-token",
  summary: "From Kubernetes 1.24 on, a token comes only for a Secret of the right type whose account exists",
  level: "error",
  fixable: true,
  check({ cluster, terraform, report }) {
    for (const secret of cluster.objects("Secret")) {
      const found = secretFault(cluster, secret);
      if (found) report(found);
    }
    if (terraform) checkOldProvider(terraform);
  },
});
