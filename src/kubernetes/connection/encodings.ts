import { pathOf, termOf } from "../../values/terms.js";
import type { Value } from "../../values/value.js";

const CREDENTIALS = ["cluster_ca_certificate", "client_certificate", "client_key"];
const KUBE_CONFIG = ["kube_config", "kube_admin_config"].flatMap((block) =>
  CREDENTIALS.map((name) => `${block}.0.${name}`),
);

/** Attributes of other providers that hold base64, by type. */
const ENCODED = new Map([
  ["aws_eks_cluster", ["certificate_authority.0.data"]],
  ["google_container_cluster", CREDENTIALS.map((name) => `master_auth.0.${name}`)],
  ["azurerm_kubernetes_cluster", KUBE_CONFIG],
  ["digitalocean_kubernetes_cluster", KUBE_CONFIG],
  ["google_service_account_key", ["private_key"]],
]);

/** Whether an attribute holds PEM text as it is. */
function isPlain(type: string, attribute: string): boolean {
  if (type === "kind_cluster" || type === "minikube_cluster") return CREDENTIALS.includes(attribute);
  return type.startsWith("tls_") && (attribute === "cert_pem" || attribute === "private_key_pem");
}

/** The outputs of well-known modules that hold base64, by source. */
const ENCODED_OUTPUTS: readonly (readonly [RegExp, string])[] = [
  [/^terraform-aws-modules\/eks\/aws$/, "cluster_certificate_authority_data"],
  [/^terraform-google-modules\/kubernetes-engine\/google(\/\/modules\/[\w-]*cluster[\w-]*)?$/, "ca_certificate"],
];

const LAYERS_ADDED = new Map([
  ["base64encode", 1],
  ["base64decode", -1],
]);

/**
 * How often a value that comes from a cloud's cluster is encoded in base64: 1 if it was not decoded, 0 if it is
 * plain text, and -1 if it was decoded once too often. Nothing for any other value.
 */
export function base64Layers(value: Value): number | undefined {
  // A module gives `try(cluster[0].certificate, null)`, for the case that it makes no cluster.
  const sides = value.kind === "unknown" && value.choice ? [value.choice.whenTrue, value.choice.whenFalse] : [];
  const [given, other] = sides.filter((side) => side.kind !== "null" && !(side.kind === "string" && side.value === ""));
  if (given && !other) return base64Layers(given);
  const term = termOf(value);
  if (term?.kind === "call") {
    const [added, inner] = [LAYERS_ADDED.get(term.name), term.operands[0]];
    const layers = added && inner && base64Layers(inner);
    return added && layers !== undefined ? layers + added : undefined;
  }
  const { start, keys } = pathOf(value);
  const origin = termOf(start);
  if (origin?.kind === "unread module")
    return ENCODED_OUTPUTS.some(([sources, output]) => output === keys.at(-1) && sources.test(origin.source ?? ""))
      ? 1
      : undefined;
  if (origin?.kind !== "resource") return undefined;
  const [{ type }, attribute] = [origin, keys.join(".")];
  return ENCODED.get(type)?.includes(attribute) ? 1 : isPlain(type, attribute) ? 0 : undefined;
}

/** Whether a text is the base64 form of readable text. A word or a random password is not. */
export function isEncodedText(text: string): boolean {
  const compact = text.replace(/\r?\n/g, "");
  const bytes = Buffer.from(compact, "base64");
  if (compact.length < 8 || bytes.toString("base64") !== compact) return false;
  const isTelling = compact.length >= 16 || compact.endsWith("=");
  return (isTelling ? /^[ -~\t\r\n]+$/ : /^[a-z\d_-]+$/).test(bytes.toString("latin1"));
}
