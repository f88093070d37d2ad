import type { Cluster } from "../model/cluster.js";
import type { Field } from "../model/field.js";
import type { KubeObject } from "../model/object.js";
import { partsOf } from "../model/parts.js";
import { perCluster } from "../model/per-cluster.js";
import type { Release } from "../releases/release.js";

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

const ALB = "alb.ingress.kubernetes.io/";
/** Keys that Alibaba Cloud's controller has, and AWS's has not. */
const OF_ALIBABA =
  /^alb\.ingress\.kubernetes\.io\/(healthcheck-(enabled|method|httpcode)|address-type|vswitch-ids|order|canary)$/;

/** Alibaba Cloud's ALB controller has the prefix and the class of AWS's, and takes other values. */
function usesAlibaba(cluster: Cluster, all: readonly { key: string }[]): boolean {
  return (
    all.some(({ key }) => OF_ALIBABA.test(key)) ||
    cluster.objects("AlbConfig.alibabacloud.com").length > 0 ||
    cluster.objects("IngressClass").some((one) => one.get("spec", "controller").text === "ingress.k8s.alibabacloud/alb")
  );
}

/** Those with a prefix, which is how a controller names its own. */
export const annotationsIn = perCluster((cluster: Cluster): readonly Annotation[] => {
  const all = partsOf(cluster, "ObjectMeta").flatMap(({ object, field }) =>
    field
      .get("annotations")
      .entries()
      .flatMap(([key, value]) => (key.includes("/") ? { object, kind: kindWith(object, field), key, value } : [])),
  );
  return usesAlibaba(cluster, all) ? all.filter(({ key }) => !key.startsWith(ALB)) : all;
});

/** One that is handed to a chart which is not at hand. */
export interface PassedAnnotation {
  readonly release: Release;
  readonly key: string;
  /** The member of a map, or the name of a setting. */
  readonly at: Field;
  readonly isSetting: boolean;
}

/** Charts call such a map `annotations` or `podAnnotations`. In the name of a setting, the dots of a key are escaped. */
const SETS_ANNOTATION = /annotations\.((?:\\\.|[\w/-])+)$/i;

function annotationsUnder(values: Field): [string, Field][] {
  if (/annotations$/i.test(String(values.name))) return values.entries();
  return [...values.items(), ...values.entries().map(([, member]) => member)].flatMap(annotationsUnder);
}

export function passedAnnotations(cluster: Cluster): PassedAnnotation[] {
  return cluster.releases
    .filter(({ chart }) => !chart?.rendering)
    .flatMap((release) => [
      ...release.documents.flatMap(annotationsUnder).map(([key, at]) => ({ release, key, at, isSetting: false })),
      ...release.settings.flatMap(({ name }) => {
        const key = SETS_ANNOTATION.exec(name.text ?? "")?.[1]?.replaceAll("\\", "");
        return key ? { release, key, at: name, isSetting: true } : [];
      }),
    ]);
}
