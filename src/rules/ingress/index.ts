import type { RuleGroup } from "../api.js";
import deprecatedIngress from "./deprecated-ingress.js";
import ingressBackendPort from "./ingress-backend-port.js";
import ingressClassConflict from "./ingress-class-conflict.js";
import ingressCrossNamespace from "./ingress-cross-namespace.js";
import ingressEmptyTls from "./ingress-empty-tls.js";
import ingressMultipleTls from "./ingress-multiple-tls.js";
import ingressPath from "./ingress-path.js";

export const INGRESS: RuleGroup = {
  name: "ingress",
  subject: "Ingresses, their backends and their certificates",
  rules: [
    deprecatedIngress,
    ingressBackendPort,
    ingressClassConflict,
    ingressCrossNamespace,
    ingressEmptyTls,
    ingressMultipleTls,
    ingressPath,
  ],
};
