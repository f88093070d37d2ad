/** API versions that an operator has stopped serving. */
export interface Removal {
  /** Matches "group/version Kind". */
  readonly of: RegExp;
  /** The first release without them. */
  readonly release: string;
  /** The first release of its Helm chart without them, where the chart counts in its own way. */
  readonly chartRelease?: string;
  readonly replacement: string;
  /** A value of its Helm chart that makes later releases go on serving them. */
  readonly servedWith?: string;
  /** So long ago that hardly a cluster still serves them. */
  readonly isOld?: true;
}

/** A project whose kinds we know without their definitions. */
export interface Operator {
  /** The name of its file in data/custom-kinds. */
  readonly id: string;
  readonly name: string;
  readonly groups: readonly string[];
  /** The names of the Helm charts that install it. */
  readonly charts: readonly string[];
  readonly clusterScoped?: RegExp;
  /** For a version that is newer than our data: the one that it took its fields from. */
  readonly promoted?: Readonly<Record<string, readonly string[]>>;
  readonly removals?: readonly Removal[];
}

export const OPERATORS: readonly Operator[] = [
  { id: "argo-cd", name: "Argo CD", groups: ["argoproj.io"], charts: ["argo-cd"] },
  {
    id: "cert-manager",
    name: "cert-manager",
    groups: ["cert-manager.io", "acme.cert-manager.io"],
    charts: ["cert-manager"],
    clusterScoped: /^Cluster/,
    removals: [
      {
        of: /^cert-manager\.io\/v1(alpha[23]|beta1) /,
        release: "1.6.0",
        replacement: "cert-manager.io/v1",
        isOld: true,
      },
      { of: /^certmanager\.k8s\.io\//, release: "0.11.0", replacement: "cert-manager.io/v1", isOld: true },
    ],
  },
  {
    id: "external-secrets",
    name: "External Secrets",
    groups: ["external-secrets.io"],
    charts: ["external-secrets"],
    clusterScoped: /^Cluster/,
    promoted: { v1: ["v1beta1"] },
    removals: [
      {
        of: /^external-secrets\.io\/v1alpha1 (ExternalSecret|(Cluster)?SecretStore)$/,
        release: "0.16.0",
        replacement: "external-secrets.io/v1",
      },
      {
        of: /^external-secrets\.io\/v1beta1 /,
        release: "0.17.0",
        replacement: "external-secrets.io/v1",
        servedWith: "crds.unsafeServeV1Beta1",
      },
    ],
  },
  {
    id: "flux",
    name: "Flux",
    groups: ["source", "kustomize", "helm", "notification", "image"].map((name) => `${name}.toolkit.fluxcd.io`),
    charts: [],
    promoted: { v1: ["v1beta2"], v2: ["v2beta2"] },
    removals: [
      {
        of: /^(source|kustomize)\.toolkit\.fluxcd\.io\/v1beta1 /,
        release: "2.7.0",
        replacement: "version v1 of its group",
      },
      { of: /^helm\.toolkit\.fluxcd\.io\/v2beta1 /, release: "2.7.0", replacement: "helm.toolkit.fluxcd.io/v2" },
    ],
  },
  {
    id: "gateway-api",
    name: "the Gateway API",
    groups: ["gateway.networking.k8s.io"],
    charts: [],
    clusterScoped: /^GatewayClass$/,
    promoted: { v1: ["v1beta1", "v1alpha2"] },
    removals: [
      {
        of: /^gateway\.networking\.k8s\.io\/v1alpha2 (Gateway|GatewayClass|HTTPRoute)$/,
        release: "0.8.0",
        replacement: "gateway.networking.k8s.io/v1",
        isOld: true,
      },
    ],
  },
  {
    id: "istio",
    name: "Istio",
    groups: ["networking", "security", "telemetry", "extensions"].map((name) => `${name}.istio.io`),
    charts: [],
    promoted: { v1: ["v1beta1", "v1alpha1"] },
  },
  {
    id: "karpenter",
    name: "Karpenter",
    groups: ["karpenter.sh", "karpenter.k8s.aws"],
    charts: ["karpenter", "karpenter-crd"],
    clusterScoped: /./,
    removals: [
      {
        of: /^karpenter\.(sh\/v1alpha5 |k8s\.aws\/v1alpha1 AWSNodeTemplate)/,
        release: "0.33.0",
        replacement: "NodePool and EC2NodeClass of version v1",
      },
      { of: /^karpenter\.(sh|k8s\.aws)\/v1beta1 /, release: "1.1.0", replacement: "version v1 of its group" },
    ],
  },
  { id: "keda", name: "KEDA", groups: ["keda.sh"], charts: ["keda"], clusterScoped: /^Cluster/ },
  { id: "metallb", name: "MetalLB", groups: ["metallb.io"], charts: ["metallb"] },
  { id: "prometheus-operator", name: "the Prometheus operator", groups: ["monitoring.coreos.com"], charts: [] },
  {
    id: "traefik",
    name: "Traefik",
    groups: ["traefik.io", "traefik.containo.us"],
    charts: ["traefik"],
    removals: [
      { of: /^traefik\.containo\.us\//, release: "3.0.0", chartRelease: "28.0.0", replacement: "traefik.io/v1alpha1" },
    ],
  },
];

export function operatorOf(group: string | undefined): Operator | undefined {
  return OPERATORS.find(({ groups }) => groups.includes(group ?? ""));
}
