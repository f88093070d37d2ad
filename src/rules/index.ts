import type { Rule } from "../engine/rule.js";
import annotationReadBack from "./annotation-read-back.js";
import crdInSameApply from "./crd-in-same-apply.js";
import deprecatedIngress from "./deprecated-ingress.js";
import ingressCrossNamespace from "./ingress-cross-namespace.js";
import ingressEmptyTls from "./ingress-empty-tls.js";
import ingressMultipleTls from "./ingress-multiple-tls.js";
import ingressPath from "./ingress-path.js";
import invalidName from "./invalid-name.js";
import manifestNamespaceLiteral from "./manifest-namespace-literal.js";
import quotedReference from "./quoted-reference.js";
import retiredProvider from "./retired-provider.js";

export const RULES: readonly Rule[] = [
  annotationReadBack,
  crdInSameApply,
  deprecatedIngress,
  ingressCrossNamespace,
  ingressEmptyTls,
  ingressMultipleTls,
  ingressPath,
  invalidName,
  manifestNamespaceLiteral,
  quotedReference,
  retiredProvider,
];
