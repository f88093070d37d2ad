// Tells whether a root hands anything over, without loading the code that follows it.
import type { Resource } from "../../terraform/load/module.js";
import type { Release } from "../releases/release.js";
import type { TerraformCluster } from "./terraform.js";

/** Custom resources that have a controller deploy further objects. */
export const DEPLOYING_KINDS = [
  "Application.argoproj.io",
  "ApplicationSet.argoproj.io",
  "Kustomization.kustomize.toolkit.fluxcd.io",
  "HelmRelease.helm.toolkit.fluxcd.io",
  "FluxInstance.fluxcd.controlplane.io",
  "ResourceSet.fluxcd.controlplane.io",
  "HelmChart.helm.cattle.io",
  "GitRepo.fleet.cattle.io",
];

/** What people may apply by hand. */
export interface HandStarts {
  /** Files with an Application or a Flux Kustomization, which no root reads. */
  readonly files: readonly string[];
  /** The kustomization files that no root reads. One of them may use such a file. */
  readonly kustomizations: readonly string[];
  /** Those that a root reads. A file that one of them names is unread only because a build has failed. */
  readonly built?: readonly string[];
  /** The files with an Application or a Flux Kustomization that a root reads. */
  readonly reached?: readonly string[];
  /** The oldest Kubernetes of the repository's roots. The starts may be for that cluster. */
  readonly oldestKubernetes?: string;
}

export function isHandingOver({ mode, type }: Resource): boolean {
  if (mode === "data") return type === "talos_machine_configuration";
  return /^(argocd_application(_set)?|flux_bootstrap_git|talos_machine_configuration_apply)$/.test(type);
}

export function buildsKustomization({ mode, type }: Resource): boolean {
  return mode === "data" && /^(kustomization(_build|_overlay)?|kubectl_kustomize_documents)$/.test(type);
}

/** A release of the Flux operator's chart, whose FluxInstance we do not see. */
export function isInstanceChart({ chartName, chart }: Release): boolean {
  return /(^|\/)flux-instance$/.test(chartName.chart.text ?? "") && !chart?.rendering;
}

export function handsOver(cluster: TerraformCluster): boolean {
  return (
    cluster.objects(...DEPLOYING_KINDS).length > 0 ||
    cluster.releases.some(isInstanceChart) ||
    cluster.configuration.tree.nodes.some(({ module }) => module.resources.some(isHandingOver))
  );
}
