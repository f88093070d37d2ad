import type { Difference } from "../../changes/differences.js";
import { isSteady } from "../../changes/sides.js";
import { hasReplaceTrigger } from "../../terraform/blocks.js";
import { defineChangeRule, type Field, groupBy, type KubeObject, type ObjectReference, referencesIn } from "../api.js";
import { type AnyChange, placed } from "./wording.js";

const LONG_LIVED = new Set(["Deployment", "StatefulSet", "DaemonSet"]);
/** Controllers that restart pods when their settings change. */
const RELOADERS = /reloader\.stakater\.com\/|^wave\.pusher\.com\//;

function asksForReloads(object: KubeObject): boolean {
  const holders = [object.get("metadata", "annotations"), object.get("spec", "template", "metadata", "annotations")];
  return holders.some(
    (annotations) => !annotations.isComplete || annotations.entries().some(([key]) => RELOADERS.test(key)),
  );
}

/** A variable is read once. So is a file that is mounted with `subPath`; any other is renewed in the running pod. */
function isReadAtStart({ name, user }: ObjectReference): boolean {
  const { path } = name;
  if (!path.includes("volumes"))
    return (path.includes("env") || path.includes("envFrom")) && path.includes("containers");
  const spec = user.get("spec", "template", "spec");
  const volume = spec.get("volumes").items()[Number(path[path.indexOf("volumes") + 1])]?.get("name");
  const isSubPath = (mount: Field): boolean =>
    volume !== undefined &&
    mount.get("name").compare(volume) === "same" &&
    mount.get("subPath").isSet &&
    !mount.get("subPath").isEmpty;
  return spec
    .get("containers")
    .items()
    .some((container) => container.get("volumeMounts").items().some(isSubPath));
}

function changedData({ differences }: AnyChange, { keys = [] }: ObjectReference): Difference | undefined {
  return differences.find(({ path: [field, key], isCertain }) => {
    const isRead = keys.length === 0 || keys.some(({ text }) => text === key);
    return isCertain && isRead && (field === "data" || field === "stringData" || field === "binaryData");
  });
}

export default defineChangeRule({
  id: "pods-not-restarted",
  summary: "A change to a ConfigMap or Secret should restart the pods that read it when they start",
  level: "note",
  check({ cluster: { whole: cluster }, changes, report }) {
    const all: AnyChange[] = [...changes.objects, ...changes.deployed];
    const byObject = new Map<KubeObject | undefined, AnyChange>(all.map((change) => [change.after, change]));
    const restarts = (workload: KubeObject): boolean => {
      const change = byObject.get(workload);
      const isChanged =
        change && (change.action !== "update" || change.differences.some(({ path }) => path[1] === "template"));
      // An unknown may be a checksum, or the version of the very object.
      const isOpen = !isSteady(workload.get("spec", "template", "metadata").value);
      const { instance } = workload.owner;
      const recreates = instance !== undefined && hasReplaceTrigger(instance.resource.block);
      const release = workload.origin.template?.chart.release;
      return (
        (release !== undefined && release.root.get("recreate_pods").or("false").text !== "false") ||
        isChanged === true ||
        isOpen ||
        recreates ||
        asksForReloads(workload) ||
        workload.get("spec", "replicas").number === 0
      );
    };
    const readers = referencesIn(cluster).filter(
      ({ user, kind }) => LONG_LIVED.has(user.qualifiedKind) && (kind === "ConfigMap" || kind === "Secret"),
    );
    const byTarget = groupBy(readers, ({ user, kind, name, namespace }) =>
      cluster.resolve(user, kind, name, namespace),
    );
    for (const change of all) {
      const { after: source, action, isCertain } = change;
      if (!source || action !== "update" || !isCertain || asksForReloads(source)) continue;
      for (const reference of byTarget.get(source) ?? []) {
        const difference = changedData(change, reference);
        if (!difference || !isReadAtStart(reference) || restarts(reference.user)) continue;
        report({
          ...placed(change, difference.after),
          mistake: { name: source.toString() },
          message: `${source} changes, but nothing restarts the pods of ${reference.user}, which read it only when they start`,
          help: "put a checksum of its data into an annotation of the pod template, or run kubectl rollout restart after the apply",
        });
        break;
      }
    }
  },
});
