// Registries and chart repositories that have closed or stopped. docs/rules/retired-source.md has each row's source.
import type { Level } from "../api.js";

export interface Retirement {
  /** For an image, it matches the name with its registry. For a chart, the repository's URL, a slash and the name. */
  readonly of: RegExp;
  readonly level: Level;
  /** What has happened, and when. */
  readonly fate: string;
  readonly help: string;
}

const INGRESS_NGINX = {
  level: "note",
  fate: "ingress-nginx was retired in March 2026: it still works, and gets no security fixes",
  help: "move to the Gateway API, or to another ingress controller",
} as const;

export const RETIRED_IMAGES: readonly Retirement[] = [
  {
    of: /^docker\.io\/bitnami\/(?!sealed-secrets|minideb|charts-syncer)[^:@]+:(?!latest(@|$))[^@]+$/,
    level: "warning",
    fate: "Bitnami took its versioned images out of docker.io/bitnami in September 2025, so a new node cannot pull it",
    help: "use another publisher's image; until then docker.io/bitnamilegacy has the old ones, without updates",
  },
  {
    of: /^gcr\.io\/kubebuilder\/kube-rbac-proxy[:@]/,
    level: "warning",
    fate: "that image was deleted in March 2026, so a new node cannot pull it",
    help: "use registry.k8s.io/kubebuilder/kube-rbac-proxy or quay.io/brancz/kube-rbac-proxy",
  },
  {
    of: /^k8s\.gcr\.io\//,
    level: "note",
    fate: "that registry was frozen in April 2023, and only redirects",
    help: "use registry.k8s.io, with the same path",
  },
  { of: /^registry\.k8s\.io\/ingress-nginx\/controller[:@-]/, ...INGRESS_NGINX },
];

export const RETIRED_CHARTS: readonly Retirement[] = [
  {
    of: /^https?:\/\/kubernetes-charts(-incubator)?\.storage\.googleapis\.com\//,
    level: "error",
    fate: "that repository closed in November 2020, so the chart cannot be downloaded",
    help: "use the repository of the chart's own project; https://charts.helm.sh/stable and /incubator have the old versions",
  },
  {
    of: /^https?:\/\/charts\.helm\.sh\/(stable|incubator)\//,
    level: "note",
    fate: "that repository has been an archive since November 2020, and its charts get no fixes",
    help: "use the repository of the chart's own project",
  },
  { of: /^https?:\/\/kubernetes\.github\.io\/ingress-nginx\//, ...INGRESS_NGINX },
];
