import type { Cluster } from "../model/cluster.js";
import type { Field } from "../model/field.js";
import type { KubeObject } from "../model/object.js";
import { partsOf } from "../model/parts.js";
import { perCluster } from "../model/per-cluster.js";

export interface Annotation {
  readonly object: KubeObject;
  /** The kind that ends up with it: the object's own, or that of what its template makes. */
  readonly kind: string;
  readonly key: string;
  readonly value: Field;
}

function kindWith(object: KubeObject, { path }: Field): string {
  if (path.length === 1) return object.qualifiedKind;
  return path.at(-2) === "template" ? "Pod" : path.at(-2) === "jobTemplate" ? "Job" : "PersistentVolumeClaim";
}

/** Those with a prefix, which is how a controller names its own. */
export const annotationsIn = perCluster((cluster: Cluster): readonly Annotation[] =>
  partsOf(cluster, "ObjectMeta").flatMap(({ object, field }) =>
    field
      .get("annotations")
      .entries()
      .flatMap(([key, value]) => (key.includes("/") ? { object, kind: kindWith(object, field), key, value } : [])),
  ),
);
