import type { RuleGroup } from "../api.js";
import annotationIgnored from "./annotation-ignored.js";
import annotationKey from "./annotation-key.js";
import annotationTarget from "./annotation-target.js";
import annotationValue from "./annotation-value.js";

export const ANNOTATIONS: RuleGroup = {
  name: "annotations",
  subject: "The annotations that load balancers, ingress controllers, cert-manager, external-dns and the clouds read",
  rules: [annotationIgnored, annotationKey, annotationTarget, annotationValue],
};
