import { builtInKind } from "../../kubernetes/api/kinds.js";
import { defineRule, placeOf } from "../api.js";
import { remedy } from "./api-remedy.js";

export default defineRule({
  id: "removed-api",
  summary: "An object must use an API version that the target Kubernetes still serves",
  level: "error",
  exactness: "schema",
  check({ cluster, versions: { ofRemovals: versions }, report }) {
    for (const object of cluster.objects()) {
      const { apiVersion = "", kind, schema, owner } = object;
      const { removed, replacement } = builtInKind(apiVersion, kind) ?? {};
      if (!removed || !versions.kubernetesFrom(removed)) continue;
      const switches = schema?.switches?.withFields.map((name) => object.get("spec", name)) ?? [];
      const cause = switches.find(({ isAbsent }) => !isAbsent);
      // A `dynamic` block over an unknown collection may well be empty.
      if (cause && cause.value.kind !== "object" && cause.items().length === 0) continue;
      const reason = cause ? `, as it has a ${object.spell(cause)} block,` : "";
      report({
        at: schema ? placeOf(owner) : object.get("apiVersion"),
        isCausedByCluster: true,
        mistake: { name: "removed API", of: object.root },
        because: [object.get("kind"), ...(cause ? [cause] : [])],
        message: `${schema ? owner.name : object}${reason} uses ${apiVersion}, which Kubernetes ${removed} removed`,
        help: remedy(object, replacement),
      });
    }
  },
});
