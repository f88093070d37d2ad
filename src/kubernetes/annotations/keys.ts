// The annotations that controllers read. A user's controller may be newer, so a key that is not here proves nothing.
import generated from "#data/platform/annotations.json" with { type: "json" };
import { slipOf } from "../../support/nearest.js";
import type { Form } from "./forms.js";

export type { Form };

export interface Facts {
  readonly form?: Form;
  /** The values that it takes. Another release may take more, unless `isClosed`. */
  readonly options?: readonly string[];
  readonly isClosed?: boolean;
  readonly ignoresCase?: boolean;
  /** Values that it does not know, and that still do what they say. */
  readonly harmless?: readonly string[];
}

export interface AnnotationRow extends Facts {
  /** An index into `sources`. */
  readonly source: number;
}

/** The contents of `data/platform/annotations.json`. */
export interface AnnotationData {
  /** Each as a repository and a commit. */
  readonly sources: readonly string[];
  readonly keys: Readonly<Record<string, AnnotationRow>>;
}

const closed = (...options: string[]): Facts => ({ options, isClosed: true });
const BOOL: Facts = { form: "bool" };
const SCHEME = closed("internal", "internet-facing");
/** Only "true" is looked for. */
const TRUE_OR_FALSE: Facts = { ...closed("true", "false"), harmless: ["False", "FALSE", "no"] };

/** What the generator cannot read out of the source, by the prefix of the keys. */
const WRITTEN: Readonly<Record<string, Readonly<Record<string, Facts>>>> = {
  // kubernetes-sigs/aws-load-balancer-controller, pkg/ingress and pkg/service
  "alb.ingress.kubernetes.io/": {
    scheme: SCHEME,
    "frontend-nlb-scheme": SCHEME,
    "target-type": closed("instance", "ip"),
    "backend-protocol": closed("HTTP", "HTTPS"),
    "healthcheck-protocol": closed("HTTP", "HTTPS"),
    "backend-protocol-version": { options: ["HTTP1", "HTTP2", "GRPC"] },
    "ip-address-type": { options: ["ipv4", "dualstack", "dualstack-without-public-ipv4"] },
    "auth-type": { options: ["none", "cognito", "oidc"] },
    "actions.*": { form: "json" },
    "conditions.*": { form: "json" },
    "transforms.*": { form: "json" },
  },
  "service.beta.kubernetes.io/": {
    "aws-load-balancer-scheme": SCHEME,
    "aws-load-balancer-nlb-target-type": { options: ["instance", "ip"] },
    "aws-load-balancer-type": { options: ["external", "nlb", "nlb-ip"] },
  },
  // kubernetes/ingress-nginx, internal/ingress/annotations
  "nginx.ingress.kubernetes.io/": {
    "auth-secret": {},
    "auth-tls-secret": { form: "namespace/name" },
    "proxy-buffering": closed("on", "off"),
    "proxy-request-buffering": closed("on", "off"),
  },
  // traefik/traefik, pkg/provider/kubernetes/ingress/annotations.go
  "traefik.ingress.kubernetes.io/router.": {
    entrypoints: {},
    middlewares: { form: "middlewares" },
    pathmatcher: {},
    priority: { form: "integer" },
    rulesyntax: {},
    tls: {},
    "tls.certresolver": {},
    "tls.options": {},
  },
  "traefik.ingress.kubernetes.io/service.": {
    middlewares: { form: "middlewares" },
    nativelb: BOOL,
    nodeportlb: BOOL,
    passhostheader: BOOL,
    serversscheme: {},
    serverstransport: {},
    "sticky.cookie": {},
    "sticky.cookie.name": {},
  },
  // cert-manager/cert-manager, pkg/controller/certificate-shim/helper.go
  "cert-manager.io/": {
    duration: { form: "duration" },
    "renew-before": { form: "duration" },
    "renew-before-percentage": { form: "integer" },
    "revision-history-limit": { form: "integer" },
    "private-key-size": { form: "integer" },
    "private-key-algorithm": { options: ["RSA", "ECDSA", "Ed25519"] },
    "private-key-rotation-policy": { options: ["Never", "Always"] },
  },
  // kubernetes-sigs/external-dns, source/annotations/processors.go
  "external-dns.alpha.kubernetes.io/": { ttl: { form: "seconds or duration" } },
  "external-dns.kubernetes.io/": { ttl: { form: "seconds or duration" } },
  // The manuals of GKE and of the AWS identity webhook
  "iam.gke.io/": { "gcp-service-account": { form: "email" } },
  "eks.amazonaws.com/": { "role-arn": { form: "role ARN" } },
  "cloud.google.com/": { neg: { form: "json" }, "backend-config": { form: "json" }, "app-protocols": { form: "json" } },
  "networking.gke.io/": { "managed-certificates": {} },
  // Kubernetes' list of well-known annotations
  "storageclass.kubernetes.io/": { "is-default-class": TRUE_OR_FALSE },
  "ingressclass.kubernetes.io/": { "is-default-class": TRUE_OR_FALSE },
  "cluster-autoscaler.kubernetes.io/": { "safe-to-evict": closed("true", "false", "on-completion") },
  "kubectl.kubernetes.io/": { "default-container": {} },
  "kubernetes.io/": { "service-account.name": {}, "tls-acme": {} },
};

let written: ReadonlyMap<string, Facts> | undefined;
let knownKeys: readonly string[] | undefined;

function writtenRows(): ReadonlyMap<string, Facts> {
  return (written ??= new Map(
    Object.entries(WRITTEN).flatMap(([prefix, rows]) =>
      Object.entries(rows).map(([suffix, facts]) => [prefix + suffix, facts] as const),
    ),
  ));
}

function rowOf(key: string): Facts | undefined {
  const { keys } = generated as AnnotationData;
  return writtenRows().get(key) ?? (Object.hasOwn(keys, key) ? keys[key] : undefined);
}

function allKeys(): readonly string[] {
  return (knownKeys ??= [...new Set([...Object.keys((generated as AnnotationData).keys), ...writtenRows().keys()])]);
}

/** The part after the last word of a key such as `actions.NAME`. */
const OWN_NAME = /(?<=^alb\.[^/]+\/(?:action|condition|transform)s?\.).+/;

/** A key as its controller reads it. Traefik takes any case after `router.` and `service.`. */
export function asRead(key: string): string {
  return /^traefik\.ingress\.kubernetes\.io\/(router|service)\./.test(key) ? key.toLowerCase() : key;
}

export function factsOf(key: string): Facts | undefined {
  return rowOf(key) ?? rowOf(asRead(key).replace(OWN_NAME, "*"));
}

const meantKeys = new Map<string, string | undefined>();

/** The known key that an unknown one is a slip of. */
export function meantKey(key: string): string | undefined {
  if (!meantKeys.has(key)) {
    const general = asRead(key).replace(OWN_NAME, "*");
    // A slip leaves the start or the end as it was.
    const isAlike = (known: string): boolean =>
      Math.abs(known.length - general.length) < 4 &&
      (known.startsWith(general.slice(0, 6)) || known.endsWith(general.slice(-6)));
    const alike = rowOf(general) ? [] : allKeys().filter(isAlike);
    meantKeys.set(
      key,
      slipOf(general, alike)?.replace("*", () => OWN_NAME.exec(key)?.[0] ?? ""),
    );
  }
  return meantKeys.get(key);
}
