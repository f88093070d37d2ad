import type { Field } from "../model/field.js";
import type { Release } from "./release.js";

/** The custom kinds that a public chart defines. */
interface ChartDefinitions {
  readonly groups: readonly string[];
  /** Where charts share a group: the kinds of this one. */
  readonly kinds?: readonly string[];
  /** Where the chart's name alone is too common: a word in its repository. */
  readonly repository?: string;
  /** It installs them only when one of these values is true. */
  readonly onlyWith?: readonly string[];
  /** It installs them unless this value is false. */
  readonly unless?: string;
  /** For a group that not every release of the chart has: the first major version with it, or the first without. */
  readonly majors?: Readonly<Record<string, { readonly from?: number; readonly before?: number }>>;
}

const KARPENTER: ChartDefinitions = { groups: ["karpenter.sh", "karpenter.k8s.aws"] };
const PROMETHEUS = ["monitoring.coreos.com"];

const CHARTS = new Map<string, ChartDefinitions>([
  [
    "argo-cd",
    { groups: ["argoproj.io"], kinds: ["Application", "ApplicationSet", "AppProject"], unless: "crds.install" },
  ],
  [
    "argo-rollouts",
    {
      groups: ["argoproj.io"],
      kinds: ["Rollout", "AnalysisTemplate", "ClusterAnalysisTemplate", "Experiment"],
      unless: "installCRDs",
    },
  ],
  [
    "argo-workflows",
    {
      groups: ["argoproj.io"],
      kinds: ["Workflow", "WorkflowTemplate", "ClusterWorkflowTemplate", "CronWorkflow"],
      unless: "crds.install",
    },
  ],
  ["aws-load-balancer-controller", { groups: ["elbv2.k8s.aws"] }],
  [
    "base",
    {
      repository: "istio",
      groups: ["networking.istio.io", "security.istio.io", "telemetry.istio.io", "extensions.istio.io"],
    },
  ],
  ["cert-manager", { groups: ["cert-manager.io", "acme.cert-manager.io"], onlyWith: ["crds.enabled", "installCRDs"] }],
  ["cloudnative-pg", { groups: ["postgresql.cnpg.io"], unless: "crds.create" }],
  [
    "eck-operator",
    { groups: ["elasticsearch.k8s.elastic.co", "kibana.k8s.elastic.co", "beat.k8s.elastic.co"], unless: "installCRDs" },
  ],
  ["external-secrets", { groups: ["external-secrets.io", "generators.external-secrets.io"], unless: "installCRDs" }],
  ["karpenter", KARPENTER],
  ["karpenter-crd", KARPENTER],
  ["keda", { groups: ["keda.sh"], unless: "crds.install" }],
  ["kube-prometheus-stack", { groups: PROMETHEUS, unless: "crds.enabled" }],
  ["kyverno", { groups: ["kyverno.io"], unless: "crds.install" }],
  ["longhorn", { groups: ["longhorn.io"] }],
  ["metallb", { groups: ["metallb.io"], unless: "crds.enabled" }],
  ["opentelemetry-operator", { groups: ["opentelemetry.io"], unless: "crds.create" }],
  ["prometheus-operator-crds", { groups: PROMETHEUS }],
  ["rook-ceph", { groups: ["ceph.rook.io"], unless: "crds.enabled" }],
  ["sealed-secrets", { groups: ["bitnami.com"] }],
  ["secrets-store-csi-driver", { groups: ["secrets-store.csi.x-k8s.io"] }],
  ["strimzi-kafka-operator", { groups: ["kafka.strimzi.io"] }],
  [
    "traefik",
    {
      groups: ["traefik.io", "traefik.containo.us"],
      majors: { "traefik.io": { from: 23 }, "traefik.containo.us": { before: 28 } },
    },
  ],
  ["vault-secrets-operator", { groups: ["secrets.hashicorp.com"] }],
  ["velero", { groups: ["velero.io"] }],
]);

/** Without a version, Helm takes the newest. */
function majorOf(release: Release): number {
  const [, digits] = /^[\s~^=v]*(\d+)/.exec(release.chartName.version.text ?? "") ?? [];
  return digits === undefined ? Number.MAX_VALUE : Number(digits);
}

/** Each release of a chart has its own switches. Any with such a name that is not on may leave definitions out. */
function mayLeaveOut(release: Release): boolean {
  const isSwitch = (name: string, value: Field): boolean => /crd/i.test(name) && value.text !== "true";
  const inMap = (map: Field, above: string): boolean =>
    map
      .entries()
      .some(([key, member]) =>
        member.value.kind === "object" ? inMap(member, above + key) : isSwitch(above + key, member),
      );
  return (
    release.settings.some(({ name, value }) => isSwitch(name.text ?? "", value)) ||
    release.documents.some((document) => inMap(document, ""))
  );
}

/** Whether a release whose chart is not at hand certainly installs the definition of a kind. */
export function shipsDefinition(release: Release, group: string, kind: string): boolean {
  const { source } = release;
  const isOfPath = ["local", "missing", "generated", "folder as repository"].includes(source.kind);
  if (isOfPath || release.chart?.tree) return false;
  const written = release.chartName.chart.text ?? "";
  // With a repository that is not known, a bare name is still no path.
  if (
    source.kind !== "remote" &&
    source.kind !== "alias" &&
    (written.includes("/") || release.chartName.repository.isAbsent) &&
    !written.includes("://")
  )
    return false;
  const chart = CHARTS.get(written.replace(/^.*\//, "").replace(/(-v?\d+\.\d+.*)?\.tgz$/, ""));
  if (!chart?.groups.includes(group) || chart.kinds?.includes(kind) === false) return false;
  const { from = 0, before = Infinity } = chart.majors?.[group] ?? {};
  if (majorOf(release) < from || majorOf(release) >= before) return false;
  if (!`${release.chartName.repository.text} ${written}`.includes(chart.repository ?? "")) return false;
  if (chart.onlyWith) return chart.onlyWith.some((name) => release.chartValue(name).text === "true");
  return (
    release.options.skipsDefinitions.text === "false" &&
    (!chart.unless || release.chartValue(chart.unless).or("true").text === "true") &&
    !mayLeaveOut(release)
  );
}
