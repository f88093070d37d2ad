import type { RuleGroup } from "../api.js";
import bindingSubjectNamespace from "./binding-subject-namespace.js";
import claimCannotBind from "./claim-cannot-bind.js";
import crossNamespaceReference from "./cross-namespace-reference.js";
import idUsedAsName from "./id-used-as-name.js";
import missingKey from "./missing-key.js";
import missingReferenceGrant from "./missing-reference-grant.js";
import routeNotAttached from "./route-not-attached.js";
import serviceAccountToken from "./service-account-token.js";
import serviceAddress from "./service-address.js";
import serviceMonitorTarget from "./service-monitor-target.js";
import serviceSelectsNothing from "./service-selects-nothing.js";
import serviceTargetPort from "./service-target-port.js";
import unmatchedReference from "./unmatched-reference.js";

export const REFERENCES: RuleGroup = {
  name: "references",
  subject: "Names, selectors and ports that lead from one object to another",
  rules: [
    bindingSubjectNamespace,
    claimCannotBind,
    crossNamespaceReference,
    idUsedAsName,
    missingKey,
    missingReferenceGrant,
    routeNotAttached,
    serviceAccountToken,
    serviceAddress,
    serviceMonitorTarget,
    serviceSelectsNothing,
    serviceTargetPort,
    unmatchedReference,
  ],
};
