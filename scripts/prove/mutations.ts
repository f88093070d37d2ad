import { DEFAULT_KUBERNETES, withServer } from "../lab/api-server.js";
import type { ApiObject } from "../lab/discovery.js";
import { mutantsOf } from "./mutants.js";
import { readRecording } from "./object-suites.js";
import type { Proof } from "./proof.js";
import { compareRejections } from "./rejections.js";
import { ACCEPTED, asSent, findingsFor, type Post, posterTo, sampleOf } from "./sent-objects.js";

const SAMPLE = 2000;
export const LEAST_SHARE = 0.9;

export const COMMON_KINDS = new Set([
  ...["Pod", "Deployment", "StatefulSet", "DaemonSet", "Job", "CronJob", "HorizontalPodAutoscaler"],
  ...["PodDisruptionBudget", "Service", "Ingress", "NetworkPolicy", "Namespace", "ConfigMap", "Secret"],
  ...["ServiceAccount", "Role", "RoleBinding", "ClusterRole", "ClusterRoleBinding", "ResourceQuota", "LimitRange"],
  ...["PersistentVolume", "PersistentVolumeClaim", "StorageClass"],
]);
/** Admission looks these up for a pod. */
export const LOOKED_UP = new Set(["Namespace", "PriorityClass", "RuntimeClass"]);

/** Valid objects of the common kinds. The server gets what they need, and has to accept each. */
export async function builtInOriginals(post: Post): Promise<ApiObject[]> {
  const stored = Object.values(readRecording("current")).map(asSent);
  for (const object of stored) if (LOOKED_UP.has(object.kind)) await post(object, "");
  const originals = stored.filter(({ kind }) => COMMON_KINDS.has(kind));
  for (const object of originals) {
    const { status, body } = await post(object);
    if (!ACCEPTED.has(status))
      throw new Error(`The unchanged ${object.kind} ${object.metadata.name} is refused: ${body}`);
  }
  return originals;
}

/** Changes valid objects one field at a time, and compares what the API server rejects with what we report. */
export const proveMutations: Proof = () =>
  withServer(DEFAULT_KUBERNETES, async (server) => {
    const post = posterTo(server);
    const originals = await builtInOriginals(post);
    const all = originals.flatMap((object) => [...mutantsOf(object)]);
    const mutants = sampleOf(all, SAMPLE);
    console.log(`${mutants.length} of ${all.length} changes to ${originals.length} objects of built-in kinds.`);
    return compareRejections(post, mutants, await findingsFor(mutants.map(({ object }) => object)), LEAST_SHARE);
  });
