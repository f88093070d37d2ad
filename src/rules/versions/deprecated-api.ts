import { apiVersionsOfKind, builtInKind } from "../../kubernetes/api/kinds.js";
import { minorOf } from "../../kubernetes/api/versions.js";
import { defineRule, type KubeObject, placeOf, type Versions } from "../api.js";
import { remedy } from "./api-remedy.js";

/** An API is deprecated when its successor comes. One without a successor is deprecated about this many releases before it goes. */
const RELEASES_OF_NOTICE = 4;

/** The API version to move to: one that the cluster serves already, and that lasts longest. */
function successorOf({ kind }: KubeObject, removed: string, versions: Versions): string | undefined {
  const end = (apiVersion: string): number => minorOf(builtInKind(apiVersion, kind)?.removed ?? "1.999");
  return apiVersionsOfKind(kind)
    .filter(
      (one) => end(one) > minorOf(removed) && versions.kubernetesFrom(builtInKind(one, kind)?.introduced ?? "1.0"),
    )
    .sort((a, b) => end(b) - end(a) || a.length - b.length)[0];
}

export default defineRule({
  id: "deprecated-api",
  summary: "An object should not use an API version that a later Kubernetes removes",
  level: "note",
  exactness: "schema",
  check({ cluster, versions: { ofRemovals: versions }, report }) {
    for (const object of cluster.objects()) {
      const { apiVersion = "", kind, schema, owner } = object;
      const { removed, replacement } = builtInKind(apiVersion, kind) ?? {};
      if (!removed || versions.kubernetesFrom(removed)) continue;
      // Such a resource picks its API version by the blocks that it has, and a `dynamic` one may be empty.
      if (schema?.switches?.withFields.some((name) => object.get("spec", name).value.kind === "unknown")) continue;
      const successor = successorOf(object, removed, versions);
      const isNear = minorOf(removed) - minorOf(versions.kubernetes) <= RELEASES_OF_NOTICE;
      if (!successor && (replacement || !isNear)) continue;
      report({
        at: schema ? placeOf(owner) : object.get("apiVersion"),
        isCausedByCluster: true,
        mistake: { name: "removed API", of: object.root },
        because: [object.get("kind")],
        message: `${schema ? owner.name : object} uses ${apiVersion}, which Kubernetes ${removed} removes`,
        help: `before you upgrade to ${removed}, ${remedy(object, successor)}`,
      });
    }
  },
});
