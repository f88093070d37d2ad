import argoCd from "#data/custom-kinds/argo-cd.json" with { type: "json" };
import certManager from "#data/custom-kinds/cert-manager.json" with { type: "json" };
import externalSecrets from "#data/custom-kinds/external-secrets.json" with { type: "json" };
import flux from "#data/custom-kinds/flux.json" with { type: "json" };
import gatewayApi from "#data/custom-kinds/gateway-api.json" with { type: "json" };
import istio from "#data/custom-kinds/istio.json" with { type: "json" };
import karpenter from "#data/custom-kinds/karpenter.json" with { type: "json" };
import keda from "#data/custom-kinds/keda.json" with { type: "json" };
import metallb from "#data/custom-kinds/metallb.json" with { type: "json" };
import prometheusOperator from "#data/custom-kinds/prometheus-operator.json" with { type: "json" };
import traefik from "#data/custom-kinds/traefik.json" with { type: "json" };
import { slipOf } from "../../support/nearest.js";
import { metadataSchema } from "../schema/built-in.js";
import { ANYTHING, type Schema } from "../schema/schema.js";
import { operatorOf } from "./operators.js";

/** A type: some words with `|` between them, a scalar, a list of one shape, or fields. The one field `*` makes a map. */
export type Shape = `one of ${string}` | "string" | "number" | "boolean" | "any" | Shape[] | { [field: string]: Shape };

/** A scalar's name, or an index into `parts`. */
type Packed = string | number;

export interface ShippedGroup {
  /** By kind and version. */
  readonly kinds: Readonly<Record<string, Readonly<Record<string, Packed>>>>;
  readonly parts: readonly (Packed[] | Readonly<Record<string, Packed>>)[];
}

/** Functions, so that a run reads only the files that it needs. */
const FILES: Readonly<Record<string, () => unknown>> = {
  "argo-cd": () => argoCd,
  "cert-manager": () => certManager,
  "external-secrets": () => externalSecrets,
  flux: () => flux,
  "gateway-api": () => gatewayApi,
  istio: () => istio,
  karpenter: () => karpenter,
  keda: () => keda,
  metallb: () => metallb,
  "prometheus-operator": () => prometheusOperator,
  traefik: () => traefik,
};

function dataOf(group: string): ShippedGroup | undefined {
  const operator = operatorOf(group);
  return operator && (FILES[operator.id]?.() as Readonly<Record<string, ShippedGroup>>)[group];
}

const WORDS = "one of ";

function unpacked(data: ShippedGroup, packed: Packed | undefined): Schema {
  if (typeof packed === "string" && packed.startsWith(WORDS))
    return { type: "string", allowed: packed.slice(WORDS.length).split("|") };
  if (typeof packed !== "number") return { type: (packed ?? "any") as Schema["type"] };
  const part = data.parts[packed] ?? {};
  if (Array.isArray(part)) return { type: "list", members: unpacked(data, part[0]) };
  if ("*" in part) return { type: "map", members: unpacked(data, part["*"]) };
  let fields: Map<string, Schema> | undefined;
  return {
    type: "object",
    get fields() {
      return (fields ??= new Map(Object.entries(part).map(([name, inner]) => [name, unpacked(data, inner)])));
    },
  };
}

export function shippedKinds(group: string): string[] {
  return Object.keys(dataOf(group)?.kinds ?? {});
}

function wordsAt(apiVersion: string, kind: string, path: readonly (string | number)[]): string[] {
  const step = (schema: Schema | undefined, name: string | number): Schema | undefined =>
    schema?.members ?? schema?.fields?.get(String(name));
  return path.reduce(step, shippedSchema(apiVersion, kind))?.allowed?.map(String) ?? [];
}

/** A stable version may gain words. It gains no slip of one that it has, and none that it has dropped from a beta. */
export function staysRefused(
  apiVersion: string,
  kind: string,
  path: readonly (string | number)[],
  word: string,
): boolean {
  const [group = "", version = ""] = apiVersion.split("/");
  const allowed = wordsAt(apiVersion, kind, path);
  if (!/^v\d+$/.test(version) || allowed.length === 0 || allowed.includes(word)) return false;
  const meant = slipOf(word, allowed);
  // The Prometheus operator does add its words in another case.
  if (meant) return group !== "monitoring.coreos.com" || meant.toLowerCase() !== word.toLowerCase();
  const versions = Object.keys(dataOf(group)?.kinds[kind] ?? {});
  return versions.some((other) => wordsAt(`${group}/${other}`, kind, path).includes(word));
}

/** Nothing for a kind that we do not ship. */
export function isShippedKindNamespaced(group: string, kind: string): boolean | undefined {
  return shippedKinds(group).includes(kind) ? !operatorOf(group)?.clusterScoped?.test(kind) : undefined;
}

const schemas = new Map<string, Schema>();

/** The names and types of a kind's fields in some release of its operator. Later releases may have more. */
export function shippedSchema(apiVersion: string, kind: string): Schema | undefined {
  const known = schemas.get(`${apiVersion} ${kind}`);
  if (known) return known;
  const [group = "", version = ""] = apiVersion.split("/");
  const data = dataOf(group);
  const versions = new Map(Object.entries((data && Object.hasOwn(data.kinds, kind) && data.kinds[kind]) || {}));
  const promoted = new Map(Object.entries(operatorOf(group)?.promoted ?? {}));
  const nearestVersion = [version, ...(promoted.get(version) ?? [])].find((one) => versions.has(one));
  if (!data || nearestVersion === undefined) return undefined;
  const fields = new Map(unpacked(data, versions.get(nearestVersion)).fields);
  fields.set("apiVersion", ANYTHING).set("kind", ANYTHING).set("metadata", metadataSchema()).set("status", ANYTHING);
  const schema: Schema = { type: "object", fields };
  schemas.set(`${apiVersion} ${kind}`, schema);
  return schema;
}
