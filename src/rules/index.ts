import type { Rule } from "../engine/rule.js";
import annotationReadBack from "./annotation-read-back.js";
import bindingSubjectNamespace from "./binding-subject-namespace.js";
import crdInSameApply from "./crd-in-same-apply.js";
import crossNamespaceReference from "./cross-namespace-reference.js";
import deprecatedIngress from "./deprecated-ingress.js";
import duplicateObject from "./duplicate-object.js";
import idUsedAsName from "./id-used-as-name.js";
import ingressBackendPort from "./ingress-backend-port.js";
import ingressClassConflict from "./ingress-class-conflict.js";
import ingressCrossNamespace from "./ingress-cross-namespace.js";
import ingressEmptyTls from "./ingress-empty-tls.js";
import ingressMultipleTls from "./ingress-multiple-tls.js";
import ingressPath from "./ingress-path.js";
import invalidName from "./invalid-name.js";
import manifestNamespaceLiteral from "./manifest-namespace-literal.js";
import missingKey from "./missing-key.js";
import missingReferenceGrant from "./missing-reference-grant.js";
import namespaceNotOrdered from "./namespace-not-ordered.js";
import probePort from "./probe-port.js";
import quotedReference from "./quoted-reference.js";
import replicasUnderAutoscaler from "./replicas-under-autoscaler.js";
import retiredProvider from "./retired-provider.js";
import serviceSelectsNothing from "./service-selects-nothing.js";
import serviceTargetPort from "./service-target-port.js";

export const RULES: readonly Rule[] = [
  annotationReadBack,
  bindingSubjectNamespace,
  crdInSameApply,
  crossNamespaceReference,
  deprecatedIngress,
  duplicateObject,
  idUsedAsName,
  ingressBackendPort,
  ingressClassConflict,
  ingressCrossNamespace,
  ingressEmptyTls,
  ingressMultipleTls,
  ingressPath,
  invalidName,
  manifestNamespaceLiteral,
  missingKey,
  missingReferenceGrant,
  namespaceNotOrdered,
  probePort,
  quotedReference,
  replicasUnderAutoscaler,
  retiredProvider,
  serviceSelectsNothing,
  serviceTargetPort,
];
