import { type HandoverFault, handoverIn } from "../../kubernetes/model/handover.js";
import type { RuleContext } from "../api.js";

/** Reports the faults of one kind that were met while kustomize, Argo CD and Flux were followed. */
export function reportFaults({ terraform, report }: RuleContext, kind: HandoverFault["kind"]): void {
  const faults = terraform && handoverIn(terraform.cluster.configuration)?.faultsOf(kind);
  for (const { at, message, help, related, because, isMinor } of faults ?? [])
    report({ at, message, help, related, because, level: isMinor ? "note" : undefined, mistake: { name: help } });
}
