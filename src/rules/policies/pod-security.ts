import { minorOf } from "../../kubernetes/api/versions.js";
import { podsAfterMutations } from "../../kubernetes/policies/mutations.js";
import { shortfallsOf } from "../../kubernetes/policies/pod-security.js";
import { type Cluster, defineRule, type Field, NULL, type Pods, podsOf } from "../api.js";

const ENFORCE = "pod-security.kubernetes.io/enforce";
/** The standards asked for less before this version, to which a namespace can pin them. */
const COMPLETE_FROM = 23;

/** The label with the level, and the minor to which the namespace pins it. */
function enforcedOn(cluster: Cluster, { object }: Pods): [label: Field, pinned: number] | undefined {
  const [namespace, other] = cluster.named(object, "Namespace", object.namespace, object.namespace.with(NULL));
  const labels = namespace?.get("metadata", "labels");
  if (!namespace || other || !labels || namespace.leavesToOthers("metadata", "labels")) return undefined;
  const version = labels.get(`${ENFORCE}-version`).or("latest").text;
  const pinned = version === "latest" ? Infinity : minorOf(version ?? "");
  return pinned >= COMPLETE_FROM ? [labels.get(ENFORCE), pinned] : undefined;
}

export default defineRule({
  id: "pod-security",
  summary: "A workload's pods must meet the Pod Security level that their namespace enforces",
  level: "error",
  check({ cluster, versions, report }) {
    if (!versions.kubernetesFrom("1.23")) return;
    const clusterMinor = versions.givenKubernetes ? minorOf(versions.givenKubernetes) : Infinity;
    for (const pods of podsOf(cluster)) {
      const [label, pinned = Infinity] = enforcedOn(cluster, pods) ?? [];
      const level = label?.text;
      if (!label || (level !== "baseline" && level !== "restricted")) continue;
      const shortfalls = shortfallsOf(podsAfterMutations(cluster, pods), {
        level,
        minor: Math.min(pinned, clusterMinor),
        clusterMinor,
      });
      const first = shortfalls.find(({ isInDoubt }) => !isInDoubt) ?? shortfalls[0];
      if (!first) continue;
      const { object } = pods;
      const demands = new Set([first, ...shortfalls].map(({ must }) => must));
      report({
        at: first.at,
        level: first.isInDoubt ? "warning" : "error",
        because: [...(first.because ?? []), object.namespace],
        message: `the namespace ${object.namespace} enforces the Pod Security level ${label}, which refuses ${object.kind === "Pod" ? object : `the pods of ${object}, so none of them starts`}`,
        related: [{ at: label, label: "the level is set here" }],
        help: `the pods must ${[...demands].join("; ")}`,
      });
    }
  },
});
