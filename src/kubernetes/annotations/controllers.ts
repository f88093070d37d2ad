import type { Cluster } from "../model/cluster.js";
import type { Field } from "../model/field.js";
import type { KubeObject } from "../model/object.js";

export interface IngressController {
  readonly name: string;
  /** Of its annotations. */
  readonly prefix: string;
  /** Its `spec.controller` in an IngressClass. */
  readonly id: string;
  /** The class that its chart makes. */
  readonly usualClass: string;
}

export const INGRESS_CONTROLLERS: readonly IngressController[] = [
  {
    name: "the AWS load balancer controller",
    prefix: "alb.ingress.kubernetes.io/",
    id: "ingress.k8s.aws/alb",
    usualClass: "alb",
  },
  { name: "ingress-nginx", prefix: "nginx.ingress.kubernetes.io/", id: "k8s.io/ingress-nginx", usualClass: "nginx" },
  {
    name: "Traefik",
    prefix: "traefik.ingress.kubernetes.io/",
    id: "traefik.io/ingress-controller",
    usualClass: "traefik",
  },
];

/** The controller that serves an Ingress, by the IngressClass here or else by the class's usual name. */
export function controllerOf(
  cluster: Cluster,
  ingress: KubeObject,
): { controller: IngressController; className: Field } | undefined {
  const [className, other] = [
    ingress.get("spec", "ingressClassName"),
    ingress.get("metadata", "annotations", "kubernetes.io/ingress.class"),
  ].filter(({ isEmpty }) => !isEmpty);
  if (!className?.isSet || (other && other.compare(className) !== "same")) return undefined;
  const classes = cluster
    .objects("IngressClass")
    .filter(({ name, world }) => world === ingress.world && name.compare(className) !== "different");
  const controller = INGRESS_CONTROLLERS.find(({ id, usualClass }) =>
    classes.length === 0
      ? className.text === usualClass
      : classes.every((one) => one.name.compare(className) === "same" && one.get("spec", "controller").text === id),
  );
  return controller && { controller, className };
}

/** The kinds on which a controller looks for some keys. "Pod" is also the template of a workload. */
const HOMES: readonly (readonly [keys: RegExp, ...kinds: string[]])[] = [
  [/^alb\.ingress\.kubernetes\.io\//, "Ingress", "Service"],
  [/^nginx\.ingress\.kubernetes\.io\/|^traefik\.ingress\.kubernetes\.io\/router\./, "Ingress"],
  [/^cert-manager\.io\/(cluster-)?issuer$/, "Ingress"],
  [/^traefik\.ingress\.kubernetes\.io\/service\.|^service\.beta\.kubernetes\.io\/(aws|azure)-/, "Service"],
  [/^(beta\.)?cloud\.google\.com\/backend-config$/, "Service"],
  [/^(eks\.amazonaws\.com\/role-arn|iam\.gke\.io\/gcp-service-account)$/, "ServiceAccount"],
  [/^azure\.workload\.identity\/client-id$/, "ServiceAccount"],
  [/^cluster-autoscaler\.kubernetes\.io\/safe-to-evict$|^kubectl\.kubernetes\.io\/default-container$/, "Pod"],
  [/^storageclass\.kubernetes\.io\/is-default-class$/, "StorageClass"],
];

export function homesOf(key: string): readonly string[] | undefined {
  return HOMES.find(([keys]) => keys.test(key))?.slice(1) as string[] | undefined;
}
