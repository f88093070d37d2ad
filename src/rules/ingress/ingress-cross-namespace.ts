import { isBetaIngress } from "../../kubernetes/links/ingress.js";
import {
  type Cluster,
  defineRule,
  type Field,
  type ObjectReference,
  pattern,
  referencesIn,
  type Report,
  unreachableTarget,
  wrongValue,
} from "../api.js";

type Kind = "Service" | "Secret";

const CURE: Readonly<Record<Kind, string>> = {
  Service: "add a Service of type ExternalName beside the Ingress",
  Secret: "copy the Secret to the Ingress's namespace",
};

/** A Secret's name may hold dots; a Service's may not. */
function qualifiedForm(name: Field, kind: Kind): string | undefined {
  const text = pattern(name.value);
  return text.includes("/") ? "namespace/name" : kind === "Service" && text.includes(".") ? "a DNS name" : undefined;
}

function judge(cluster: Cluster, reference: ObjectReference): Report | undefined {
  const { user: ingress, name } = reference;
  const kind = reference.kind === "Service" ? "Service" : "Secret";
  const form = qualifiedForm(name, kind);
  if (form) {
    // The beta API let namespace/name through, and some controllers read it.
    if (kind === "Secret" && isBetaIngress(ingress)) return undefined;
    return {
      at: name,
      mistake: wrongValue(name),
      isCertain: qualifiedForm(name.certain, kind) !== undefined,
      message: `${ingress} names its ${kind} as ${form}, ${name}, which the API server rejects`,
      label: `only the plain name of a ${kind} can stand here`,
      help: `use the plain name; if the ${kind} is in another namespace, move the Ingress there or ${CURE[kind]}`,
    };
  }
  const target = unreachableTarget(cluster, reference);
  if (!target) return undefined;
  return {
    at: name,
    mistake: { name: "unreachable", of: name },
    message: `${ingress} in ${ingress.namespace} cannot reach ${target} in ${target.namespace}`,
    label: `looked up in ${ingress.namespace}`,
    related: [
      { at: ingress.namespace, label: `the Ingress is in ${ingress.namespace}` },
      { at: target.namespace, label: `the ${kind} is in ${target.namespace}` },
    ],
    help: `move the Ingress to ${target.namespace}, or ${CURE[kind]}`,
  };
}

export default defineRule({
  id: "ingress-cross-namespace",
  summary: "An Ingress can only reach Services and Secrets in its own namespace",
  level: "error",
  check({ cluster, report }) {
    for (const reference of referencesIn(cluster)) {
      const found = reference.role === "ingress" && judge(cluster, reference);
      if (found) report(found);
    }
  },
});
