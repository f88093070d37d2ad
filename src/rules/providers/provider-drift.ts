import { isBetaIngress } from "../../kubernetes/links/ingress.js";
import { spelledPath } from "../../kubernetes/typed/schema.js";
import {
  defineTerraformRule,
  type Level,
  type Pods,
  podsOf,
  type ProviderVersions,
  type ReleaseSpan,
  type Report,
  type TerraformCluster,
} from "../api.js";
import { type Exposure, exposureTo } from "../shared/provider-release.js";

const HIDES_TOLERATIONS: ReleaseSpan = { last: "2.37.1", next: "2.38.0" };
const RESETS_CLASS: ReleaseSpan = { last: "2.16.1", next: "2.17.0" };
const WELL_KNOWN_TAINT =
  /^node\.kubernetes\.io\/(not-ready|unreachable|unschedulable|network-unavailable|(memory|disk|pid)-pressure)$/;

/** A range that also allows a newer release mostly ends up with that one. */
function levelOf({ level }: Exposure): Level {
  return level === "error" ? "warning" : "note";
}

function* tolerationFaults({ object, spec }: Pods, versions: ProviderVersions): Generator<Report> {
  const { schema } = object;
  if (!schema) return;
  for (const at of spec
    .get("tolerations")
    .items()
    .map((toleration) => toleration.get("key"))) {
    if (
      !WELL_KNOWN_TAINT.test(at.text ?? "") ||
      object.leavesToOthers(...spelledPath(schema, spec.get("tolerations").path.map(String)))
    )
      continue;
    const words = `does not read the toleration ${at} of ${object} back, so every plan shows a change`;
    const exposure = exposureTo(versions.provider, HIDES_TOLERATIONS);
    if (object.kind === "Pod") {
      yield {
        at,
        message: `the provider ${words}`,
        help: "write the pod as a kubernetes_manifest, or add toleration to ignore_changes",
      };
    } else if (exposure) {
      yield {
        ...exposure,
        at,
        level: levelOf(exposure),
        message: `${exposure.releases} ${words}`,
        help: exposure.upgrade,
      };
    }
  }
}

function* classFaults(cluster: TerraformCluster, versions: ProviderVersions): Generator<Report> {
  const defaults = cluster
    .objects("IngressClass")
    .filter((one) => one.get("metadata", "annotations", "ingressclass.kubernetes.io/is-default-class").text === "true");
  for (const ingress of cluster.objects("Ingress")) {
    const because = [
      ingress.get("spec", "ingressClassName"),
      ingress.get("metadata", "annotations", "kubernetes.io/ingress.class"),
    ];
    if (!ingress.schema || isBetaIngress(ingress) || !because.every(({ isAbsent }) => isAbsent)) continue;
    const exposure = exposureTo(versions.provider, RESETS_CLASS);
    const standard = defaults.find(({ world }) => world === ingress.world);
    if (!exposure || (!standard && exposure.level !== "error") || ingress.leavesToOthers("spec", "ingress_class_name"))
      continue;
    yield {
      ...exposure,
      at: ingress.get("spec"),
      because,
      level: standard ? levelOf(exposure) : "note",
      message: `${ingress} ${standard ? "gets the default class" : "gets the cluster's default class, if there is one"}, and ${exposure.releases} then plans to remove it every time`,
      related: [...(standard ? [{ at: standard.name, label: "the default class" }] : []), ...exposure.related],
      help: `set ingress_class_name; or ${exposure.upgrade}`,
    };
  }
}

export default defineTerraformRule({
  id: "provider-drift",
  summary:
    "Some releases of the Kubernetes provider show a change in every plan for well-known tolerations and a default ingress class",
  level: "warning",
  fixable: true,
  check({ cluster, versions, report }) {
    for (const pods of podsOf(cluster)) [...tolerationFaults(pods, versions)].forEach(report);
    [...classFaults(cluster, versions)].forEach(report);
  },
});
