import { unknown } from "../../values/value.js";
import { pattern } from "../api/names.js";
import type { Cluster } from "../model/cluster.js";
import type { Field } from "../model/field.js";
import type { KubeObject } from "../model/object.js";
import type { ObjectReference } from "./references.js";

const ISSUER = "Issuer.cert-manager.io";
const GATEWAYS = "gateway.networking.k8s.io";
const TRAEFIK_GROUPS = ["traefik.io", "traefik.containo.us"];

/** One way in which a custom kind names another object. */
interface Link {
  readonly from: readonly string[];
  /** Under `spec`, to the object that holds the name. `*` is each item of a list, and `**…` each key at any depth that ends so. */
  readonly path: string;
  /** The kind that it names, unless the reference has a `kind` of its own. A kind with a group ends in it. */
  readonly to: string;
  /** Default: `name`. */
  readonly nameField?: string;
  /** It also names a key of the Secret, or a port of the Service. */
  readonly names?: "key" | "port" | "valuesKey";
}

const traefik = (...kinds: readonly string[]): string[] =>
  TRAEFIK_GROUPS.flatMap((group) => kinds.map((kind) => `${kind}.${group}`));
const ROUTES = traefik("IngressRoute", "IngressRouteTCP", "IngressRouteUDP");
const MONITORS = ["ServiceMonitor", "PodMonitor"].map((kind) => `${kind}.monitoring.coreos.com`);

const LINKS: readonly Link[] = [
  ...["ConfigMap", "Secret"].flatMap((to): Link[] => [
    { from: ["Kustomization.kustomize.toolkit.fluxcd.io"], path: "postBuild.substituteFrom.*", to },
    { from: ["HelmRelease.helm.toolkit.fluxcd.io"], path: "valuesFrom.*", to, names: "valuesKey" },
  ]),
  {
    from: ["HTTPRoute", "GRPCRoute", "TLSRoute", "TCPRoute", "UDPRoute"].map((kind) => `${kind}.${GATEWAYS}`),
    path: "parentRefs.*",
    to: `Gateway.${GATEWAYS}`,
  },
  { from: ["Certificate.cert-manager.io"], path: "issuerRef", to: ISSUER },
  { from: [ISSUER, `Cluster${ISSUER}`], path: "acme.solvers.**SecretRef", to: "Secret", names: "key" },
  { from: [ISSUER, `Cluster${ISSUER}`], path: "acme.externalAccountBinding.keySecretRef", to: "Secret", names: "key" },
  { from: [ISSUER, `Cluster${ISSUER}`], path: "vault.**SecretRef", to: "Secret", names: "key" },
  { from: [ISSUER], path: "ca", to: "Secret", nameField: "secretName" },
  { from: ["ExternalSecret.external-secrets.io"], path: "secretStoreRef", to: "SecretStore.external-secrets.io" },
  {
    from: ["SecretStore.external-secrets.io", "ClusterSecretStore.external-secrets.io"],
    path: "provider.**SecretRef",
    to: "Secret",
    names: "key",
  },
  { from: ROUTES, path: "routes.*.services.*", to: "Service", names: "port" },
  { from: ROUTES, path: "tls", to: "Secret", nameField: "secretName" },
  ...TRAEFIK_GROUPS.map((group) => ({
    from: [`IngressRoute.${group}`],
    path: "routes.*.middlewares.*",
    to: `Middleware.${group}`,
  })),
  {
    from: ["ScaledObject.keda.sh", "ScaledJob.keda.sh"],
    path: "triggers.*.authenticationRef",
    to: "TriggerAuthentication.keda.sh",
  },
  { from: ["NodePool.karpenter.sh"], path: "template.spec.nodeClassRef", to: "EC2NodeClass.karpenter.k8s.aws" },
  { from: ["TriggerAuthentication.keda.sh"], path: "secretTargetRef.*", to: "Secret", names: "key" },
  ...["endpoints", "podMetricsEndpoints"].map((list): Link => ({
    from: MONITORS,
    path: `${list}.*.basicAuth.password`,
    to: "Secret",
    names: "key",
  })),
];

function keysEndingIn(field: Field, ending: string): Field[] {
  const members = [...field.items(), ...field.entries().map(([, member]) => member)];
  return members.flatMap((member) => (String(member.name).endsWith(ending) ? [member] : keysEndingIn(member, ending)));
}

function fieldsAt(start: Field, path: string): Field[] {
  const step = (field: Field, name: string): Field[] =>
    name === "*" ? field.items() : name.startsWith("**") ? keysEndingIn(field, name.slice(2)) : [field.get(name)];
  return path.split(".").reduce((fields, name) => fields.flatMap((field) => step(field, name)), [start]);
}

function referenceAt(
  cluster: Cluster,
  user: KubeObject,
  holder: Field,
  { to, nameField = "name", names }: Link,
): ObjectReference[] {
  const [defaultKind = "", group] = to.split(/\.(.*)/);
  const [name, ownKind, ownNamespace] = [
    holder.get(nameField),
    holder.get("kind").or(defaultKind).text,
    holder.get("namespace"),
  ];
  const isForeign = holder.get("group").or(group ?? "").text !== (group ?? "");
  // Traefik writes `name@file` for what another of its providers defines.
  if (name.isEmpty || !ownKind?.endsWith(defaultKind) || isForeign || pattern(name.value).includes("@")) return [];
  if (!group && ownKind !== defaultKind) return [];
  const kind = group ? `${ownKind}.${group}` : ownKind;
  // A cluster-scoped kind looks in its operator's namespace, which only a reference to the target tells.
  const implied = user.isNamespaced
    ? user.namespace
    : (cluster.referenced(name, kind)?.namespace ?? name.with(unknown()));
  const extra = names === "valuesKey" ? holder.get(names).or("values.yaml") : names && holder.get(names);
  return [
    {
      user,
      role: "other",
      kind,
      name,
      namespace: ownNamespace.isEmpty ? implied : ownNamespace,
      keys: names !== "port" && extra && !extra.isEmpty ? [extra] : undefined,
      port: names === "port" ? extra : undefined,
      isOptional: holder.get("optional").or("false").text !== "false",
    },
  ];
}

function issuersOf(ingress: KubeObject): ObjectReference[] {
  const annotations = ingress.get("metadata", "annotations");
  // These name an issuer of another project.
  if (!["kind", "group"].every((part) => annotations.get(`cert-manager.io/issuer-${part}`).isAbsent)) return [];
  return Object.entries({ issuer: ISSUER, "cluster-issuer": `Cluster${ISSUER}` })
    .map(([key, kind]) => ({
      user: ingress,
      role: "other" as const,
      kind,
      name: annotations.get(`cert-manager.io/${key}`),
      namespace: ingress.namespace,
    }))
    .filter(({ name }) => !name.isEmpty);
}

/** The annotations whose value is the name of an object in the same namespace. */
const NAMING_ANNOTATIONS = new Map([
  ["nginx.ingress.kubernetes.io/auth-secret", "Secret"],
  ["nginx.ingress.kubernetes.io/default-backend", "Service"],
  ["networking.gke.io/v1beta1.FrontendConfig", "FrontendConfig.networking.gke.io"],
  ["networking.gke.io/managed-certificates", "ManagedCertificate.networking.gke.io"],
]);

function namedInAnnotations(user: KubeObject): ObjectReference[] {
  return [...NAMING_ANNOTATIONS].flatMap(([key, kind]) => {
    const name = user.get("metadata", "annotations", key);
    // It may also be a list, or have a namespace of its own.
    const isOneName = !name.isEmpty && !/[,/]/.test(pattern(name.value));
    return isOneName ? { user, role: "other", kind, name, namespace: user.namespace } : [];
  });
}

/** Where popular custom kinds name other objects, and where the annotations of an Ingress do. */
export function customReferences(cluster: Cluster): ObjectReference[] {
  return [
    ...cluster.objects("Ingress").flatMap((ingress) => [...issuersOf(ingress), ...namedInAnnotations(ingress)]),
    ...LINKS.flatMap((link) =>
      cluster
        .objects(...link.from)
        .flatMap((user) =>
          fieldsAt(user.get("spec"), link.path).flatMap((holder) => referenceAt(cluster, user, holder, link)),
        ),
    ),
  ];
}
