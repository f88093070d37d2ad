import { clusterBehind } from "../../kubernetes/connection/clusters.js";
import { base64Layers, isEncodedText } from "../../kubernetes/connection/encodings.js";
import { blockOrObject, type Connection, connectionsIn } from "../../kubernetes/connection/providers.js";
import { providerSource, providerVersion } from "../../terraform/provider-version.js";
import { defineTerraformRule, expressionAt, type Field, type ProviderVersions, type Report } from "../api.js";

const EXEC_GROUP = "client.authentication.k8s.io";
/** The first release of each provider whose client has no v1alpha1. */
const DROPS_ALPHA = { kubernetes: "2.17.0", helm: "2.6.0" };

const KUBECTL_DROPS_ALPHA = new Map([
  ["gavinbunney/kubectl", "1.15.0"],
  ["alekc/kubectl", "2.0.0"],
]);

/** How many of the releases that may be in use refuse v1alpha1. */
function shareWithoutAlpha({ type, module, name }: Connection, versions: ProviderVersions): "all" | "some" | "none" {
  if (type !== "kubectl")
    return (type === "helm" ? versions.helm : versions.provider).share({ first: DROPS_ALPHA[type] });
  const source = providerSource(module.declarations, name);
  const first = KUBECTL_DROPS_ALPHA.get(source);
  if (!first) return "some";
  const version = providerVersion(module.configuration, source);
  // That one release went back to the older client.
  return version.exact === "1.16.0" ? "none" : version.share({ first });
}

function* execFaults(connection: Connection, versions: ProviderVersions): Generator<Report> {
  const { type, settings } = connection;
  const exec = blockOrObject(settings.get("exec"));
  const [at, command] = [exec.get("api_version"), exec.get("command")];
  const help = `write "${EXEC_GROUP}/v1beta1"`;
  if (at.text === `${EXEC_GROUP}/v1alpha1`) {
    const share = shareWithoutAlpha(connection, versions);
    yield {
      at,
      level: share === "all" ? "error" : share === "some" ? "warning" : "note",
      message: `Kubernetes clients dropped the exec API v1alpha1 in 1.24, and ${share === "all" ? `this ${type} provider refuses` : `newer releases of the ${type} provider refuse`} it`,
      help,
    };
  } else if (at.text && ![`${EXEC_GROUP}/v1beta1`, `${EXEC_GROUP}/v1`].includes(at.text)) {
    yield { at, message: `${at} is no API of exec plugins, so the ${type} provider cannot log in`, help };
  }
  if (/^[\w-]+ +\S/.test(command.text ?? "")) {
    yield {
      at: command,
      message: "command is run without a shell, so the provider looks for a program with spaces in its name",
      help: "keep the program's name in command, and put the other words in args",
    };
  }
}

function pemFault(field: Field): [problem: string, help: string] | undefined {
  const { text } = field;
  const layers = base64Layers(field.value) ?? 0;
  if (layers < 0) return ["is decoded from base64 once too often", "remove one base64decode"];
  if (layers > 0 || (text && isEncodedText(text))) return ["is still in base64", "put it in base64decode()"];
  if (/^(base64encode|filebase64)$/.test(field.value.call?.name ?? ""))
    return ["is encoded in base64", "do not encode it"];
  return /^[^\n]*\.(crt|pem|key|cert)$/.test(text ?? "")
    ? ["is the name of a file", "read the file with file()"]
    : undefined;
}

function* certificateFaults({ type, settings }: Connection): Generator<Report> {
  const hasOtherLogin = ["token", "exec", "password"].some((name) => !settings.get(name).isEmpty);
  for (const name of ["cluster_ca_certificate", "client_certificate", "client_key"]) {
    const at = settings.get(name);
    // A cloud leaves the client's certificate empty where people log in with a token, and empty does no harm.
    if (hasOtherLogin && name.startsWith("client_") && at.text === undefined) continue;
    const [problem, help] = pemFault(at) ?? [];
    if (help) yield { at, message: `${name} ${problem}, and the ${type} provider takes PEM text`, help };
  }
  const [insecure, authority] = [settings.get("insecure"), settings.get("cluster_ca_certificate")];
  const isCertificate = Boolean(authority.text) || base64Layers(authority.value) !== undefined;
  if (insecure.text === "true" && isCertificate) {
    yield {
      at: insecure,
      message: `the ${type} provider refuses insecure together with cluster_ca_certificate`,
      related: [{ at: authority, label: "the certificate" }],
      help: "remove insecure",
    };
  }
}

/** A data source that waits for nothing is read while planning. */
function* earlyTokens({ settings, module }: Connection): Generator<Report> {
  const [token, host] = [settings.get("token"), expressionAt(settings.get("host").range)];
  const { configuration } = module;
  const source = configuration.instanceAt(token.value.read?.address ?? "");
  const made = source?.resource.type === "aws_eks_cluster_auth" && host && clusterBehind(module, host);
  if (!source || !made || source.resource.mode !== "data" || configuration.graph.before(source).includes(made.vertex))
    return;
  yield {
    at: token,
    level: "warning",
    message: `${source.resource.address} is read before the cluster is built, and its token lasts 15 minutes, so the first apply may end in "Unauthorized"`,
    related: [{ at: { range: made.block.header }, label: "the token does not wait for this" }],
    help: 'replace token with an exec block that runs "aws eks get-token"',
  };
}

export default defineTerraformRule({
  id: "provider-credentials",
  summary: "A provider's certificates, token and exec plugin must be in a form that it can log in with",
  level: "error",
  check({ cluster, versions, report }) {
    for (const connection of connectionsIn(cluster)) {
      [...execFaults(connection, versions), ...certificateFaults(connection), ...earlyTokens(connection)].forEach(
        report,
      );
    }
  },
});
