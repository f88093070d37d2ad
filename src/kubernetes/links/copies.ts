import { groupBy } from "../../support/group-by.js";
import { type Cluster, identityOf } from "../model/cluster.js";
import type { Field } from "../model/field.js";
import type { KubeObject } from "../model/object.js";
import { perCluster } from "../model/per-cluster.js";
import type { Release } from "../releases/release.js";
import { secretsMadeAs } from "./made-secrets.js";
import type { ObjectReference } from "./references.js";

/** Annotations and labels that ask a controller to copy an object to other namespaces. */
const ASKS_FOR_COPIES = /^(?!argocd\.).*(reflector|replicat|kubed|sync|mirror|propagat|clone)/i;

/**
 * Whether a controller may copy a Secret or ConfigMap to other namespaces. That includes one that a custom resource
 * makes.
 */
export function mayBeCopied(cluster: Cluster, source: KubeObject): boolean {
  if (source.isBuiltIn && source.kind !== "Secret" && source.kind !== "ConfigMap") return false;
  // A Certificate or an ExternalSecret can ask for it in the template of its Secret.
  const templates = [["secretTemplate"], ["target", "template", "metadata"], ["template", "metadata"]];
  if (templates.some((path) => !source.get("spec", ...path).isAbsent)) return true;
  const keys = ["annotations", "labels"].flatMap((map) =>
    source
      .get("metadata", map)
      .entries()
      .map(([key]) => key),
  );
  const copiers = [...cluster.objects("ClusterPolicy.kyverno.io", "ClusterExternalSecret.external-secrets.io")];
  const hasOtherKeys = !source.get("metadata", "annotations").isComplete;
  return hasOtherKeys || keys.some((key) => ASKS_FOR_COPIES.test(key)) || copiers.length > 0;
}

/**
 * Nothing can refer to the Service of a chart, and YAML can refer to none. So it is known by its name, unless something
 * that we do not see may make one of that name.
 */
function serviceByName(cluster: Cluster, user: KubeObject, name: Field, namespace: Field): KubeObject | undefined {
  const mayMakeIt = ({ chart, namespace: own }: Release): boolean =>
    !chart?.isSeenInFull && own.compare(namespace) !== "different";
  if (cluster.hasUnseenParts || cluster.releases.some(mayMakeIt)) return undefined;
  const hasNoAddress = ({ origin, owner }: KubeObject): boolean =>
    Boolean(origin.template ?? owner.deployer ?? user.owner.deployer);
  return servicesByName(cluster)
    .get(`${user.world} ${identityOf(name)}`)
    ?.find((service) => hasNoAddress(service) && service.name.compare(name) === "same");
}

const servicesByName = perCluster((cluster) =>
  groupBy(cluster.objects("Service"), ({ world, name }) => `${world} ${identityOf(name)}`),
);

export function isInEveryNamespace(kind: string, { text }: Field): boolean {
  return kind === "ServiceAccount" ? text === "default" : kind === "ConfigMap" && text === "kube-root-ca.crt";
}

/**
 * The object that `name` was taken from, if that is certainly not in the namespace where the name is looked up, and
 * nothing here may put an object of that name there.
 */
function strandedObject(
  cluster: Cluster,
  user: KubeObject,
  kind: string,
  name: Field,
  namespace: Field,
): KubeObject | undefined {
  const source =
    cluster.referenced(name, kind) ?? (kind === "Service" ? serviceByName(cluster, user, name, namespace) : undefined);
  if (
    !source ||
    source.isNamespaced === false ||
    source.world !== user.world ||
    source.namespace.compare(namespace) !== "different"
  )
    return undefined;

  if (isInEveryNamespace(kind, name) || cluster.mayHave(kind, name, namespace) || mayBeCopied(cluster, source))
    return undefined;
  return kind === "Secret" && secretsMadeAs(cluster, name, namespace).length > 0 ? undefined : source;
}

/** cert-manager and its like make the Secret that such an Ingress names. */
export function getsCertificates(ingress: KubeObject): boolean {
  const annotations = ingress.get("metadata", "annotations");
  return annotations.entries().some(([key]) => /^cert-manager\.io\/|^kubernetes\.io\/tls-acme$/.test(key));
}

/** A binding that also lists the account itself means accounts of the same name in other namespaces. */
export function isSubjectOf(binding: KubeObject, account: KubeObject): boolean {
  return binding
    .get("subjects")
    .items()
    .some(
      (subject) =>
        subject.get("name").compare(account.name) === "same" &&
        subject.get("namespace").compare(account.namespace) === "same",
    );
}

/** The object that a reference means and cannot reach, because it is in another namespace. */
export function unreachableTarget(cluster: Cluster, reference: ObjectReference): KubeObject | undefined {
  const { user, role, kind, name, namespace, isOptional } = reference;
  if (isOptional || (role === "ingress" && kind === "Secret" && getsCertificates(user))) return undefined;
  const target = strandedObject(cluster, user, kind, name, namespace);
  return target && role === "subject" && isSubjectOf(user, target) ? undefined : target;
}
